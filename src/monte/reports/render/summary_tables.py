"""Tables that sum up several groups of rows, or several reports."""

from monte.display.document import NOTHING, Section, Table
from monte.display.text import few, plural
from monte.reports.analyse import grouping, overall, speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match, code_in
from monte.reports.analyse.speedups import Swap
from monte.reports.model import Report
from monte.reports.render.wording import CODE_NOTES, change, times

EFFORTS = {"unchanged": "code unchanged", "ported": "ported", "tuned": "tuned"}


def by_effort(report: Report) -> list[Section]:
    steps = speedups.by_effort(report)
    if len(steps) < 2:
        return []
    timed = speedups.main_rows(report)
    tools = [report.describe(name).tool for name in timed]
    lines = []
    for tool in dict.fromkeys(tools):
        cells = {}
        for effort, gains in steps.items():
            heading = EFFORTS[effort]
            cells[heading] = times(gains[tool]) if tool in gains else ""
        if any(cells.values()):
            lines.append({"tool": tool} | cells)
    workload = report.workload
    work = workload.groups[report.main_group].short
    title = f"Speed-up over {workload.reference} on {work}, by tool and effort"
    return [Section(title, [Table.of_rows(lines)])]


def by_contender(comparison: Comparison) -> list[Section]:
    baseline = comparison.baseline
    cells: dict[str, dict[str, str]] = {}  # by report and contender
    for index, report in comparison.later.items():
        contenders = overall.by_contender(comparison, index)
        cells[report.label] = {
            name: _mean_change(matches, index) for name, matches in contenders.items()
        }
    everyone = {name for column in cells.values() for name in column}
    names = sorted(everyone, key=baseline.place)
    groups = baseline.groups("throughput")
    works = []
    for name, group in groups.items():
        if baseline.rows_in(name):
            works.append(group.short)
    if not names or len(works) < 2:  # the one group's table then says the same
        return []

    noun = baseline.workload.noun
    columns = {noun: names}
    for label, column in cells.items():
        columns[label] = [column.get(name, NOTHING) for name in names]
    title = f"Each {noun}'s average change from the baseline, {baseline.label}"
    note = f"Each figure is the geometric mean over {few(works)}."
    return [Section(title, [Table.of(columns), note])]


def _mean_change(matches: list[Match], index: int) -> str:
    code = code_in(matches[0].pair(index))
    return change(overall.mean_ratio(matches, index)) + CODE_NOTES[code]


def one_line_each(comparison: Comparison) -> Table:
    lines = []
    for index, report in enumerate(comparison.reports):
        against = "baseline"
        if index > 0:
            ratio = overall.time_ratio(comparison, index)
            against = change(ratio) if ratio else ""
        rows = report.by_contender(report.main_group)
        is_ranked = rows and speedups.can_be_ranked(report)
        cells = {
            "report": report.label,
            f"against {comparison.baseline.label}": against,
            "benchmarks": str(len(overall.headline_matches(comparison, index))),
            "fastest": speedups.fastest(rows)[0] if is_ranked else "",
        }
        lines.append(cells)
    return Table.of_rows(lines)


def ranking(comparison: Comparison) -> list[Section]:
    """Whether the contenders keep their order from one report to the next."""
    reports = comparison.reports
    in_each = grouping.same_work(comparison, comparison.baseline.main_group)
    rankings = [rows for rows in in_each if len(rows) > 1]
    if len(rankings) < 2 or not all(map(speedups.can_be_ranked, reports)):
        return []

    swaps = grouping.swaps(comparison)
    sure = [swap for swap in swaps if swap.sure]
    unsure = [swap for swap in swaps if not swap.sure]
    said = []
    if single := [report.label for report in reports if report.processes == 1]:
        said.append(
            f"This may be noise, which a single run ({few(single)}) cannot fully show."
        )
    if not swaps:
        said.append("The order is the same in every report, as far as we can tell.")
    elif not sure:
        nouns = plural(comparison.baseline.workload.noun)
        said.append(f"No two {nouns} change places by more than the noise.")
    said += [_swap(reports, swap) for swap in sure + unsure]
    return [Section("Ranking", said)]


def _swap(reports: list[Report], swap: Swap) -> str:
    ahead = few(reports[index].label for index in swap.ahead)
    behind = few(reports[index].label for index in swap.behind)
    certainty = "is" if swap.sure else "may be"
    sentence = (
        f"{swap.first} is faster than {swap.second} in {ahead}, but {certainty} slower "
        f"in {behind}."
    )
    workload = reports[swap.ahead[0]].workload
    work = workload.groups[swap.group].short
    if work:
        return f"For {work}, {sentence}"
    return sentence
