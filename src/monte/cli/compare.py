"""`monte compare`, and the outputs that `monte versus` shares with it."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli.options import Full, Json
from monte.cli.output import complain, emit_json, emit_outline, warn
from monte.display.text import few
from monte.system import files
from monte.system.arguments import quoted

if TYPE_CHECKING:
    from monte.reports.analyse.comparison import Comparison

GATE_HELP = "Exit 1 if a row is surely over PERCENT slower or failed; 2 if there is no answer."
FailSlower = Annotated[str | None, typer.Option(metavar="PERCENT", help=GATE_HELP)]
Html = Annotated[Path | None, typer.Option(metavar="FILE", help="Also write a page to share.")]
Markdown = Annotated[bool, typer.Option("--markdown", help="Print what fits a GitHub comment.")]
Csv = Annotated[bool, typer.Option("--csv", help="Print a line for each report and benchmark.")]
REPORTS_HELP = "Files or folders. The first is the reference."
PLOT_HELP = "Also write the lead chart: .png, .svg or .pdf."
KEYWORD_HELP = "Keep the rows whose name holds TEXT."
POOL_HELP = "Each REPORT is one report; a folder's files are its processes."


def compare(
    reports: Annotated[list[Path], typer.Argument(metavar="REPORT", help=REPORTS_HELP)],
    html: Html = None,
    plot: Annotated[Path | None, typer.Option(metavar="FILE", help=PLOT_HELP)] = None,
    markdown: Markdown = False,
    csv: Csv = False,
    json: Json = False,
    pool: Annotated[bool, typer.Option("--pool", help=POOL_HELP)] = False,
    keyword: Annotated[str | None, typer.Option("-k", metavar="TEXT", help=KEYWORD_HELP)] = None,
    fail_slower: FailSlower = None,
    full: Full = False,
) -> None:
    """Show a pytest-benchmark report, or compare several."""
    from monte.reports.analyse.comparison import Comparison
    from monte.reports.read.load import load_reports

    show = Outputs(fail_slower, html, plot, markdown, csv, json, full)
    comparison = Comparison(*load_reports(reports, pool))
    if keyword is not None:
        names = few([match.name for match in comparison.matches]) or "none"
        if not (comparison := comparison.narrowed(keyword)).matches:
            raise ValueError(f"no row's name holds {quoted(keyword)}; the names are {names}")
    show(comparison)


@dataclass
class Outputs:
    """Checked when made, so that no work is done for an output that cannot be written."""

    limit: str | None
    html: Path | None
    plot: Path | None
    markdown: bool
    csv: bool
    json: bool
    full: bool

    def __post_init__(self) -> None:
        if self.markdown + self.json + self.csv > 1:
            raise ValueError("choose one of --markdown, --json and --csv")
        found = re.fullmatch(r"\s*([0-9]{1,6}\.?[0-9]*|\.[0-9]+)%?\s*", self.limit or "")
        if self.limit is not None and not found:
            raise ValueError(f"--fail-slower must be a percentage, not {quoted(self.limit)}")
        self.percent = float(found[1]) if found else None
        self.kind = files.check_picture(self.plot) if self.plot else ""
        if self.html:
            files.check_page(self.html)

    def __call__(self, comparison: "Comparison") -> None:
        from monte.reports.analyse.gate import gate
        from monte.reports.render import charts, data, gate_text, notes, outline, page, spreadsheet

        comparison = replace(comparison, gated=self.percent is not None)
        judged = None if self.percent is None else gate(comparison, self.percent)
        chart = self.plot and charts.lead(comparison)
        if self.plot and not chart:
            raise ValueError("there is nothing to plot: the reports hold no times in common")
        if self.json:
            emit_json(data.as_data(comparison, judged))
        elif self.csv:
            print(spreadsheet.as_csv(comparison, judged), end="")
        elif self.markdown:
            print(outline.as_markdown(comparison, judged), end="")
        if self.json or self.csv or self.markdown:
            warn(outline.warnings(comparison))
        else:
            emit_outline(outline.for_terminal(comparison, judged, self.full))
        if self.html:
            files.write_whole(self.html, page.render(comparison, judged).encode())
        if self.plot and chart:
            from monte.display.plots import draw

            files.write_whole(self.plot, draw(chart, self.kind, slide=True))
        if judged and self.csv:  # a spreadsheet has no place for a sentence
            complain(" ".join(gate_text.outcome(judged)))
        elif judged and judged.status == 2:
            complain("; ".join(map(notes.worded, judged.obstacles)))
        raise typer.Exit(judged.status if judged else 0)
