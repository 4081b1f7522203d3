"""The gate's result, in words and a table."""

from collections import Counter
from typing import get_args

from monte.display.document import Section, Table
from monte.display.text import counted
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Change, Gate, Verdict
from monte.reports.render.notes import FAILED, worded
from monte.reports.render.wording import change, row_names

DOUBTS_SHOWN = 5
CAUSES_SHOWN = 8


def problems(gate: Gate) -> list[str]:
    failures = [(report, *each) for report in gate.wrong for each in report.header.failures.items()]
    wrong = [f"{name} {FAILED[x.kind]} in {report.label}" for report, name, x in failures]
    return wrong + list(map(worded, gate.obstacles))


def outcome(comparison: Comparison, gate: Gate) -> str:
    names, limit = row_names(comparison), f"{gate.percent:g}%"
    causes = problems(gate)
    if slower := sorted(gate.slower, key=lambda x: (not x.throughput, -x.ratio.log)):
        worst = f"{_name(comparison, names, slower[0])} is {change(slower[0].ratio)}"
        others = len(slower) - 1
        more = f", and {counted(others, 'more row')} also slowed by over {limit}" * bool(others)
        causes.insert(0, worst + more)
    if not causes:
        doubts = sum(x.throughput and x.verdict == "inconclusive" for x in gate.changes)
        but = f", though {counted(doubts, 'row')} could not be shown to be within it" * bool(doubts)
        causes = [f"nothing is surely slower by more than {limit}{but}"]
    said = "; ".join(causes[:CAUSES_SHOWN])
    said += f"; and {len(causes) - CAUSES_SHOWN} more" * (len(causes) > CAUSES_SHOWN)
    return f"{('Passed', 'Failed', 'No answer')[gate.status]}: {said}."


def sections(comparison: Comparison, gate: Gate, most: int | None = None) -> list[Section]:
    names = row_names(comparison)
    changes = sorted(gate.changes, key=lambda x: -x.ratio.log)
    sure = [x for x in changes if x.verdict in ("slower", "faster")]
    doubts = [
        x for x in changes if x.verdict == "inconclusive" and x.ratio.value > 1 + gate.percent / 100
    ]
    lines = [
        [_name(comparison, names, x), x.verdict, change(x.ratio)]
        for x in sure[:most] + doubts[:DOUBTS_SHOWN]
    ]
    counts = Counter(x.verdict for x in changes)
    tally = ", ".join(f"{counts[x]} {x}" for x in get_args(Verdict))
    note = (
        f"Of {counted(len(changes), 'row')}: {tally}. "
        "The table has only sure changes and the largest doubts; --json has every verdict."
    )
    blocks: list[str | Table] = [Table(["row", "verdict", "change"], lines, 2)] if lines else []
    return [Section(f"Slower by more than {gate.percent:g}%?", [*blocks, note])] if changes else []


def _name(comparison: Comparison, names: dict[str, str], change: Change) -> str:
    where = f" in {comparison.reports[change.index].label}" * (len(comparison.reports) > 2)
    return names[change.match.name] + where
