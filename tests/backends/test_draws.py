"""Each of our bounded draws is exactly uniform, and each generator is really SFC64."""

import itertools
from collections import Counter
from types import SimpleNamespace

import numpy as np
import pytest
from kernel_checks import (
    BOUNDS,
    assert_every_word_is_fair,
    assert_generators_are_sfc64,
    assert_uniform,
)

from monte import Game
from monte.backends import why_unavailable
from monte.backends.tuned import numpy_tuned, python_lockstep
from monte.backends.tuned.python_tuned import PythonTuned


@pytest.fixture(params=["baseline", "avx2", "avx512", "neon"])
def kernel(request, need):
    need("cython-tuned")
    from monte.backends.tuned.cython_tuned import KERNELS

    return KERNELS.get(request.param) or pytest.skip(f"this CPU has no {request.param}")


@pytest.mark.parametrize(("n", "m"), BOUNDS)
@pytest.mark.heavy
def test_cython_tuned_on_every_word(kernel, n, m):
    assert_every_word_is_fair(kernel, n, m)


@pytest.fixture(scope="module")
def numba_kernel():
    """Numba's draws and generator, under the names that the Cython kernel uses."""
    if reason := why_unavailable("numba-tuned"):
        pytest.skip(reason)
    from numba import njit

    from monte.backends.tuned import numba_lanes as v
    from monte.backends.tuned.llvm_vectors import WIDTH
    from monte.backends.tuned.numba_tuned import draw, random_words

    @njit
    def one_turn(state, row, positions):
        rng = v.load(state[0]), v.load(state[1]), v.load(state[2]), v.load(state[3])
        rng, first, second = draw(rng, row)
        v.store(positions[0], first)
        v.store(positions[1], second)
        v.store(state[3], rng[3])

    @njit
    def random_bits(state, steps, folded):
        rng = v.load(state[0]), v.load(state[1]), v.load(state[2]), v.load(state[3])
        total = v.all16(0)
        for _ in range(steps):
            rng, words = random_words(rng)
            total = total ^ words
        v.store(folded, total)

    return SimpleNamespace(
        GAMES_AT_ONCE=WIDTH, one_turn=one_turn, random_bits=random_bits
    )


@pytest.mark.parametrize(("n", "m"), BOUNDS)
@pytest.mark.heavy
def test_numba_tuned_on_every_word(numba_kernel, n, m):
    assert_every_word_is_fair(numba_kernel, n, m)


@pytest.mark.parametrize(("n", "m"), BOUNDS)
def test_numpy_tuned_on_every_word(n, m):
    def supply():
        yield np.arange(2**16, dtype=np.uint16).view(np.uint64)
        yield np.full(2**14, 2**64 - 1, np.uint64)  # rejected again
        yield np.zeros(2**14, np.uint64)

    words = supply()
    bits = SimpleNamespace(random_raw=lambda count: next(words)[:count])
    first, second, spare = np.zeros((3, 2**16), np.uint8)
    numpy_tuned.draw(bits, n, m, first, second, spare)
    kept = 0xFFFF - 0xFFFF % (n * m)
    pairs = list(zip(first.tolist(), second.tolist(), strict=True))
    assert_uniform(pairs[:kept], n, m)
    assert set(pairs[kept:]) == {(0, 0)}
    assert next(words, None) is None


@pytest.mark.parametrize("n", range(1, 121))
def test_python_lockstep_on_every_byte(n):
    supply = iter([bytes(range(256)), b"\xff" * 256, bytes(256)])
    rng = SimpleNamespace(randbytes=lambda count: next(supply)[:count])
    positions = python_lockstep.draw(rng, n, 256).to_bytes(256)
    kept = 256 - 256 % n
    assert Counter(positions[:kept]) == dict.fromkeys(range(n), 256 // n)
    assert positions[kept:] == bytes(256 - kept)


def test_python_tuned_on_every_number():
    """With 3 by 5 cards, 15 of 16 numbers are the pairs, and one is drawn again."""
    game = Game([10, 20, 30], [5, 15, 16, 25, 35], 1)
    simulator = PythonTuned(game, 0)
    for number, (mine, his) in enumerate(itertools.product(game.player, game.dealer)):
        numbers = iter([15, 15, number])
        simulator.getrandbits = lambda bits, numbers=numbers: (
            next(numbers) if bits == 4 else None
        )
        assert simulator.play() == (1 if mine > his else -1)


@pytest.mark.parametrize("name", ["numba", "cython"])
@pytest.mark.parametrize("bound", [3, 7, 12, 120])
def test_the_ports_reject_exactly_the_left_over_words(need, name, bound):
    simulator = need(name)(Game(range(bound), [0], 1), 1)

    def words_taken(word):
        state = {
            "a": ((word << 32) - 3**39) % 2**64,
            "b": 3**39,
            "c": 5**27,
            "counter": 0,
        }
        if name == "numba":
            simulator.rng[:] = list(state.values())
        else:
            simulator.table.rng = state
        simulator.play()
        return simulator.rng[3] if name == "numba" else simulator.table.rng["counter"]

    sizes = set()
    # Only the first word of each position's range can be left over.
    for position in range(bound):
        start, stop = (-(-end * 2**32 // bound) for end in (position, position + 1))
        rejected = sum(
            words_taken(word) > bound - 1 for word in (start, start + 1, stop - 1)
        )
        sizes.add(stop - start - rejected)
    assert sizes == {2**32 // bound}


def test_the_tuned_generators_are_sfc64(kernel, numba_kernel):
    assert_generators_are_sfc64(kernel)
    assert_generators_are_sfc64(numba_kernel)


def test_the_ports_generator_is_sfc64(need):
    simulator = need("numba")(Game("red", "blue"), 2**63)
    from monte.backends.numba_plain import random_word

    expected = np.random.SFC64(2**63).random_raw(100).tolist()
    assert [random_word(simulator.rng) for _ in range(100)] == expected
