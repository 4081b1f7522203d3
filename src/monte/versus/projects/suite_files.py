"""Which changed files are the suite's, and not the code that the suite times.

pytest says which are test modules and conftests. Beside those there may be helpers, or
the project's own code, and nothing tells the two apart. So they are left in doubt.
"""

from dataclasses import dataclass, field
from fnmatch import fnmatch
from pathlib import Path

from monte.versus.projects.sides import Side, has_content
from monte.versus.worker.messages import Collected

# Formats that hold no program. A file of any other is in doubt.
DATA_FORMATS = {
    *(
        ".csv",
        ".tsv",
        ".json",
        ".jsonl",
        ".txt",
        ".xml",
        ".yaml",
        ".yml",
        ".md",
        ".rst",
    ),
    *(".npy", ".npz", ".parquet", ".pickle", ".pkl", ".h5", ".sqlite", ".dat"),
    *(".png", ".jpg", ".wav", ".pdf", ".gz", ".bz2", ".xz"),
}


@dataclass
class SuiteChanges:
    """Paths are relative to the project."""

    certain: list[Path] = field(default_factory=list)  # tests, conftests and their data
    doubtful: list[Path] = field(default_factory=list)


def sort_out(
    changed: list[Path],
    collections: dict[Side, Collected],
    readers: dict[Path, set[Path]],
) -> SuiteChanges:
    """Any changed file that is not returned is the project's, or of no account.

    `readers` has the code that opened each of the `possible_inputs`.
    """
    sides = list(collections)
    tests: set[Path] = set()
    folders: set[Path] = set()
    patterns = ["conftest.py"]
    for side, collected in collections.items():
        files = [*collected.test_modules, *collected.conftests]
        tests |= {side.in_project(file) for file in files}
        tests |= {Path(file) for file in collected.errors}
        folders |= _folders_of_tests(side, collected)
        patterns += collected.file_patterns

    changes = SuiteChanges()
    for path in changed:
        read_by = readers.get(path, set())
        if path in tests or (read_by and read_by <= tests):
            changes.certain.append(path)
        elif not folders.intersection(path.parents):
            if read_by and not _is_in_a_package(path, sides):
                changes.doubtful.append(path)
        elif _is_data(path, sides, tests, patterns):
            changes.certain.append(path)
        elif not _is_another_test(path, patterns):
            changes.doubtful.append(path)
    return changes


def possible_inputs(changed: list[Path]) -> list[Path]:
    """Only running the tests shows whether they read one of these."""
    return [path for path in changed if path.suffix.lower() in DATA_FORMATS]


def _is_in_a_package(path: Path, sides: list[Side]) -> bool:
    return any(
        (side.project / folder / "__init__.py").exists()
        for side in sides
        for folder in path.parents
    )


def _folders_of_tests(side: Side, collected: Collected) -> set[Path]:
    """The project's own folder and its built packages hold tests only by the way."""
    files = [*collected.test_modules, *collected.conftests]
    folders = {Path(file).parent for file in files}
    folders |= {side.project / path for path in collected.test_paths}
    folders -= {side.project, *side.project.parents}
    folders -= {folder / name for name, folder in side.built.items()}
    folders -= set(side.built.values())
    return {side.in_project(folder) for folder in folders}


def _is_data(
    path: Path, sides: list[Side], tests: set[Path], patterns: list[str]
) -> bool:
    """A file that lies beside other Python than tests may belong to that."""
    versions = [side.project / path for side in sides]
    if not any(map(has_content, versions)):
        return True  # as an __init__.py often is
    if path.suffix.lower() not in DATA_FORMATS:
        return False
    neighbours = [
        path.with_name(file.name)
        for version in versions
        for file in version.parent.glob("*.py")
        if has_content(file)
    ]
    return all(each in tests or _is_another_test(each, patterns) for each in neighbours)


def _is_another_test(path: Path, patterns: list[str]) -> bool:
    """One that was not asked for. A pattern that fits any module tells nothing."""
    return any(
        fnmatch(path.name, pattern) and not fnmatch("module.py", pattern)
        for pattern in patterns
    )
