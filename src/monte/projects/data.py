"""What `--data` names: files that git ignores, of which each side gets a copy."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from monte.projects import git
from monte.projects.links import destination_of
from monte.projects.snapshots import Snapshot
from monte.system.errors import UsageError


def copy_data(name: str, snapshots: list[Snapshot]) -> None:
    """A side's own files are never replaced, and no tracked file is added to it."""
    source = Path(os.path.normpath(Path.cwd().resolve() / name))
    if not name or not source.exists():
        raise UsageError(f"--data {name}: there is no such file or folder")
    holder = _holder_of(source, snapshots)
    if holder is None:
        raise UsageError(f"--data {name}: it is outside the project")

    tracked = set()
    if holder.in_git:
        tracked = {Path(path) for path in git.list_files(holder.original, "--cached")}
    for file in _files_at(source, entered=()):
        path = file.relative_to(holder.original)
        if path not in tracked:
            for snapshot in snapshots:
                _add(file, destination_of(snapshot.root / path))


def _holder_of(source: Path, snapshots: list[Snapshot]) -> Snapshot | None:
    holders = (each for each in snapshots if source.is_relative_to(each.original))
    return next(holders, None)


def _files_at(path: Path, entered: tuple[Path, ...]) -> Iterator[Path]:
    """Links are followed, unless they lead back to a folder that we are in."""
    destination = destination_of(path)
    leads_back = any(folder.is_relative_to(destination) for folder in entered)
    if path.is_file():
        yield path
    elif path.is_dir() and path.name != ".git" and not leads_back:
        for entry in path.iterdir():
            yield from _files_at(entry, (*entered, destination))


def _add(file: Path, target: Path) -> None:
    if not os.path.lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)
