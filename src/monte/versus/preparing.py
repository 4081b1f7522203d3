"""Making both sides by the same steps: snapshot, add data, build, settle the suite."""

from dataclasses import dataclass
from pathlib import Path

from monte.schema import SuiteFrom
from monte.system.errors import UsageError
from monte.versus import lending
from monte.versus.lending import Settlement
from monte.versus.projects import building, layout, origins
from monte.versus.projects.data import copy_data
from monte.versus.projects.sides import Side, changed_files, side_named
from monte.versus.suites import PairedSuite


@dataclass(frozen=True)
class Request:
    names: tuple[str, str]
    suite: PairedSuite
    python: str
    suite_from: SuiteFrom | None
    data: list[str]


@dataclass(frozen=True)
class Versions:
    """Two sides that are ready to be timed."""

    sides: list[Side]
    suite: PairedSuite
    suite_from: SuiteFrom | None
    data: list[str]
    settlement: Settlement
    changed_packages: set[str]
    dependency_changes: list[str]


def prepare(request: Request, scratch: Path) -> Versions:
    suite = request.suite
    sides = [
        side_named(name, scratch.resolve() / str(index), request.python, suite.paths)
        for index, name in enumerate(request.names)
    ]
    if not suite.paths:
        _require_the_card_game(sides)
    _require_the_suite(sides, suite.paths, request.suite_from)
    changed = changed_files(*sides)
    changed_packages = origins.changed_packages(sides, changed)

    for name in request.data:
        copy_data(name, [side.snapshot for side in sides])
    building.build(sides)
    return Versions(
        sides,
        suite,
        request.suite_from,
        request.data,
        lending.settle(sides, changed, suite, request.suite_from),
        changed_packages,
        _dependency_changes(sides),
    )


def _require_the_card_game(sides: list[Side]) -> None:
    for side in sides:
        if not side.is_a_python and not (side.project / "src/monte/backends").is_dir():
            raise UsageError(
                "name the benchmarks to run, as in --suite benchmarks; only "
                "three-deck-monte itself can do without"
            )


def _require_the_suite(
    sides: list[Side], paths: list[str], whose: SuiteFrom | None
) -> None:
    for path in paths:
        lacking = [side for side in sides if not (side.working_folder / path).exists()]
        if lacking == sides:
            raise UsageError(
                f"--suite {path}: neither side has that, or git ignores it"
            )
        other = SuiteFrom.AFTER if sides[0] in lacking else SuiteFrom.BEFORE
        if lacking and whose is not other:
            raise UsageError(
                f"{lacking[0].label} has no {path}; to run the other side's suite on "
                f"it, add --suite-from {other}"
            )


def _dependency_changes(sides: list[Side]) -> list[str]:
    if any(side.is_a_python for side in sides):
        return []  # a Python has its own
    before, after = map(_declared_by, sides)
    return sorted(before ^ after)


def _declared_by(side: Side) -> set[str]:
    built = side.environment.distributions()
    return layout.declared_dependencies(side.project, built)
