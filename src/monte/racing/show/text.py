"""A race's answer in sentences, and the order of its tables."""

from dataclasses import replace

from monte.display.document import Section
from monte.display.numbers import number
from monte.display.terminal import Outline
from monte.display.text import listed
from monte.racing.checks import TOO_COARSE, CheckVerdict, FunctionCheck
from monte.racing.outcome import Outcome
from monte.racing.show import check_tables, decisions
from monte.reports.analyse.comparison import Comparison
from monte.reports.render import answer, fastest
from monte.reports.render import outline as report_outline
from monte.reports.render.notes import FAILED

MOST_REASONS = 3  # the check's table has them all
_HOW_IT_FAILED = FAILED | {"wrong": "gave unusable results"}


def outline(outcome: Outcome, full: bool = False) -> Outline:
    details = check_tables.sections(outcome)
    warnings = []
    if outcome.report.rows:
        timing = report_outline.for_terminal(timings(outcome), full=full)
        warnings = timing.warnings
        decisive = decisions.sections(outcome)
        if full or not decisive:
            details += timing.details
        details += decisive
        if decisive and not full:
            key = answer.brackets(timings(outcome))
            details.append(Section("", [key]))
    return Outline(details, warnings, [Section("The answer", sentences(outcome))])


def timings(outcome: Outcome) -> Comparison:
    """The report without its failures, which the check's table tells of."""
    report = outcome.report
    return Comparison([replace(report, header=replace(report.header, failures={}))])


def sentences(outcome: Outcome) -> list[str]:
    said = []
    if outcome.report.rows:
        said = decisions.sentences(outcome) or fastest.sentences(outcome.report)
    faults = _disagreeing(outcome) + _failed(outcome) + _reasons(outcome)
    doubts = outcome.remarks + _unsure(outcome)
    if faults or doubts:
        return faults + doubts + said
    against = outcome.workload.checked_against
    has_several_outputs = any(len(check.means) > 1 for check in outcome.checks)
    if outcome.terms.estimators and has_several_outputs:
        said.append(f"Their first outputs agree with {against}. No other was compared.")
        return said
    return [*said, f"All agree with {against}."]


def _reasons(outcome: Outcome) -> list[str]:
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
    causes = []
    for check in outcome.checks:
        if check.failure:
            how = _HOW_IT_FAILED[check.failure]
            causes.append(f"{check.name} {how}")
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
