"""What every path of the Cython kernel must do. It needs only NumPy, for emulated CPUs."""

import itertools
from collections import Counter

import numpy as np
from cases import GAMES

from monte import Game
from monte.backends.lockstep import sorted_decks

BOUNDS = [(1, 1), (2, 1), (7, 1), (119, 1), (3, 5), (11, 11), (12, 12), (5, 120), (120, 120)]

# The baseline path deals all of these by edges; the others look up the cards where they can.
AROUND_THE_TABLE = {
    "fills the table": Game(range(0, 128, 2), range(1, 128, 2), 32),
    "a card too many": Game(range(65), range(64), 5),
    "ties to the last card": Game([0] * 58 + [*range(1, 7)], [0] * 64, 6),
    "one many-ranked deck": Game([3] * 9, [*range(7)] * 7, 4, ties="dealer"),
}


def assert_uniform(pairs, n, m):
    counts = Counter(pairs)
    assert set(counts) == set(itertools.product(range(n), range(m)))
    assert len(set(counts.values())) == 1


def sfc64(state, count):
    reference = np.random.SFC64()
    reference.state = reference.state | {"state": {"state": np.array(state, np.uint64)}}
    return reference.random_raw(count)


def new_state(seed):
    return np.random.default_rng(seed).integers(2**64, size=(4, 16), dtype=np.uint64)


def assert_every_word_is_fair(kernel, n, m):
    width, pairs = kernel.GAMES_AT_ONCE, []
    positions = np.zeros((2, width), np.uint8)
    words = np.full((2, width // 2), 0xFFFF, np.uint16)  # a word that is always accepted
    for word in range(2**16):
        game = word % width
        lane = game // 8 % 2, game // 16 * 8 + game % 8
        words[lane] = word
        rejected = kernel.split_words(words, n, m, positions)
        assert rejected in (0, 1 << game // 32)
        if not rejected:
            pairs.append((positions[0, game], positions[1, game]))
        words[lane] = 0xFFFF
    assert len(pairs) == 2**16 - 2**16 % (n * m)
    assert_uniform(pairs, n, m)


def assert_generators_are_sfc64(kernel):
    state, lanes = new_state(1), kernel.GAMES_AT_ONCE // 8
    folded = np.zeros(lanes, np.uint64)
    for steps in (1, 2, 1000):
        kernel.random_bits(state, steps, folded)
        assert list(folded) == [np.bitwise_xor.reduce(sfc64(x, steps)) for x in state.T[:lanes]]


def histories(kernel):
    """For each game, the tallies of several calls on one stream, and where that stream ends."""
    found = {}
    for title, game in (GAMES | AROUND_THE_TABLE).items():
        state, found[title] = new_state(9), []
        for games in (10_001, 1, 33, 0, 64, 97, 128, 129):
            counts = np.zeros(2 * game.turns + 1, np.int64)
            kernel.play_games(state, *sorted_decks(game), game.target, games, counts)
            assert counts.sum() == games
            found[title].append(counts.tolist())
        found[title].append(state.tolist())
    return found
