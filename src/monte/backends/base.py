"""The one interface that every backend has."""

from collections.abc import Callable, Iterator, Sequence
from typing import ClassVar

from monte.game import Game, require_game
from monte.system.arguments import MAX_GAMES, MAX_SEED, quoted, whole_number
from monte.tally import Tally

PUZZLE_CARDS = 24


class Simulator:
    """Plays one game over and over, from one random stream.

    A backend subclasses this, writes `play`, and may override `run`. Use a simulator
    from one thread at a time.
    """

    chunk_games: ClassVar[int] = 2**12
    """Puzzle games that take tens of milliseconds. `simulate` plays so many a seed."""

    releases_gil: ClassVar[bool] = False
    """If true, `simulate` uses threads as its workers; otherwise processes."""

    _sources: ClassVar[tuple[str, ...]] = ()  # other files that hold its code

    def __init__(self, game: Game, seed: int) -> None:
        require_game(game)
        self.game = game
        self.seed = whole_number("seed", seed, 0, MAX_SEED)

    def play(self) -> int:
        """One game: +t if the player won on turn t, -t if he lost, 0 for a draw."""
        raise NotImplementedError(f"{type(self).__name__} must define play()")

    def run(self, games: int) -> Tally:
        """The tally of the next `games` games."""
        return tally_plays(self.play, games, self.game.turns)


def tally_plays(play: Callable[[], int], games: int, turns: int) -> Tally:
    counts = dict.fromkeys(range(-turns, turns + 1), 0)
    for _ in range(whole_number("games", games, 0, MAX_GAMES)):
        outcome = play()
        try:
            counts[outcome] += 1
        except (KeyError, TypeError):
            wanted = f"a turn from {-turns} to {turns}"
            raise ValueError(
                f"play() must return {wanted}, not {quoted(outcome)}"
            ) from None
    return tally_of(list(counts.values()))


def tally_of(counts: Sequence[int]) -> Tally:
    """From a list that counts each outcome of `play` at index turns + outcome."""
    turns = len(counts) // 2
    wins = tuple(counts[turns + 1 :])
    losses = tuple(counts[turns - 1 :: -1])
    return Tally._unchecked(wins, losses, draws=counts[turns])


def batches(games: int, size: int) -> Iterator[int]:
    """Cut a run into short calls, which bound its memory and let Ctrl-C in."""
    games = whole_number("games", games, 0, MAX_GAMES)
    for left in range(games, 0, -size):
        yield min(left, size)


def small_ranks(game: Game) -> tuple[list[int], list[int]]:
    """Both decks with their ranks renumbered from 0, so that each fits a byte."""
    ranks = sorted({*game.player, *game.dealer})
    number = {rank: index for index, rank in enumerate(ranks)}
    player = [number[rank] for rank in game.player]
    dealer = [number[rank] for rank in game.dealer]
    return player, dealer


def scaled_to(game: Game, puzzle_games: int) -> int:
    """About as many games as take the time of so many puzzle games."""
    cards = max(PUZZLE_CARDS, len(game.player) + len(game.dealer))
    return max(1, puzzle_games * PUZZLE_CARDS // cards)
