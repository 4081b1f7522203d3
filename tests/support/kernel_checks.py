"""What every path of the Cython kernel must do. With only NumPy, for emulated CPUs."""

import itertools
from collections import Counter

import numpy as np
from cases import GAMES

from monte import Game
from monte.backends.tuned.strips import draws_for, generators, plan_for

BOUNDS = [
    (1, 1),
    (2, 1),
    (7, 1),
    (119, 1),
    (3, 5),
    (11, 11),
    (12, 12),
    (5, 120),
    (120, 119),
]

# The baseline path deals all of these by edges; the others look cards up if they can.
AROUND_THE_TABLE = {
    "fills the table": Game(range(0, 128, 2), range(1, 128, 2), 32),
    "a card too many": Game(range(65), range(64), 5),
    "ties to the last card": Game([0] * 58 + [*range(1, 7)], [0] * 64, 6),
    "one many-ranked deck": Game([3] * 9, [*range(7)] * 7, 4, ties="dealer"),
    "edges of one step and of two": Game([1, 2, 4, 6, 7] * 9, [1, 2, 3, 5, 7] * 9, 15),
    "every other rank": Game([*range(9)] * 6, [*range(0, 9, 2)] * 9, 15),
    "the most edges to count": Game(range(1, 121), [0, *range(2, 120), 121], 40),
}


def assert_uniform(pairs, n, m):
    counts = Counter(pairs)
    assert set(counts) == set(itertools.product(range(n), range(m)))
    assert len(set(counts.values())) == 1


def sfc64(state, count):
    reference = np.random.SFC64()
    reference.state = reference.state | {"state": {"state": np.array(state, np.uint64)}}
    return reference.random_raw(count)


def giving(some, more, steps_before):
    """SFC64 states whose words are `some` and then `more`, after so many others."""
    counter = more - np.uint64(1)
    a = some - counter
    b = 0 * some
    c = 0 * some
    for _ in range(steps_before):  # the generator, backwards
        counter = counter - np.uint64(1)
        old_c = b * np.uint64(pow(9, -1, 2**64))
        b = np.bitwise_xor.reduce([a >> np.uint64(shift) for shift in range(0, 64, 11)])
        word = c - (old_c << np.uint64(24) | old_c >> np.uint64(40))
        a = word - b - counter
        c = old_c
    return np.stack([a, b, c, counter], axis=1)


def every_word(kernel, row, steps_before=0, steps_after=0):
    """The positions from each word that is accepted, tried in each lane in turn."""
    width = kernel.GAMES_AT_ONCE
    word = np.arange(2**16)
    game = word % width
    words = np.full((2, 2**16, 64), 0xFFFF, np.uint16)  # a word that is always accepted
    words[game // 8 % 2, word, game // 16 * 8 + game % 8] = word
    states = giving(*words.view(np.uint64), steps_before)
    before = states[:, 3].copy()
    positions = np.zeros((2**16, 2, width), np.uint8)
    for state, found in zip(states, positions, strict=True):
        kernel.one_turn(state, row, found)
    redrew = (states[:, 3] - before)[
        :, : width // 8 : 4
    ] > steps_before + 2 + steps_after
    rejected = redrew[word, game // 32]
    assert redrew.sum() == rejected.sum(), (
        "only the strip that holds the word draws again"
    )
    return positions[word, :, game][~rejected]


def assert_every_word_is_fair(kernel, n, m):
    row = np.array(draws_for(n, m), np.uint32)
    if not row[4]:
        pairs = every_word(kernel, row)
        assert len(pairs) == 2**16 - 2**16 % (n * m)
        assert_uniform(map(tuple, pairs.tolist()), n, m)
        return
    for side, bound, other_limit in (0, n, 5), (1, m, 3):
        alone = row * (np.arange(6) != other_limit).astype(np.uint32)
        drawn = every_word(kernel, alone, 2 * side, 2 - 2 * side)[:, side]
        assert np.bincount(drawn).tolist() == [2**16 // bound] * bound


def assert_generators_are_sfc64(kernel):
    state = generators(1)
    lanes = kernel.GAMES_AT_ONCE // 8
    folded = np.zeros(lanes, np.uint64)
    for steps in (1, 2, 1000):
        kernel.random_bits(state, steps, folded)
        assert list(folded) == [
            np.bitwise_xor.reduce(sfc64(lane, steps)) for lane in state.T[:lanes]
        ]


def histories(kernel):
    """For each game, the tallies of several calls on a stream, and where that ends."""
    found = {}
    for title, game in (GAMES | AROUND_THE_TABLE).items():
        state = generators(9)
        found[title] = []
        table = kernel.Table(state, *plan_for(game, kernel.LOOKS_UP))
        for games in (10_001, 1, 33, 0, 64, 97, 128, 129):
            counts = table.play_games([games])
            assert sum(counts) == games
            found[title].append(counts)
        found[title].append(state.tolist())
    return found
