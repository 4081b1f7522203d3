"""Cython: shuffle both decks, then play the turns.

It steps the same generator as numba_plain.py, in the same way, so one seed gives both one tally.
"""

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t

import numpy as np

from monte.backends.base import Simulator, batches, small_ranks, tally_of

BATCH = 2**16

cdef struct SFC64:
    uint64_t a, b, c, counter


cdef inline uint64_t random_word(SFC64 *rng) noexcept nogil:
    cdef uint64_t word = rng.a + rng.b + rng.counter
    rng.a, rng.b = rng.b ^ (rng.b >> 11), rng.c + (rng.c << 3)
    rng.c, rng.counter = ((rng.c << 24) | (rng.c >> 40)) + word, rng.counter + 1
    return word


cdef inline uint64_t below(SFC64 *rng, uint64_t bound) noexcept nogil:
    # Lemire's method: the high half of a product, redrawn when the low half marks a left-over.
    cdef uint64_t product
    while True:
        product = (random_word(rng) >> 32) * bound
        if <uint32_t>product >= bound or <uint32_t>product >= (<uint64_t>1 << 32) % bound:
            return product >> 32


cdef inline void shuffle(SFC64 *rng, uint8_t[::1] deck) noexcept nogil:
    cdef Py_ssize_t i, j
    for i in range(deck.shape[0] - 1, 0, -1):
        j = below(rng, i + 1)
        deck[i], deck[j] = deck[j], deck[i]


cdef class Table:
    cdef public SFC64 rng
    cdef uint8_t[::1] player, dealer
    cdef int turns, target
    cdef bint dealer_wins_ties

    def __init__(self, state, game):
        self.rng.a, self.rng.b, self.rng.c, self.rng.counter = state
        self.player, self.dealer = map(bytearray, small_ranks(game))
        self.turns, self.target = game.turns, game.target
        self.dealer_wins_ties = game.ties == "dealer"

    cdef int play_game(self) noexcept nogil:
        cdef int turn, won = 0, lost = 0
        cdef uint8_t mine, his
        shuffle(&self.rng, self.player)
        shuffle(&self.rng, self.dealer)
        for turn in range(1, self.turns + 1):
            mine, his = self.player[turn - 1], self.dealer[turn - 1]
            if mine > his:
                won += 1
                if won == self.target:
                    return turn
            elif mine < his or self.dealer_wins_ties:
                lost += 1
                if lost == self.target:
                    return -turn
        return 0

    def play(self):
        return self.play_game()

    def play_games(self, int64_t games, int64_t[::1] counts):
        with nogil:
            for _ in range(games):
                counts[self.turns + self.play_game()] += 1


class CythonPlain(Simulator):
    chunk_games = 2**18
    releases_gil = True

    def __init__(self, game, seed):
        super().__init__(game, seed)
        self.table = Table(np.random.SFC64(self.seed).state["state"]["state"], game)

    def play(self):
        return self.table.play()

    def run(self, games):
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            self.table.play_games(batch, counts)
        return tally_of(counts.tolist())
