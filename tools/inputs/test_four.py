"""The suite that paired_rates.py compares. It writes work.py for each side."""

import json
import random
import zlib

import numpy as np
import work

NUMBERS = [random.Random(i).random() for i in range(5000)]


def test_python(benchmark):
    benchmark(work.both_parts)


def test_numpy(benchmark):
    rng = np.random.default_rng(1)
    benchmark(rng.standard_normal, work.NUMPY_DRAWS)


def test_sort(benchmark):
    benchmark.pedantic(list.sort, setup=lambda: ((NUMBERS.copy(),), {}), rounds=20)


def test_compress(benchmark):
    benchmark(zlib.compress, json.dumps(NUMBERS[:900]).encode())
