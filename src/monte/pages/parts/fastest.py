"""Which contender of one report is fastest, on what, and by how much."""

from monte.display.numbers import number, seconds
from monte.display.text import few, listed, verb
from monte.pages.parts import startup
from monte.pages.parts.wording import as_fast, doubt, time_per_unit
from monte.reports.analyse import speedups
from monte.reports.analyse.ranking import Ranking
from monte.reports.model import Report, Row


def sentences(report: Report) -> list[str]:
    """The first is short enough for a verdict."""
    rows = report.by_contender(report.main_group)
    if not rows:
        return []
    if not speedups.can_be_ranked(report):
        return _why_not_ranked(report)
    leaders = Ranking.of(report, report.main_group).leaders
    details = _cost_of(report, rows, leaders[0])
    details += _runner_up(report, rows, leaders)
    details += _winners_of_other_work(report, leaders)
    details += _outsiders(report, leaders[0])
    said = [" ".join([_speed_of(report, rows[leaders[0]]), *details])]
    if len(rows) > 1:
        said.insert(0, _who_leads(report, [rows[name] for name in leaders]))
    return said + startup.advice(report)


def _who_leads(report: Report, leaders: list[Row]) -> str:
    who = listed(row.info.title for row in leaders)
    if Ranking.of(report, report.main_group).lacks_runs:
        return f"There are too few runs to rank {who}."
    work = report.workload.groups[report.main_group].short
    where = f" on {work}" if work else ""
    if report.processes == 1:
        who = f"As measured, {who}"
    if len(leaders) > 1:
        return f"{who} are tied for fastest{where}."
    return f"{who} is fastest{where}."


def _speed_of(report: Report, top: Row) -> str:
    workload = report.workload
    speed = f"{top.contender} takes {seconds(top.time.value)} per {workload.unit}"
    gain = speedups.speedups_in(report, report.main_group).get(top.contender)
    if gain:
        return f"{speed}, and is {as_fast(gain, workload.reference)}."
    return f"{speed}."


def _cost_of(report: Report, rows: dict[str, Row], top: str) -> list[str]:
    reference = report.workload.reference
    if top == reference or reference not in rows:
        return []
    lines = rows[top].info.lines_of_code
    reference_lines = rows[reference].info.lines_of_code
    if not lines or not reference_lines:
        return []
    return [f"It has {lines:,} lines of code, and {reference} has {reference_lines:,}."]


def _runner_up(report: Report, rows: dict[str, Row], leaders: list[str]) -> list[str]:
    """Unless the first sentence has named it, as a leader or as the reference."""
    others = [row for name, row in rows.items() if name not in leaders]
    if len(leaders) > 1 or not others:
        return []
    second = min(others, key=lambda row: row.time.log)
    if second.contender == report.workload.reference:
        return []
    top = rows[leaders[0]]
    lead = speedups.speedup(top, second)
    factor = number(lead.value)
    how_long = f"{factor} times as long {doubt(lead)}"
    return [f"Next is {second.info.title}, which takes {how_long}."]


def _winners_of_other_work(report: Report, leaders: list[str]) -> list[str]:
    """Wherever one of the leaders is significantly slower."""
    if report.processes == 1:
        return []
    said = []
    groups = report.groups("throughput")
    for name, group in groups.items():
        rows = report.by_contender(name)
        if not rows:
            continue
        winners = Ranking.of(report, name).leaders
        losers = rows.keys() - winners
        if losers.intersection(leaders):
            who = listed(winners)
            are = verb(len(winners), "is", "are")
            said.append(f"On {group.short}, {who} {are} fastest.")
    return said


def _outsiders(report: Report, top: str) -> list[str]:
    """Those that the user added to ours."""
    workload = report.workload
    said = []
    gains = speedups.speedups_in(report, report.main_group)
    ours = workload.contenders
    for name, gain in gains.items():
        if ours and name != top and name not in ours:
            how_fast = as_fast(gain, workload.reference)
            said.append(f"{name} is {how_fast}.")
    return said


def _why_not_ranked(report: Report) -> list[str]:
    time = time_per_unit(report)
    if report.workload.estimators:
        return [
            f"Nothing is ranked by the {time}, as the functions differ in accuracy.",
            "With --estimators, monte race ranks by the time to reach the same error.",
        ]
    falling = [
        f"{row.contender} at n={row.info.games:,}"
        for row in speedups.still_falling(report)
    ]
    return [
        f"Nothing is ranked: the {time} is still falling for {few(falling)}.",
        "No larger n fits the budget. Use --sizes to race at your own n.",
    ]
