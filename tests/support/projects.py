"""Small git repositories for `monte versus`, whose suites keep time by counting work.

So every ratio is exact, whatever the machine is doing.
"""

import json
import shutil
import subprocess
from textwrap import dedent
from unittest import mock

import pytest
from running import ONLY_PYTEST_BENCHMARK, monte, working_in

from monte.versus import sampling

needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not on the path")

CLOCK = """
    now = 0.0

    def read():
        global now
        now += 1e-12
        return now

    def spend(microseconds):
        global now
        now += microseconds * 1e-6
"""
LIBRARY = """
    import clock

    COST = {}

    def work():
        clock.spend(COST)
        return "done"
"""
SUITE = """
    import lib

    def test_work(benchmark):
        benchmark.pedantic(lib.work, rounds=3)
"""
SETTINGS = """
    [pytest]
    addopts = --benchmark-timer=clock.read -p no:hypothesispytest
"""


def usual_files(prefix=""):
    files = {
        "clock.py": CLOCK,
        "lib/__init__.py": LIBRARY.format(100),
        "bench/test_it.py": SUITE,
        "pytest.ini": SETTINGS,
    }
    return {prefix + name: text for name, text in files.items()}


def git(folder, *arguments):
    settings = [
        "user.name=test",
        "user.email=test@example.org",
        "protocol.file.allow=always",
    ]
    options = [word for setting in settings for word in ("-c", setting)]
    command = ["git", *options, *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, text=True).strip()


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(dedent(text))


def commit(folder, files):
    write(folder, files)
    git(folder, "init", "--quiet")
    git(folder, "add", "--all")
    git(folder, "commit", "--quiet", "--allow-empty", "--message=step")
    return git(folder, "rev-parse", "HEAD")


def versus(folder, arguments, *more, profiles=0, **environment):
    """In this process, which saves a second of imports. The sides have their own.

    Each run or profile costs a pair of processes. Only a verdict needs two runs.
    """
    runs = "--runs=2" if "--fail-slower" in arguments else "--runs=1"
    with (
        working_in(folder, **ONLY_PYTEST_BENCHMARK | environment),
        mock.patch.object(sampling, "PROFILES", profiles),
    ):
        return monte("versus", runs, "--quick", *arguments.split(), *more)


def rows_of(done):
    assert done.stdout, done.stderr
    rows = json.loads(done.stdout)["rows"]
    return {row["name"].partition("::")[2]: row for row in rows}


def ratio_of(done, test="test_work"):
    return round(rows_of(done)[test]["time_ratios"][1], 3)
