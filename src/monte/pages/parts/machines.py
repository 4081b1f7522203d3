"""The machines and set-ups behind the reports."""

from collections import defaultdict

from monte.display.content import Block, Section, Table
from monte.display.text import few
from monte.pages.parts.wording import label, labels
from monte.reports.analyse import setups
from monte.reports.model import NOT_RECORDED, Report
from monte.reports.read.facts import ROUND_OPTIONS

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
    "Python's compiler",
    "Numba's settings",
    "Numba's target",
    "OS release",
    "Timer",
    "Vector features",
    *ROUND_OPTIONS,
}
NOTHING_DIFFERS = "The reports record no difference in machine or set-up."
MOST_COLUMNS = 3
MOST_SAID = 2


def of_one(report: Report) -> Section:
    facts = setups.shown_facts([report])
    lines = [[label_of(name), value] for name, [value] in facts.items()]
    return Section("Machine", [Table(["fact", "value"], lines, text_columns=2)])


def of_several(reports: list[Report]) -> Section:
    facts = setups.shown_facts(reports)
    blocks: list[Block] = [_differences(reports, facts) or NOTHING_DIFFERS]
    if set(facts["CPU"]) == {NOT_RECORDED}:
        blocks.append("The CPU is not recorded, so these may be different machines.")
    in_common = [
        f"{label_of(name)}: {values[0]}"
        for name, values in facts.items()
        if len(set(values)) == 1 and values[0] != NOT_RECORDED
    ]
    if in_common:
        blocks.append(f"In common: {'; '.join(in_common)}.")
    return Section("Machines", blocks)


def _differences(reports: list[Report], facts: setups.Facts) -> Table | None:
    likeliest_first = dict.fromkeys([*setups.causes(reports), *facts])
    differing = [name for name in likeliest_first if len(set(facts[name])) > 1]
    if not differing:
        return None
    if len(reports) > MOST_COLUMNS:
        headers = ["what differs", "values"]
        lines = [
            [label_of(name), whose(reports, facts[name], 12)] for name in differing
        ]
    else:
        headers = ["what differs", *map(label, reports)]
        lines = [[label_of(name), *facts[name]] for name in differing]
    return Table(headers, lines, text_columns=len(headers))


def whose(reports: list[Report], values: list[str], most: int = 3) -> str:
    """Such as "3.11 in laptop; 3.13 in server"."""
    owners = defaultdict(list)
    for report, value in zip(reports, values, strict=True):
        owners[value].append(report)
    said = [f"{value} in {labels(owners[value], most)}" for value in owners]
    return few(said, most, "; ")


def what_differs(reports: list[Report]) -> list[str]:
    causes = setups.causes(reports)
    said = [with_their_values(reports, causes)] if causes else []
    if "CPU" not in causes and any(report.cpu == NOT_RECORDED for report in reports):
        said.append(
            "The CPU is not recorded in every report, so the machines may differ."
        )
    said = said or [NOTHING_DIFFERS]
    if "Commit" in setups.known_to_differ(setups.recorded_facts(reports)):
        said[-1] += " They timed different commits"
        knows_its_code = all(row.release for each in reports for row in each.rows)
        is_confounded = causes and not knows_its_code
        said[-1] += ", so this does not rank the machines." if is_confounded else "."
    return said


def with_their_values(reports: list[Report], causes: list[str]) -> str:
    """The likeliest causes get their values, and the rest their names."""
    facts = setups.shown_facts(reports)
    most = MOST_SAID if len(reports) == 2 else 1
    in_full = [name for name in causes if name not in CRYPTIC][:most]
    rest = few(label_of(name) for name in causes if name not in in_full)
    if not in_full:
        return f"The set-ups differ in: {rest}."
    said = [f"{label_of(name)}: {whose(reports, facts[name])}." for name in in_full]
    if rest:
        said.append(f"Also: {rest}.")
    return " ".join(["The set-ups differ.", *said])


def label_of(fact: str) -> str:
    return LABELS.get(fact, fact)
