"""Times and ratios: one table layout for every group of rows, ours or another project's."""

from monte.display.document import NOTHING, Section, Table
from monte.display.numbers import number, seconds
from monte.display.text import counted, few, plural
from monte.reports.analyse import speedups
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.matching import Match
from monte.reports.analyse.ratios import mean_ratio
from monte.reports.model import Report, Row
from monte.reports.render import wording
from monte.reports.render.wording import change, change_in, time_a_unit, time_cell, times

LARGEST = 8  # changes, shown before the groups
EFFORTS = {"unchanged": "code unchanged", "ported": "ported", "tuned": "tuned"}

Names = dict[str, str]  # what to call each match


def groups(comparison: Comparison, most: int | None = None) -> list[Section]:
    """With `most`, only so many rows are kept, and the rest are counted."""
    first, names = comparison.reports[0], wording.row_names(comparison)
    found: list[Section] = []
    for group, matches in comparison.ranked_groups.items():
        titles = {match.name: match.row.info.title for match in matches}
        described = next(filter(None, (x.workload.groups.get(group) for x in comparison.reports)))
        blocks = _blocks(comparison, matches, titles)
        blocks += _how_to_read(first) * (len(comparison.reports) == 1 and not found)
        found.append(Section(described.title, blocks + [described.note] * bool(described.note)))
    if found or (comparison.one_workload and len(comparison.reports) == 1):
        return found

    kept, left_out = comparison.by_change[:most], len(comparison.by_change[most:]) if most else 0
    by_group: dict[str, list[Match]] = {}
    for match in kept:
        by_group.setdefault(match.row.group, []).append(match)
    if len(comparison.reports) > 1 and len(by_group) > 1 and len(kept) > LARGEST:
        found.append(Section("Largest changes", [changes(comparison, kept[:LARGEST], names)]))
    for group, matches in by_group.items():
        if group and len(comparison.reports) == 1:
            matches.sort(key=lambda match: match.row.median)
        title = f"Group: {group}" if group else "Benchmarks" + " in no group" * (len(by_group) > 1)
        found.append(Section(title, _blocks(comparison, matches, names)))
    why = "smaller changes" if len(comparison.reports) > 1 else "no room here"
    text = f"{counted(left_out, 'more row')} left out, with {why}. --full and --csv have all."
    return found + [Section("Not shown", [text])] * bool(left_out)


def changes(comparison: Comparison, matches: list[Match], names: Names) -> Table:
    """Each row's time in the first report that has it, and its change in the others."""
    cells = [[change_in(x, i) or _time(row) for i, row in enumerate(x.rows)] for x in matches]
    return _beside(comparison, [names[match.name] for match in matches], cells)


def _time(row: Row | None) -> str:
    return seconds(row.median and row.time.value) if row else ""


def _beside(comparison: Comparison, names: list[str], cells: list[list[str]]) -> Table:
    """A column for each report."""
    lines = zip(names, cells, strict=True)
    kept = [[name, *(x or NOTHING for x in line)] for name, line in lines if any(line)]
    return Table([_noun(comparison), *(report.label for report in comparison.reports)], kept)


def _noun(comparison: Comparison) -> str:
    return comparison.reports[0].workload.noun if comparison.ranked_groups else "benchmark"


def _blocks(comparison: Comparison, matches: list[Match], names: Names) -> list[str | Table]:
    reports, overs = comparison.reports, comparison.references(matches)
    named = [names[match.name] for match in matches]
    gains = [[_speedup(*pair) for pair in zip(x.rows, overs, strict=True)] for x in matches]
    over = f"over {reports[0].workload.reference}" if comparison.ranked_groups else "in the group"
    if len(reports) == 1:
        report, rows = reports[0], [match.row for match in matches]
        ranks: dict[str, str] = {}
        if report.processes > 1 and rows[0].group in report.groups("throughput"):
            for tier in speedups.tiers(report.by_backend(rows[0].group)):
                ranks |= dict.fromkeys(tier, f"{'=' if len(tier) > 1 else ''}{len(ranks) + 1}")
        sized = report.workload.command == "race"
        columns = {
            _noun(comparison): named,
            time_a_unit(report): list(map(time_cell, rows)),
            "typical": [seconds(row.median) if row.rounds and not sized else "" for row in rows],
            f"speed-up {over}": [each[0] for each in gains],
            "rank": [ranks.get(row.backend, "") for row in rows],
            "batch": [f"{x.info.games:,}" * sized for x in rows],
        }
        return [Table.of(columns)]
    each = [list(map(_time, match.rows)) for match in matches]
    blocks: list[str | Table] = [changes(comparison, matches, names)]
    if comparison.ranked_groups and not comparison.paired:
        blocks += [f"The {time_a_unit(reports[0])} in each:", _beside(comparison, named, each)]
    if any(map(any, gains)) and reports[0].main_group in ("", matches[0].row.group):
        blocks += [f"Speed-up {over}, within each report:", _beside(comparison, named, gains)]
    return blocks


def _speedup(row: Row | None, over: Row | None) -> str:
    if not (row and over and row.median and over.median):
        return ""
    if row is over:
        return "reference"
    gain = speedups.speedup(row, over)
    return f"{number(gain.value)}x {wording.doubt(gain, over, row)}"


def _how_to_read(report: Report) -> list[str]:
    text = (
        f"The {time_a_unit(report)} is for large batches, and is what the quickest 2% of many "
        "rounds took, so other work on the machine is left out. A speed-up is a ratio of two such."
    )
    if report.workload.command != "race":
        text += " The typical time is the median round, and is higher on a busy machine."
    if any(len(tier) > 1 for tier in speedups.tiers(report.by_backend(report.main_group))):
        text += " The noise hides the order of ranks marked =." * (report.processes > 1)
    if same := speedups.control(report):
        reference = report.workload.reference
        text += f" Noise floor: {reference}, timed twice, has {times(same, 4)} the speed of itself."
    return [text]


def efforts(report: Report) -> list[Section]:
    steps = speedups.by_effort(report)
    tools = dict.fromkeys(report.contender(name).tool for name in speedups.main_rows(report))
    tools = {tool: None for tool in tools if any(tool in gains for gains in steps.values())}
    columns = {
        EFFORTS[step]: [times(gains[tool]) if tool in gains else "" for tool in tools]
        for step, gains in steps.items()
    }
    work = report.workload.groups[report.main_group].short if steps else ""
    title = f"Speed-up over {report.workload.reference} by effort, on {work} in batches"
    return [Section(title, [Table.of({"tool": [*tools]} | columns)])] * (len(steps) > 1)


def by_contender(comparison: Comparison) -> list[Section]:
    first, *later = comparison.reports
    columns = {x.label: comparison.by_contender(index) for index, x in enumerate(later, 1)}
    names = sorted({name for column in columns.values() for name in column}, key=first.place)
    kinds = [group.short for name, group in first.groups("throughput").items() if first.group(name)]
    if not names or len(kinds) < 2:  # the one group's table then says the same
        return []
    table = {first.workload.noun: names}
    for label, pairs in columns.items():
        cells = {k: change(mean_ratio(x)) + wording.code_note(*x[0]) for k, x in pairs.items()}
        table[label] = [cells.get(name, NOTHING) for name in names]
    title = f"Each {first.workload.noun}, compared with itself on {first.label}"
    note = f"Each figure is the geometric mean over {few(kinds)}."
    return [Section(title, [Table.of(table), note])]


def one_line_each(comparison: Comparison) -> Table:
    reports, (_, *ratios) = comparison.reports, comparison.time_ratios
    rows = [report.by_backend(report.main_group) for report in reports]
    columns = {
        "report": [report.label for report in reports],
        f"against {reports[0].label}": ["reference", *(change(x) if x else "" for x in ratios)],
        "benchmarks": [str(len(comparison.headline_pairs(i))) for i in range(len(reports))],
        "fastest": [speedups.fastest(each)[0] if each else "" for each in rows],
    }
    return Table.of(columns)


def ranking(comparison: Comparison) -> list[Section]:
    reports, first = comparison.reports, comparison.reports[0]
    if sum(len(rows) > 1 for rows in comparison.same_work(first.main_group)) < 2:
        return []
    swaps = sorted(comparison.swaps, key=lambda each: not each[1].sure)
    works = {name: x.short for report in reports for name, x in report.workload.groups.items()}
    found = [
        f"For {works[group]}, " * bool(works[group]) + f"{x.first} is faster than {x.second} in "
        f"{few([reports[i].label for i in x.ahead])}, but {'is' if x.sure else 'may be'} slower in "
        f"{few([reports[i].label for i in x.behind])}."
        for group, x in swaps
    ]
    if not any(swap.sure for _, swap in swaps):
        nouns = plural(first.workload.noun)
        holds = f"No two {nouns} surely change places" if swaps else "The ranking holds everywhere"
        found.insert(0, f"{holds}, as far as the noise lets us tell.")
    if single := [report.label for report in reports if report.processes == 1]:
        found.insert(0, f"Tentatively, as a single run ({few(single)}) understates the noise:")
    return [Section("Ranking", found)]
