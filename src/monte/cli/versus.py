"""`monte versus`."""

import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from monte.cli import compare
from monte.cli.options import Full, Json
from monte.cli.output import tell
from monte.display.progress import progress
from monte.system import files
from monte.system.arguments import MAX_RUNS, whole_number

Side = Annotated[str, typer.Argument(help="A Python executable, a folder, or a git revision.")]
SUITE_HELP = "Any pytest-benchmark suite, in each checkout. Default: the card game's."
FOLDER_HELP = "Save before.json and after.json."
Folder = Annotated[Path | None, typer.Option("--output", "-o", metavar="FOLDER", help=FOLDER_HELP)]


def versus(
    before: Side,
    after: Side,
    suite: Annotated[str | None, typer.Option(metavar="PATH", help=SUITE_HELP)] = None,
    keyword: Annotated[str, typer.Option("-k", metavar="TEXT", help="As pytest's -k.")] = "",
    runs: Annotated[int, typer.Option(metavar="N", help="Pairs of fresh processes.")] = 10,
    quick: Annotated[bool, typer.Option("--quick", help="Fewer turns.")] = False,
    fail_slower: compare.FailSlower = None,
    output: Folder = None,
    html: compare.Html = None,
    markdown: compare.Markdown = False,
    csv: compare.Csv = False,
    json: Json = False,
    full: Full = False,
) -> None:
    """Tell two versions' speeds apart, even on a busy machine."""
    whole_number("--runs", runs, 1, MAX_RUNS)
    show = compare.Outputs(fail_slower, html, None, markdown, csv, json, full)
    if suite and Path(suite).is_absolute() and not all(Path(x).is_file() for x in (before, after)):
        raise ValueError(f"--suite must be relative to each checkout, not {suite}")
    saved = [output / f"{name}.json" for name in ("before", "after")] if output else []
    for path in saved:
        path.parent.mkdir(exist_ok=True)
        files.check_report(path)

    from monte.puzzle.paired import CardSuite
    from monte.reports.analyse.comparison import Comparison
    from monte.reports.write import encode, merged
    from monte.timing.pairing import PairedSuite, in_pairs
    from monte.timing.sides import origin, side_named

    tests = PairedSuite([suite, "-k", keyword]) if suite else CardSuite(["-k", keyword])
    with tempfile.TemporaryDirectory(prefix="monte-", ignore_cleanup_errors=True) as scratch:
        sides = [side_named(x, Path(scratch, str(i))) for i, x in enumerate((before, after))]
        with progress("Timing", runs, in_logs=True) as advance:
            pairs = list(in_pairs(sides, tests, runs, quick, advance))
        tell(origin(*sides))
        tell(origin(*sides[::-1]))
    reports = [merged(documents) for documents in zip(*pairs, strict=True)]
    for path, report in zip(saved, reports, strict=False):
        files.write_whole(path, encode(report))
    show(Comparison([replace(report, path=report.label) for report in reports]))
