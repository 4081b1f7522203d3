"""The gate's result, in words and a table."""

from monte.display.document import Section, Table
from monte.display.text import counted, few
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Change, Gate
from monte.reports.render.notes import FAILED, more_processes, worded
from monte.reports.render.wording import change, row_names

CAUSES_SHOWN = 8
_FINE = "unchanged", "faster"


def problems(gate: Gate) -> list[str]:
    failures = [(report, *each) for report in gate.wrong for each in report.header.failures.items()]
    wrong = [f"{name} {FAILED[x.kind]} in {report.label}" for report, name, x in failures]
    return wrong + list(map(worded, gate.obstacles))


def outcome(gate: Gate) -> list[str]:
    limit, causes, doubts = f"{gate.percent:g}%", problems(gate), len(gate.having("inconclusive"))
    if slower := sorted(gate.having("slower"), key=lambda x: -x.ratio.log):
        causes.insert(0, f"{_names(gate.comparison, slower)[0]} is {change(slower[0].ratio)}")
    but = (
        f", but {counted(doubts, 'row')} {'is' if doubts == 1 else 'are'} inconclusive, with too "
        f"much noise to rule that out; {more_processes(gate.comparison.reports)}"
    ) * bool(doubts)
    said = few(causes, CAUSES_SHOWN, "; ") or f"nothing is surely slower by more than {limit}{but}"
    counts = f"{len(slower)} slower, {doubts} inconclusive and {gate.missing} missing"
    return [
        f"{('Passed', 'Failed', 'No answer')[gate.status]}: {said}.",
        f"Against {gate.comparison.reports[0].label}, with a limit of {limit}: {counts}, of "
        f"{counted(len(gate.changes) + gate.missing, 'row')} judged.",
    ]


def sections(gate: Gate, most: int | None = None) -> list[Section]:
    """The slower rows first, and then the inconclusive, each by how slow it surely is."""
    ranked = sorted(gate.changes, key=lambda x: (x.verdict in _FINE, -x.ratio.interval()[0]))
    names = _names(gate.comparison, ranked[:most])
    lines = [[name, x.verdict, change(x.ratio)] for name, x in zip(names, ranked, strict=False)]
    some = f" The {len(lines)} likeliest of {len(ranked):,} rows" * (len(lines) < len(ranked))
    table = Table(["row", "verdict", "change"], lines, 2)
    return [Section(f"Slower by more than {gate.percent:g}%?{some}", [table])] * bool(lines)


def _names(comparison: Comparison, changes: list[Change]) -> list[str]:
    names = row_names(comparison)
    where = [f" in {report.label}" * (len(comparison.reports) > 2) for report in comparison.reports]
    return [names[each.match.name] + where[each.index] for each in changes]
