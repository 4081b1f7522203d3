"""Which report is fastest, by how much, and where it loses."""

from monte.display.numbers import seconds
from monte.display.text import counted, few
from monte.pages.parts.wording import as_fast, factor, label, labels, row_names
from monte.reports.analyse import changes
from monte.reports.analyse.changes import Change
from monte.reports.analyse.overall import Lead, average, middle
from monte.reports.analyse.standings import Standings

SINGLE_RUN = "A single run cannot show whether a difference is significant."


def sentences(standings: Standings) -> list[str]:
    """The headline, and a paragraph of details."""
    if len(standings.order) == 2:
        headline, *details = _of_two(standings)
    else:
        headline, *details = _of_several(standings)
    details += _extremes(standings)
    if _has_a_single_run(standings):
        details.append(SINGLE_RUN)
    return [headline, " ".join(details)]


def _of_two(standings: Standings) -> list[str]:
    best, rival = standings.order
    winner, loser = map(label, standings.top_two)
    compared = standings.changes(rival, best)
    lead = standings.leads[rival]
    if lead is Lead.MIXED:
        return [f"{_tally(standings, rival)}.", *_medians(compared)]

    margin = as_fast(average(compared).inverse, loser)
    times = f"{_mean_time(standings, best)} against {_mean_time(standings, rival)}"
    if len(compared) == 1:
        [only] = compared
        [inverse] = standings.changes(best, rival)
        margin = as_fast(inverse.ratio, loser, inverse.pair)
        detail = f"It took {times} on {_name(standings, only)}."
    else:
        won = sum(change.ratio.log < 0 for change in compared)
        detail = (
            f"It took less time on {won:,} of {len(compared):,} benchmarks, with a "
            f"geometric mean of {times}."
        )
    if lead is Lead.WITHIN_NOISE:
        headline = f"Neither {winner} nor {loser} is significantly faster."
        return [headline, f"As measured, {winner} is {margin}.", detail]
    if lead is Lead.UNTESTED:
        return [f"As measured, {winner} is {margin}.", detail]
    return [f"{winner} is {margin}.", detail]


def _of_several(standings: Standings) -> list[str]:
    reports = standings.comparison.reports
    best = standings.order[0]
    winner = label(reports[best])
    leads = standings.leads
    mixed = [rival for rival, lead in leads.items() if lead is Lead.MIXED]
    tied = [rival for rival, lead in leads.items() if lead is Lead.WITHIN_NOISE]
    all_reports = f"{len(reports):,} reports"
    if mixed:
        headline = f"None of the {all_reports} is the fastest overall."
        return [headline, f"{_tally(standings, mixed[0])}."]

    if tied:
        leaders = labels(reports[index] for index in [best, *tied])
        headline = f"Of {all_reports}, {leaders} are tied for fastest."
    elif Lead.UNTESTED in leads.values():
        headline = f"As measured, {winner} is the fastest of {all_reports}."
    else:
        headline = f"{winner} is the fastest of {all_reports}."
    next_two = list(leads)[:2]
    margins = [
        as_fast(average(standings.changes(best, rival)), label(reports[rival]))
        for rival in next_two
    ]
    over = counted(len(standings.matches), "benchmark")
    against_the_next = standings.changes(next_two[0], best)
    won = sum(change.ratio.log < 0 for change in against_the_next)
    return [
        headline,
        f"By the geometric mean of {over}, {winner} is {few(margins)}.",
        f"It took less time than {label(reports[next_two[0]])} on {won:,} of them.",
    ]


def _tally(standings: Standings, rival: int) -> str:
    """Such as "b took more time than a on 7 of 8 benchmarks, and less time on 1"."""
    best = standings.order[0]
    winner = label(standings.comparison.reports[best])
    loser = label(standings.comparison.reports[rival])
    compared = standings.changes(rival, best)
    if average(compared).from_one_process:
        verb, ahead, behind = "took", "less time", "more time"
    else:
        verb, ahead, behind = "is significantly", "faster", "slower"
    counts = {ahead: len(_won(compared)), behind: len(_lost(compared))}
    mostly, otherwise = sorted(counts, key=counts.__getitem__, reverse=True)
    return (
        f"{winner} {verb} {mostly} than {loser} on {counts[mostly] or 'none'} of "
        f"{len(compared)} benchmarks, and {otherwise} on {counts[otherwise] or 'none'}"
    )


def _medians(compared: list[Change]) -> list[str]:
    said = ["We omit the average, since a few benchmarks dominate it."]
    for noun, alike in (("losses", _lost(compared)), ("gains", _won(compared))):
        if len(alike) > 1:
            median = _factor(middle(alike))
            said.append(f"The median of its {len(alike):,} {noun} is {median}.")
    return said


def _extremes(standings: Standings) -> list[str]:
    """The fastest report's largest loss to any other and, of two, its largest gain."""
    if len(standings.matches) == 1:  # the headline has said it all
        return []
    best, *rivals = standings.order
    said = []
    if len(rivals) == 1 and (gains := _won(standings.changes(rivals[0], best))):
        said.append(f"Its largest gain is on {_where(standings, gains[0])}.")

    winners = {
        loss: standings.comparison.reports[rival]
        for rival in rivals
        for loss in _lost(standings.changes(rival, best))
    }
    if winners:
        worst = max(winners, key=lambda loss: loss.ratio.log)
        to_whom = f"to {label(winners[worst])}, " if len(rivals) > 1 else ""
        said.append(f"Its largest loss is {to_whom}on {_where(standings, worst)}.")
    elif _has_a_single_run(standings):
        said.append("It lost on no benchmark.")
    else:
        said.append("It has no significant loss.")
    return said


def _lost(compared: list[Change]) -> list[Change]:
    """The largest first. A single run has no significant losses, only measured ones."""
    lost = changes.losses(compared)
    lost += [change for change in _untested(compared) if change.ratio.log > 0]
    return sorted(lost, key=lambda change: -change.ratio.log)


def _won(compared: list[Change]) -> list[Change]:
    won = changes.gains(compared)
    won += [change for change in _untested(compared) if change.ratio.log < 0]
    return sorted(won, key=lambda change: change.ratio.log)


def _untested(compared: list[Change]) -> list[Change]:
    return [change for change in compared if change.ratio.from_one_process]


def _has_a_single_run(standings: Standings) -> bool:
    return any(report.processes == 1 for report in standings.comparison.reports)


def _where(standings: Standings, change: Change) -> str:
    """Such as "numba: 40.0 ns against 80.0 ns, 2.00x faster (1.90-2.10)"."""
    own_time = seconds(change.pair.other.time.value)
    rivals_time = seconds(change.pair.base.time.value)
    name = _name(standings, change)
    return f"{name}: {own_time} against {rivals_time}, {_factor(change)}"


def _factor(change: Change) -> str:
    return factor(change.ratio, change.direction, change.pair)


def _name(standings: Standings, change: Change) -> str:
    return row_names(standings.comparison)[change.match.name]


def _mean_time(standings: Standings, index: int) -> str:
    return seconds(standings.time(index).value)
