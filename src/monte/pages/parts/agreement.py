"""Whether raced functions agree: the check's own numbers, and its findings in words."""

from monte.checking.functions.verdicts import (
    TOO_COARSE,
    CheckVerdict,
    FunctionCheck,
    Stage,
)
from monte.display.content import Block, Cell, Marked, Section, Table, Tone
from monte.display.numbers import amount, number
from monte.display.text import listed, plural
from monte.pages.parts.notes import FAILED
from monte.racing.outcome import Outcome
from monte.stats.counts import FALSE_ALARM
from monte.stats.samples import Mean

MOST_REASONS = 3  # the check's table has them all

_HOW_IT_FAILED = FAILED | {"wrong": "gave unusable results"}
_VERDICTS = {
    CheckVerdict.AGREES: Marked("agrees", Tone.GOOD),
    CheckVerdict.CANNOT_TELL: Marked("cannot tell", Tone.UNSURE),
    CheckVerdict.DISAGREES: Marked("DISAGREES", Tone.BAD),
    CheckVerdict.FAILED: Marked("FAILED", Tone.BAD),
}


def sections(outcome: Outcome) -> list[Section]:
    found = []
    for stage in outcome.stages:
        title = "Do they agree?"
        if outcome.terms.sweep:
            title = f"Do they agree with {outcome.label_of(stage)}?"
        table = _table(outcome, stage)
        blocks: list[Block] = [table, *_reasons(stage)]
        if stage is outcome.stages[-1]:
            blocks.append(_how_to_read(outcome))
        found.append(Section(title, blocks))
    return found


def _table(outcome: Outcome, stage: Stage) -> Table:
    has_several_outputs = any(len(check.means) > 1 for check in stage.checks)
    units = plural(outcome.workload.unit)
    lines = []
    for check in stage.checks:
        for index, output in enumerate(check.means or [""]):
            cells: dict[str, Cell] = {
                "function": check.name,
                "verdict": _verdict(check, output),
                "output": _output(check, output) if has_several_outputs else "",
                units: amount(check.trials) if check.trials else "",
            }
            if index > 0 and outcome.terms.estimators:
                cells["verdict"] = "not compared"
            cells |= _figures(check.means.get(output))
            if index == 0 and check.mean and check.smallest_bias:
                cells["detectable bias"] = f"{check.smallest_bias:.2g}"
            lines.append(cells)
    return Table.of_rows(lines, text_columns=3 if has_several_outputs else 2)


def _output(check: FunctionCheck, name: str) -> str:
    if name in check.means_at:
        n = amount(check.means_at[name], 1)
        return f"{name} (n={n})"
    return name


def _figures(mean: Mean | None) -> dict[str, str]:
    if mean is None:
        return {"mean": "", "std error": ""}
    return {"mean": mean.sure_digits, "std error": f"{mean.error:.2g}"}


def _verdict(check: FunctionCheck, output: str) -> Cell:
    """A disagreement stands beside the output in which it was found."""
    if check.wrong_output not in ("", output):
        return ""
    return _VERDICTS[check.verdict]


def _reasons(stage: Stage) -> list[str]:
    return [
        f"- {check.name}: {reason}."
        for check in stage.checks
        for reason in check.faults + check.notes
    ]


def _how_to_read(outcome: Outcome) -> str:
    terms = outcome.terms
    said = []
    if terms.expected is not None:
        said.append(f"The expected mean is {terms.expected:.9g}.")
    if terms.estimators:
        said.append("Only the first output's mean is compared.")
    said.append(
        "The detectable bias is the smallest error in the mean that would be caught "
        f"nine times in ten. Correct functions fail at most {FALSE_ALARM:.1%} of the "
        f"time. Seed {terms.seed}."
    )
    return " ".join(said)


def problems(outcome: Outcome) -> list[str]:
    """The faults, each with its reason, and then the doubts."""
    faults = _disagreeing(outcome) + _failed(outcome) + _first_faults(outcome)
    return faults + outcome.remarks + _unsure(outcome)


def all_agree(outcome: Outcome) -> str:
    against = outcome.workload.checked_against
    has_several_outputs = any(len(check.means) > 1 for check in outcome.checks)
    if outcome.terms.estimators and has_several_outputs:
        return f"Their first outputs agree with {against}. No other was compared."
    return f"All agree with {against}."


def _first_faults(outcome: Outcome) -> list[str]:
    faulted = [check.name for check in outcome.checks if check.faults]
    return [f"{name}: {outcome.faults_of(name)[0]}." for name in faulted[:MOST_REASONS]]


def _having(outcome: Outcome, verdict: CheckVerdict) -> list[FunctionCheck]:
    return [check for check in outcome.checks if check.verdict is verdict]


def _disagreeing(outcome: Outcome) -> list[str]:
    disagreeing = _having(outcome, CheckVerdict.DISAGREES)
    wrong = listed(map(_with_its_output, disagreeing))
    if not wrong:
        return []
    if outcome.terms.sweep:
        return [f"Not in agreement at every value: {wrong}."]
    if outcome.report.rows:
        return [f"Not in agreement, and so not timed: {wrong}."]
    return [f"Not in agreement: {wrong}."]


def _with_its_output(check: FunctionCheck) -> str:
    if check.wrong_output and len(check.means) > 1:
        return f"{check.name} (in output {check.wrong_output})"
    return check.name


def _failed(outcome: Outcome) -> list[str]:
    causes = [
        f"{check.name} {_HOW_IT_FAILED[check.failure]}"
        for check in outcome.checks
        if check.failure
    ]
    if causes:
        return [f"Failed: {listed(causes)}."]
    return []


def _unsure(outcome: Outcome) -> list[str]:
    unsure = _having(outcome, CheckVerdict.CANNOT_TELL)
    said = []
    if coarse := [check.name for check in unsure if check.is_too_coarse]:
        said.append(f"Cannot tell for {listed(coarse)}: {TOO_COARSE}.")
    unsure = [check for check in unsure if not check.is_too_coarse]
    if not unsure:
        return said
    remedy = "nothing is left to compare with; add a function, or an expected mean"
    if shortfall := max(check.shortfall for check in unsure):
        seconds = number(outcome.terms.seconds * shortfall, 1)
        remedy = f"a longer check would, of about {seconds} seconds (--seconds)"
    names = listed(check.name for check in unsure)
    return [*said, f"Cannot tell for {names}: {remedy}."]
