"""Which contender of one report is fastest, on what, and by how much."""

from monte.display.numbers import number, seconds
from monte.display.text import few, listed
from monte.reports.analyse import speedups
from monte.reports.model import Report, Row
from monte.reports.render import startup
from monte.reports.render.wording import as_fast, doubt, time_per_unit, verb


def sentences(report: Report) -> list[str]:
    rows = report.by_contender(report.main_group)
    if not rows:
        return []
    if not speedups.can_be_ranked(report):
        return [_why_not_ranked(report)]
    leaders = speedups.fastest(rows)
    said = [_the_fastest(report, rows, leaders)]
    others = _runner_up(report, rows, leaders)
    others += _winners_of_other_work(report, leaders)
    others += _outsiders(report, leaders[0])
    if others:
        said.append(" ".join(others))
    return said + startup.advice(report)


def _the_fastest(report: Report, rows: dict[str, Row], leaders: list[str]) -> str:
    workload = report.workload
    top = rows[leaders[0]]
    titles = listed(rows[name].info.title for name in leaders)
    where = ""
    group = workload.groups[report.main_group]
    if group.short:
        where = f" on {group.short}"

    time = seconds(top.time.value)
    speed = f"takes {time} per {workload.unit}"
    if workload.command == "race":
        speed += f" at n={top.info.games:,}"
    gains = speedups.speedups_in(report, report.main_group)
    if gain := gains.get(top.contender):
        how_fast = as_fast(gain, workload.reference)
        speed += f", and is {how_fast}"

    if len(leaders) > 1:
        return (
            f"{titles} are fastest{where}, and too close to tell apart. "
            f"{top.contender} {speed}."
        )
    if len(rows) > 1:
        return f"{titles} is fastest{where}: it {speed}."
    return f"{titles} {speed}{where}."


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
    """Wherever one of the leaders is surely beaten."""
    said = []
    groups = report.groups("throughput")
    for name, group in groups.items():
        rows = report.by_contender(name)
        if not rows:
            continue
        winners = speedups.fastest(rows)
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


def _why_not_ranked(report: Report) -> str:
    time = time_per_unit(report)
    if report.workload.estimators:
        return (
            f"Nothing is ranked by the {time}, because the functions differ in "
            "accuracy. With --estimators, monte race ranks by the time to reach the "
            "same error."
        )
    falling = []
    for row in speedups.still_falling(report):
        falling.append(f"{row.contender} at n={row.info.games:,}")
    return (
        f"Nothing is ranked: the {time} is still falling for {few(falling)}, "
        "the largest n that fits the budget. Use --sizes to race at your own n."
    )
