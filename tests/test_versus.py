"""`monte versus`, run for real. Its one planted slow-down is far larger than any noise."""

import json
import os
import shutil
import subprocess
import sys

import psutil
import pytest
from running import (
    ROOT,
    compared,
    in_background,
    posix_only,
    press_ctrl_c,
    python,
    unwrapped,
    wait_until,
)

SUITE = """
import os, threading, time
import pytest
import toy

@pytest.fixture
def numbers():
    return [3, 1, 2]

@pytest.mark.parametrize("scale", [1, 2])
def test_loop(benchmark, scale):
    assert benchmark(toy.loop, scale) == "done"

def test_setup(benchmark, numbers):
    def drain(items):
        assert items.pop() == 2
    benchmark.pedantic(drain, setup=lambda: ((numbers.copy(),), {}), rounds=3)

def test_threads(benchmark):
    cores = getattr(os, "sched_getaffinity", lambda _: 0)
    seen, before = [], cores(0)
    def work():
        thread = threading.Thread(target=lambda: (time.sleep(0.001), seen.append(cores(0))))
        thread.start(), thread.join()
    benchmark(work)
    assert all(each == before for each in seen)

def test_breaks(benchmark):
    benchmark(lambda: 1 / (toy.SIZE == 1))

def test_hangs(benchmark):
    benchmark(lambda: toy.SIZE == 1 or time.sleep(1000))

def test_no_benchmark():
    raise SystemExit
"""
TOY = "SIZE = {}\ndef loop(scale):\n    sum(range(2000 * SIZE * scale))\n    return 'done'\n"


def git(folder, *arguments):
    who = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    return subprocess.check_output(["git", *who, *arguments], cwd=folder, text=True)


@pytest.fixture
def project(tmp_path):
    """One commit, and a working tree that is five times as slow and has another test."""
    if not shutil.which("git"):
        pytest.skip("git is not on the path")
    folder = tmp_path / "project"
    (folder / "src/toy").mkdir(parents=True)
    (folder / "src/toy/__init__.py").write_text(TOY.format(1))
    (folder / "test_toy.py").write_text(SUITE)
    (folder / "pytest.ini").write_text("[pytest]\naddopts = --benchmark-skip --benchmark-autosave")
    git(folder, "init", "-q"), git(folder, "add", "."), git(folder, "commit", "-qm", "first")
    (folder / "src/toy/__init__.py").write_text(TOY.format(5))
    (folder / "test_toy.py").write_text(SUITE + "\ndef test_new(benchmark):\n    benchmark(int)\n")
    return folder


def versus(folder, *arguments, **settings):
    return python("-P", "-m", "monte", "versus", *arguments, cwd=folder, **settings)


def test_a_revision_against_a_working_tree(project, tmp_path):
    files, options = sorted(project.rglob("*")), ("--runs=3", "--quick", "--fail-slower=50")
    editable = {
        "PYTHONPATH": os.pathsep.join([str(project / "src"), *sys.path]),
        "MONTE_PATIENCE": 2,
    }
    arguments = ("HEAD", ".", "--suite=test_toy.py", *options, "--json", "-o", tmp_path / "out")
    done = versus(project, *arguments, **editable)
    assert done.returncode == 1, done.stderr
    found = json.loads(done.stdout)
    rows = {row["name"].partition("::")[2]: row for row in found["rows"]}
    assert [rows[f"test_loop[{x}]"]["verdicts"][1] for x in (1, 2)] == ["slower"] * 2
    assert all(rows[name]["time_ratios"][1] for name in ("test_setup", "test_threads"))
    assert rows["test_new"]["times"][0] is None
    assert found["gate"]["problems"][:2] == [
        "test_toy.py::test_breaks raised an error in this folder",
        "test_toy.py::test_hangs hung in this folder",
    ]
    assert f"toy from {project / 'src/toy'}" in done.stderr
    assert sorted(project.rglob("*")) == files
    saved = [tmp_path / f"out/{name}.json" for name in ("before", "after")]
    assert compared(*saved, "--fail-slower=50")["rows"] == found["rows"]
    assert "verified" not in python("-m", "monte", "compare", saved[0], "--markdown").stdout


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("src/toy/fast.pyx", "", "the extensions of . are not built"),
        ("test_toy.py", "import missing", "No module named 'missing'"),
        ("test_toy.py", "def test_nothing(): ...", "no test that uses the benchmark fixture"),
    ],
)
def test_a_side_that_cannot_run(project, file, text, cause):
    (project / file).write_text(text)
    done = versus(project, "HEAD", ".", "--suite=test_toy.py")
    assert (done.returncode, cause in done.stderr) == (2, True), done.stderr


def test_a_side_that_would_run_the_others_code_is_refused(project):
    (project / "deep/er").mkdir(parents=True)
    (project / "deep/er/helper.py").touch()
    (project / "conftest.py").write_text("import helper")
    git(project, "add", "."), git(project, "commit", "-qm", "second")
    path = os.pathsep.join([str(project / "deep/er"), *sys.path])
    done = versus(project, "HEAD", ".", "--suite=test_toy.py", PYTHONPATH=path)
    assert (done.returncode, "HEAD would import helper from" in done.stderr) == (2, True)


def test_the_card_games_rows_are_verified(tmp_path):
    options = ("-k", "python and puzzle", "--runs=1", "--quick", "--markdown")
    done = versus(tmp_path, sys.executable, sys.executable, *options)
    assert "| python-tuned | passed |" in done.stdout, done.stderr
    (tmp_path / "sitecustomize.py").write_text(
        "import monte.backends.python_tuned as x; x.PythonTuned.play = lambda self: 5"
    )
    path = os.pathsep.join([str(tmp_path), *sys.path])
    done = versus(tmp_path, sys.executable, sys.executable, *options, PYTHONPATH=path)
    assert "python-tuned failed verification in before" in unwrapped(done.stdout)
    assert "| python-tuned | passed |" not in done.stdout


@posix_only
def test_ctrl_c_leaves_nothing_behind(project, tmp_path):
    (tmp_path / "temporary").mkdir()
    arguments = ("-m", "monte", "versus", "HEAD", "HEAD", "--suite=test_toy.py", "--runs=50")
    with in_background(*arguments, cwd=project, TMPDIR=tmp_path / "temporary") as process:
        wait_until(process, lambda it: len(it.children()) == 2)
        children = psutil.Process(process.pid).children()
        assert "Traceback" not in press_ctrl_c(process)[1]
    assert (process.returncode, psutil.wait_procs(children, 5)[1]) == (130, [])
    assert not list((tmp_path / "temporary").iterdir())
    assert len(git(project, "worktree", "list").splitlines()) == 1


def test_this_checkout_against_another_on_the_card_suite(tmp_path, need):
    need("cython")
    shutil.copytree(ROOT / "src/monte", tmp_path / "src/monte")
    with (tmp_path / "src/monte/backends/python_plain.py").open("a") as file:
        file.write("PythonPlain.play = lambda s, play=PythonPlain.play: [play(s), play(s)][0]\n")
    done = versus(
        ROOT, tmp_path, ".", "-k", "python and puzzle", "--runs=1", "--quick", "-o", tmp_path
    )
    assert done.returncode == 0, done.stderr
    before, after = (json.loads(x.read_bytes())["benchmarks"] for x in tmp_path.glob("*.json"))
    # Had they not taken turns, the slower side would have fewer rounds.
    assert [len(x["stats"]["data"]) for x in before] == [len(x["stats"]["data"]) for x in after]
    assert f"from {tmp_path / 'src' / 'monte'}" in unwrapped(done.stderr)
