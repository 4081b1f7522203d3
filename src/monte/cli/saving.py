"""What `bench` and `race` share: their options, and the report that they end with."""

import time
from pathlib import Path
from typing import Annotated, Any

import typer

from monte import files
from monte.arguments import MAX_RUNS, whole_number

Runs = Annotated[int, typer.Option(metavar="N", help="Fresh processes to time in.")]
Label = Annotated[str, typer.Option(metavar="TEXT", help="This report's name.")]
Output = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Default: monte-DATE-TIME.json."),
]


class Destination:
    """Checked when made, so that no work is done for a file that cannot be written."""

    def __init__(self, output: Path | None, runs: int) -> None:
        whole_number("--runs", runs, 1, MAX_RUNS)
        self.chosen = output is not None
        self.path = output or Path(time.strftime("monte-%Y%m%d-%H%M%S.json"))
        self.trouble: ValueError | None = None
        (files.check_report if output else files.check_writable)(self.path)

    def save(self, report: dict[str, Any]) -> None:
        """A failure waits for `conclude`, so that the results are still printed."""
        from monte.cli.output import tell
        from monte.display.text import counted
        from monte.timing.merge import encode

        try:
            if self.chosen:
                files.write_whole(self.path, encode(report))
            else:
                self.path = files.write_new(self.path, encode(report))
        except ValueError as error:
            self.trouble = error
        else:
            tell(f"Saved {counted(report['monte']['runs'], 'run')} in {self.path}")

    def conclude(self) -> None:
        if self.trouble:
            raise self.trouble
