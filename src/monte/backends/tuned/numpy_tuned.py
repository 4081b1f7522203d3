"""NumPy, tuned: deal a batch of games in lockstep (see lockstep.py), a byte a game.

One 16-bit word gives both draws of a turn. The words are cut into n * m equal ranges,
one for each pair of positions, and a word left over at the top is replaced by a new
one. That is exactly uniform. It is done for every game, ended or not, so it cannot
depend on how a game goes.

Results go into rows that are made once, and aligned. docs/choosing.md measures what
that saves.
"""

import numpy as np
from numpy.typing import NDArray

from monte.backends.base import batches, tally_of
from monte.backends.numpy_plain import Ints, NumpyPlain
from monte.backends.tuned.lockstep import Deck, sorted_decks
from monte.game import Game
from monte.tally import Tally

BATCH = 2**16
WORKING_ROWS = 8
CACHE_LINE = 64
MOST_COMPARISONS = 50  # past this, shuffling is quicker

Bits = np.random.BitGenerator
Bytes = NDArray[np.uint8]


def random_words(bits: Bits, count: int) -> NDArray[np.uint16]:
    return bits.random_raw((count + 3) // 4).view(np.uint16)[:count]


def draw(bits: Bits, n: int, m: int, first: Bytes, second: Bytes, spare: Bytes) -> None:
    """Fill `first` with positions below n, and `second` with positions below m."""
    width = 0xFFFF // (n * m)
    limit = width * n * m
    words = random_words(bits, len(first))
    left_over = np.greater_equal(words, limit, out=spare.view(np.bool_))
    (rejected,) = left_over.nonzero()
    while rejected.size:
        new_words = random_words(bits, rejected.size)
        words[rejected] = new_words
        rejected = rejected[new_words >= limit]
    words //= width
    second[:] = words  # may wrap, as may the product below; their difference cannot
    words //= m
    first[:] = words
    second -= np.multiply(first, m, out=spare)


def deal(
    deck: Deck,
    edges: Bytes,
    positions: Bytes,
    levels: Bytes,
    below: Bytes,
) -> None:
    """Remove the card at each position, and put its level in `levels`."""
    levels.fill(deck.top)
    mask = below.view(np.bool_)
    for edge, step in zip(edges, deck.steps, strict=True):
        np.less(positions, edge, out=mask)
        edge -= below
        if step > 1:
            below *= step
        levels -= below


def play_games(
    bits: Bits,
    player: Deck,
    dealer: Deck,
    target: int,
    rows: Bytes,
) -> Ints:
    """Play one game in each column of `rows`."""
    turns = min(player.size, dealer.size)
    counts = np.zeros(2 * turns + 1, np.int64)
    first, second, mine, his, won, lost, alive, spare = rows[:WORKING_ROWS]
    live = alive.view(np.bool_)
    mask = spare.view(np.bool_)
    edges = rows[WORKING_ROWS:]
    edges[:] = np.frombuffer(player.edges + dealer.edges, np.uint8)[:, None]
    my_edges = edges[: len(player.edges)]
    his_edges = edges[len(player.edges) :]
    won[:] = 0
    lost[:] = 0
    live[:] = True
    playing = len(live)
    for turn in range(1, turns + 1):
        my_left = player.size - turn + 1
        his_left = dealer.size - turn + 1
        draw(bits, my_left, his_left, first, second, spare)
        deal(player, my_edges, first, mine, spare)
        deal(dealer, his_edges, second, his, spare)
        sides = (turn, won, mine, his), (-turn, lost, his, mine)
        for outcome, points, card, other in sides:
            np.greater(card, other, out=mask)
            points += spare
            if turn >= target:
                live &= np.less(points, target, out=mask)
                ended = playing - int(np.count_nonzero(live))
                counts[turns + outcome] = ended
                playing -= ended
        if not playing:
            break
    counts[turns] = playing
    return counts


def comparisons_per_card(game: Game) -> float:
    """Lockstep's work on a game over that of shuffling."""
    ranks = len(set(game.player)) + len(set(game.dealer))
    turns = min(game.turns, 2 * game.target + 4)
    cards = len(game.player) + len(game.dealer)
    return ranks * turns / cards


def aligned_rows(count: int) -> Bytes:
    """Each starts on a cache line, which a new array need not."""
    size = count * BATCH
    memory = np.zeros(size + CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % CACHE_LINE
    return memory[start : start + size].reshape(count, BATCH)


class NumpyTuned(NumpyPlain):
    chunk_games = 2**20
    _sources = ("lockstep.py",)

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.bits = np.random.SFC64(self.rng.integers(2**63, size=4))
        self.decks = sorted_decks(game)
        self.lockstep_pays = comparisons_per_card(game) <= MOST_COMPARISONS
        if self.lockstep_pays:
            edges = sum(len(deck.edges) for deck in self.decks)
            self.rows = aligned_rows(WORKING_ROWS + edges)

    def run(self, games: int) -> Tally:
        if not self.lockstep_pays:
            return super().run(games)
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            rows = self.rows[:, :batch]
            counts += play_games(self.bits, *self.decks, self.game.target, rows)
        return tally_of(counts.tolist())
