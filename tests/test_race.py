"""`monte race`, `monte.agree` and `monte.race`, run for real. No speed is asserted."""

import json
import os
import re
import threading

import ports
import pytest
from running import ROOT, compared, monte, python, unwrapped

import monte as package
from monte.racing.timed import suitable_batch

FILE = '''
"""Darts at a quarter circle."""
import os, random, time
import numpy as np
from neighbour import numpy_darts

expected = np.pi / 4

def _python(n, seed):
    rng = random.Random(seed)
    return [rng.random() ** 2 + rng.random() ** 2 < 1 for _ in range(n)]

def python(n, seed):
    return _python(n, seed)

def helper(x): ...
def biased(n, seed): return 0.9 * numpy_darts(n, seed)
def raises(n, seed): return 1 / 0
def crashes(n, seed): os.abort()
def hangs(n, seed): time.sleep(1000)
def too_short(n, seed): return [1.0]
def wrong_when_timed(n, seed):
    return numpy_darts(n, seed) - 0.2 * ("pytest" in __import__("sys").modules)
'''
NEIGHBOUR = """
import os
import numpy as np

os.write(1, b"loading")

def numpy_darts(n, seed):
    return ((np.random.default_rng(seed).random((2, n)) ** 2).sum(axis=0) < 1).mean()
"""


@pytest.fixture(scope="module")
def raced(tmp_path_factory):
    folder = tmp_path_factory.mktemp("race")
    (folder / "code").mkdir()
    (folder / "code/darts.py").write_text(FILE)
    (folder / "code/neighbour.py").write_text(NEIGHBOUR)
    options = (
        "--quick",
        "--runs=2",
        "--seconds=2",
        "--seed=1",
        "--unit=dart",
        "--json",
        "-o",
        "race.json",
    )
    done = python("-m", "monte", "race", "code/darts.py", *options, cwd=folder, MONTE_PATIENCE=2)
    return folder, done


def test_each_function_is_judged_by_itself(raced):
    done = raced[1]
    found = {each["name"]: each for each in json.loads(done.stdout)["functions"]}
    assert (done.returncode, json.loads(done.stdout)["seed"], "Traceback" in done.stderr) == (
        1,
        1,
        False,
    )
    assert [*found][:3] == ["numpy_darts", "python", "biased"]
    causes = {
        "biased": "differs from the expected 0.7853982",
        "raises": "it raised ZeroDivisionError",
        "crashes": "it crashed" if os.name == "posix" else "it ",
        "hangs": "it hung",
        "too_short": "wrong length",
        "wrong_when_timed": "while timed, its mean was 0.5",
    }
    for name, cause in causes.items():
        assert (found[name]["agrees"], found[name]["time"], found[name]["speedup"]) == (
            False,
            None,
            None,
        )
        assert cause in found[name]["faults"][0]
    assert [found[x]["verdict"] for x in causes] == ["disagrees", *["failed"] * 4, "disagrees"]
    reference, other = found["numpy_darts"], found["python"]
    assert (reference["agrees"], other["agrees"], reference["speedup"]) == (True, True, None)
    assert other["speedup"]["value"] == pytest.approx(
        reference["time"]["value"] / other["time"]["value"]
    )
    assert other["speedup"]["interval"][0] < other["speedup"]["value"]
    assert abs(other["mean"] - 0.785398) < 6 * other["std_error"] < 2 * other["smallest_bias"]


def test_its_report_is_an_ordinary_one_with_no_word_of_cards(raced):
    folder, report = raced[0], raced[0] / "race.json"
    outputs = ("--html", folder / "page.html", "--plot", folder / "plot.svg")
    text = monte("compare", report, "--full", *outputs).stdout
    for words in (
        "darts.py",
        "Darts at a quarter circle",
        "time a dart",
        "batch",
        "first call",
    ):
        assert words in unwrapped(text)
    text += monte("compare", report, report, "--markdown", "--fail-slower=10").stdout
    text += re.sub(
        r"<style>.*</style>|base64,[^\"]+",
        "",
        (folder / "page.html").read_text("utf-8"),
        flags=re.S,
    )
    text += (folder / "plot.svg").read_text("utf-8") + monte(
        "compare", report, "--csv"
    ).stdout.partition("\n")[2]
    assert not re.search(
        r"(?i)\b(games?|cards?|decks?|puzzle|backends?|odds|bench)\b",
        text.replace("three-deck", ""),
    )
    assert "Start-up" in (folder / "page.html").read_text("utf-8")
    assert [row["name"] for row in compared(report)["rows"]][-1] == "throughput[python]"
    assert python("-m", "pytest_benchmark", "compare", report).returncode == 0


def test_check_only_times_and_saves_nothing(raced):
    arguments = ("darts.py", "python", "numpy_darts", "--check-only", "--seconds=1", "--seed=1")
    done = python("-m", "monte", "race", *arguments, cwd=raced[0] / "code")
    assert (done.returncode, list(raced[0].glob("code/*.json"))) == (0, [])
    assert done.stdout.endswith("All agree with the expected mean and each other.\n")
    assert max(map(len, done.stdout.splitlines())) <= 80


SCRIPT = """
import threading, numba, numpy as np, monte

@numba.njit(cache=True)
def jitted(n, seed):
    np.random.seed(seed)
    return np.random.random(n)

lock = threading.Lock()

def stuck(n, seed):
    with lock:
        return np.random.default_rng(seed).random(n)

functions = {"<b>": lambda n, seed: np.random.default_rng(seed).random(n)}
functions |= {"jitted": jitted, "stuck": stuck}
result = monte.race(functions, 0.5, seconds=1, seed=1, runs=1)
assert all(result.agrees.values()) and [*result.times] == [*functions]
assert "<b>" not in result.speedups
assert "<table" in result._repr_html_() and "<b>" not in result._repr_html_()
result.save("saved.json")
print(result)
"""


def test_from_a_script_with_no_guard(tmp_path, need):
    need("numba")
    (tmp_path / "script.py").write_text(SCRIPT)
    done = python("script.py", cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert "stuck: it could not be sent to a fresh process" in unwrapped(done.stdout)
    assert "jitted: it could not" not in unwrapped(done.stdout)
    assert len(compared(tmp_path / "saved.json")["rows"]) == 5
    assert list(tmp_path.rglob("script.jitted*.nbc")), "its cache is used in fresh processes too"


def test_agree_in_this_process(tmp_path):
    lock = threading.Lock()  # which cannot be pickled, so these start no process
    functions = {x: lambda n, seed, x=x: lock and ports.uniform(n, seed) + (x == "b") for x in "ab"}
    result = package.agree(functions, seconds=0.2, seed=1)
    assert (result.agrees, result.times, result.speedups) == ({"a": None, "b": False}, {}, {})
    assert "Not in agreement: b." in str(result)
    result.save(tmp_path / "check.json")
    assert [*compared(tmp_path / "check.json")["reports"][0]["failed"]] == ["b"]


@pytest.mark.parametrize(
    ("code", "names", "cause"),
    [
        ("def price(paths): ...", [], "Name those to race, out of: price(paths)"),
        (
            "def price(seed, n): ...",
            ["price"],
            "price takes (seed, n). Each version takes the number",
        ),
        ("def f(n, rng, rate): ...", ["f"], "f needs rate; give --set rate=VALUE"),
        ("def f(n, seed): ...", ["--set=rate=1"], "no function has a parameter 'rate'"),
        (
            "from random import *\ndef f(n, rate): return random()",
            ["f", "--seconds=1"],
            "needs rate",
        ),
        ("def price(n, seed): ...", ["prize"], "no function 'prize'; it has price"),
        ("\nimport nothing_here", [], "No module named 'nothing_here' (line 2)"),
        ("def price(n, seed)", [], "SyntaxError"),
        ("import os; os._exit(0)", [], "it ended its process"),
        ("import monte; monte.agree({'f': lambda n, seed: 1})", [], '__name__ == "__main__"'),
    ],
)
def test_a_file_that_cannot_be_raced(tmp_path, code, names, cause):
    (tmp_path / "mine.py").write_text(code)
    done = monte("race", tmp_path / "mine.py", *names, "--check-only")
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr.splitlines()[-1]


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
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        package.race(**{"functions": {"f": ports.uniform}} | arguments)


@pytest.mark.parametrize(
    ("overhead", "trial", "size"),
    [(0, 3e-5, 40), (1e-5, 3e-9, 400_000), (1e-3, 1e-6, 100_000), (0, 1, 4)],
)
def test_a_batch_suits_its_function(overhead, trial, size):
    spent = []
    found = suitable_batch(lambda n: spent.append(overhead + n * trial), lambda: sum(spent))
    assert found == size


@pytest.mark.slow
@pytest.mark.parametrize("example", ["asian_option", "random_walks"])
def test_the_examples_agree_with_their_exact_means(example):
    done = monte(
        "race", ROOT / f"examples/{example}.py", "--check-only", "--seconds=1", "--seed=1", "--json"
    )
    found = json.loads(done.stdout)
    assert (found["expected"] > 0, [x["faults"] for x in found["functions"] if x["faults"]]) == (
        True,
        [],
    )
    assert [each["name"] for each in found["functions"]][:3] == ["python", "numpy", "numba"]
