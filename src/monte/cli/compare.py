"""`monte compare`."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from monte import files
from monte.arguments import shown
from monte.cli.options import Json
from monte.cli.output import emit, emit_json, emit_sections, warn
from monte.text import printable


def compare(
    reports: Annotated[
        list[Path],
        typer.Argument(metavar="REPORT", help="Files or folders. The first is the reference."),
    ],
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write a page to share.")
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Print Markdown.")] = False,
    json: Json = False,
    fail_slower: Annotated[
        str | None,
        typer.Option(metavar="PERCENT", help="Exit 1 if a benchmark is surely so much slower."),
    ] = None,
) -> None:
    """Show a pytest-benchmark report, or compare several."""
    from monte.reports import data, side_by_side
    from monte.reports.compare import Comparison
    from monte.reports.document import Section
    from monte.reports.gate import gate
    from monte.reports.gate_text import gate_section
    from monte.reports.load import load_reports, report_files
    from monte.reports.markdown import render

    if markdown and json:
        raise ValueError("choose one of --markdown and --json")
    percent = None if fail_slower is None else _percent(fail_slower)
    paths = report_files(reports)
    if html:
        files.check_not_a_report(html)
        files.check_writable(html)
    comparison = Comparison(load_reports(paths))
    judged = None if percent is None else gate(comparison, percent)

    if html:
        from monte.reports import page

        files.write_whole(html, page.render(comparison, judged).encode())
    warnings = side_by_side.first_few(comparison.warnings)
    if json:
        emit_json(data.as_data(comparison, judged))
    else:
        sections = side_by_side.sections(comparison)
        sections += [gate_section(comparison.reports, judged)] if judged else []
        if markdown:
            emit(render(sections + [Section("Warnings", [*warnings])] * bool(warnings)))
        else:
            emit_sections(sections)
    warn(warnings)
    if judged and judged.status == 2:
        print(f"monte: {printable('; '.join(judged.obstacles))}", file=sys.stderr)
    raise typer.Exit(judged.status if judged else 0)


def _percent(text: str) -> float:
    if not re.fullmatch(r"([0-9]{1,6}\.?[0-9]*|\.[0-9]+)%?", text.strip()):
        raise ValueError(f"--fail-slower must be a percentage such as 10, not {shown(text)}")
    return float(text.strip().removesuffix("%"))
