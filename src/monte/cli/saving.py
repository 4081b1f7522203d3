"""What `bench` and `race` share: their options, and the report that they end with."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli.output import tell
from monte.display.text import counted
from monte.system import files
from monte.system.arguments import MAX_RUNS, whole_number

if TYPE_CHECKING:
    from monte.reports.model import Report

Runs = Annotated[int, typer.Option(metavar="N", help="Fresh processes to time in.")]
Label = Annotated[str, typer.Option(metavar="TEXT", help="This report's name.")]
OUTPUT = "Default: monte-DATE-TIME.json."
Output = Annotated[Path | None, typer.Option("--output", "-o", metavar="FILE", help=OUTPUT)]


class Destination:
    """Checked when made, so that no work is done for a file that cannot be written."""

    def __init__(self, output: Path | None, runs: int) -> None:
        whole_number("--runs", runs, 1, MAX_RUNS)
        self.write = files.write_whole if output else files.write_new
        self.path = output or Path(time.strftime("monte-%Y%m%d-%H%M%S.json"))
        (files.check_report if output else files.check_writable)(self.path)

    @contextmanager
    def saving(self, report: "Report") -> Iterator[None]:
        """Save it first. If that fails, the results are still printed before the error."""
        from monte.reports.write import encode

        try:
            path = self.write(self.path, encode(report))
        except ValueError:
            yield
            raise
        tell(f"Saved {counted(report.header.runs or 1, 'run')} in {path}")
        yield
