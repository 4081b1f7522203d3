"""Numba: shuffle both decks, then play the turns.

It steps the same generator as cython_plain.pyx, in the same way, so one seed gives both
the same tally.
"""

from typing import Any, ClassVar

import numpy as np

from monte.backends.base import Simulator, batches, small_ranks, tally_of
from monte.backends.numba_jit import Array, jit
from monte.game import Game
from monte.tally import Tally

BATCH = 2**16

Word = Any  # of 64 bits
u64 = np.uint64  # on every operand: a mix with int64 is signed, or may even be a float


@jit
def random_word(rng: Array) -> Word:
    a, b, c, counter = rng[0], rng[1], rng[2], rng[3]
    word = a + b + counter
    rng[0] = b ^ (b >> u64(11))
    rng[1] = c + (c << u64(3))
    rng[2] = ((c << u64(24)) | (c >> u64(40))) + word
    rng[3] = counter + u64(1)
    return word


@jit
def below(rng: Array, bound: Word) -> Word:
    # Lemire's method: the high half of a product, unless the low half rejects it.
    while True:
        product = (random_word(rng) >> u64(32)) * bound
        low = product & u64(2**32 - 1)
        if low >= bound or low >= u64(2**32) % bound:
            return product >> u64(32)


@jit
def shuffle(rng: Array, deck: Array) -> None:
    for i in range(len(deck) - 1, 0, -1):
        j = below(rng, u64(i + 1))
        deck[i], deck[j] = deck[j], deck[i]


@jit
def play_game(
    rng: Array,
    player: Array,
    dealer: Array,
    target: int,
    dealer_wins_ties: bool,
) -> int:
    shuffle(rng, player)
    shuffle(rng, dealer)
    won = lost = 0
    for turn in range(1, min(len(player), len(dealer)) + 1):
        mine, his = player[turn - 1], dealer[turn - 1]
        if mine > his:
            won += 1
            if won == target:
                return turn
        elif mine < his or dealer_wins_ties:
            lost += 1
            if lost == target:
                return -turn
    return 0


@jit
def play_games(
    rng: Array,
    player: Array,
    dealer: Array,
    target: int,
    dealer_wins_ties: bool,
    games: int,
) -> Array:
    turns = min(len(player), len(dealer))
    counts = np.zeros(2 * turns + 1, np.int64)
    for _ in range(games):
        counts[turns + play_game(rng, player, dealer, target, dealer_wins_ties)] += 1
    return counts


class NumbaPlain(Simulator):
    chunk_games = 2**18
    releases_gil = True
    _sources: ClassVar[tuple[str, ...]] = ("numba_jit.py",)

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.rng = np.random.SFC64(self.seed).state["state"]["state"]
        player, dealer = (np.array(deck, np.uint8) for deck in small_ranks(game))
        self.rules = (player, dealer, game.target, game.ties == "dealer")

    def play(self) -> int:
        return play_game(self.rng, *self.rules)

    def run(self, games: int) -> Tally:
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            counts += play_games(self.rng, *self.rules, batch)
        return tally_of(counts.tolist())
