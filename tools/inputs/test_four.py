"""The suite that paired_rates.py compares. It writes amounts.py for each side."""

import json
import random
import zlib

import numpy as np
from amounts import NUMPY, PYTHON

NUMBERS = [random.Random(i).random() for i in range(5000)]


def test_python(benchmark):
    benchmark(lambda: sum(x & 7 for x in range(round(15_000 * PYTHON))))


def test_numpy(benchmark):
    rng = np.random.default_rng(1)
    benchmark(rng.standard_normal, round(50_000 * NUMPY))


def test_sort(benchmark):
    benchmark.pedantic(list.sort, setup=lambda: ((NUMBERS.copy(),), {}), rounds=20)


def test_compress(benchmark):
    benchmark(zlib.compress, json.dumps(NUMBERS[:900]).encode())
