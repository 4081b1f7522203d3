"""The gate's result, in words and a table."""

from dataclasses import replace

from monte.display.document import Section, Table
from monte.display.text import counted, few, listed
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import SAME_MACHINE, Gate, JudgedRow, Status, Verdict
from monte.reports.render import machines, notes
from monte.reports.render.wording import change, row_names, total_note, verb

CAUSES_SHOWN = 8

_VERDICTS = {
    Verdict.SLOWER: "slower",
    Verdict.FASTER: "faster",
    Verdict.INCONCLUSIVE: "inconclusive",
    Verdict.UNCHANGED: "within the limit",
}


def problems(gate: Gate) -> list[str]:
    failures = []
    for report in gate.with_failures:
        for name, failure in report.header.failures.items():
            how = notes.FAILED[failure.kind]
            failures.append(f"{name} {how} in {report.label}")
    return failures + obstacles(gate)


def obstacles(gate: Gate) -> list[str]:
    plain_names = row_names(gate.comparison)
    for fact in SAME_MACHINE:
        plain_names[fact] = machines.label_of(fact)
    said = []
    for obstacle in gate.obstacles:
        names = [plain_names.get(name, name) for name in obstacle.names]
        renamed = replace(obstacle, names=tuple(names))
        said.append(notes.worded(renamed))
    return said


def outcome(gate: Gate) -> list[str]:
    """What was established, and then any counts."""
    if gate.status is Status.PASSED:
        return [_passed(gate)]
    causes = problems(gate)
    if slower := gate.having(Verdict.SLOWER):
        worst = max(slower, key=lambda row: row.ratio.log)
        [name] = _names(gate.comparison, [worst])
        causes.insert(0, f"{name} is {_change(worst)}")
    status = "No answer"
    if gate.status is Status.FAILED:
        status = "Failed"
    reasons = few(causes, CAUSES_SHOWN, ". Also, ")
    return [f"{status}: {reasons}.", _counts(gate)]


def _passed(gate: Gate) -> str:
    fine = _so_many(gate.within_the_limit)
    baseline = gate.comparison.baseline.label
    said = (
        f"Passed: {fine} no more than {gate.percent:g}% slower than in the baseline, "
        f"{baseline}."
    )
    if doubts := gate.count(Verdict.INCONCLUSIVE):
        said += (
            f" Those include all the main ones. {doubts:,} more could not be judged "
            "because of noise."
        )
    if gate.missing:
        said += f" {_so_many(gate.missing)} missing."
    return said


def _counts(gate: Gate) -> str:
    baseline = gate.comparison.baseline.label
    if not gate.rows:
        return f"No benchmark was judged against the baseline, {baseline}."
    slower = gate.count(Verdict.SLOWER)
    doubts = gate.count(Verdict.INCONCLUSIVE)
    fine = _so_many(gate.within_the_limit)
    counts = [f"{fine} within the limit of {gate.percent:g}%"]
    if slower:
        counts.append(f"{_so_many(slower)} slower")
    if doubts:
        counts.append(f"{doubts:,} could not be judged because of noise")
    if gate.missing:
        counts.append(f"{_so_many(gate.missing)} missing")
    return f"Compared with the baseline, {baseline}: {listed(counts)}."


def _so_many(count: int) -> str:
    benchmarks = counted(count, "benchmark")
    are = verb(count, "is", "are")
    return f"{benchmarks} {are}"


def sections(gate: Gate, most: int | None = None) -> list[Section]:
    """The slower rows first, then the inconclusive, each by how slow it surely is."""

    def worst_first(row: JudgedRow) -> tuple[bool, float]:
        is_fine = row.verdict in (Verdict.UNCHANGED, Verdict.FASTER)
        return is_fine, -row.ratio.interval().low

    shown = sorted(gate.rows, key=worst_first)[:most]
    if not shown:
        return []
    title = f"Slower than the baseline by more than {gate.percent:g}%?"
    if len(shown) < len(gate.rows):
        title += f" The {len(shown)} likeliest of {len(gate.rows):,}"
    columns = {
        "benchmark": _names(gate.comparison, shown),
        "verdict": [_VERDICTS[row.verdict] for row in shown],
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
