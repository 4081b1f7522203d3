"""Copying what was built over the source that it was built from.

pytest often puts the source first on the path, and tests may live inside a package.
Either way the source is what gets imported, so it must not be the unbuilt one.
"""

import shutil
from collections import Counter, defaultdict
from itertools import product
from pathlib import Path
from zipfile import ZipFile

from monte.versus.projects.links import destination_of
from monte.versus.projects.sides import Side

_EXTENSIONS = (".so", ".pyd")


def copy_over_source(wheels: list[Path], side: Side) -> dict[str, Path]:
    """Returns the folder that now holds each top-level package or module."""
    installed = side.environment.site_folders[-1]
    by_name = defaultdict(list)
    for file in _files_in(wheels):
        if (installed / file).is_file():
            by_name[_module_path(file)[0]].append(file)

    folders = {}
    for name, files in by_name.items():
        if folder := _source_folder(files, side):
            folders[name] = folder
    for name, files in by_name.items():
        # What has no source, as a folder of shared libraries, goes beside all that has.
        targets = {folders[name]} if name in folders else set(folders.values())
        for folder, file in product(targets, files):
            _copy(installed / file, folder / file, side.snapshot.root)
    return folders


def _files_in(wheels: list[Path]) -> list[Path]:
    names = []
    for wheel in wheels:
        with ZipFile(wheel) as archive:
            names += archive.namelist()
    return [Path(name) for name in names if ".dist-info/" not in name]


def _source_folder(built: list[Path], side: Side) -> Path | None:
    """The one under which most of those files have a source, in any language."""
    wanted = {_module_path(file) for file in built}
    depths = {len(path) for path in wanted}
    votes: Counter[Path] = Counter()
    for source in sorted(side.sources, key=lambda path: len(path.parts)):
        path = _module_path(source)
        for depth in depths:
            if path[-depth:] in wanted:
                votes[Path(*path[:-depth])] += 1
    # A folder that is itself a package is no place to import from.
    for folder, _ in votes.most_common():
        if folder == side.project or not (folder / "__init__.py").exists():
            return folder
    return None


def _module_path(file: Path) -> tuple[str, ...]:
    """The same for lib/core.pyx and lib/core.cpython-313-darwin.so."""
    return *file.parent.parts, file.name.partition(".")[0]


def _copy(file: Path, target: Path, snapshot: Path) -> None:
    if destination_of(target).is_relative_to(snapshot):  # a build may have made links
        target.parent.mkdir(parents=True, exist_ok=True)
        target.unlink(missing_ok=True)
        if target.suffix in _EXTENSIONS:
            _remove_other_builds_of(target)
        shutil.copy(file, target)


def _remove_other_builds_of(extension: Path) -> None:
    """Python would import a stale core.cpython-313.so before a new core.abi3.so."""
    module = extension.name.partition(".")[0]
    for other in extension.parent.glob(f"{module}.*{extension.suffix}"):
        other.unlink()
