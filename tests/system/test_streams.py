"""Standard streams that are full or closed."""

import os
import shlex
import subprocess
import sys

import pytest
from made_up import FORMAT_1
from running import (
    posix_only,
    shell,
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
