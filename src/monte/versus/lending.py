"""What to do when a change edits the suite too."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

from monte.display.progress import tell
from monte.display.text import few
from monte.schema import SuiteFrom
from monte.versus.projects import suite_files
from monte.versus.projects.links import destination_of
from monte.versus.projects.sides import Side
from monte.versus.suites import PairedSuite
from monte.versus.survey import survey


@dataclass(frozen=True)
class Settlement:
    """Files are named as pytest names them."""

    differing: list[str] = field(default_factory=list)  # and may be the suite's
    lent: set[str] = field(default_factory=set)
    # The baseline's own tests, where it now runs others too.
    baseline_tests: list[str] | None = None
    baseline_benchmarks: list[str] = field(default_factory=list)

    def baseline_had(self, name: str) -> bool:
        """A test, or a file of tests."""
        if self.baseline_tests is None:
            return True
        files = [test.partition("::")[0] for test in self.baseline_tests]
        return name in self.baseline_tests or name in files


def settle(
    sides: list[Side], changed: list[Path], suite: PairedSuite, whose: SuiteFrom | None
) -> Settlement:
    if not changed or not suite.paths or whose is SuiteFrom.EACH:
        return Settlement()
    collections, readers = survey(sides, suite, suite_files.possible_inputs(changed))
    changes = suite_files.sort_out(changed, collections, readers)
    if whose is None:
        return Settlement(differing=_names(changes.certain + changes.doubtful))

    before, after = sides
    lender, borrower = (after, before) if whose is SuiteFrom.AFTER else (before, after)
    if changes.certain:
        _lend(changes.certain, lender, borrower, suite)
    baseline = collections.get(before)
    return Settlement(
        differing=_names(changes.doubtful),
        lent=set(_names(changes.certain)),
        baseline_tests=baseline.tests if baseline else [],
        baseline_benchmarks=baseline.benchmarks if baseline else [],
    )


def _lend(paths: list[Path], lender: Side, borrower: Side, suite: PairedSuite) -> None:
    """Where the borrower cannot import a lent file, both sides use its own."""
    set_aside = (
        borrower.scratch / "own" / borrower.project.relative_to(borrower.scratch)
    )
    _copy(paths, borrower.project, set_aside)
    _copy(paths, lender.project, borrower.project)

    collected = survey([borrower], suite, watched=[]).collections.get(borrower)
    unusable = paths
    if collected and collected.errors.keys() <= set(_names(paths)):
        unusable = [Path(file) for file in collected.errors]
    taken_back = [path for path in unusable if (set_aside / path).exists()]
    for side in (lender, borrower):
        _copy(taken_back, set_aside, side.project)

    if lent := [path for path in paths if path not in taken_back]:
        tell(f"Both sides take these from {lender.label}: {few(_names(lent))}")
    if taken_back:
        tell(
            f"{borrower.label} cannot import the suite of {lender.label}, so both "
            f"sides take these from {borrower.label}: {few(_names(taken_back))}"
        )


def _copy(paths: list[Path], source: Path, target: Path) -> None:
    """A file that the source lacks is removed."""
    for path in paths:
        copy = destination_of((target / path).parent) / path.name
        copy.unlink(missing_ok=True)
        if (source / path).is_file():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(source / path, copy)


def _names(paths: list[Path]) -> list[str]:
    return sorted(path.as_posix() for path in paths)
