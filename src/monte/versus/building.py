"""Building the sides with their own build backends, through pip, both at once."""

import shutil
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from monte.display.text import printable
from monte.projects import git
from monte.system import signals
from monte.system.errors import UsageError
from monte.system.watchdog import Watchdog
from monte.versus import projects
from monte.versus.sides import Side

NEWS_SECONDS = 10
LOG_LINES_SHOWN = 60


def build(sides: list[Side]) -> None:
    with ExitStack() as stack:
        builds = {}
        for side in sides:
            if side.snapshot and projects.has_build_configuration(side.project):
                builds[side] = _start(stack, side)
        for side, process in builds.items():
            _wait_for(side, process)
    for side in builds:
        side.import_path = [*_put_in_place(side), side.project, side.build]


def _start(stack: ExitStack, side: Side) -> "subprocess.Popen[bytes]":
    _tell(f"Building {side.label}")
    command = [sys.executable, "-m", "pip", "--python", side.python, "install"]
    command += ["--no-deps", "--no-compile", "--no-input"]
    command += ["--disable-pip-version-check", "--verbose"]
    command += ["--target", str(side.build), str(side.project)]
    with _log_of(side).open("wb") as log, signals.postponed():
        process = subprocess.Popen(
            command,
            cwd=side.scratch,
            env=git.clean_environment() | {"TMPDIR": str(side.temporary)},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=subprocess.STDOUT,
        )
        stack.callback(Watchdog(process).kill_all)
    return process


def _wait_for(side: Side, process: "subprocess.Popen[bytes]") -> None:
    started = time.monotonic()
    while process.returncode is None:
        try:
            process.wait(NEWS_SECONDS)
        except subprocess.TimeoutExpired:
            seconds = time.monotonic() - started
            _tell(f"Still building {side.label}: {seconds:.0f} s")
    if process.returncode != 0:
        log = _log_of(side).read_text(errors="replace")
        for line in log.splitlines()[-LOG_LINES_SHOWN:]:
            _tell(line)
        raise UsageError(f"{side.label} does not build; the end of its log is above")


def _put_in_place(side: Side) -> list[Path]:
    """Copy what was built over its source, and return the folders that hold that.

    pytest often puts the source first on the path. It must not be the unbuilt one.
    """
    folders = []
    for built in side.build.glob("*"):
        name = built.name.partition(".")[0]
        for folder in projects.package_folders(side.project):
            if built.is_file() and (folder / f"{name}.py").exists():
                shutil.copy(built, folder)
            elif built.is_dir() and (folder / built.name / "__init__.py").exists():
                shutil.copytree(built, folder / built.name, dirs_exist_ok=True)
            else:
                continue
            folders.append(folder)
            break
    return list(dict.fromkeys(folders))


def _log_of(side: Side) -> Path:
    return side.scratch / "build.log"


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)
