"""Which contender of one report is fastest, on what, and by how much."""

from monte.display.numbers import number, seconds
from monte.display.text import few, listed
from monte.reports.analyse import speedups
from monte.reports.model import Report, Row
from monte.reports.render import startup
from monte.reports.render.wording import as_fast, doubt, time_a_unit, verb


def sentences(report: Report) -> list[str]:
    rows = report.by_contender(report.main_group)
    if not rows:
        return []
    if not speedups.can_be_ranked(report):
        return [_why_not_ranked(report)]
    leaders = speedups.fastest(rows)
    said = [_the_fastest(report, rows, leaders)]
    others = _runner_up(rows, leaders)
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
    if work := workload.groups[report.main_group].short:
        where = f" on {work}"

    speed = f"takes {seconds(top.time.value)} per {workload.unit}"
    if workload.command == "race":
        speed += f" at n={top.info.games:,}"
    gains = speedups.speedups_in(report, report.main_group)
    if top.contender in gains:
        speed += f", and is {as_fast(gains[top.contender], workload.reference)}"

    if len(leaders) > 1:
        return (
            f"{titles} are fastest{where}, and too close to tell apart. "
            f"{top.contender} {speed}."
        )
    if len(rows) > 1:
        return f"{titles} is fastest{where}: it {speed}."
    return f"{titles} {speed}{where}."


def _runner_up(rows: dict[str, Row], leaders: list[str]) -> list[str]:
    others = [row for name, row in rows.items() if name not in leaders]
    if len(leaders) > 1 or len(others) < 2:  # the first sentence has named it already
        return []
    second = min(others, key=lambda row: row.time.log)
    lead = speedups.speedup(rows[leaders[0]], second)
    how_long = f"{number(lead.value)} times as long {doubt(lead)}"
    return [f"Next is {second.info.title}, which takes {how_long}."]


def _winners_of_other_work(report: Report, leaders: list[str]) -> list[str]:
    said = []
    for name, group in report.groups("throughput").items():
        rows = report.by_contender(name)
        if leaders[0] not in rows:
            continue
        winners = speedups.fastest(rows)
        if set(winners) != set(leaders) and len(winners) <= len(leaders):
            are = verb(len(winners), "is", "are")
            said.append(f"On {group.short}, {listed(winners)} {are} fastest.")
    return said


def _outsiders(report: Report, top: str) -> list[str]:
    """Those that the user added to ours."""
    workload = report.workload
    said = []
    for name, gain in speedups.speedups_in(report, report.main_group).items():
        if workload.contenders and name != top and name not in workload.contenders:
            said.append(f"{name} is {as_fast(gain, workload.reference)}.")
    return said


def _why_not_ranked(report: Report) -> str:
    time = time_a_unit(report)
    if report.workload.estimators:
        return (
            f"Nothing is ranked by the {time}, because some may need fewer than others "
            "for the same accuracy. With --estimators, monte race ranks by the time "
            "to reach the same error."
        )
    falling = []
    for row in speedups.still_falling(report):
        falling.append(f"{row.contender} at n={row.info.games:,}")
    return (
        f"Nothing is ranked: the {time} is still falling for {few(falling)}, "
        "the largest n that fits the budget. Use --sizes to race at your own n."
    )
