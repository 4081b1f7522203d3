"""NumPy: shuffle both decks, then play the turns, with a game in each row."""

import numpy as np
from numpy.typing import NDArray

from monte.backends.base import Simulator, batches, small_ranks, tally_of
from monte.game import Game
from monte.tally import Tally

BATCH = 2**10

Ints = NDArray[np.int64]


def play_game(
    rng: np.random.Generator,
    player: Ints,
    dealer: Ints,
    target: int,
    dealer_wins_ties: bool,
) -> int:
    rng.shuffle(player)
    rng.shuffle(dealer)
    turns = min(len(player), len(dealer))
    mine, his = player[:turns], dealer[:turns]
    won = (mine > his).cumsum()
    lost = (mine <= his if dealer_wins_ties else mine < his).cumsum()
    # The index at which each side reaches the target, or `turns` if it never does.
    win, loss = int(won.searchsorted(target)), int(lost.searchsorted(target))
    if win == loss:
        return 0
    return win + 1 if win < loss else -(loss + 1)


def play_games(
    rng: np.random.Generator,
    player: Ints,
    dealer: Ints,
    target: int,
    dealer_wins_ties: bool,
) -> Ints:
    # permuted() gives every row its own order; shuffle(axis=1) gives all the same.
    rng.permuted(player, axis=1, out=player)
    rng.permuted(dealer, axis=1, out=dealer)
    turns = min(player.shape[1], dealer.shape[1])
    mine, his = player[:, :turns], dealer[:, :turns]
    won = (mine > his).cumsum(axis=1, dtype=np.uint8)
    he_scores = mine <= his if dealer_wins_ties else mine < his
    lost = he_scores.cumsum(axis=1, dtype=np.uint8)
    win = (won < target).sum(axis=1)
    loss = (lost < target).sum(axis=1)
    outcomes = np.sign(loss - win) * (np.minimum(win, loss) + 1)
    return np.bincount(turns + outcomes, minlength=2 * turns + 1)


class NumpyPlain(Simulator):
    chunk_games = 2**16

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.rng = np.random.default_rng(self.seed)
        self.player, self.dealer = (
            np.tile(deck, (BATCH, 1)) for deck in small_ranks(game)
        )
        self.rules = (game.target, game.ties == "dealer")

    def play(self) -> int:
        return play_game(self.rng, self.player[0], self.dealer[0], *self.rules)

    def run(self, games: int) -> Tally:
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            counts += play_games(
                self.rng,
                self.player[:batch],
                self.dealer[:batch],
                *self.rules,
            )
        return tally_of(counts.tolist())
