"""The gate's result, in words and a table."""

from collections import Counter

from monte.reports.document import Section, Table, number, span
from monte.reports.gate import Gate
from monte.reports.model import Report
from monte.text import counted

VERDICTS = ("slower", "faster", "inconclusive", "unchanged")
DOUBTS_SHOWN = 5


def gate_section(reports: list[Report], gate: Gate) -> Section:
    changes = sorted(gate.changes, key=lambda change: -change.estimate.log)
    sure = [change for change in changes if change.verdict in ("slower", "faster")]
    doubts = [
        change
        for change in changes
        if change.verdict == "inconclusive"
        and change.estimate.freedom
        and change.estimate.value > 1 + gate.percent / 100
    ]
    lines = [
        [
            change.name + (f" in {reports[change.index].label}" if len(reports) > 2 else ""),
            change.verdict,
            f"{number(change.estimate.value)}x {span(*change.interval)}",
        ]
        for change in sure + doubts[:DOUBTS_SHOWN]
    ]
    blocks: list[str | Table] = [Table(["row", "verdict", "time ratio"], lines, 2)] if lines else []
    if changes:
        counts = Counter(change.verdict for change in changes)
        blocks.append(
            f"Rows: {', '.join(f'{counts[verdict]} {verdict}' for verdict in VERDICTS)}. Times are "
            "in yardsticks, and intervals allow for the number of rows. Only sure changes and the "
            "largest doubts are listed; --json has every verdict."
        )
    causes = [f"{counted(len(gate.slower), 'row')} slower"] if gate.slower else []
    causes += gate.wrong + gate.obstacles
    outcome = ("Passed", "Failed", "No answer")[gate.status]
    blocks.append(f"{outcome}: {'; '.join(causes) or 'nothing is surely slower'}.")
    return Section(f"Slower by more than {gate.percent:g}%?", blocks)
