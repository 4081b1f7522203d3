"""`monte race`, `monte.agree` and `monte.race`, run for real. No speed is asserted."""

import contextlib
import json
import os
import re
import shutil
import threading
from unittest import mock

import ports
import psutil
import pytest
from counting import seconds_as_trials
from made_up import DATA
from running import ROOT, SUPPORT, compared, monte, patience, python, refused, unwrapped

import monte as package

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("by_count")]

DARTS = '''
"""Darts at a quarter circle."""
import os, random, sys, time, warnings
import numpy as np
from neighbour import numpy_darts

expected = np.pi / 4
warnings.warn("an old way")

def python(n, seed):
    rng = random.Random(seed)
    return [rng.random() ** 2 + rng.random() ** 2 < 1 for _ in range(n)]

def helper(x): ...
def biased(n, seed): return 0.9 * numpy_darts(n, seed)
def raises(n, seed): return 1 / 0
def crashes(n, seed): os.abort()
def hangs(n, seed): time.sleep(1000)
def too_short(n, seed): return [1.0]
def wrong_when_timed(n, seed):
    return numpy_darts(n, seed) - 0.2 * ("monte.racing.hosts" in sys.modules)
'''
NEIGHBOUR = """
import os
import numpy as np

os.write(1, b"loading")

def numpy_darts(n, seed):
    return ((np.random.default_rng(seed).random((2, n)) ** 2).sum(axis=0) < 1).mean()
"""


def by_name(done):
    assert done.stdout, done.stderr
    return {each["name"]: each for each in json.loads(done.stdout)["functions"]}


def verdicts(done):
    return [function["verdict"] for function in by_name(done).values()]


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    (folder / "code").mkdir()
    (folder / "code/darts.py").write_text(DARTS)
    (folder / "code/neighbour.py").write_text(NEIGHBOUR)
    options = "--quick --runs=2 --seconds=1 --seed=1 --unit=dart --json"
    outputs = "-o race.json --html race.html"
    with (
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, MONTE_PATIENCE=str(patience(3))),
        seconds_as_trials(),
    ):
        done = monte("race", "code/darts.py", *options.split(), *outputs.split())
    return folder, done


@pytest.mark.parametrize(
    ("name", "verdict", "cause"),
    [
        ("biased", "disagrees", "differs from the expected 0.7853982"),
        ("raises", "failed", "ZeroDivisionError: division by zero (darts.py, line 16)"),
        ("crashes", "failed", "it crashed" if os.name == "posix" else "status"),
        ("hangs", "failed", "it hung"),
        ("too_short", "failed", "wrong length"),
        ("wrong_when_timed", "disagrees", "while timed, its mean was 0.5"),
    ],
)
def test_each_function_is_judged_by_itself(raced, name, verdict, cause):
    _, done = raced
    function = by_name(done)[name]
    assert function["verdict"] == verdict
    assert cause in function["faults"][0]
    assert function["time"] is None
    assert function["speedup"] is None


def test_the_right_ones_are_timed(raced):
    _, done = raced
    assert done.returncode == 1
    reference, other, *_ = by_name(done).values()
    assert reference["agrees"]
    assert reference["speedup"] is None
    assert other["agrees"]
    ratio = reference["time"]["value"] / other["time"]["value"]
    assert other["speedup"]["value"] == pytest.approx(ratio)
    assert other["speedup"]["interval"][0] < ratio
    assert other["n"] >= 4
    assert (
        abs(other["mean"] - 0.785398) < 4 * other["std_error"] < other["smallest_bias"]
    )


def test_a_warning_prints_once(raced):
    _, done = raced
    assert done.stderr.count("UserWarning: an old way") == 1


def test_its_page_has_the_checks_own_numbers(raced):
    folder, done = raced
    page = (folder / "race.html").read_text("utf-8")
    assert f"{by_name(done)['python']['std_error']:.2g}" in page
    banner, _, _ = page.partition("</header>")
    assert banner.index(" agrees with ") < banner.index("Not in agreement")
    assert "Histogram. Means in calls" in page


def test_its_report_is_an_ordinary_one_with_no_word_of_cards(raced):
    folder, _ = raced
    report = folder / "race.json"
    outputs = ("--html", folder / "page.html", "--plot", folder / "plot.svg")
    text = monte("compare", report, "--full", *outputs).stdout
    for words in (
        "darts.py",
        "Darts at a quarter",
        "time per dart",
        "at n",
        "first call",
    ):
        assert words in unwrapped(text)

    page = (folder / "page.html").read_text("utf-8")
    assert "Start-up" in page
    text += re.sub(r"<style>.*</style>|base64,[^\"]+", "", page, flags=re.DOTALL)
    text += (folder / "plot.svg").read_text("utf-8")
    text += monte("compare", report, report, "--markdown", "--fail-slower=10").stdout
    text += monte("compare", report, "--csv").stdout.partition("\n")[2]
    card_words = r"(?i)\b(games?|cards?|decks?|puzzle|backends?|odds|bench)\b"
    assert not re.search(card_words, text.replace("three-deck", ""))
    assert compared(report)["rows"][-1]["name"] == "throughput[python]"
    assert "biased" in compared(report)["reports"][0]["failed"]
    assert python("-m", "pytest_benchmark", "compare", report).returncode == 0


def test_check_only_times_and_saves_nothing(raced, monkeypatch):
    folder = raced[0] / "code"
    monkeypatch.chdir(folder)
    options = ("--check-only", "--seconds=1", "--seed=1")
    done = monte("race", "darts.py", "python", "numpy_darts", *options)
    assert done.returncode == 0
    assert list(folder.glob("*.json")) == []
    assert done.stdout.endswith("All agree with the reference and the expected mean.\n")
    assert max(map(len, done.stdout.splitlines())) <= 80


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Small programs in the shape of real ones."""
    copy = shutil.copytree(DATA / "ports", tmp_path / "ports")
    monkeypatch.chdir(copy)
    monkeypatch.setenv("CFLAGS", "-O0")
    return copy


def race(arguments):
    return monte("race", *arguments.split(), "--seed=1", "--json")


def check(arguments):
    return race(f"{arguments} --check-only --seconds=1")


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


@pytest.mark.slow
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


def test_cannot_tell_is_timed_and_never_called_verified(folder):
    done = race("too_slow.py --quick --runs=1 --seconds=0.001 -o saved.json")
    assert done.returncode == 2
    assert verdicts(done) == ["cannot tell"] * 2
    assert all(function["time"] for function in by_name(done).values())
    shown = unwrapped(monte("compare", "saved.json", "--markdown").stdout)
    assert "one (not verified)" in shown
    assert not re.search("was verified|passed|agree", shown)


@pytest.mark.slow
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


SWEPT = """
import numpy as np

def right(n, seed, sides=6):
    return np.random.default_rng(seed).integers(sides, size=n)

def in_a_byte(n, seed, sides=6):
    return right(n, seed, sides).astype(np.uint8)
"""


@pytest.mark.slow
def test_a_sweep_checks_and_times_each_value(folder):
    (folder / "dice.py").write_text(SWEPT)
    options = "--sweep sides=6,1000 --seconds=0.2 --quick --runs=1 -o saved.json"
    done = race(f"dice.py right in_a_byte {options} --html page.html")
    assert done.returncode == 1
    functions = by_name(done)
    small, large = functions["in_a_byte"]["sweep"]
    assert small["value"] == 6
    assert small["verdict"] == "agrees"
    assert small["time"]["low"] <= small["time"]["value"] <= small["time"]["high"]
    assert large == {"value": 1000, "time": None, "verdict": "disagrees"}
    assert functions["in_a_byte"]["faults"][0].startswith("with sides=1000, ")
    saved = compared("saved.json")["reports"][0]
    assert [row["name"] for row in saved["backends"]] == ["right", "right"]
    assert "Line chart. Time per trial, by sides" in (folder / "page.html").read_text(
        "utf-8"
    )


def test_sizes_are_timed(folder):
    (folder / "dice.py").write_text(SWEPT)
    done = race("dice.py right --expected=2.5 --sizes 10,1k --quick --runs=1")
    assert done.returncode == 0
    sizes = by_name(done)["right"]["sizes"]
    assert [entry["n"] for entry in sizes] == [10, 1000]
    assert set(sizes[0]["time"]) == {"value", "low", "high"}


SCRIPT = """
import threading, numba, numpy as np, monte
from counting import seconds_as_trials
from scipy.stats import uniform

@numba.njit("float64[:](int64, int64)", cache=True)
def jitted(n, seed):
    np.random.seed(seed)
    return np.random.random(n)

lock = threading.Lock()

def stuck(n, seed):
    with lock:
        return np.random.default_rng(seed).random(n)

functions = {"<b>": lambda n: uniform.rvs(size=n), "jitted": jitted, "stuck": stuck}
with seconds_as_trials():
    result = monte.race(functions, 0.5, seconds=0.5, seed=1, runs=1)
assert result
assert list(result.times) == list(functions)
assert "<b>" not in result.speedups
assert "<table" in result._repr_html_()
assert "<b>" not in result._repr_html_()
result.save("saved.json")
print(result)
"""


@pytest.mark.slow
def test_from_a_script_with_no_guard(tmp_path, need):
    need("numba")
    (tmp_path / "script.py").write_text(SCRIPT)
    done = python("script.py", cwd=tmp_path, PYTHONPATH=SUPPORT)
    assert done.returncode == 0, done.stderr
    shown = unwrapped(done.stdout)
    assert "stuck: it could not be sent to a fresh process" in shown
    assert "jitted: it could not" not in shown
    assert "does not repeat" not in shown
    assert len(compared(tmp_path / "saved.json")["rows"]) == 5


def staying(function):
    """It cannot be pickled, and so runs in this process."""
    lock = threading.Lock()

    def wrapper(n, seed, scale=1):
        with lock:
            return scale * function(n, seed)

    return wrapper


def test_a_result_is_true_only_if_all_agree(tmp_path):
    right = staying(ports.uniform)
    wrong = staying(lambda n, seed: 1 + ports.uniform(n, seed))
    assert package.agree({"a": right, "b": right}, seconds=0.5, seed=1)
    assert not package.agree({"a": right}, seconds=0.5, seed=1)

    result = package.agree({"a": right, "b": wrong}, seconds=0.5, seed=1)
    assert not result
    assert result.agrees == {"a": None, "b": False}
    assert result.times == {}
    assert result.means == pytest.approx({"a": 0.5, "b": 1.5}, abs=0.01)
    assert result.std_errors["a"] == result.functions["a"]["std_error"]
    assert "differs from a's" in result.faults["b"][0]
    assert "Not in agreement: b." in str(result)
    result.save(tmp_path / "check.json")
    assert list(compared(tmp_path / "check.json")["reports"][0]["failed"]) == ["b"]


@pytest.mark.slow
def test_other_settings_are_other_work(tmp_path):
    for scale in (1, 2):
        functions = {"f": staying(ports.uniform)}
        result = package.race(
            functions, seconds=0.1, seed=1, runs=1, params={"scale": scale}
        )
        result.save(tmp_path / f"{scale}.json")
    first, other = compared(tmp_path / "1.json", tmp_path / "2.json")["reports"]
    assert first["common_rows"] == 1
    assert other["common_rows"] == 0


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
        ("", "--sizes=100", "cannot go with --check-only"),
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
