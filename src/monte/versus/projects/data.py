"""What `--data` names: files that git ignores, of which each side gets a copy."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from monte.system.errors import UsageError
from monte.versus.projects import git, layout
from monte.versus.projects.links import destination_of
from monte.versus.projects.snapshots import Snapshot

_COMPILED = (".py", ".pyx", ".c", ".cpp")
_SOURCES_OF = {".so": _COMPILED, ".pyd": _COMPILED, ".c": (".pyx",), ".cpp": (".pyx",)}


def copy_data(name: str, snapshots: list[Snapshot]) -> None:
    """A side's own files are never replaced, and it gets no tracked or stale file."""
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
                target = destination_of(snapshot.root / path)
                if not _is_built_from_a_source_beside(target):
                    _add(file, target)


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
            if not (entry.name == "build" and layout.is_project(path)):
                yield from _files_at(entry, (*entered, destination))


def _is_built_from_a_source_beside(file: Path) -> bool:
    """Such a file would be used in place of the side's own source."""
    module = file.name.partition(".")[0]
    sources = _SOURCES_OF.get(file.suffix, ())
    return any(file.with_name(module + suffix).exists() for suffix in sources)


def _add(file: Path, target: Path) -> None:
    if not os.path.lexists(target):
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(file, target)
