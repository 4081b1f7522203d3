"""Running the product as its users do."""

import contextlib
import io
import json
import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import psutil
import pytest

from monte.cli import main

SUPPORT = Path(__file__).parent
ROOT = SUPPORT.parents[1]
# For a pytest that we start. Its other plugins would take a third of its time to load.
ONLY_PYTEST_BENCHMARK = {
    "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
    "PYTEST_ADDOPTS": "-p pytest_benchmark.plugin",
}
posix_only = pytest.mark.skipif(
    os.name != "posix", reason="uses POSIX signals or paths"
)


def patience(seconds):
    """A MONTE_PATIENCE that imports fit into. They take far longer under Wine."""
    return seconds if os.name == "posix" else 4 * seconds


def monte(*arguments):
    """The command, in this process. A traceback would fail the test."""
    out = io.StringIO()
    err = io.StringIO()
    with (
        mock.patch.object(sys, "argv", ["monte", *map(str, arguments)]),
        contextlib.redirect_stdout(out),
        contextlib.redirect_stderr(err),
        pytest.raises(SystemExit) as stop,
    ):
        main()
    return subprocess.CompletedProcess(
        arguments, stop.value.code, out.getvalue(), err.getvalue()
    )


def refused(*arguments):
    """The one line with which the command refuses bad input."""
    done = monte(*arguments)
    assert done.returncode == 2
    assert done.stdout == ""
    (line,) = done.stderr.splitlines()
    return line


def compared(*arguments):
    return json.loads(monte("compare", *arguments, "--json").stdout)


def _environment(settings):
    inherited = {
        key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")
    }
    # The inherited path may be how monte is found.
    paths = [str(settings.get("PYTHONPATH", "")), inherited.get("PYTHONPATH")]
    settings = settings | {"PYTHONPATH": os.pathsep.join(filter(None, paths))}
    return inherited | {key: str(value) for key, value in settings.items()}


@contextlib.contextmanager
def working_in(folder, **environment):
    with (
        contextlib.chdir(folder),
        mock.patch.dict(os.environ, _environment(environment), clear=True),
    ):
        yield


def python(*arguments, cwd=SUPPORT, **environment):
    return subprocess.run(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=_environment(environment),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
    )


def _hear_signals():
    """The tests may run under nohup, or as a background job, which ignore some."""
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@contextlib.contextmanager
def in_background(*arguments, cwd=SUPPORT, **environment):
    """Python in a process group of its own, as under a shell."""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    group = {"start_new_session": True, "preexec_fn": _hear_signals}
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)],
        cwd=cwd,
        env=_environment(environment),
        **pipes | (group if os.name == "posix" else {}),
    ) as process:
        try:
            yield process
        finally:
            # macOS refuses to signal a group in which only zombies are left.
            with contextlib.suppress(ProcessLookupError, PermissionError):
                if os.name == "posix":
                    os.killpg(process.pid, signal.SIGKILL)
                else:
                    process.kill()


def wait_until(process, is_so):
    """Until something is true of the process, as psutil sees it."""
    while not is_so(psutil.Process(process.pid)):
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)


def has_two_workers(process):
    threads = sum(thread.user_time > 0.2 for thread in process.threads())
    return len(process.children(recursive=True)) > 1 or threads > 2


def press_ctrl_c(process):
    """The rest of its output, which ends only when its workers have ended too."""
    os.killpg(process.pid, signal.SIGINT)
    return process.communicate(timeout=30)


def unwrapped(text):
    return " ".join(text.split())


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
