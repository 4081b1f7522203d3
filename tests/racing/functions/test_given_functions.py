"""Checking a race's arguments, and sending its functions to other processes."""

import random
from functools import partial

import numpy
import ports
import pytest
from running import python, refused

import monte
from monte.racing.functions.lineup import from_mapping
from monte.racing.functions.sending import loader


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"functions": [len]}, "must be a dict"),
        ({"functions": {}}, "1 to 16 functions"),
        ({"functions": {"f": 3}}, "f is 3, not a function"),
        ({"functions": {"f": lambda: 0}}, r"f takes \(\)"),
        ({"expected": "1"}, "expected must be a number"),
        ({"expected": float("nan")}, "expected must be a finite"),
        ({"seconds": 0}, "seconds must be above 0"),
        ({"seed": -1}, "seed"),
        ({"runs": 0}, "runs"),
        ({"unit": " "}, "unit"),
        ({"sizes": [0]}, "each size"),
        ({"sizes": "100"}, "sizes must be a list"),
        ({"sizes": range(1, 10**9)}, "1 to 20 values"),
        ({"sizes": [1], "sweep": {"x": [1]}}, "not both"),
        ({"sweep": {"x": [1], "y": [2]}}, "one name"),
        ({"sweep": {"x": [1]}}, "no function has a parameter 'x'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        monte.race(**{"functions": {"f": ports.uniform}} | arguments)


def test_a_comma_inside_a_size_is_refused():
    assert "write 10k" in refused("race", "any.py", "--sizes=100,10,000")


def test_different_work_is_told_apart():
    def coin(chance):
        return lambda n, seed: ports.uniform(n, seed) < chance

    versions = [coin(0.5), coin(0.5), coin(0.51), ports.uniform, partial(ports.chain)]
    first, again, *others = (from_mapping({"f": each}, {}).work for each in versions)
    assert first == again
    assert len({first, *others}) == 4


def test_a_global_generator_is_still_the_global_one_once_sent():
    from scipy.stats import norm

    for draw in (random.random, random.gauss, numpy.random.normal):
        assert loader(lambda draw=draw: draw)()() is draw
    sent = loader(lambda: norm)()()
    assert sent.random_state is norm.random_state


SENDER = """
import subprocess, sys, numba
from monte.racing.functions.sending import loader

@numba.njit({signature}cache=True)
def jitted(n):
    return n + 1

jitted(4)
there = "import pickle, sys; f = pickle.load(sys.stdin.buffer); f(4); "
there += "print(sum(f.stats.cache_hits.values()))"
subprocess.run([sys.executable, "-c", there], input=loader(jitted).args[0])
"""


@pytest.mark.heavy
@pytest.mark.parametrize("signature", ["", "'int64(int64)', "])
@pytest.mark.heavy
def test_a_cached_numba_function_is_sent_with_its_cache(need, tmp_path, signature):
    need("numba")
    (tmp_path / "sender.py").write_text(SENDER.format(signature=signature))
    assert python("sender.py", cwd=tmp_path).stdout == "1\n"
