"""Whether raced functions agree: the check's own numbers, and its findings in words."""

from monte.display.content import Block, Cell, Marked, Section, Table, Tone
from monte.display.numbers import amount, number
from monte.display.text import few, listed, plural
from monte.pages.parts.notes import FAILED
from monte.racing.checking.verdicts import (
    TOO_COARSE,
    CheckVerdict,
    FunctionCheck,
    Stage,
)
from monte.racing.outcome import Outcome
from monte.racing.stats.samples import Mean
from monte.stats.counts import FALSE_ALARM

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
        title = "Do they agree"
        if outcome.terms.sweep:
            title += f" with {outcome.label_of(stage)}"
        if stage.at_n:
            title += f" at n={stage.at_n:,}"
        table = _table(outcome, stage)
        blocks: list[Block] = [table, *_reasons(stage)]
        if stage is outcome.stages[-1]:
            blocks.append(_how_to_read(outcome))
        found.append(Section(f"{title}?", blocks))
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
                "output": output if has_several_outputs else "",
                units: amount(check.trials) if check.trials else "",
            }
            if index > 0 and check.is_first_output_only:
                cells["verdict"] = "not compared"
            if not stage.at_n:  # else the title gives it
                cells["at n"] = _size_of_mean(check, output)
            cells |= _figures(check.means.get(output))
            if index == 0 and check.mean and check.smallest_bias:
                cells["detectable bias"] = f"{check.smallest_bias:.2g}"
            lines.append(cells)
    return Table.of_rows(lines, text_columns=3 if has_several_outputs else 2)


def _size_of_mean(check: FunctionCheck, output: str) -> str:
    if output in check.means_at:
        return f"{check.means_at[output]:,}"
    return ""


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


def sentences(outcome: Outcome) -> list[str]:
    """The faults, each with its reason, and then the doubts. Or else that all agree."""
    faults = _disagreeing(outcome) + _failed(outcome) + _first_faults(outcome)
    problems = faults + outcome.remarks + _unsure(outcome)
    return (problems or [_all_agree(outcome)]) + _where_it_holds(outcome)


def _all_agree(outcome: Outcome) -> str:
    against = outcome.workload.checked_against
    for check in outcome.checks:
        if check.is_first_output_only and len(check.means) > 1:
            return f"Their first outputs agree with {against}. No other was compared."
    return f"All agree with {against}."


def _where_it_holds(outcome: Outcome) -> list[str]:
    """The sizes that a verdict of "agrees" is for."""
    if not _having(outcome, CheckVerdict.AGREES):
        return []
    sizes = {stage.at_n for stage in outcome.stages if stage.at_n}
    if not sizes:
        return _how_far_it_was_tested(outcome)
    where = listed(f"n={n:,}" for n in sorted({*sizes, *outcome.terms.sizes}))
    if outcome.terms.sweep:
        where = "the n of each table"
    said = f"The results may depend on n, so agreement is shown only at {where}."
    if outcome.terms.sizes or outcome.terms.sweep:
        return [said]
    return [f"{said} Use --sizes to race at your own n."]


def _how_far_it_was_tested(outcome: Outcome) -> list[str]:
    """No dependence on n was seen, but a fault may still begin in a longer call."""
    reached = outcome.largest_n_compared
    if not reached:
        return []
    said = f"They were compared in calls of up to n={reached:,}."
    if beyond := [f"n={n:,}" for n in outcome.terms.sizes if n > reached]:
        said += f" Cannot tell at {few(beyond)}, which would need more --seconds."
    return [said]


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
    reference, *ports = outcome.checks
    if ports and not any(port.may_be_right for port in ports):
        # It is the specification, and the ports' faults have been told.
        unsure = [check for check in unsure if check is not reference]
    said = []
    if coarse := [check.name for check in unsure if check.is_too_coarse]:
        said.append(f"Cannot tell for {listed(coarse)}: {TOO_COARSE}.")
    unsure = [check for check in unsure if not check.is_too_coarse]
    if not unsure:
        return said
    remedy = (
        "nothing is left to compare with; that takes a reference or an expected mean"
    )
    if shortfall := max(check.shortfall for check in unsure):
        seconds = number(outcome.terms.seconds * shortfall, 1)
        remedy = f"a longer check would, of about {seconds} seconds (--seconds)"
    names = listed(check.name for check in unsure)
    sizes = sorted({n for check in unsure for n in check.sizes_not_compared})
    if sizes:
        names += " at " + few(f"n={n:,}" for n in sizes)
    return [*said, f"Cannot tell for {names}: {remedy}."]
