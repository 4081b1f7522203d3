"""Start-up, and which contender to pick for a script of each size."""

from monte.display.content import Block, Section, Table
from monte.display.numbers import count_in_words, seconds
from monte.display.text import capitalised, listed, plural
from monte.pages.parts import charts
from monte.reports.analyse import breakeven, speedups
from monte.reports.analyse.breakeven import Choice, Cost
from monte.reports.analyse.ranking import Ranking
from monte.reports.model import Report, Row


def advice(report: Report) -> list[str]:
    """In one sentence."""
    candidates = _candidates(report)
    if not candidates:
        return []
    (first, _), *later = _picks(report, candidates).items()
    counting = "For a script that runs once, start-up counts too"
    if not later:
        return [f"{counting}: pick {first}, whatever the size."]
    units = plural(report.workload.unit)
    steps = [
        f"{pick} from about {count_in_words(choice.begins.games)} {units}"
        for pick, choice in later
    ]
    return [f"{counting}: pick {first}, then {listed(steps)}."]


def _candidates(report: Report) -> list[Cost]:
    """None, unless there is a choice to make."""
    costs = breakeven.warm_costs(report)
    if len(costs) < 2 or not speedups.can_be_ranked(report):
        return []
    if speedups.still_falling(report):  # such a time says nothing of other sizes
        return []
    return costs


def _picks(report: Report, candidates: list[Cost]) -> dict[str, Choice]:
    """By their names. Contenders that are tied at every size are named together."""
    ranking = Ranking.of(report, report.main_group)
    return {
        " or ".join(breakeven.as_good_as(choice.cost, candidates, ranking)): choice
        for choice in breakeven.advise(candidates, ranking).picks
    }


def which_to_pick(report: Report) -> list[Section]:
    candidates = _candidates(report)
    if not candidates:
        return []
    picks, tied = breakeven.advise(candidates, Ranking.of(report, report.main_group))
    units = plural(report.workload.unit)
    blocks: list[Block] = [_table_of_picks(report, candidates)]
    blocks += [
        f"{capitalised(_sizes(choice))} {units}, {choice.cost.contender} is tied with "
        "the pick."
        for choice in tied
    ]

    describe = report.describe
    uncompiled = [
        cost for cost in candidates if not describe(cost.contender).needs_compiler
    ]
    if 1 < len(uncompiled) < len(candidates):
        blocks += ["If you have no C compiler:", _table_of_picks(report, uncompiled)]

    blocks.append(
        "The break-even is the size at which a pick catches up with the one before it."
    )
    if assumption := report.workload.startup_assumes:
        blocks.append(f"This assumes that {assumption}.")
    chart = charts.breakeven(report, candidates, picks)
    return [Section("Which to pick for a script that runs once", blocks, chart)]


def _table_of_picks(report: Report, candidates: list[Cost]) -> Table:
    units = plural(report.workload.unit)
    lines = []
    for pick, choice in _picks(report, candidates).items():
        cells = {"pick": pick, f"number of {units}": _sizes(choice)}
        if choice.begins.games:
            low = count_in_words(choice.begins.low)
            high = count_in_words(choice.begins.high)
            cells["range of the break-even"] = f"{low} to {high}"
        lines.append(cells)
    return Table.of_rows(lines)


def _sizes(choice: Choice) -> str:
    is_first = choice.begins == breakeven.AT_ONCE
    is_last = choice.ends == breakeven.NEVER
    begins = count_in_words(choice.begins.games)
    if is_first and is_last:
        return "any number"
    if is_last:
        return f"from {begins}"
    ends = count_in_words(choice.ends.games)
    if is_first:
        return f"up to {ends}"
    return f"from {begins} to {ends}"


def start_up_times(report: Report) -> list[Section]:
    rows = report.rows_of_kind("startup")
    if not rows:
        return []
    title = report.workload.groups[rows[0].group].title
    table = Table.of_rows([_line(report, row) for row in rows])
    note = (
        "The time to the first result includes starting Python, the imports and any "
        "compiling."
    )
    if any(row.info.first_call for row in rows):
        note += " The first call is the part of that spent inside the function."
    return [Section(title, [table, note])]


def _line(report: Report, row: Row) -> dict[str, str]:
    info = row.info
    cells = {
        report.workload.noun: info.title,
        "first result": seconds(row.time.value * info.games),
    }
    if info.first_call:
        cells["first call"] = seconds(info.first_call)
    if info.peak_memory:
        megabytes = info.peak_memory / 1e6
        cells["memory"] = f"{megabytes:.0f} MB"
    return cells
