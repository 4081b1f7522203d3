"""The machines and set-ups behind the reports."""

from collections import Counter

from monte.display.document import Block, Section, Table
from monte.display.text import few
from monte.reports.analyse import setups
from monte.reports.model import NOT_RECORDED, Report
from monte.reports.read.facts import ROUND_OPTIONS

ESSENTIALS = ("CPU", "Cores", "SIMD path", "OS", "Python")
LABELS = {
    "OS": "Operating system",
    "OS release": "Operating system's release",
    "SIMD path": "Vector instructions in cython-tuned",
    "Vector features": "Vector instructions of the CPU",
    "Numba's target": "CPU that Numba compiles for",
    "Compiler": "C compiler",
    "Python's compiler": "Compiler that built Python",
    "three-deck-monte": "monte's version",
    "Minimum time": "Minimum seconds a round",
    "Maximum time": "Maximum seconds a benchmark",
    "Rounds": "Quick or full run",
}
# Their values are flags and codes, which belong in a table and not in a sentence.
CRYPTIC = {
    "Compiler",
    "Numba's settings",
    "Numba's target",
    "OS release",
    "Timer",
    "Vector features",
    *ROUND_OPTIONS,
}
NOTHING_DIFFERS = "The reports record no difference in machine or set-up."
MOST_COLUMNS = 12
MOST_SAID = 4


def section(reports: list[Report], every_fact: bool) -> Section:
    facts = setups.shown_facts(reports)
    in_common = {}
    for name, values in facts.items():
        is_shared = len(set(values)) == 1
        is_wanted = every_fact or name in ESSENTIALS
        if is_shared and is_wanted:
            in_common[label_of(name)] = values[0]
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
        lines = [[label_of(name), _tallied(facts[name])] for name in differing]
    else:
        headers = ["what differs"] + [report.label for report in reports]
        lines = [[label_of(name), *facts[name]] for name in differing]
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
    said = said or [NOTHING_DIFFERS]
    if "Commit" in setups.known_to_differ(setups.recorded_facts(reports)):
        said[-1] += " They timed different commits."
    return said


def with_their_values(reports: list[Report], causes: list[str]) -> str:
    facts = setups.shown_facts(reports)
    said = [_difference(name, facts[name]) for name in causes]
    differences = few(said, MOST_SAID, "; ")
    return f"The set-ups differ, which may change the times. {differences}."


def _difference(fact: str, in_each: list[str]) -> str:
    if fact in CRYPTIC:
        return label_of(fact)
    values = list(dict.fromkeys(in_each))
    if len(values) > 2:
        return f"{label_of(fact)}: {few(values)}"
    return f"{label_of(fact)}: {' against '.join(values)}"


def label_of(fact: str) -> str:
    return LABELS.get(fact, fact)
