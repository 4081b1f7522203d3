"""`monte compare`."""

import re
from pathlib import Path
from typing import Annotated

import typer

from monte.cli.options import Json
from monte.cli.output import complain, emit, emit_json, emit_outline, warn
from monte.display.text import few
from monte.system import files
from monte.system.arguments import quoted

GATE_HELP = (
    "The gate. Exit 1 if a row's time is over PERCENT higher than in the first report and a t-test "
    "between processes is sure that it is higher at all (5% false alarms over all rows), or if a "
    "backend failed verification. A row that is no throughput row, or any row if the machine's "
    "own speed moved, must be higher by more than other work could explain. "
    "Otherwise exit 2 if the CPUs or set-ups differ, the machine's "
    "own speed moved, a throughput row is missing or has under two processes, all are "
    "inconclusive, or twice as slow cannot be ruled out for one. Exit 0 does not show that every "
    "row is within PERCENT: those not shown to be are counted as inconclusive."
)


def compare(
    reports: Annotated[
        list[Path],
        typer.Argument(metavar="REPORT", help="Files or folders. The first is the reference."),
    ],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page to share.")
    ] = None,
    plot: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Also write the lead chart: .png, .svg or .pdf."),
    ] = None,
    markdown: Annotated[
        bool, typer.Option("--markdown", help="Print Markdown that fits a GitHub comment.")
    ] = False,
    csv: Annotated[
        bool, typer.Option("--csv", help="Print a line for each report and benchmark.")
    ] = False,
    json: Json = False,
    pool: Annotated[
        bool,
        typer.Option(
            "--pool", help="Each REPORT is one report; a folder's files are its processes."
        ),
    ] = False,
    keyword: Annotated[
        str | None, typer.Option("-k", metavar="TEXT", help="Keep the rows whose name holds TEXT.")
    ] = None,
    fail_slower: Annotated[str | None, typer.Option(metavar="PERCENT", help=GATE_HELP)] = None,
) -> None:
    """Show a pytest-benchmark report, or compare several."""
    from monte.reports.analyse.comparison import Comparison
    from monte.reports.analyse.gate import gate
    from monte.reports.read.load import load_reports
    from monte.reports.render import charts, data, notes, outline, spreadsheet

    if markdown + json + csv > 1:
        raise ValueError("choose one of --markdown, --json and --csv")
    percent = None if fail_slower is None else _percent(fail_slower)
    kind = plot and files.check_picture(plot)
    if html:
        files.check_page(html)
    comparison = Comparison(*load_reports(reports, pool))
    if keyword is not None:
        names = few([match.name for match in comparison.matches]) or "none"
        if not (comparison := comparison.narrowed(keyword)).matches:
            raise ValueError(f"no row's name holds {quoted(keyword)}; the names are {names}")
    judged = None if percent is None else gate(comparison, percent)
    chart = plot and charts.lead(comparison)
    if plot and not chart:
        raise ValueError("there is nothing to plot: the reports hold no times in common")

    if json:
        emit_json(data.as_data(comparison, judged))
    elif csv:
        emit(spreadsheet.as_csv(comparison))
    elif markdown:
        emit(outline.as_markdown(comparison, judged))
    if json or csv or markdown:
        warn(outline.warnings(comparison))
    else:
        emit_outline(outline.for_terminal(comparison, judged))
    if html:
        from monte.reports.render import page

        files.write_whole(html, page.render(comparison, judged).encode())
    if plot and chart and kind:
        from monte.display.plots import draw

        files.write_whole(plot, draw(chart, kind, slide=True))
    if judged and judged.status == 2:
        complain("; ".join(map(notes.worded, judged.obstacles)))
    raise typer.Exit(judged.status if judged else 0)


def _percent(text: str) -> float:
    if not re.fullmatch(r"([0-9]{1,6}\.?[0-9]*|\.[0-9]+)%?", text.strip()):
        raise ValueError(f"--fail-slower must be a percentage such as 10, not {quoted(text)}")
    return float(text.strip().removesuffix("%"))
