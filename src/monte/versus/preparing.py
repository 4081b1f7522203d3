"""Making both sides by the same steps: snapshot, choose the suite, build, add data."""

import sys
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from monte.display.text import few, printable
from monte.projects.data import copy_data
from monte.system.errors import UsageError
from monte.versus import building, projects, suite_files
from monte.versus.sides import Side, side_named


class SuiteFrom(StrEnum):
    BEFORE = "before"
    AFTER = "after"
    EACH = "each"


@dataclass(frozen=True)
class Versions:
    """Two sides that are ready to be timed."""

    sides: list[Side]
    borrower: Side | None  # the one that runs the other's suite
    suite_changes: list[str]
    dependency_changes: list[str]


def prepare(
    names: tuple[str, str],
    suite: list[str],
    suite_from: SuiteFrom | None,
    python: str,
    scratch: Path,
    data: list[str],
) -> Versions:
    """`suite` has the suite's paths, or none for the card game's."""
    sides = []
    for index, name in enumerate(names):
        own_folder = scratch.resolve() / str(index)
        sides.append(side_named(name, own_folder, python, suite))
    if not suite:
        _require_the_card_game(sides)

    changes = suite_files.differences(sides, suite)
    borrower = None
    if changes and suite_from in (SuiteFrom.BEFORE, SuiteFrom.AFTER):
        lender, borrower = sides
        if suite_from is SuiteFrom.AFTER:
            borrower, lender = sides
        _lend_suite(changes, lender, borrower)
    _require_the_suite(sides, suite)

    for name in data:
        copy_data(name, [side.snapshot for side in sides if side.snapshot])
    building.build(sides)
    return Versions(
        sides,
        borrower,
        suite_changes=[] if suite_from else [path.as_posix() for path in changes],
        dependency_changes=_dependency_changes(sides),
    )


def _require_the_card_game(sides: list[Side]) -> None:
    for side in sides:
        has_it = any(
            (folder / "monte/backends").is_dir() for folder in side.import_path
        )
        if side.snapshot and not has_it:
            raise UsageError(
                "name the benchmarks to run, as in --suite benchmarks; only "
                "three-deck-monte itself can do without"
            )


def _lend_suite(changes: list[Path], lender: Side, borrower: Side) -> None:
    if borrower.snapshot is None:
        raise UsageError(
            f"--suite-from cannot change the suite of {borrower.label}, which is a "
            "Python and runs the one in the current folder"
        )
    suite_files.copy(changes, lender, borrower)
    files = few(path.as_posix() for path in changes)
    _tell(f"Both sides take these from {lender.label}: {files}")


def _require_the_suite(sides: list[Side], suite: list[str]) -> None:
    for path in suite:
        lacking = []
        for side in sides:
            if not (side.working_folder / path).exists():
                lacking.append(side)
        if len(lacking) == len(sides):
            raise UsageError(
                f"--suite {path}: neither side has that, or git ignores it"
            )
        if lacking:
            other = "before"
            if lacking[0] is sides[0]:
                other = "after"
            raise UsageError(
                f"{lacking[0].label} has no {path}; to run the other side's suite on "
                f"it, add --suite-from {other}"
            )


def _dependency_changes(sides: list[Side]) -> list[str]:
    if not all(side.snapshot for side in sides):
        return []  # a Python has its own
    before, after = (
        projects.declared_dependencies(side.project, side.build) for side in sides
    )
    return sorted(before ^ after)


def _tell(message: str) -> None:
    print(printable(message), file=sys.stderr)
