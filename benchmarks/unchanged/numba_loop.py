"""The Python loop under @njit, changed only as far as Numba demands.

It draws on Numba's one global generator, which a backend must not touch, so it is only
a benchmark.
"""

import numpy as np
from numba import njit

from monte import Game, Simulator, Tally
from monte.backends.base import tally_of
from monte.backends.numba_jit import Array, cached


@cached
@njit
def play_game(player: Array, dealer: Array, target: int, dealer_wins_ties: bool) -> int:
    np.random.shuffle(player)
    np.random.shuffle(dealer)
    won = lost = 0
    for turn, (mine, his) in enumerate(zip(player, dealer), 1):  # noqa: B905
        if mine > his:
            won += 1
            if won == target:
                return turn
        elif mine < his or dealer_wins_ties:
            lost += 1
            if lost == target:
                return -turn
    return 0


@cached
@njit
def play_games(
    player: Array, dealer: Array, target: int, ties: bool, games: int
) -> Array:
    turns = min(len(player), len(dealer))
    counts = np.zeros(2 * turns + 1, np.int64)
    for _ in range(games):
        counts[turns + play_game(player, dealer, target, ties)] += 1
    return counts


@cached
@njit
def seed_numba(seed: int) -> None:
    np.random.seed(seed)


class NumbaUnchanged(Simulator):
    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        seed_numba(seed % 2**32)
        decks = np.array(game.player), np.array(game.dealer)
        self.rules = (*decks, game.target, game.ties == "dealer")

    def play(self) -> int:
        return play_game(*self.rules)

    def run(self, games: int) -> Tally:
        return tally_of(play_games(*self.rules, games).tolist())
