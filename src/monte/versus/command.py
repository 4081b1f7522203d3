"""`monte versus`."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli.comparison_outputs import ComparisonOutputs, Csv, FailSlower, Markdown
from monte.cli.options import (
    Full,
    Html,
    Json,
    PytestArguments,
    checked_pytest_arguments,
)
from monte.display.progress import tell
from monte.display.text import counted
from monte.measure.interpreters import checked_python
from monte.schema import SuiteFrom
from monte.system import files
from monte.system.arguments import MAX_RUNS, whole_number
from monte.system.errors import UsageError

if TYPE_CHECKING:
    from monte.reports.model import Report
    from monte.versus.preparing import Versions

Before = Annotated[str, typer.Argument(metavar="BEFORE", hidden=True)]
After = Annotated[str, typer.Argument(metavar="AFTER", hidden=True)]
Suites = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATH", help="Your pytest-benchmark tests, as for pytest; repeatable."
    ),
]
WhoseSuite = Annotated[
    SuiteFrom | None,
    typer.Option(help="Whose suite both sides run, if the suite changed too."),
]
Data = Annotated[
    list[str] | None,
    typer.Option(
        metavar="PATH",
        help="Give each side a copy of this, though git ignores it; repeatable.",
    ),
]
Python = Annotated[
    str | None,
    typer.Option(
        metavar="EXECUTABLE",
        help="The project's own environment. It needs pytest-benchmark, and not monte.",
    ),
]
Keyword = Annotated[str, typer.Option("-k", metavar="TEXT", help="As pytest's -k.")]
Pairs = Annotated[
    int | None,
    typer.Option(
        metavar="N",
        help="Pairs of fresh processes. Default: 10, or as many as the gate needs.",
    ),
]
Quick = Annotated[
    bool, typer.Option("--quick", help="Fewer turns, which may miss a rare cost.")
]
Folder = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FOLDER",
        help="Save before.json and after.json.",
    ),
]


def versus(
    before: Before,
    after: After,
    pytest_arguments: PytestArguments = None,
    suite: Suites = None,
    suite_from: WhoseSuite = None,
    data: Data = None,
    python: Python = None,
    keyword: Keyword = "",
    runs: Pairs = None,
    quick: Quick = False,
    fail_slower: FailSlower = None,
    output: Folder = None,
    html: Html = None,
    markdown: Markdown = False,
    csv: Csv = False,
    json: Json = False,
    full: Full = False,
) -> None:
    """Compare the speed of two revisions, even on a busy machine.

    BEFORE and AFTER are each a git revision, a folder, or a Python executable.
    Arguments after -- are passed on to pytest.
    """
    if runs is not None:
        whole_number("--runs", runs, 1, MAX_RUNS)
    outputs = ComparisonOutputs(
        fail_slower=fail_slower,
        html=html,
        markdown=markdown,
        csv=csv,
        json=json,
        full=full,
    )
    options = _pytest_options(keyword, checked_pytest_arguments(pytest_arguments))
    _require_relative(suite or [], (before, after))
    executable = checked_python(python) if python is not None else sys.executable
    saved_files = _checked_files(output) if output else []

    from monte.measure import machine
    from monte.reports.analyse.comparison import Comparison
    from monte.versus.preparing import Request, prepare
    from monte.versus.suites import CardSuite, PairedSuite

    machine.start_gathering()
    tests = PairedSuite(suite, options) if suite else CardSuite(options)
    request = Request((before, after), tests, executable, suite_from, data or [])
    with tempfile.TemporaryDirectory(
        prefix="monte-", ignore_cleanup_errors=True
    ) as scratch:
        versions = prepare(request, Path(scratch))
        with _measured(versions, runs, quick, outputs.percent, saved_files) as reports:
            labelled = [replace(report, path=report.label) for report in reports]
            status = outputs.show(Comparison(labelled))
    raise typer.Exit(status)


@contextmanager
def _measured(
    versions: "Versions",
    runs: int | None,
    quick: bool,
    percent: float | None,
    paths: list[Path],
) -> Iterator[list["Report"]]:
    """Both reports, saved. If that fails, the block still runs before the error."""
    from monte.reports.write import shareable
    from monte.versus.ledger import Ledger
    from monte.versus.missing_data import tell_of_data
    from monte.versus.pairing import Pairing
    from monte.versus.sampling import Sampling, planned_looks
    from monte.versus.suite_worker import SuiteError

    ledger = Ledger(versions, quick, planned_looks(runs, percent))
    pairing = Pairing(versions, ledger)
    sampling = Sampling(versions, pairing, quick, percent)
    try:
        sampling.run(runs)
    except BaseException as error:  # Ctrl-C too: the finished pairs are kept
        if isinstance(error, SuiteError):
            tell_of_data(versions, str(error))
        _save(sampling.reports(), paths)
        raise

    reports = [shareable(report) for report in sampling.reports()]
    for origin in pairing.origins_in_words():
        tell(origin)
    ledger.remarks.tell()
    before, after = (report.header for report in reports)
    errors = ledger.remarks.causes.values()
    failed_on_both = before.failures.keys() & after.failures.keys()
    on_both_sides = bool(failed_on_both or (after.skipped and not reports[1].rows))
    tell_of_data(versions, " ".join(errors), on_both_sides)
    try:
        _save(reports, paths)
    finally:
        yield reports


def _pytest_options(keyword: str, arguments: list[str]) -> list[str]:
    if any(argument.startswith("--benchmark-cprofile") for argument in arguments):
        raise UsageError(
            "--benchmark-cprofile has no use here: each benchmark that is slower is "
            "profiled on both sides anyway"
        )
    if keyword:
        return ["-k", keyword, *arguments]
    return arguments


def _require_relative(suite: list[str], versions: tuple[str, str]) -> None:
    """Two Pythons run the same files. Otherwise each side has its own."""
    if all(Path(version).is_file() for version in versions):
        return
    for path in suite:
        if not path.strip():
            raise UsageError("--suite is empty; is a variable not set?")
        if Path(path).is_absolute():
            raise UsageError(f"--suite must be relative to each checkout, not {path}")


def _checked_files(folder: Path) -> list[Path]:
    files.make_folder(folder)
    paths = [folder / "before.json", folder / "after.json"]
    for path in paths:
        files.check_report(path)
    return paths


def _save(reports: list["Report"], paths: list[Path]) -> None:
    from monte.reports.write import encode, would_lose_timings

    if not (reports and paths):
        return
    folder = paths[0].parent
    if any(map(would_lose_timings, reports, paths)):
        tell(f"A side timed nothing, so the reports in {folder} are left as they were.")
        return
    files.write_together(dict(zip(paths, map(encode, reports), strict=True)))
    tell(f"Saved {counted(reports[0].processes, 'run')} in {folder}")
