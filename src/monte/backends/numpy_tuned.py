"""NumPy, tuned: deal a batch of games in lockstep (see lockstep.py), a byte for each game.

One 16-bit word gives both draws of a turn. The words are cut into n * m equal ranges, one for
each pair of positions, and a word left over at the top is replaced by a new one. That is exactly
uniform, and is done for every game, ended or not, so it cannot depend on how a game goes.
"""

import numpy as np
from numpy.typing import NDArray

from monte.backends.base import batches, tally_of
from monte.backends.lockstep import Deck, comparisons_per_card, sorted_decks
from monte.backends.numpy_plain import Ints, NumpyPlain
from monte.game import Game
from monte.tally import Tally

BATCH = 2**15  # large enough to hide the cost of a NumPy call, small enough to stay in cache
MOST_COMPARISONS = 60

Bytes = NDArray[np.uint8]


def random_words(bits: np.random.BitGenerator, count: int) -> NDArray[np.uint16]:
    return bits.random_raw((count + 3) // 4).view(np.uint16)[:count]


def draw(bits: np.random.BitGenerator, n: int, m: int, games: int) -> tuple[Bytes, Bytes]:
    """For each game, a position below n and a position below m."""
    width = 0xFFFF // (n * m)
    words = random_words(bits, games)
    rejected = np.flatnonzero(words >= width * n * m)
    while rejected.size:
        words[rejected] = random_words(bits, rejected.size)
        rejected = rejected[words[rejected] >= width * n * m]
    pairs = words // width
    first = pairs // m
    return first.astype(np.uint8), (pairs - first * m).astype(np.uint8)


def deal(deck: Deck, edges: Bytes, positions: Bytes) -> Bytes:
    """Remove the card at each position, and return its level."""
    levels = np.full_like(positions, deck.top)
    for edge, step in zip(edges, deck.steps, strict=True):
        below = (positions < edge).view(np.uint8)
        edge -= below
        levels -= below if step == 1 else below * step
    return levels


def play_games(
    bits: np.random.BitGenerator, player: Deck, dealer: Deck, target: int, games: int
) -> Ints:
    turns = min(player.size, dealer.size)
    counts = np.zeros(2 * turns + 1, np.int64)
    my_edges = np.frombuffer(player.edges, np.uint8)[:, None].repeat(games, axis=1)
    his_edges = np.frombuffer(dealer.edges, np.uint8)[:, None].repeat(games, axis=1)
    won, lost = np.zeros((2, games), np.uint8)
    live = np.ones(games, np.bool_)
    for turn in range(1, turns + 1):
        first, second = draw(bits, player.size - turn + 1, dealer.size - turn + 1, games)
        mine, his = deal(player, my_edges, first), deal(dealer, his_edges, second)
        won += (mine > his).view(np.uint8)
        lost += (mine < his).view(np.uint8)
        if turn >= target:
            wins, losses = live & (won == target), live & (lost == target)
            counts[turns + turn] = np.count_nonzero(wins)
            counts[turns - turn] = np.count_nonzero(losses)
            live ^= wins | losses
            if not live.any():
                break
    counts[turns] = np.count_nonzero(live)
    return counts


class NumpyTuned(NumpyPlain):
    chunk_games = 2**20

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.bits = np.random.SFC64(self.rng.integers(2**63, size=4))
        self.decks = sorted_decks(game)
        self.lockstep_pays = comparisons_per_card(game) <= MOST_COMPARISONS

    def run(self, games: int) -> Tally:
        if not self.lockstep_pays:
            return super().run(games)
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            counts += play_games(self.bits, *self.decks, self.game.target, batch)
        return tally_of(counts.tolist())
