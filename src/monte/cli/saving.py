"""What `bench` and `race` share: some options, and the report that they end with."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.display.progress import tell
from monte.display.text import counted
from monte.system import files
from monte.system.errors import UsageError

if TYPE_CHECKING:
    from monte.reports.model import Report

Runs = Annotated[int, typer.Option(metavar="N", help="Fresh processes to time in.")]
Label = Annotated[str, typer.Option(metavar="TEXT", help="This report's name.")]
ReportFile = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Default: monte-DATE-TIME.json.",
    ),
]


class Destination:
    """Checked when made, so that no work is done for a file that cannot be written."""

    def __init__(self, output: Path | None) -> None:
        if output:
            self._path = output
            self._write = files.write_whole
            files.check_report(self._path)
        else:
            self._path = Path(time.strftime("monte-%Y%m%d-%H%M%S.json"))
            self._write = files.write_new
            files.check_writable(self._path)

    @contextmanager
    def saving(self, report: "Report") -> Iterator[None]:
        """Save it first. If that fails, the block still runs before the error."""
        from monte.reports.write import encode, would_lose_timings

        if would_lose_timings(report, self._path):
            tell(f"Nothing was timed, so {self._path} is left as it was.")
            yield
            return
        try:
            path = self._write(self._path, encode(report))
        except UsageError:
            yield
            raise
        runs = counted(report.header.runs or 1, "run")
        tell(f"Saved {runs} in {path}")
        yield
