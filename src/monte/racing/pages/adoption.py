"""The first words of a race's answer: which function to adopt, and on what grounds."""

from typing import cast

from monte.display.numbers import number
from monte.display.text import capitalised, listed
from monte.pages.parts.wording import doubt
from monte.racing.checking.verdicts import CheckVerdict
from monte.racing.outcome import Outcome
from monte.racing.standings import Standing
from monte.reports.analyse import speedups
from monte.reports.analyse.ranking import AS_QUICK


def sentences(outcome: Outcome) -> list[str]:
    """None, unless a port that agrees was ranked against the reference."""
    standing, where = _decisive(outcome)
    reference = outcome.workload.reference
    agreeing = [
        check.name
        for check in outcome.checks
        if check.verdict is CheckVerdict.AGREES and check.name in standing.gains
    ]
    if not agreeing:
        return []
    port = max(agreeing, key=lambda name: standing.gains[name].log)
    grounds = _grounds(outcome, standing, port)

    if reference not in standing.leaders:
        if port not in standing.leaders:  # the leader is not verified
            return []
        advice = f"adopt {port}: it {grounds}"
    elif standing.lacks_runs:
        return [tie(standing), f"{port} {grounds}."]
    else:
        advice = f"keep {reference}: {port} {grounds}"
    said = [f"At {where}, {advice}." if where else f"{capitalised(advice)}."]
    if len(standing.leaders) > 1 and not outcome.points:  # each point names its own
        said.append(tie(standing))
    return said


def tie(standing: Standing) -> str:
    who = listed(standing.leaders)
    if standing.lacks_runs:
        return f"There are too few runs to rank {who}."
    return f"{who} are tied: no lead of over {AS_QUICK - 1:.0%} is significant."


def _decisive(outcome: Outcome) -> tuple[Standing, str]:
    """The standing to go by, and where it holds, if not everywhere."""
    terms = outcome.terms
    if outcome.workload.estimators and not terms.estimators:
        return Standing(), ""  # they differ in accuracy, so time alone cannot decide
    if terms.sweep or (terms.sizes and not terms.estimators):
        ranked = [point for point in outcome.points if point.standing.leaders]
        if not terms.sweep and (reached := outcome.largest_n_compared):
            ranked = [point for point in ranked if cast(int, point.value) <= reached]
        if not ranked:
            return Standing(), ""
        return ranked[-1].standing, ranked[-1].label
    n = outcome.stages[0].at_n
    falling = speedups.still_falling(outcome.report)
    if falling and not terms.estimators:
        n = falling[0].info.games
    return outcome.standing, f"n={n:,}" if n else ""


def _grounds(outcome: Outcome, standing: Standing, port: str) -> str:
    against = outcome.workload.reference
    if outcome.terms.expected is not None:
        against += " and the expected mean"
    gain = standing.gains[port]
    factor = number(gain.value)
    quality = "efficient" if outcome.terms.estimators else "fast"
    return f"agrees with {against}, and is {factor} times as {quality} {doubt(gain)}"
