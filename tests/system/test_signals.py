"""Ctrl-C and other signals keep what is finished, and leave no process."""

import json
import os
import signal

import pytest
from running import (
    ROOT,
    in_background,
    posix_only,
    python,
    wait_until,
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
        "import sys, pytest, monte.measure.calibration as session\n"
        "def loop():\n"
        "    raise KeyboardInterrupt\n"
        "size = len(loop.__code__.co_code) // 2\n"
        "loop.__code__ = loop.__code__.replace(co_linetable=b'\\xf8' * size)\n"
        "session.calibration_loop = loop; sys.exit(pytest.main())"
    )
    flags = ("-k", "control", "-p", "no:cacheprovider")
    done = python("-c", script, ROOT / "benchmarks", *flags, cwd=tmp_path)
    assert done.returncode == 2
    assert "Traceback" not in done.stderr
    assert "KeyboardInterrupt" in done.stdout


def has_two_busy_children(process):
    children = process.children(recursive=True)
    return sum(child.cpu_times().user > 0.3 for child in children) >= 2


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
    # Python's own tracker says what it cleans up after a process that was killed.
    quiet = "ignore:resource_tracker" if name == "SIGKILL" else ""
    with in_background(*arguments, TMPDIR=tmp_path, PYTHONWARNINGS=quiet) as process:
        wait_until(process, has_two_busy_children)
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
