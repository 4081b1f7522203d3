"""What `monte check` plays: games that reach the corners of the rules."""

from monte.backends import checked_run
from monte.backends.base import Simulator, tally_plays
from monte.cards import PACK
from monte.game import Game
from monte.system import heartbeat
from monte.tally import Tally

GAMES = {
    "puzzle": Game("red", "blue"),
    "ties to nobody": Game("red", "red"),
    "ties to the dealer": Game("red", "red", ties="dealer"),
    "lopsided": Game("9x2 3xK", "11x3 A", target=2),
    "short player": Game("2 5 5 9 K", "1 2 3 5 7 9 J A", target=3),
    "short dealer": Game("1 2 3 5 7 9 J A", "2 5 5 9 K", target=4, ties="dealer"),
    "dice": Game("1 2 5 6 7 9", "1 3 4 5 8 9", target=1),
    "full packs": Game(PACK, PACK),
    "full packs, dealer's ties": Game(PACK, PACK, ties="dealer"),
    "120 ranks": Game(
        player=range(-60, 60),
        dealer=range(-59, 61),
        target=12,
        ties="dealer",
    ),
    "ranks beyond a byte": Game(
        [1, 130, 257, 300, 65_539],
        [2, 129, 258, -200, 65_537],
        target=2,
    ),
    "huge and negative ranks": Game(
        [10**30, -(10**30), 2**63, 2**53 + 1, 2**31, -1],
        [10**30 + 1, 2**63 - 1, 2**53, 2**32, -(2**31) - 1, 0],
        target=3,
    ),
    "120 cards against 1": Game(range(120), [70], target=1),
    "1 card against 120": Game([70], range(120), target=1),
    "the longest games": Game([1, 3] * 60, [2] * 120, target=60),
    "long runs of ties": Game([1] * 116 + [0, 0, 2, 2], [1] * 120, target=2),
    "the largest target, won": Game([2] * 119 + [3], [1] * 120, target=120),
    "the largest target, lost": Game(
        player=[1] * 120,
        dealer=[1] * 120,
        target=120,
        ties="dealer",
    ),
}
METHODS = ("run", "play")


def has_large_ranks(game: Game) -> bool:
    """Whether any is beyond an unsigned byte."""
    return any(not 0 <= rank < 256 for rank in (*game.player, *game.dealer))


def sample(simulator: Simulator, method: str, games: int) -> Tally:
    """The tally of so many games, played by the simulator's `run` or `play`."""
    heartbeat.beat()
    if method == "play":
        return tally_plays(simulator.play, games, simulator.game.turns)
    return checked_run(simulator, games)
