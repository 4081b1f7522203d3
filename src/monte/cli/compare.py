"""`monte compare`."""

from pathlib import Path
from typing import Annotated

import typer

from monte.cli.comparison_outputs import ComparisonOutputs, Csv, FailSlower, Markdown
from monte.cli.options import Full, Html, Json
from monte.display.text import few
from monte.system.arguments import quoted
from monte.system.errors import UsageError

Reports = Annotated[list[Path], typer.Argument(metavar="REPORT", hidden=True)]
Plot = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="Also write the main chart: .png, .svg or .pdf."),
]
Pool = Annotated[
    bool,
    typer.Option(
        "--pool", help="Treat the files in each folder as repeated runs of one report."
    ),
]
Keyword = Annotated[
    str | None,
    typer.Option(
        "-k", metavar="TEXT", help="Keep the benchmarks whose name holds TEXT."
    ),
]


def compare(
    reports: Reports,
    html: Html = None,
    plot: Plot = None,
    markdown: Markdown = False,
    csv: Csv = False,
    json: Json = False,
    pool: Pool = False,
    keyword: Keyword = None,
    fail_slower: FailSlower = None,
    full: Full = False,
) -> None:
    """Compare reports across machines, or show one.

    A REPORT is a file from monte bench or pytest-benchmark, or a folder of them. The
    first is the baseline.
    """
    outputs = ComparisonOutputs(
        fail_slower=fail_slower,
        html=html,
        plot=plot,
        markdown=markdown,
        csv=csv,
        json=json,
        full=full,
    )

    from monte.reports.analyse.comparison import Comparison
    from monte.reports.read.load import load_reports

    loaded, strays = load_reports(reports, pool)
    comparison = Comparison(loaded, strays)
    if keyword is not None:
        narrowed = comparison.narrowed(keyword)
        headers = [report.header for report in narrowed.reports]
        names_a_problem = any(header.failures or header.untimed for header in headers)
        if not narrowed.matches and not names_a_problem:
            names = few(match.name for match in comparison.matches) or "none"
            raise UsageError(
                f"no benchmark's name holds {quoted(keyword)}; the names are {names}"
            )
        comparison = narrowed
    raise typer.Exit(outputs.show(comparison))
