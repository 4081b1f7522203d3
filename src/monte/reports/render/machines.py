"""The machines and set-ups behind the reports."""

from collections import Counter

from monte.display.document import Block, Section, Table
from monte.display.text import few
from monte.reports.analyse import setups
from monte.reports.model import NOT_RECORDED, Report

ESSENTIALS = ("CPU", "Cores", "SIMD path", "OS", "Python")
LABELS = {
    "SIMD path": "cython-tuned's vectors",
    "three-deck-monte": "monte's version",
    "Rounds": "Quick or full run",
}
NOTHING_DIFFERS = "Nothing that they record about machine or set-up differs."
MOST_COLUMNS = 12
MOST_SAID = 4


def section(reports: list[Report], every_fact: bool) -> Section:
    facts = setups.shown_facts(reports)
    in_common = {}
    for name, values in facts.items():
        is_shared = len(set(values)) == 1
        is_wanted = every_fact or name in ESSENTIALS
        if is_shared and is_wanted:
            in_common[_label(name)] = values[0]
    if len(reports) == 1:
        columns = {
            "fact": list(in_common),
            "value": list(in_common.values()),
        }
        return Section("Machine", [Table.of(columns, text_columns=2)])

    blocks: list[Block] = [_differences(reports, facts) or NOTHING_DIFFERS]
    if set(facts["CPU"]) == {NOT_RECORDED}:
        blocks.append("The CPU is not recorded, so these may be different machines.")
    known = []
    for label, value in in_common.items():
        if value != NOT_RECORDED:
            known.append(f"{label}: {value}")
    if known:
        blocks.append(f"In common: {'; '.join(known)}.")
    return Section("Machines", blocks)


def _differences(reports: list[Report], facts: setups.Facts) -> Table | None:
    likeliest_first = dict.fromkeys([*setups.causes(reports), *facts])
    differing = []
    for name in likeliest_first:
        if len(set(facts[name])) > 1:
            differing.append(name)
    if not differing:
        return None
    if len(reports) > MOST_COLUMNS:
        headers = ["what differs", "values (reports)"]
        lines = [[_label(name), _tallied(facts[name])] for name in differing]
    else:
        headers = ["what differs"] + [report.label for report in reports]
        lines = [[_label(name), *facts[name]] for name in differing]
    return Table(headers, lines, text_columns=len(headers))


def _tallied(values: list[str]) -> str:
    commonest_first = Counter(values).most_common()
    return few(f"{value} ({count})" for value, count in commonest_first)


def what_differs(reports: list[Report]) -> list[str]:
    causes = setups.causes(reports)
    said = []
    if causes:
        said.append(with_their_values(reports, causes))
    is_unknown = any(report.cpu == NOT_RECORDED for report in reports)
    if "CPU" not in causes and is_unknown:
        said.append(
            "The CPU is not recorded in every report, so the machines may differ."
        )
    return said or [NOTHING_DIFFERS]


def with_their_values(reports: list[Report], causes: list[str]) -> str:
    facts = setups.shown_facts(reports)
    said = []
    for name in causes:
        values = list(dict.fromkeys(facts[name]))
        in_words = " against ".join(values)
        if len(values) > 2:
            in_words = few(values)
        said.append(f"{_label(name)}: {in_words}")
    return f"What differs, likeliest cause first. {few(said, MOST_SAID, '; ')}."


def _label(fact: str) -> str:
    return LABELS.get(fact, fact)
