"""Is anything slower than in the first report? Answered only where the reports can answer it."""

from dataclasses import dataclass
from statistics import median

from monte.reports import estimates
from monte.reports.compare import Comparison
from monte.reports.estimates import DRIFT_BETWEEN, Estimate
from monte.reports.model import Report, Row
from monte.text import counted, listed

FALSE_ALARM = 0.05  # for all the rows together
STRAY = 0.2  # in logarithms; ordinary processes stay within a few percent

# Python is among these because the yardstick runs on it.
SAME_MACHINE = ("CPU", "Architecture", "Cores", "SIMD path", "OS", "Python")


@dataclass(frozen=True)
class Change:
    name: str
    index: int  # of the report
    verdict: str  # slower, faster, unchanged or inconclusive
    estimate: Estimate
    interval: tuple[float, float]


@dataclass(frozen=True)
class Gate:
    percent: float
    changes: list[Change]
    wrong: list[str]  # backends that failed verification
    obstacles: list[str]  # why the question has no answer, or only part of one

    @property
    def slower(self) -> list[Change]:
        return [change for change in self.changes if change.verdict == "slower"]

    @property
    def status(self) -> int:
        return 1 if self.slower or self.wrong else 2 if self.obstacles else 0


def gate(comparison: Comparison, percent: float) -> Gate:
    first, *later = comparison.reports
    wrong = [f"{name} failed verification in {r.label}" for r in later for name in r.failed]
    if obstacles := _obstacles(comparison):
        return Gate(percent, [], wrong, obstacles)

    pairs = [
        (match.name, index, before, after)
        for match in comparison.matches
        for index, after in enumerate(match.rows)
        if index and (before := match.rows[0]) and after
    ]
    strays = [_strays(report) for report in comparison.reports]
    changes = [
        _change(
            name,
            index,
            estimates.ratio(_cost(after, strays[index]), _cost(before, strays[0]), DRIFT_BETWEEN),
            1 + percent / 100,
            FALSE_ALARM / len(pairs),
        )
        for name, index, before, after in pairs
    ]
    for index, report in enumerate(later, 1):
        judged = {before.backend for _, i, before, _ in pairs if i == index}
        if gone := sorted({row.backend for row in first.rows} - judged - report.failed.keys()):
            obstacles.append(
                f"{listed(gone)} vanished from {report.label}, or did other work there"
            )
    return Gate(percent, changes, wrong, obstacles)


def _strays(report: Report) -> set[int]:
    """Processes in which most rows were far off together, which means that the yardstick was.

    It happens now and then for a process's whole life, and would hide any change in the noise.
    """
    offsets = estimates.process_offsets([row.relative for row in report.rows if row.runs])
    found = {key for key, logs in offsets.items() if len(logs) >= 10 and abs(median(logs)) > STRAY}
    return found if len(offsets) - len(found) >= 3 else set()


def _cost(row: Row, strays: set[int]) -> Estimate:
    logs = row.relative.logs if len(row.runs) > 1 else {}
    return estimates.mean([log for key, log in logs.items() if key not in strays] or [0.0])


def _change(name: str, index: int, estimate: Estimate, limit: float, false_alarm: float) -> Change:
    low, high = estimate.interval(2 * false_alarm)  # each claim rests on one end
    if estimate.value > limit and low > 1:
        verdict = "slower"
    elif estimate.value < 1 / limit and high < 1:
        verdict = "faster"
    else:
        # "Unchanged" raises no alarm, so it needs no allowance for the number of rows.
        usual = estimate.interval(2 * FALSE_ALARM)
        verdict = "unchanged" if 1 / limit <= usual[0] <= usual[1] <= limit else "inconclusive"
    return Change(name, index, verdict, estimate, (low, high))


def _obstacles(comparison: Comparison) -> list[str]:
    reports = comparison.reports
    if len(reports) < 2:
        return ["the gate needs two reports: the reference, then the one to judge"]
    found = []
    if differing := [fact for fact in SAME_MACHINE if fact in comparison.differences]:
        found.append(f"the machines differ ({', '.join(differing)}); run both on one machine")
    pairs = list(zip(reports, comparison.overall, strict=True))[1:]
    if strangers := [report.label for report, overall in pairs if not overall]:
        found.append(f"nothing is in common between {reports[0].label} and {_some(strangers)}")
    if single := [report.label for report in reports if report.processes < 2]:
        found.append(
            f"a single run, as in {_some(single)}, cannot show the noise between processes; "
            "use monte bench"
        )
    return found


def _some(labels: list[str]) -> str:
    return listed(labels if len(labels) < 4 else [labels[0], counted(len(labels) - 1, "other")])
