"""One race of right and wrong functions, run for real. No speed is asserted."""

import contextlib
import os
import re
from unittest import mock

import pytest
from counting import seconds_as_trials
from races import by_name
from running import compared, monte, patience, python, unwrapped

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
    assert done.stdout.endswith(
        "All agree with the reference and the expected mean.\n"
        "They were compared in calls of up to n=2,000.\n"
    )
    assert max(map(len, done.stdout.splitlines())) <= 80
