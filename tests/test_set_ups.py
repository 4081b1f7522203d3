"""Signals, full disks, closed streams, Numba's settings and other people's set-ups."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
from made_up import FORMAT_1
from running import (
    ROOT,
    has_two_workers,
    in_background,
    monte,
    posix_only,
    python,
    refused,
    wait_until,
)

from monte import Game, Tally, exact
from monte.system import files, pools


def shell(line, cwd=None):
    line = line.replace("monte ", f"{shlex.quote(sys.executable)} -m monte ")
    return subprocess.run(
        ["sh", "-c", line],
        capture_output=True,
        text=True,
        cwd=cwd,
        timeout=200,
        check=False,
    )


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
@pytest.mark.heavy
def test_a_signal_keeps_the_finished_runs(tmp_path, name):
    arguments = (
        "--quick",
        "--runs=50",
        "--backend=python",
        "--seed=1",
        "-o",
        "run.json",
    )
    (tmp_path / "temporary").mkdir()
    with in_background(
        "-m", "monte", "bench", *arguments, cwd=tmp_path, TMPDIR="temporary"
    ) as process:
        next(line for line in process.stderr if "Process 1 of 50" in line)
        wait_until(
            process,
            lambda it: any(child.cpu_times().user > 0.2 for child in it.children()),
        )
        (os.killpg if name == "SIGINT" else os.kill)(process.pid, getattr(signal, name))
        # This waits for the workers too.
        shown, errors = process.communicate(timeout=60)
    assert process.returncode == 130
    assert "Traceback" not in errors
    assert "The answer" in shown
    runs = json.loads((tmp_path / "run.json").read_text())["monte"]["runs"]
    assert runs == 1 + errors.count(" of 50 is done")
    assert not list((tmp_path / "temporary").iterdir())


@posix_only
@pytest.mark.heavy
def test_sigterm_under_plain_pytest_keeps_the_rounds_so_far(tmp_path):
    arguments = ("--backend=python-tuned", "-k", "control or two_workers", "--seed=1")
    flags = (
        "--benchmark-max-time=20",
        "--benchmark-json=run.json",
        "-p",
        "no:cacheprovider",
    )
    with in_background(
        "-m", "pytest", ROOT / "benchmarks", *arguments, *flags, cwd=tmp_path
    ) as run:
        next(line for line in run.stderr if line.startswith("Timing them"))
        run.terminate()
        # This waits for the pool's workers too.
        shown, errors = run.communicate(timeout=60)
    assert run.returncode == 2
    assert "Traceback" not in errors
    assert "KeyboardInterrupt" in shown
    rows = json.loads((tmp_path / "run.json").read_text())["benchmarks"]
    assert "test_control" in [row["name"] for row in rows]


@pytest.mark.heavy
def test_ctrl_c_under_plain_pytest_on_an_instruction_that_has_no_line(tmp_path):
    """As is the jump that closes some loops, in the plain Python game among others."""
    script = (
        "import sys, pytest, monte.measure.worker.fixed_loop as session\n"
        "def loop():\n"
        "    raise KeyboardInterrupt\n"
        "size = len(loop.__code__.co_code) // 2\n"
        "loop.__code__ = loop.__code__.replace(co_linetable=b'\\xf8' * size)\n"
        "session.fixed_loop = loop; sys.exit(pytest.main())"
    )
    flags = ("-k", "control", "-p", "no:cacheprovider")
    done = python("-c", script, ROOT / "benchmarks", *flags, cwd=tmp_path)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert "KeyboardInterrupt" in done.stdout


@posix_only
@pytest.mark.parametrize(("name", "status"), [("SIGTERM", 130), ("SIGKILL", -9)])
@pytest.mark.parametrize(
    "backend", ["python", "monte.backends.python_plain:PythonPlain"]
)
@pytest.mark.heavy
def test_the_workers_end_with_the_command(tmp_path, name, status, backend):
    arguments = (
        "-m",
        "monte",
        "simulate",
        "--games=1e15",
        "--workers=2",
        f"--backend={backend}",
    )
    with in_background(*arguments, TMPDIR=tmp_path) as process:
        wait_until(process, has_two_workers)
        process.send_signal(getattr(signal, name))
        # This waits for the workers too.
        assert process.communicate(timeout=30) == ("", "")
    assert process.returncode == status


@posix_only
@pytest.mark.parametrize(
    ("starts", "arguments"),
    [
        ("os.fork", ["simulate", "--games=1e15", "--workers=2", "--backend=python"]),
        ("subprocess.Popen", ["check", "--games=1e11", "--backend=python"]),
    ],
)
@pytest.mark.parametrize(
    "stop", ["os.kill(us, signal.SIGTERM)", "os.killpg(us, signal.SIGINT)"]
)
@pytest.mark.heavy
def test_a_signal_just_as_a_worker_starts(starts, arguments, stop):
    script = (
        "import multiprocessing, os, signal, subprocess, sys, time, monte.cli.app\n"
        "multiprocessing.set_start_method('fork')\n"
        f"real, us, sys.argv[1:] = {starts}, os.getpid(), {arguments}\n"
        "def start(*given, **named):\n"
        "    started = real(*given, **named)\n"
        f"    if os.getpid() == us: time.sleep(0.01); {stop}\n"
        "    return started\n"
        f"{starts} = start; monte.cli.main()"
    )
    with in_background("-c", script) as process:
        # This waits for the workers too.
        assert process.communicate(timeout=60) == ("", "")
    assert process.returncode == 130


@pytest.mark.heavy
def test_ctrl_c_during_the_imports():
    script = (
        "import sys, monte.cli\n"
        "class Stop:\n"
        "    def find_spec(self, name, *_):\n"
        "        if name == 'typer': raise KeyboardInterrupt\n"
        "sys.meta_path.insert(0, Stop()); monte.cli.main()"
    )
    done = python("-c", script)
    assert done.returncode == 130
    assert done.stderr == ""


@pytest.mark.heavy
def test_a_full_disk_still_shows_the_results(tmp_path, monkeypatch):
    def full(path, content):
        if path.parent != tmp_path:
            return real(path, content)
        path.touch()
        raise OSError(28, "No space left on device")

    real = type(tmp_path).write_bytes
    monkeypatch.setattr(type(tmp_path), "write_bytes", full)
    monkeypatch.chdir(tmp_path)
    options = ("--quick", "--runs=1", "--spare-runs=0", "--backend=python", "--seed=1")
    done = monte("bench", *options)
    assert done.returncode == 2
    assert "The answer" in done.stdout
    assert done.stderr.endswith(".json: no space left on device\n")
    assert not list(tmp_path.iterdir())


def test_default_names_never_collide(tmp_path):
    names = [files.write_new(tmp_path / "run.json", b"x").name for _ in range(3)]
    assert names == ["run.json", "run-2.json", "run-3.json"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "run.json").write_text("old")
    with pytest.raises(TypeError):
        files.write_whole(tmp_path / "run.json", "not bytes")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file_is_not_replaced(tmp_path):
    for name, command in {
        "a.html": ("compare", FORMAT_1, "--html"),
        "a.png": ("solve", "--plot"),
        "a.json": ("bench", "-o"),
    }.items():
        (tmp_path / name).touch(0o444)
        assert "it is read-only" in refused(*command, tmp_path / name)
        assert (tmp_path / name).read_bytes() == b""


@posix_only
def test_a_symlink_loop(tmp_path):
    loop = tmp_path / "loop.png"
    loop.symlink_to(loop)
    for command in (("solve", "--plot"), ("bench", "-o"), ("compare",), ("race",)):
        assert refused(*command, loop).startswith(
            ("monte: cannot write", f"monte: {loop}: ")
        )


@pytest.mark.skipif(sys.platform != "linux", reason="needs sh and /dev/full")
@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("monte solve >/dev/full", 2, "No space left"),
        ("monte --help >/dev/full", 2, "No space left"),
        ("monte solve >&-", 2, "standard output is closed"),
        ("monte solve 2>&-", 0, ""),
        ("monte solve nonsense x 2>&-", 2, ""),
        ("monte solve --nonsense 2>/dev/full", 2, ""),
        (f"monte compare {shlex.quote(str(FORMAT_1))} 2>/dev/full", 0, ""),
        ("monte check --backend python --games 1 --seed 1 2>&- <&-", 0, ""),
    ],
)
@pytest.mark.heavy
def test_broken_streams(line, status, message):
    done = shell(line)
    assert done.returncode == status
    assert message in done.stderr
    assert len(done.stderr.splitlines()) == bool(message)
    assert bool(done.stdout) == (status == 0)


@posix_only
@pytest.mark.parametrize("argument", ["solve", "--help"])
@pytest.mark.heavy
def test_a_closed_pipe_is_no_error(argument):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "monte", argument]
    done = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert done.returncode == 0
    assert done.stderr == b""


@posix_only
@pytest.mark.heavy
def test_more_workers_than_can_start():
    command = (
        "monte simulate red blue --backend python-tuned --games 400k --seed 1 --json"
    )
    done = shell(f"ulimit -n 40; {command} --workers 600")
    assert done.returncode == 0
    assert done.stdout == monte(*command.split()[1:]).stdout


def test_windows_pools_stop_at_61(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(sys, "platform", "win32")
    assert pools.most_processes() == 61


@pytest.mark.heavy
def test_one_pool_serves_every_match_up(monkeypatch):
    started = []
    real = pools.process_pool
    monkeypatch.setattr(
        pools, "process_pool", lambda count: started.append(count) or real(count)
    )
    assert (
        monte("simulate", "--backend=python", "--games=9k", "--workers=2").returncode
        == 0
    )
    assert started == [2]


def test_the_solvers_limit_is_for_the_whole_command():
    decks = [" ".join(map(str, range(start, start + 120))) for start in range(20)]
    assert exact.steps(Game(decks[0], decks[1], 30), 10**9) < exact.MAX_STEPS
    assert "380 match-ups are too many" in refused("solve", *decks, "--target=30")


def test_tallies_sum():
    assert sum([Tally([1], [2], 3)] * 3) == Tally([3], [6], 9)
    with pytest.raises(TypeError):
        sum([Tally([1], [2], 3)], 1)


def test_face_cards_are_echoed_as_typed():
    assert "4xA 2xK 9" in monte("solve", "4xA 2xK 9", "blue").stdout
    assert "20 14 12" in monte("solve", "20 14 12", "blue", "--target=1").stdout


@pytest.mark.slow
def test_numbas_cache_sees_an_edit_to_the_vector_type(tmp_path, need):
    need("numba-tuned")
    shutil.copytree(
        ROOT / "src/monte", tmp_path / "monte", ignore=shutil.ignore_patterns("*.nb?")
    )
    command = (
        "-m",
        "monte",
        "simulate",
        "red",
        "blue",
        "--backend=numba-tuned",
        "--games=99",
    )
    assert python(*command, cwd=tmp_path).returncode == 0
    with (tmp_path / "monte/backends/numba_lanes.py").open("a") as file:
        file.write("count_of = operation(types.int64)(lambda builder, games: INT(0))\n")
    assert "returned 0 games" in python(*command, cwd=tmp_path).stderr


@pytest.mark.heavy
def test_numbas_cache_is_never_poisoned_nor_fatal(tmp_path, need):
    need("numba")
    command = ("-m", "monte", "simulate", "--backend=numba", "--games=9", "--seed=1")
    first = python(*command, NUMBA_CACHE_DIR=tmp_path, NUMBA_LOOP_VECTORIZE=0)
    assert first.returncode == 0
    assert list(tmp_path.rglob("*.nb?")) == []
    assert python(*command, NUMBA_CACHE_DIR=tmp_path).stdout == first.stdout
    damaged = [*tmp_path.rglob("*play_games*.nbc"), *tmp_path.rglob("*play_game-*.nbi")]
    assert len(damaged) == 2
    for path in damaged:
        path.write_bytes(path.read_bytes()[:100])
    assert python(*command, NUMBA_CACHE_DIR=tmp_path).stdout == first.stdout
    assert min(path.stat().st_size for path in damaged) > 100


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_checks_its_python_first(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    for folder in ("bin", ".venv/bin"):  # an old python3, and what it once left behind
        (tmp_path / folder).mkdir(parents=True)
        for name in ("python3", "python", "pip"):
            (tmp_path / folder / name).write_text("#!/bin/sh\nexit 1\n")
            (tmp_path / folder / name).chmod(0o755)
    make = "unset PYTHON MAKEFLAGS; PATH=$PWD/bin:$PATH make .venv/made"
    assert (
        "needs Python 3.11 or newer" in shell(f"{make} PYTHON=python3", tmp_path).stderr
    )
    (tmp_path / "bin/python3.14").symlink_to(os.path.realpath(sys.executable))
    assert shell(make, tmp_path).returncode == 0
    assert shell(".venv/bin/python -m pip --version", tmp_path).returncode == 0
