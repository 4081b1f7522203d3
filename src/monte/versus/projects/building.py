"""Building the sides with their own build backends, both at once.

The pip is the one that comes with the project's Python, since no one release of pip
runs under all the Pythons that we support.
"""

import os
import shutil
import subprocess
import time
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from monte.display.progress import tell
from monte.system import signals
from monte.system.errors import UsageError
from monte.system.watchdog import Watchdog
from monte.versus.projects import environments, layout, overlay
from monte.versus.projects.sides import Side

NEWS_SECONDS = 10
LOG_LINES_SHOWN = 60

_PIP = ("-I", "-m", "pip", "--no-input", "--disable-pip-version-check")
# These would send an install somewhere else.
_DESTINATIONS = ("PIP_USER", "PIP_TARGET", "PIP_PREFIX", "PIP_ROOT")

Command = tuple[list[str | Path], dict[str, str]]  # Python's arguments, and variables


def build(sides: list[Side]) -> None:
    """Give each an environment of its own, which holds what was built from it."""
    sides = [side for side in sides if not side.is_a_python]
    if not sides:
        return
    users = sides[0].environment
    installed = users.installed_from([side.snapshot.original for side in sides])
    projects = {side: _projects_in(side, list(installed.values())) for side in sides}
    to_build = [side for side in sides if projects[side]]

    for side in sides:
        own = environments.create(side.scratch / "environment", like=users)
        side.environment = replace(own, python_path=users.python_path)
    for side in to_build:
        tell(f"Building {side.label}")
    _run_on_each(to_build, lambda side: (["-I", "-m", "ensurepip"], _no_pip_settings()))
    for side in sides:
        _keep_only_pip(side.environment.site_folders[-1])
        environments.lay_over(side.environment, users, replaced=list(installed))
    _run_on_each(to_build, lambda side: _making_wheels(side, projects[side]))
    _run_on_each(to_build, _installing_wheels)

    for side in sides:
        side.built = overlay.copy_over_source(_wheels_of(side), side)
        side.import_path = list(side.built.values())
        if side.project not in projects[side]:
            side.import_path += layout.package_folders(side.project)
        side.import_path += [side.project, side.snapshot.root]


def _projects_in(side: Side, installed: list[Path]) -> list[Path]:
    """Its own, and any other of its repository that the user has installed."""
    folders = [side.snapshot.root / folder for folder in installed]
    if layout.asks_to_be_built(side.project):
        folders.append(side.project)
    return [folder for folder in dict.fromkeys(folders) if layout.is_project(folder)]


def _keep_only_pip(site_folder: Path) -> None:
    """Before Python 3.12, an old setuptools comes along, and would hide the user's."""
    for entry in site_folder.iterdir():
        if entry.is_file():
            entry.unlink()
        elif not entry.name.startswith("pip"):
            shutil.rmtree(entry)


def _making_wheels(side: Side, projects: list[Path]) -> Command:
    variables = side.variables() | {"PIP_USE_PEP517": "1"}
    for name in _DESTINATIONS:
        variables.pop(name, None)
    options = ["--verbose", "--no-deps", f"--wheel-dir={side.scratch / 'wheels'}"]
    return [*_PIP, "wheel", *options, *projects], variables


def _installing_wheels(side: Side) -> Command:
    options = ["--no-deps", "--no-index", "--no-compile", "--ignore-installed"]
    return [*_PIP, "install", *options, *_wheels_of(side)], _no_pip_settings()


def _no_pip_settings() -> dict[str, str]:
    others = {name: value for name, value in os.environ.items() if name[:4] != "PIP_"}
    return others | {"PIP_CONFIG_FILE": os.devnull}


def _wheels_of(side: Side) -> list[Path]:
    return sorted(side.scratch.glob("wheels/*.whl"))


def _run_on_each(sides: list[Side], command_for: Callable[[Side], Command]) -> None:
    with ExitStack() as stack:
        processes = [_start(stack, side, command_for(side)) for side in sides]
        for side, process in zip(sides, processes, strict=True):
            _wait_for(side, process)


def _start(stack: ExitStack, side: Side, command: Command) -> "subprocess.Popen[bytes]":
    """In the current folder, to which a path in pip's settings may be relative."""
    arguments, variables = command
    temporary = side.scratch / "tmp"
    temporary.mkdir(exist_ok=True)
    with _log_of(side).open("wb") as log, signals.postponed():
        process = subprocess.Popen(
            [side.environment.python, *arguments],
            env=variables | {"TMPDIR": str(temporary)},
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
            tell(f"Still building {side.label}: {seconds:.0f} s")
    if process.returncode != 0:
        log = _log_of(side).read_text(errors="replace")
        for line in log.splitlines()[-LOG_LINES_SHOWN:]:
            tell(line)
        raise UsageError(f"{side.label} does not build; the end of its log is above")


def _log_of(side: Side) -> Path:
    return side.scratch / "build.log"
