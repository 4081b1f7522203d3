"""The check's own numbers."""

from monte.display.document import Block, Section, Table
from monte.display.numbers import amount
from monte.display.text import plural
from monte.racing.checks import FunctionCheck, Stage
from monte.racing.outcome import Outcome
from monte.stats.counts import FALSE_ALARM
from monte.stats.samples import Mean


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
            cells = {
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


def _verdict(check: FunctionCheck, output: str) -> str:
    """A disagreement stands beside the output in which it was found."""
    if check.wrong_output not in ("", output):
        return ""
    if check.faults:
        return check.verdict.upper()
    return check.verdict.value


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
