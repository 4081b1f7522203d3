"""Racing Numba, Cython, packages and pools, and refusing what cannot be raced."""

import json

import psutil
import pytest
from races import by_name, check, race, verdicts
from running import ROOT, monte, patience, python, refused

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("by_count")]


def test_numba_threads_with_no_seed(need, folder):
    need("numba")
    functions = by_name(race("darts.py threads --check-only --seconds=0.02"))
    assert functions["threads"]["failure"] is None
    assert functions["threads"]["trials"] > 1000


def test_a_file_in_a_package_and_the_same_by_its_name(need, folder):
    need("numba")
    assert verdicts(check("sims/ports.py:plain sims.ports:jitted")) == ["agrees"] * 2
    # The cache that it left must suit the user's own import.
    done = python("-c", "import sims.ports; sims.ports.jitted(4, 1)", cwd=folder)
    assert done.returncode == 0


def test_chains_from_a_pyx_file(compiler, folder):
    names = "chain.py:walk chain_ports.pyx:compiled chain_ports.pyx:too_hot"
    done = race(f"{names} --check-only --seconds=10")
    assert verdicts(done) == ["agrees", "agrees", "disagrees"]
    assert done.returncode == 1


BUILT_FROM_PARTS = """
# distutils: sources = helper.c
import numpy as np
from cpython.pycapsule cimport PyCapsule_GetPointer
from numpy.random cimport bitgen_t
from numpy.random.c_distributions cimport random_standard_normal

include "parts/shift.pxi"

cdef extern from "helper.h":
    double twice(double)

def compiled(int n, int seed):
    bits = np.random.SFC64(seed)
    cdef void *pointer = PyCapsule_GetPointer(bits.capsule, "BitGenerator")
    cdef bitgen_t *state = <bitgen_t *>pointer
    return [SHIFT + twice(random_standard_normal(state)) for _ in range(n)]
"""


def test_a_port_is_built_anew_from_all_its_parts(compiler, folder):
    (folder / "c/parts").mkdir(parents=True)
    (folder / "c/port.pyx").write_text(BUILT_FROM_PARTS)
    (folder / "c/helper.h").write_text("double twice(double);")
    (folder / "c/helper.c").write_text("double twice(double x) { return 2 * x; }")
    for shift, verdict in [(0, "agrees"), (1, "disagrees")]:
        (folder / "c/parts/shift.pxi").write_text(f"SHIFT = {shift}")
        assert verdicts(check("c/port.pyx --expected=0")) == [verdict]
    assert list(folder.rglob("*.so")) == []


def test_a_failed_build_shows_its_error_and_not_a_hint(compiler, folder):
    (folder / "bad.pyx").write_text(
        "cdef void f() nogil:\n    pass\n"
        "def g(n, seed):\n    with nogil:\n        f()\n"
        "    cdef int x = 'ab' + missing\n"
    )
    line = refused("race", "bad.pyx", "--check-only")
    assert "bad.pyx:6:" in line
    assert "cdef int x = 'ab' + missing" in line
    assert "hint" not in line


def test_numbas_error_is_one_line_with_its_place(need, folder):
    need("numba")
    (folder / "bad.py").write_text(
        "import numba\n\n@numba.njit\ndef f(n, seed):\n    return n.missing\n"
    )
    (fault,) = by_name(check("bad.py"))["f"]["faults"]
    assert fault == (
        "it raised TypingError: Unknown attribute 'missing' of type int64 "
        "(bad.py, line 5)"
    )


def test_a_pool_and_a_long_compile_are_waited_for_and_nothing_is_left(
    folder, monkeypatch
):
    source = (folder / "awkward.py").read_text()
    (folder / "awkward.py").write_text(source.replace("< 40", f"< {patience(2.5)}"))
    monkeypatch.setenv("MONTE_PATIENCE", str(patience(1.5)))
    done = race("awkward.py --quick --runs=1 --seconds=0.2")
    assert verdicts(done) == ["agrees"] * 3
    assert all(function["time"] for function in by_name(done).values())
    working_here = [
        process
        for process in psutil.process_iter(["cwd", "status"])
        if process.info["cwd"] == str(folder) and process.info["status"] != "zombie"
    ]
    assert working_here == [psutil.Process()]


@pytest.mark.parametrize(
    ("code", "arguments", "cause"),
    [
        ("def price(paths): ...", "", "Name those to race, out of: price(paths)"),
        ("def price(seed, n): ...", "price", "price takes (seed, n). Each version"),
        ("def f(n, rng, rate): ...", "f", "f needs rate; give --set rate=VALUE"),
        ("def f(n, seed): ...", "--set=rate=1", "no function has a parameter 'rate'"),
        ("from random import *\ndef f(n, rate): return random()", "f", "needs rate"),
        ("def price(n, seed): ...", "prize", "no function 'prize'; it has price"),
        ("\nimport nothing_here", "", "'nothing_here' (mine.py, line 2)"),
        ("def price(n, seed)", "", "SyntaxError"),
        ("import os; os._exit(0)", "", "it ended its process"),
        ("import monte; monte.agree({'f': lambda n, seed: 1})", "", '"__main__"'),
        ("", "--set=a=1 --set=a=2", "--set gives 'a' twice"),
        ("", "--set=a=1 --sweep=a=2,3", "both set and swept"),
        ("", "--sweep=a=2,2", "a value twice"),
    ],
)
def test_a_file_that_cannot_be_raced(tmp_path, code, arguments, cause):
    (tmp_path / "mine.py").write_text(code)
    options = ("--check-only", "--seconds=0.01")
    done = monte("race", tmp_path / "mine.py", *arguments.split(), *options)
    assert done.returncode == 2
    assert done.stdout == ""
    assert cause in done.stderr.splitlines()[-1]


@pytest.mark.slow
@pytest.mark.parametrize("example", ["asian_option", "random_walks"])
def test_the_examples_agree_with_their_exact_means(example):
    done = check(str(ROOT / f"examples/{example}.py"))
    assert json.loads(done.stdout)["expected"] > 0
    assert set(verdicts(done)) == {"agrees"}
    assert list(by_name(done))[:3] == ["python", "numpy", "numba"]
