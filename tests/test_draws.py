"""Every bounded draw written here is exactly uniform, and every generator is really SFC64."""

import ctypes
import itertools
from types import SimpleNamespace

import numpy as np
import pytest
from kernel_checks import (
    BOUNDS,
    assert_every_word_is_fair,
    assert_generators_are_sfc64,
    assert_uniform,
    sfc64,
)

from monte import Game
from monte.backends import numpy_tuned
from monte.backends.python_tuned import PythonTuned


@pytest.fixture(params=["baseline", "avx2", "avx512", "neon"])
def kernel(request, need):
    need("cython-tuned")
    from monte.backends.cython_tuned import KERNELS

    return KERNELS.get(request.param) or pytest.skip(f"this CPU has no {request.param}")


@pytest.mark.parametrize(("n", "m"), BOUNDS)
def test_cython_tuned_on_every_word(kernel, n, m):
    assert_every_word_is_fair(kernel, n, m)


@pytest.mark.parametrize(("n", "m"), BOUNDS)
def test_numba_tuned_on_every_word(need, n, m):
    need("numba-tuned")
    from monte.backends.numba_tuned import SFC64, SIDE, TILE, split

    rng, (first, second), pairs = np.zeros(1, SFC64)[0], np.zeros(2, SIDE), []
    words = rng["output"].view(np.uint16)
    words[:] = 0xFFFF
    mine, his, bounds = first["position"], second["position"], (np.uint16(n), np.uint16(m))
    compiled = split.compile(tuple(map(split.typeof_pyval, (rng, *bounds, first, second))))
    for word in range(2**16):
        lane = word % TILE
        words[lane] = word
        if compiled(rng, *bounds, first, second):
            pairs.append((mine[lane], his[lane]))
        words[lane] = 0xFFFF
    assert len(pairs) == 2**16 - 2**16 % (n * m)
    assert_uniform(pairs, n, m)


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


def test_python_tuned_on_every_number():
    """With 3 by 5 cards, 15 of the 16 numbers are the 15 pairs, and the last is drawn again."""
    game = Game([10, 20, 30], [5, 15, 16, 25, 35], 1)
    simulator = PythonTuned(game, 0)
    for number, (mine, his) in enumerate(itertools.product(game.player, game.dealer)):
        numbers = iter([15, 15, number])
        simulator.getrandbits = lambda bits, numbers=numbers: next(numbers) if bits == 4 else None
        assert simulator.play() == (1 if mine > his else -1)


@pytest.mark.parametrize("bound", [3, 7, 12, 120])
def test_numba_rejects_exactly_the_left_over_words(need, bound):
    need("numba")
    from monte.backends.numba_plain import below

    # Only the first word of each position's range can be left over.
    sizes = set()
    for position in range(bound):
        start, stop = (-(-x * 2**32 // bound) for x in (position, position + 1))
        rejected = 0
        for word in (start, start + 1, stop - 1):
            state = np.array([word << 32, 0, 2**63 + 12345, 0], np.uint64)
            drawn = below(state, np.uint64(bound))
            rejected += state[3] > 1
            assert state[3] > 1 or drawn == position
        sizes.add(stop - start - rejected)
    assert sizes == {2**32 // bound}


class BitGenerator(ctypes.Structure):
    NEXT = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p)
    _fields_ = [("state", ctypes.c_void_p), ("next64", ctypes.c_void_p), ("next32", NEXT)]


@pytest.mark.parametrize("bound", [3, 7, 12, 120])
def test_cython_rejects_exactly_the_left_over_words(need, bound):
    need("cython")
    from monte.backends.cython_plain import Table

    words, name = [], b"BitGenerator"
    scripted = BitGenerator(next32=BitGenerator.NEXT(lambda _: words.pop()))
    types = (ctypes.py_object, ctypes.c_void_p, ctypes.c_char_p, ctypes.c_void_p)
    new_capsule = ctypes.PYFUNCTYPE(*types)(("PyCapsule_New", ctypes.pythonapi))
    bits = SimpleNamespace(capsule=new_capsule(ctypes.addressof(scripted), name, None))
    table = Table(bits, Game(range(bound), [0], 1))

    sizes = set()
    for position in range(bound):
        start, stop = (-(-x * 2**32 // bound) for x in (position, position + 1))
        rejected = 0
        for word in (start, start + 1, stop - 1):
            words[:] = [2**32 - 1] * (bound - 1) + [word]  # one more than the shuffle needs
            table.play()
            rejected += not words
        sizes.add(stop - start - rejected)
    assert sizes == {2**32 // bound}


def test_cython_generator_is_sfc64(kernel):
    assert_generators_are_sfc64(kernel)


def test_numba_generators_are_sfc64(need):
    plain, tuned = (need(name)(Game("red", "blue"), 2**63) for name in ("numba", "numba-tuned"))
    from monte.backends.numba_plain import random_word
    from monte.backends.numba_tuned import random_words

    expected = np.random.SFC64(2**63).random_raw(100).tolist()
    assert [random_word(plain.rng) for _ in range(100)] == expected

    rng = tuned.generators[0]
    lanes = zip(rng["a"], rng["b"], rng["c"], rng["counter"], strict=True)
    for words in np.array([sfc64(lane, 20) for lane in lanes]).T:
        random_words(rng)
        assert (rng["output"] == words).all()
