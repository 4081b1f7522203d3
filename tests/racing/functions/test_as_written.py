"""A race takes code as people write it, and keeps its own troubles apart."""

import json
import os
import random
import signal
import sys
from collections import namedtuple

import numpy as np
import psutil
import pytest
from running import in_background, monte, python, refused, unwrapped, wait_until

from monte.racing import qualifying
from monte.racing.functions.lineup import from_mapping
from monte.racing.terms import Terms
from monte.system import files
from monte.testing import assert_agree

Roll = namedtuple("Roll", "high total")


def many(sides=6, runs=1000, seed=None):
    dice = np.random.default_rng(seed).integers(1, sides + 1, (2, runs))
    return {"high": dice.max(axis=0), "total": dice.sum(axis=0)}


def one(sides=6):
    dice = random.randint(1, sides), random.randint(1, sides)
    return {"high": max(dice), "total": sum(dice)}


def one_with_a_seed(random_state, sides=6):
    dice = random.Random(random_state).choices(range(1, sides + 1), k=2)
    return Roll(max(dice), sum(dice))


def one_with_a_generator(rng, sides=6):
    dice = rng.integers(1, sides + 1, 2).tolist()
    return max(dice), sum(dice)


def count_first(size, seed, sides=6):
    return many(sides, size, seed)


@pytest.mark.parametrize(
    "port", [one, one_with_a_seed, one_with_a_generator, count_first]
)
def test_the_count_may_stand_anywhere_or_nowhere(port):
    terms = {"trials": 8000, "trials_arg": ["runs", "size"], "params": {"sides": 8}}
    assert_agree(many, port, expected=372 / 64, **terms)


def test_a_wrong_one_trial_function_is_caught():
    with pytest.raises(AssertionError, match="disagrees"):
        assert_agree(many, lambda: one(5), trials=8000, trials_arg="runs")


def test_a_parameter_with_no_value_is_asked_for():
    with pytest.raises(TypeError, match="needs sides; give --set"):
        assert_agree(many, lambda sides: 1, trials_arg="runs")


def test_a_count_that_no_function_has_is_refused():
    with pytest.raises(TypeError, match="no function has a parameter run; they"):
        assert_agree(many, many, trials_arg="run")
    assert_agree(one, one_with_a_seed, trials=8000, trials_arg="none")


def test_a_function_taken_for_one_trial_is_named_when_it_disagrees():
    def mean(runs):
        return np.random.random(runs).mean()

    def other_mean(n_sims=50):
        return mean(n_sims)

    with pytest.raises(AssertionError, match="other_mean was taken for one trial"):
        assert_agree(mean, other_mean, trials=8000, trials_arg="runs")


def test_one_trial_agrees_with_a_loop_that_counts_wins():
    def wins():
        return random.random() < 0.3

    def count(runs):
        return sum(wins() for _ in range(runs))

    assert_agree(wins, count, trials=20_000, trials_arg="runs", expected=0.3)


CHATTY = """
import os, random

print("importing")

def fine(runs=10):
    print("chatter")
    os.write(2, b"more chatter\\n")
    return [random.random() for _ in range(runs)]

def breaks():
    print("the last words")
    raise ValueError("no")
"""


@pytest.mark.heavy
def test_what_a_function_prints_is_shown_only_if_it_fails(tmp_path):
    (tmp_path / "chatty.py").write_text(CHATTY)
    options = "--trials-arg=runs --expected=0.5 --seconds=1 --quick --runs=1"
    done = python(
        "-m",
        "monte",
        "race",
        "chatty.py",
        "fine",
        "breaks",
        *options.split(),
        cwd=tmp_path,
    )
    assert "chatter" not in done.stdout + done.stderr
    assert "the last words" in done.stderr
    answer = unwrapped(done.stdout.partition("The answer")[2])
    assert answer.startswith(
        "Failed: breaks raised an error. breaks: it raised ValueError: no"
    )


@pytest.mark.heavy
@pytest.mark.usefixtures("by_count")
def test_a_pyx_file_that_the_raced_file_imports_is_built(
    compiler, tmp_path, monkeypatch
):
    monkeypatch.setenv("CFLAGS", "-O0")
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/core.pyx").write_text("def twice(double x):\n    return 2 * x")
    (tmp_path / "ports.py").write_text(
        "import random\nfrom parts.core import twice\n"
        "def f(n, seed):\n"
        "    return [twice(x) for x in random.Random(seed).choices([0, 1], k=n)]"
    )
    options = ("--expected=1", "--check-only", "--seconds=0.2", "--seed=1", "--json")
    done = monte("race", tmp_path / "ports.py", *options)
    assert json.loads(done.stdout)["functions"][0]["verdict"] == "agrees"
    assert not list(tmp_path.rglob("*.so")) + list(tmp_path.rglob("*.c"))


def test_one_name_for_the_report_and_the_page_is_refused(tmp_path):
    both = ("-o", tmp_path / "out.html", "--html", tmp_path / "out.html")
    assert "both name" in refused("race", "any.py", *both)


def test_a_full_temporary_folder_is_nobodys_fault(tmp_path, monkeypatch):
    def full(path, content):
        raise OSError(28, "No space left on device")

    (tmp_path / "ports.py").write_text("def f(n, seed): return seed")
    monkeypatch.setattr(files.Path, "write_bytes", full)
    line = refused("race", tmp_path / "ports.py", "--check-only")
    assert line == "monte: [Errno 28] No space left on device"


@pytest.mark.heavy
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a sleeping child")
def test_a_sleeping_worker_does_not_outlive_a_killed_race(tmp_path):
    source = (
        "import time\ndef f(n, seed):\n    open('asleep', 'w').close(); time.sleep(999)"
    )
    (tmp_path / "ports.py").write_text(source)
    with in_background("-m", "monte", "race", "ports.py", cwd=tmp_path) as race:
        wait_until(race, lambda process: (tmp_path / "asleep").exists())
        workers = psutil.Process(race.pid).children()
        os.kill(race.pid, signal.SIGKILL)
        _, alive = psutil.wait_procs(workers, timeout=3)
        assert workers
        assert [each for each in alive if each.status() != psutil.STATUS_ZOMBIE] == []


@pytest.mark.parametrize("nearly_failed", [False, True])
def test_a_result_that_nearly_fails_is_retested_on_other_seeds(
    monkeypatch, nearly_failed
):
    """The reference keeps its place, and its failure, so no port stands in for it."""
    looks = []

    def check(functions, checks, terms, progress):
        looks.append((terms.seconds, terms.seed, [each.failure for each in checks]))
        reference, port = checks
        reference.failure = "crashed"
        port.nearly_failed = nearly_failed
        port.notes.append(f"look {len(looks)}")
        return qualifying.CheckResults(checks, [], [])

    monkeypatch.setattr(qualifying, "_check", check)
    functions = from_mapping({"a": count_first, "b": count_first}, {}).functions
    results = qualifying.check_all(functions, Terms(seed=1, seconds=2), print)
    assert results.checks[1].notes == ["look 2" if nearly_failed else "look 1"]
    for seconds, seed, failures in looks[1:]:
        assert (seconds, failures) == (6, ["crashed", None])
        assert seed != 1
