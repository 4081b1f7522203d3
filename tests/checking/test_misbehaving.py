"""One bad backend takes nothing else down, and is named with its cause."""

import json
import os
import tempfile
from pathlib import Path

import pytest
from running import patience, python, unwrapped

pytestmark = pytest.mark.heavy

CAUSES = {
    "ExitsQuietly": "it ended its process (exit status 0)",
    "CrashesOnBigDecks": "it crashed (Abort" if os.name == "posix" else "status",
    "Panics": "PanicException: index out of bounds",
    "Hangs": "it hung",
}


def run(command, names, *more):
    backends = [f"--backend=misbehaving:{name}" for name in names]
    # tmp_path is too long for a socket's name.
    with tempfile.TemporaryDirectory() as folder:
        settings = {"MONTE_PATIENCE": patience(1.5), "TMPDIR": folder}
        done = python("-m", "monte", command, "--seed=1", *backends, *more, **settings)
        assert not list(Path(folder).iterdir())
    assert "Traceback" not in done.stderr
    return done


def test_check():
    wrong = CAUSES | {
        "StopsAt32": "longest games",
        "RanksInAByte": "a byte",
        "RoundedOdds": "same tally",
    }
    done = run("check", [*wrong, "PrintsFromC"], "--games=500", "--json")
    found = {
        each["name"].partition(":")[2]: each
        for each in json.loads(done.stdout)["backends"]
    }
    assert [found[name]["failure"] for name in CAUSES] == [
        "crashed",
        "crashed",
        "raised",
        "hung",
    ]
    assert done.returncode == 1
    assert found["PrintsFromC"]["agrees"]
    for name, cause in wrong.items():
        assert cause in " ".join(found[name]["faults"]), name


def test_bench(tmp_path):
    options = ("--backend=python", "--quick", "--runs=1", "-o", tmp_path / "run.json")
    options += ("--spare-runs=0", "--", "-k", "throughput and puzzle")
    done = run("bench", [*CAUSES, "RoundedOdds", "PrintsFromC"], *options)
    report = json.loads((tmp_path / "run.json").read_text())
    assert done.returncode == 1
    for words in (
        "Hangs hung",
        "CrashesOnBigDecks crashed",
        "RoundedOdds failed verification",
    ):
        assert words in unwrapped(done.stdout)
    assert {row["extra_info"]["backend"] for row in report["benchmarks"]} == {
        "python",
        "misbehaving:PrintsFromC",
    }
    for name, cause in (CAUSES | {"RoundedOdds": "0 times the variance"}).items():
        assert cause in report["monte"]["failed"][f"misbehaving:{name}"]


@pytest.mark.parametrize(
    ("name", "workers"),
    [("ExitsQuietly", 1), ("Panics", 1), ("Panics", 2), ("Hangs", 2)],
)
def test_simulate(name, workers):
    done = run("simulate", [name], "--games=9k", f"--workers={workers}")
    assert done.returncode == 2
    assert done.stdout == ""
    last = done.stderr.splitlines()[-1]  # after any word that it is being waited for
    assert last.startswith(f"monte: backend misbehaving:{name} failed: {CAUSES[name]}")


def test_printing_from_c_leaves_the_json_whole():
    done = run("simulate", ["PrintsFromC"], "--games=9", "--json")
    assert len(json.loads(done.stdout)["matchups"]) == 6
