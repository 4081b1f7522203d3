"""The gate's result, in words and a table."""

from monte.display.document import Section, Table
from monte.display.text import counted, few
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate, JudgedRow, Status, Verdict
from monte.reports.render import notes
from monte.reports.render.wording import change, row_names, total_note, verb
from monte.system.arguments import MAX_RUNS

CAUSES_SHOWN = 8

_STATUS = {
    Status.PASSED: "Passed",
    Status.FAILED: "Failed",
    Status.NO_ANSWER: "No answer",
}


def problems(gate: Gate) -> list[str]:
    failures = []
    for report in gate.with_failures:
        for name, failure in report.header.failures.items():
            how = notes.FAILED[failure.kind]
            failures.append(f"{name} {how} in {report.label}")
    return failures + obstacles(gate)


def obstacles(gate: Gate) -> list[str]:
    remedy = _runs_that_would_tell(gate)
    return [notes.worded(obstacle, remedy=remedy) for obstacle in gate.obstacles]


def outcome(gate: Gate) -> list[str]:
    """Whether it passed and why, and then the counts."""
    slower = gate.having(Verdict.SLOWER)
    inconclusive = gate.having(Verdict.INCONCLUSIVE)
    causes = problems(gate)
    if slower:
        worst = max(slower, key=lambda row: row.ratio.log)
        [name] = _names(gate.comparison, [worst])
        causes.insert(0, f"{name} is {_change(worst)}")
    reason = few(causes, CAUSES_SHOWN, "; ") or _why_it_passed(gate)
    return [
        f"{_STATUS[gate.status]}: {reason}.",
        f"Against {gate.comparison.baseline.label}, with a limit of {gate.percent:g}%: "
        f"{len(slower)} slower, {len(inconclusive)} inconclusive and {gate.missing} "
        f"missing, of {counted(len(gate.rows) + gate.missing, 'row')} judged.",
    ]


def _why_it_passed(gate: Gate) -> str:
    reason = f"nothing is surely slower by more than {gate.percent:g}%"
    doubts = len(gate.having(Verdict.INCONCLUSIVE))
    if not doubts:
        return reason
    remedy = _runs_that_would_tell(gate) or notes.more_runs(gate.comparison.reports)
    rows = counted(doubts, "row")
    are = verb(doubts, "is", "are")
    return (
        f"{reason}, but {rows} {are} "
        f"inconclusive, with too much noise to rule that out; {remedy}"
    )


def _runs_that_would_tell(gate: Gate) -> str:
    """Only for a pair. Otherwise much of the doubt is about the machine's speed."""
    if not gate.comparison.paired or not gate.having(Verdict.INCONCLUSIVE):
        return ""
    if runs := gate.runs_to_tell:
        return f"about {runs} runs would tell (--runs {runs})"
    return (
        f"even {MAX_RUNS} runs may not tell, so use a quieter machine or another limit"
    )


def sections(gate: Gate, most: int | None = None) -> list[Section]:
    """The slower rows first, then the inconclusive, each by how slow it surely is."""

    def worst_first(row: JudgedRow) -> tuple[bool, float]:
        is_fine = row.verdict in (Verdict.UNCHANGED, Verdict.FASTER)
        return is_fine, -row.ratio.interval().low

    shown = sorted(gate.rows, key=worst_first)[:most]
    if not shown:
        return []
    title = f"Slower by more than {gate.percent:g}%?"
    if len(shown) < len(gate.rows):
        title += f" The {len(shown)} likeliest of {len(gate.rows):,} rows"
    columns = {
        "row": _names(gate.comparison, shown),
        "verdict": [row.verdict.value for row in shown],
        "change": [_change(row) for row in shown],
    }
    return [Section(title, [Table.of(columns, text_columns=2)])]


def _change(row: JudgedRow) -> str:
    return change(row.ratio) + total_note(row.match, row.index)


def _names(comparison: Comparison, rows: list[JudgedRow]) -> list[str]:
    names = row_names(comparison)
    if len(comparison.later) == 1:
        return [names[row.match.name] for row in rows]
    labels = [report.label for report in comparison.reports]
    named = []
    for row in rows:
        name = names[row.match.name]
        named.append(f"{name} in {labels[row.index]}")
    return named
