"""Which of a side's files are its suite, and not the code that the suite times."""

import filecmp
import os
import re
import shutil
from pathlib import Path

from monte.versus import projects
from monte.versus.sides import Side

_TEST_WORD = r"(tests?|bench(es|marks?|marking)?|perf(ormance)?)"
_TEST_FOLDER = re.compile(rf"{_TEST_WORD}([-_]{_TEST_WORD})*", re.IGNORECASE)
_TEST_MODULE = re.compile(rf"({_TEST_WORD}(_.*)?|.*_{_TEST_WORD})\.py")


def differences(sides: list[Side], suite: list[str]) -> list[Path]:
    """The suite's files that are not the same on both, relative to the project."""
    before, after = sides
    paths = files_of(before, suite) | files_of(after, suite)
    return [
        path
        for path in sorted(paths)
        if not _is_same(before.project / path, after.project / path)
    ]


def copy(paths: list[Path], source: Side, target: Side) -> None:
    for path in paths:
        (target.project / path).unlink(missing_ok=True)
        if (source.project / path).exists():
            (target.project / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source.project / path, target.project / path)


def files_of(side: Side, suite: list[str]) -> set[Path]:
    files = set()
    for path in suite:
        named = (side.working_folder / path).resolve()
        if named.exists():
            files |= _tests_in(named, side.project)
            files |= _support_for(named, side.project)
    return {
        Path(os.path.relpath(file, side.project))
        for file in files
        if "__pycache__" not in file.parts
    }


def _tests_in(named: Path, project: Path) -> set[Path]:
    if named.is_file():
        return {named}
    is_package = (named / "__init__.py").exists()
    if not is_package and named not in projects.package_folders(project):
        return _files_under(named)
    # This folder may hold the project's own code too.
    return {
        file
        for file in _files_under(named)
        if _TEST_MODULE.fullmatch(file.name)
        or file.name == "conftest.py"
        or _test_folder_around(file, project)
    }


def _support_for(named: Path, project: Path) -> set[Path]:
    """The conftest.py files above some tests, and the helpers and data beside them."""
    above = [folder for folder in named.parents if folder.is_relative_to(project)]
    support = {folder / "conftest.py" for folder in above}
    if folder := _test_folder_around(named, project):
        beside = _files_under(folder)
        support |= {file for file in beside if not _TEST_MODULE.fullmatch(file.name)}
    return {file for file in support if file.exists()}


def _test_folder_around(path: Path, project: Path) -> Path | None:
    """The outermost in the project with a name such as "tests" or "benchmarks"."""
    for folder in reversed([path, *path.parents]):
        is_inside = project in folder.parents
        if is_inside and _TEST_FOLDER.fullmatch(folder.name) and folder.is_dir():
            return folder
    return None


def _files_under(folder: Path) -> set[Path]:
    return {
        file
        for file in folder.rglob("*")
        if file.is_file() and ".git" not in file.parts
    }


def _is_same(first: Path, second: Path) -> bool:
    both_exist = first.exists() and second.exists()
    return both_exist and filecmp.cmp(first, second, shallow=False)
