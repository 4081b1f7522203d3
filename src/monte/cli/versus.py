"""`monte versus`."""

import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli import FINDING
from monte.cli.comparing import ComparisonOutputs, Csv, FailSlower, Markdown
from monte.cli.options import Full, Html, Json
from monte.cli.output import tell
from monte.display.progress import progress
from monte.display.text import counted
from monte.schema import Document
from monte.system import files
from monte.system.arguments import MAX_RUNS, quoted, whole_number
from monte.system.errors import UsageError
from monte.timing.interpreters import title_of
from monte.versus.preparing import SuiteFrom, prepare
from monte.versus.sides import find_executable

if TYPE_CHECKING:
    from monte.reports.model import Report

Version = Annotated[
    str, typer.Argument(help="A git revision, a folder, or a Python executable.")
]
PytestArguments = Annotated[
    list[str] | None,
    typer.Argument(metavar="[-- PYTEST_ARGUMENTS]", help="Passed on to pytest."),
]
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
Pairs = Annotated[int, typer.Option(metavar="N", help="Pairs of fresh processes.")]
Quick = Annotated[bool, typer.Option("--quick", help="Fewer turns.")]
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
    before: Version,
    after: Version,
    pytest_arguments: PytestArguments = None,
    suite: Suites = None,
    suite_from: WhoseSuite = None,
    data: Data = None,
    python: Python = None,
    keyword: Keyword = "",
    runs: Pairs = 10,
    quick: Quick = False,
    fail_slower: FailSlower = None,
    output: Folder = None,
    html: Html = None,
    markdown: Markdown = False,
    csv: Csv = False,
    json: Json = False,
    full: Full = False,
) -> None:
    """Tell two versions' speeds apart, even on a busy machine."""
    whole_number("--runs", runs, 1, MAX_RUNS)
    outputs = ComparisonOutputs(
        fail_slower=fail_slower,
        html=html,
        markdown=markdown,
        csv=csv,
        json=json,
        full=full,
    )
    options = _pytest_options(keyword, pytest_arguments or [])
    _require_relative(suite or [], (before, after))
    executable = _checked_python(python) if python else sys.executable
    saved_files = _checked_files(output) if output else []

    from monte.reports.analyse.comparison import Comparison
    from monte.versus.pairing import Pairing
    from monte.versus.suites import CardSuite, PairedSuite

    tests = PairedSuite(suite, options) if suite else CardSuite(options)
    pairs: list[list[Document]] = []
    with tempfile.TemporaryDirectory(
        prefix="monte-", ignore_cleanup_errors=True
    ) as scratch:
        names = before, after
        versions = prepare(
            names, tests.paths, suite_from, executable, Path(scratch), data or []
        )
        pairing = Pairing(versions, tests, quick)
        try:
            with progress("Timing", runs, in_logs=True) as advance:
                for pair in pairing.run(runs, advance):
                    pairs.append(pair)
        finally:  # whatever stopped us, Ctrl-C included, the finished pairs are kept
            reports = _merge_and_save(pairs, saved_files)

    labelled = [replace(report, path=report.label) for report in reports]
    status = outputs.show(Comparison(labelled))
    for origin in pairing.origins_in_words():
        tell(origin)
    if reports[-1].header.failures:
        raise typer.Exit(FINDING)
    raise typer.Exit(status)


def _pytest_options(keyword: str, arguments: list[str]) -> list[str]:
    if arguments and "--" not in sys.argv:
        raise UsageError(
            f"give two versions, and not also {quoted(arguments[0])}; each path needs "
            "its own --suite, and arguments for pytest go after --"
        )
    if keyword:
        return ["-k", keyword, *arguments]
    return arguments


def _require_relative(suite: list[str], versions: tuple[str, str]) -> None:
    """Two Pythons run the same files. Otherwise each side has its own."""
    if all(Path(version).is_file() for version in versions):
        return
    for path in suite:
        if Path(path).is_absolute():
            raise UsageError(f"--suite must be relative to each checkout, not {path}")


def _checked_python(name: str) -> str:
    title_of(name)
    return find_executable(name)


def _checked_files(folder: Path) -> list[Path]:
    files.make_folder(folder)
    paths = [folder / "before.json", folder / "after.json"]
    for path in paths:
        files.check_report(path)
    return paths


def _merge_and_save(
    pairs: list[list[Document]],
    paths: list[Path],
) -> list["Report"]:
    from monte.reports.write import encode, merged

    reports = [merged(runs) for runs in zip(*pairs, strict=True)]
    if reports and paths:
        for report, path in zip(reports, paths, strict=True):
            files.write_whole(path, encode(report))
        runs = counted(len(pairs), "run")
        tell(f"Saved {runs} in {paths[0].parent}")
    return reports
