"""Tests each of the manual's claims of why a version is faster, by changing one thing.

    python tools/claims.py >docs/data/claims.json

A variant is one of our own files with a few words replaced. It takes turns with the
original, in five fresh processes. Needs Cython and a C compiler.
"""

import importlib
import json
import math
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy import stats

import monte
from monte.cards import PACK
from monte.stats.estimates import low_percentile

ROOT = Path(__file__).resolve().parents[1]
PROCESSES = 5
SECONDS = 0.7  # for each claim, in each process
BACKENDS = "src/monte/backends/"
GAMES = {"puzzle": monte.Game("red", "blue"), "packs": monte.Game(PACK, PACK)}


class Claim(NamedTuple):
    file: str
    name: str  # of its backend or function
    size: int  # games or trials in a round
    edits: dict[str, str]
    game: str = "puzzle"


CAPSULE = """
from cpython.pycapsule cimport PyCapsule_GetPointer
from numpy.random cimport bitgen_t
bits = np.random.PCG64(1)
cdef bitgen_t *numpys = <bitgen_t *>PyCapsule_GetPointer(bits.capsule, "BitGenerator")
"""
NUMBAS_WORDS = "from numba.np.random.generator_core import next_uint32\n"
NEW_ARRAY = "below = (positions < edge).view(np.uint8)"
NUMBA_STATE = 'np.random.SFC64(self.seed).state["state"]["state"]'
NUMBA_PORT = partial(Claim, BACKENDS + "numba_plain.py", "NumbaPlain", 2**13)
NUMBA_TUNED = partial(Claim, BACKENDS + "tuned/numba_tuned.py", "NumbaTuned", 2**18)
ONE_WALKER_AT_A_TIME = """
@njit
def walk(n, rng, table):
    totals = np.zeros(n, np.int64)
    for walker in range(n):
        place = int(rng.random() * SIZE)
        for _ in range(STEPS):
            entry = table[place]
            totals[walker] += entry
            place = (entry + int(rng.random() * REACH)) % SIZE
    return totals / SIZE

"""
PLAN = "can_look_up=bool(X86))"
CLAIMS = {
    "python-no-shuffle": Claim(
        BACKENDS + "python_plain.py",
        "PythonPlain",
        128,
        {"    rng.shuffle(player)\n    rng.shuffle(dealer)\n": ""},
    ),
    "numba-global-shuffle": NUMBA_PORT(
        {
            "  shuffle(rng, player)": "  np.random.shuffle(player)",
            "  shuffle(rng, dealer)": "  np.random.shuffle(dealer)",
        }
    ),
    "numba-pcg64": NUMBA_PORT(
        {
            NUMBA_STATE: "np.random.default_rng(self.seed)",
            "(random_word(rng) >> u64(32))": "u64(next_uint32(rng.bit_generator))",
            "BATCH =": NUMBAS_WORDS + "BATCH =",
        }
    ),
    "numba-integers": NUMBA_PORT(
        {
            NUMBA_STATE: "np.random.default_rng(self.seed)",
            "below(rng, u64(i + 1))": "rng.integers(0, i + 1)",
        }
    ),
    "cython-pcg64": Claim(
        BACKENDS + "cython_plain.pyx",
        "CythonPlain",
        2**13,
        {
            "BATCH =": CAPSULE + "BATCH =",
            "(random_word(rng) >> 32)": "numpys.next_uint32(numpys.state)",
        },
    ),
    "numpy-temporaries": Claim(
        BACKENDS + "tuned/numpy_tuned.py",
        "NumpyTuned",
        2**16,
        {"np.less(positions, edge, out=mask)": NEW_ARRAY},
    ),
    "numpy-unaligned": Claim(
        BACKENDS + "tuned/numpy_tuned.py",
        "NumpyTuned",
        2**16,
        {"= -memory.ctypes.data %": "= (16 - memory.ctypes.data) %"},
    ),
    "edges-in-memory": NUMBA_TUNED({PLAN: PLAN + "; self.kind = 2"}),
    "edges-for-packs": NUMBA_TUNED({PLAN: "can_look_up=False)"}, "packs"),
    "no-rejection": NUMBA_TUNED({"while v.unlikely(": "while False and v.unlikely("}),
    "numba-global-normals": Claim(
        "examples/asian/in_numba.py",
        "numba",
        2000,
        {"rng.standard_normal()": "np.random.standard_normal()"},
    ),
    "walkers-in-turn": Claim(
        "examples/walks/in_numba.py",
        "numba",
        4000,
        {"def numba(": ONE_WALKER_AT_A_TIME + "def numba("},
    ),
}
SETUP = ROOT / "tools/inputs/build_variants.py"


def write_variants(folder: Path) -> None:
    for index, claim in enumerate(CLAIMS.values()):
        file = ROOT / claim.file
        source = file.read_text(encoding="utf-8")
        shutil.copy(file, folder / f"original{index}{file.suffix}")
        for old, new in claim.edits.items():
            assert source.count(old) == 1, f"{claim.file} no longer has {old!r} once"
            source = source.replace(old, new)
        (folder / f"variant{index}{file.suffix}").write_text(source, encoding="utf-8")
    command = [sys.executable, SETUP, "build_ext", "--inplace"]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def one_round(module: str, claim: Claim) -> Callable[[], object]:
    found = getattr(importlib.import_module(module), claim.name)
    if isinstance(found, type):
        return partial(found(GAMES[claim.game], 1).run, claim.size)
    return lambda: found(claim.size, random.getrandbits(32))


def log_ratio(index: int, claim: Claim) -> float:
    """Of the variant's time over the original's."""
    variant = one_round(f"variant{index}", claim)
    original = one_round(f"original{index}", claim)
    times = {variant: [], original: []}
    for call in times:
        call()
    end = time.monotonic() + SECONDS
    while time.monotonic() < end:
        for call in random.sample([*times], 2):
            started = time.perf_counter()
            call()
            times[call].append(time.perf_counter() - started)
    return math.log(low_percentile(times[variant]) / low_percentile(times[original]))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        write_variants(Path(folder))
        path = {"PYTHONPATH": os.pathsep.join([folder, str(ROOT / "examples")])}
        command = [sys.executable, __file__, "once"]
        by_process = []
        for _ in range(PROCESSES):
            printed = subprocess.check_output(command, env=os.environ | path)
            by_process.append(json.loads(printed))
    ratios = {}
    for name, logs in zip(CLAIMS, np.transpose(by_process), strict=True):
        low, high = stats.ttest_1samp(logs, 0).confidence_interval()
        ratios[name] = np.exp([logs.mean(), low, high]).round(4).tolist()
    print(json.dumps(ratios))


if __name__ == "__main__":
    if sys.argv[1:] == ["once"]:
        print([log_ratio(*each) for each in enumerate(CLAIMS.values())])
    else:
        main()
