"""What `compare` and `versus` share: the gate, and the forms of output."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli.output import complain, emit_answer, emit_json, warn
from monte.display.content import Answer
from monte.system import files, streams
from monte.system.arguments import quoted
from monte.system.errors import UsageError

if TYPE_CHECKING:
    from monte.reports.analyse.comparison import Comparison
    from monte.reports.analyse.gate import Gate

FailSlower = Annotated[
    str | None,
    typer.Option(
        metavar="PERCENT",
        help="Exit with 1 if a benchmark failed, or is significantly more than PERCENT "
        "slower than in the baseline; with 2 if the reports cannot tell.",
    ),
]
Markdown = Annotated[
    bool, typer.Option("--markdown", help="Print what fits a GitHub comment.")
]
Csv = Annotated[
    bool, typer.Option("--csv", help="Print a line for each report and benchmark.")
]

_PERCENTAGE = re.compile(r"\s*([0-9]{1,6}\.?[0-9]*|\.[0-9]+)%?\s*")


@dataclass(kw_only=True)
class ComparisonOutputs:
    """Checked when made, so that no work is done for one that cannot be written."""

    fail_slower: str | None
    html: Path | None
    plot: Path | None = None
    markdown: bool
    csv: bool
    json: bool
    full: bool

    def __post_init__(self) -> None:
        formats = [self.markdown, self.json, self.csv]
        if formats.count(True) > 1:
            raise UsageError("choose one of --markdown, --json and --csv")
        self.percent = None
        if self.fail_slower is not None:
            self.percent = _percent(self.fail_slower)
        if self.plot:
            files.check_picture(self.plot)
        if self.html:
            files.check_page(self.html)

    def show(self, comparison: "Comparison") -> int:
        """Print and write them all. Returns the exit status."""
        from monte.display import html
        from monte.reports.analyse.gate import judge, status_without_a_limit

        gate = None
        if self.percent is not None:
            gate = judge(comparison, self.percent)
            comparison = gate.comparison
        answer = answer_to(comparison, gate)
        if self.plot and not answer.chart:
            raise UsageError(
                "there is nothing to plot: the reports hold no times in common"
            )

        self._print(answer, comparison, gate)
        if self.html:
            files.write_whole(self.html, html.page(answer).encode())
        if self.plot and answer.chart:
            from monte.display.plots import draw

            picture = draw(answer.chart, files.picture_format(self.plot))
            files.write_whole(self.plot, picture)
        if gate is None:
            return status_without_a_limit(comparison).value
        self._explain_status(gate)
        return gate.status.value

    def _print(
        self, answer: Answer, comparison: "Comparison", gate: "Gate | None"
    ) -> None:
        from monte.display import markdown
        from monte.pages.exports.comparison_csv import as_csv
        from monte.pages.exports.comparison_json import as_data

        if self.json:
            emit_json(as_data(comparison, gate))
        elif self.csv:
            print(as_csv(comparison, gate), end="")
        elif self.markdown:
            print(markdown.comment(answer), end="")
        else:
            emit_answer(answer, self.full)
            return
        warn(answer.warnings)

    def _explain_status(self, gate: "Gate") -> None:
        from monte.pages.parts import gate as gate_words
        from monte.reports.analyse.gate import Status

        if self.csv:  # a spreadsheet has no place for a sentence
            complain(" ".join(gate_words.sentences(gate)))
        elif gate.status is Status.NO_ANSWER and not streams.both_go_to_one_place():
            complain("; ".join(gate_words.obstacles(gate)))


def answer_to(comparison: "Comparison", gate: "Gate | None") -> Answer:
    """Saved reports read as they did from the command that made them."""
    from monte.pages import compare

    if comparison.paired:
        from monte.versus.pages import versus

        return versus.answer(comparison, gate)
    if comparison.baseline.workload.command == "race" and not comparison.later:
        from monte.racing.pages import race

        return compare.of_one_report(race.of_a_report(comparison), gate)
    return compare.answer(comparison, gate)


def _percent(text: str) -> float:
    percentage = _PERCENTAGE.fullmatch(text)
    if not percentage:
        raise UsageError(f"--fail-slower must be a percentage, not {quoted(text)}")
    return float(percentage[1])
