"""A comparison, in words and tables."""

from collections import Counter
from collections.abc import Callable

from monte.reports import summary
from monte.reports.compare import Comparison, Match, Overall
from monte.reports.document import (
    Section,
    Table,
    number,
    seconds,
    span,
    time_with_interval,
)
from monte.reports.estimates import level
from monte.reports.model import Report, Row, backend_order
from monte.reports.speedups import PUZZLE, WORKLOADS, swaps, tiers
from monte.text import listed

ACROSS = 3  # reports in one table
IN_FULL = 12  # with more reports than this, each gets one line
ESSENTIALS = ("CPU", "Cores", "SIMD path", "OS", "Python")


def sections(comparison: Comparison) -> list[Section]:
    reports = comparison.reports
    if len(reports) == 1:
        shown = summary.closing_summary(reports[0]) or [every_row(comparison)]
        return [machines(comparison), *shown]
    return [machines(comparison), *results(comparison), *conclusions(comparison)]


def machines(comparison: Comparison, shared: tuple[str, ...] | None = ESSENTIALS) -> Section:
    """The facts that differ, after those of the `shared` ones that do not (None for all)."""
    reports, differences = comparison.reports, comparison.differences
    same = {k: fact for k, fact in reports[0].facts.items() if k not in differences}
    same = {name: fact for name, fact in same.items() if shared is None or name in shared}
    blocks: list[str | Table] = []
    if len(reports) == 1:
        return Section("Machine", [Table(["", reports[0].label], [*map(list, same.items())], 2)])
    if same:
        blocks.append("In common: " + "; ".join(f"{k}: {fact}" for k, fact in same.items()) + ".")
    if not differences:
        blocks.append("Nothing that the reports record about machine or set-up differs.")
    elif len(reports) <= IN_FULL:
        blocks += _across(reports, "what differs", differences, text=True)
    else:
        lines = [[name, _tallied(facts)] for name, facts in differences.items()]
        blocks.append(Table(["what differs", "values (reports)"], lines, 2))
    return Section("Machines", blocks)


def results(comparison: Comparison) -> list[Section]:
    reports = comparison.reports
    if len(reports) > IN_FULL:
        return []
    found: list[Section] = []
    for group, title in (WORKLOADS | {"single-game": "One game a call"}).items():
        columns = same_work(reports, group)
        if any(columns):
            times = _by_backend(columns, _time_cells)
            gains = _by_backend(columns, summary.speedup_cells)
            tables = _across(reports, "time a game", times) + _across(reports, "speed-up", gains)
            notes = [] if found else _interval_notes(reports)
            found.append(Section(title, [*tables, *notes], group))
    if not found or not all(report.ours for report in reports):
        found.append(every_row(comparison))
    return found


def conclusions(comparison: Comparison) -> list[Section]:
    found = [Section("Ranking", [*ranking(comparison.reports)]), _overall(comparison)]
    reasons = [f"{why}: {_few(names)}." for why, names in comparison.unmatched]
    found.append(Section("Not compared", [*first_few(reasons)]))
    return [section for section in found if section.blocks]


def same_work(reports: list[Report], group: str) -> list[dict[str, Row]]:
    """Each report's rows of a group, leaving out any whose work differs from the earliest's."""
    groups = [report.by_backend(group) for report in reports]
    work = next((row.fingerprint for rows in groups for row in rows.values()), "")
    return [{name: row for name, row in rows.items() if row.fingerprint == work} for rows in groups]


def every_row(comparison: Comparison) -> Section:
    """For any pytest-benchmark report: all that there is to go on is each row's statistics."""
    reports = comparison.reports
    tests = [match.name.partition("::")[2] or match.name for match in comparison.matches]
    uses = Counter(tests)  # the file is named only where it tells two tests apart
    cells = {
        test if uses[test] == 1 else match.name: [
            _median_cell(match, i) for i in range(len(reports))
        ]
        for test, match in zip(tests, comparison.matches, strict=True)
    }
    note = "Medians, and in brackets the quartiles of the rounds."
    if len(reports) > 1:
        note = (
            f"The median time in {reports[0].label}, then the others' times over it. Brackets show "
            "how far the rounds' quartiles move each ratio. Rounds in one process are not "
            "independent, so this cannot tell a real change from noise."
        )
    return Section("Benchmarks", [*_across(reports, "test", cells), note])


def ranking(reports: list[Report]) -> list[str]:
    if sum(bool(rows) for rows in same_work(reports, PUZZLE)) < 2:
        return []
    changes = [(group, x) for group in WORKLOADS for x in swaps(same_work(reports, group))]
    found = [
        f"On {group.removeprefix('throughput-')}, {x.first} and {x.second} "
        f"{'swap' if x.sure else 'may swap'}: {x.first} is faster in "
        f"{_few([reports[i].label for i in x.ahead])}, and {x.second} in "
        f"{_few([reports[i].label for i in x.behind])}{'' if x.sure else ', within the noise'}."
        for group, x in sorted(changes, key=lambda change: not change[1].sure)
    ]
    if not any(swap.sure for _, swap in changes):
        holds = "No two backends surely swap" if changes else "The ranking holds everywhere"
        found.insert(0, f"{holds}, as far as the noise lets us tell.")
    if single := _single_runs(reports):
        doubt = f"Tentatively, as a single run ({_few(single)}) understates the noise:"
        return [doubt, *found]
    return found


def overall_ratio(overall: Overall) -> str:
    interval = f" {span(*overall.estimate.interval())}" if overall.estimate else ""
    return f"{number(overall.ratio, 4 if overall.ratio >= 1 else 3)}x{interval}"


def _overall(comparison: Comparison) -> Section:
    reports = comparison.reports
    headers = ["report", "rows", "time ratio", "rows range"]
    lines = [
        [r.label, str(x.rows), overall_ratio(x), span(x.least, x.most)[1:-1]]
        if x
        else [r.label, "0", "-", "-"]
        for r, x in zip(reports, comparison.overall, strict=True)
    ]
    lines[0][2:] = ["reference", ""]
    note = (
        f"The geometric mean, over the rows in common, of each median time over that of "
        f"{reports[0].label}. Below 1 is faster."
    )
    if len(reports) > IN_FULL:
        note += f" For every row, use --json, or compare at most {IN_FULL} reports."
        if any(report.ours for report in reports):
            headers[1:] = ["time ratio", "fastest", "its speed-up"]
            lines = [[x[0], x[2], *_fastest(r)] for x, r in zip(lines, reports, strict=True)]
    return Section("Overall", [Table(headers, lines), note])


def _fastest(report: Report) -> list[str]:
    rows = report.by_backend(PUZZLE)
    if not rows:
        return ["-", "-"]
    best = tiers(rows)[0]
    shared = "=" if len(best) > 1 and report.processes > 1 else ""
    return [shared + best[0], summary.speedup_cells(rows)[best[0]]]


def _interval_notes(reports: list[Report]) -> list[str]:
    note = "Speed-ups are over python on the same machine. In brackets: 95% intervals."
    if single := _single_runs(reports):
        note += f" For {_few(single)}, they show only the spread within one process."
    return [note]


def _single_runs(reports: list[Report]) -> list[str]:
    return [report.label for report in reports if report.ours and report.processes == 1]


def _time_cells(rows: dict[str, Row]) -> dict[str, str]:
    return {name: time_with_interval(level(row.times)) for name, row in rows.items()}


def _by_backend(
    columns: list[dict[str, Row]], cells_of: Callable[[dict[str, Row]], dict[str, str]]
) -> dict[str, list[str]]:
    cells = [cells_of(rows) for rows in columns]
    backends = sorted({name for rows in columns for name in rows}, key=backend_order)
    return {name: [column.get(name, "-") for column in cells] for name in backends}


def _median_cell(match: Match, index: int) -> str:
    row = match.rows[index]
    if not row:
        return "-"
    if ratio := index and match.ratio(index):
        spread = match.spread(index)
        return f"{number(ratio)}x {span(*spread) if spread else '(spread unknown)'}"
    quartiles = [seconds(row.stats[q] / row.side.games) for q in ("q1", "q3") if q in row.stats]
    alone = len(match.rows) == 1 and len(quartiles) == 2
    return seconds(row.median) + (f" ({' to '.join(quartiles)})" if alone else "")


def _across(
    reports: list[Report], corner: str, cells: dict[str, list[str]], text: bool = False
) -> list[Table]:
    """A column for each report, in as many tables as fit the width."""
    return [
        Table(
            [corner, *(report.label for report in reports[start : start + ACROSS])],
            [[name, *line[start : start + ACROSS]] for name, line in cells.items()],
            1 + ACROSS * text,
        )
        for start in range(0, len(reports), ACROSS)
    ]


def _tallied(facts: list[str]) -> str:
    return _few([f"{fact} ({count})" for fact, count in Counter(facts).most_common()])


def _few(names: list[str]) -> str:
    return listed(names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} more"])


def first_few(notes: list[str]) -> list[str]:
    extra = len(notes) - IN_FULL
    return notes if extra <= 0 else [*notes[:IN_FULL], f"And {extra} more, which --json lists."]
