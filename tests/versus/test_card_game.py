"""`monte versus` on this project's own card game."""

import json
import os
import shutil
import sys

import pytest
from projects import (
    needs_git,
    versus,
)
from running import (
    ROOT,
    unwrapped,
)

pytestmark = [pytest.mark.heavy, needs_git]


def test_the_card_games_rows_are_verified(tmp_path):
    sides = f"{sys.executable} {sys.executable} --runs=1 --markdown -k"
    done = versus(tmp_path, sides, "python and puzzle")
    assert "| **after** | passed |" in done.stdout, done.stderr

    (tmp_path / "sitecustomize.py").write_text(
        "from monte.backends.tuned.python_tuned import PythonTuned\n"
        "PythonTuned.run = lambda self, n: "
        "__import__('monte').Tally([n] + [0] * 11, [0] * 12, 0)"
    )
    done = versus(tmp_path, sides, "python and puzzle", PYTHONPATH=tmp_path)
    assert done.returncode == 1
    assert "python-tuned failed verification in **before**" in unwrapped(done.stdout)
    assert "| passed |" not in done.stdout


def test_two_copies_of_this_project_take_turns_on_the_card_suite(tmp_path):
    for name in ("old", "new"):
        shutil.copytree(ROOT / "src/monte", tmp_path / name / "src/monte")
    with (tmp_path / "old/src/monte/__init__.py").open("a") as file:
        file.write("__version__ = '0.9'\n")
    done = versus(tmp_path, "old new --runs=1 -o . -k", "python and puzzle")
    assert done.returncode == 0, done.stderr
    assert "with its own monte 0.9" in done.stderr
    before, after = (json.loads(path.read_bytes()) for path in tmp_path.glob("*.json"))
    rounds = [
        [row["stats"]["rounds"] for row in each["benchmarks"]]
        for each in (before, after)
    ]
    assert rounds[0] == rounds[1]
    assert os.fspath(tmp_path) not in json.dumps(before)
