"""Several of our own reports of one workload, side by side."""

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import seconds
from monte.display.text import few, plural
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import Comparison, mean_ratio
from monte.reports.analyse.estimates import ratio_between
from monte.reports.model import Row
from monte.reports.render.one_report import speedup_cells
from monte.reports.render.wording import change, code_note, time_a_unit


def by_contender(comparison: Comparison) -> list[Section]:
    first, *later = comparison.reports
    columns = [comparison.by_contender(index) for index in range(1, len(later) + 1)]
    names = sorted({name for column in columns for name in column}, key=first.place)
    lines = [
        [
            name,
            *(
                change(mean_ratio(x[name])) + code_note(*x[name][0]) if name in x else NOTHING
                for x in columns
            ),
        ]
        for name in names
    ]
    kinds = [group.short for name, group in first.groups("throughput").items() if first.group(name)]
    if not lines or len(kinds) < 2:  # the one group's table then says the same
        return []
    table = Table([first.workload.noun, *(report.label for report in later)], lines)
    title = f"Each {first.workload.noun}, compared with itself on {first.label}"
    return [Section(title, [table, f"Each figure is the geometric mean over {few(kinds)}."])]


def groups(comparison: Comparison) -> list[Section]:
    reports, found = comparison.reports, []
    first, work = reports[0], reports[0].workload
    known = {
        k: x for r in reports for k, x in r.groups("throughput", "unchanged", "single").items()
    }
    for group, described in known.items():
        columns = comparison.same_work(group)
        names = sorted({name for rows in columns for name in rows}, key=first.place)
        if not names:
            continue
        labels = [report.label for report in reports]
        times = [
            [x, *(seconds(c[x].time.value) if x in c else NOTHING for c in columns)] for x in names
        ]
        changes = [[name, *_changes([rows.get(name) for rows in columns])] for name in names]
        blocks: list[str | Table]
        if len(reports) == 2:
            lines = [[*a, b[1]] for a, b in zip(times, changes, strict=True)]
            blocks = [Table([work.noun, *labels, "change"], lines)]
        else:
            changes = [line for line in changes if set(line[1:]) != {NOTHING}]
            blocks = [Table([work.noun, *labels], times)]
            if changes:
                blocks += [
                    f"Compared with {first.label}:",
                    Table([work.noun, *labels[1:]], changes),
                ]
        if group == first.main_group:
            cells = [speedup_cells(report, group) for report in reports]
            gains = [
                [
                    x,
                    *(
                        c[x] if x in c and x in rows else NOTHING
                        for c, rows in zip(cells, columns, strict=True)
                    ),
                ]
                for x in names
                if x != work.reference
            ]
            if gains := [line for line in gains if set(line[1:]) != {NOTHING}]:
                blocks.append(f"Speed-up over {work.reference} on the same machine:")
                blocks.append(Table([work.noun, *labels], gains))
        found.append(Section(f"{described.title} ({time_a_unit(first)})", blocks))
    return found


def _changes(rows: list[Row | None]) -> list[str]:
    """Against the first report that has the row."""
    base = next(filter(None, rows))
    return [
        NOTHING
        if not row
        else "reference"
        if row is base
        else change(ratio_between(row.time, base.time)) + code_note(base, row)
        for row in rows[1:]
    ]


def ranking(comparison: Comparison) -> list[Section]:
    reports = comparison.reports
    first, nouns = reports[0], plural(reports[0].workload.noun)
    if sum(len(rows) > 1 for rows in comparison.same_work(first.main_group)) < 2:
        return []
    changes = [
        (group.short, swap)
        for name, group in first.groups("throughput").items()
        for swap in speedups.swaps(comparison.same_work(name))
    ]
    found = [
        f"{f'For {work}, ' * bool(work)}{x.first} is faster than {x.second} in "
        f"{few([reports[i].label for i in x.ahead])}, but {'is' if x.sure else 'may be'} slower in "
        f"{few([reports[i].label for i in x.behind])}."
        for work, x in sorted(changes, key=lambda change: not change[1].sure)
    ]
    if not any(swap.sure for _, swap in changes):
        holds = (
            f"No two {nouns} surely change places" if changes else "The ranking holds everywhere"
        )
        found.insert(0, f"{holds}, as far as the noise lets us tell.")
    if single := [report.label for report in reports if report.processes == 1]:
        found.insert(0, f"Tentatively, as a single run ({few(single)}) understates the noise:")
    return [Section("Ranking", [*found])]
