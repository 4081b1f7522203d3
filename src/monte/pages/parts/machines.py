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
    "SIMD path": "SIMD instructions in cython-tuned",
    "Vector features": "SIMD instructions of the CPU",
    "Numba's target": "CPU that Numba compiles for",
    "Compiler": "C compiler",
    "Python's compiler": "Compiler that built Python",
    "three-deck-monte": "monte's version",
    "Minimum time": "Minimum seconds per round",
    "Maximum time": "Maximum seconds per benchmark",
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
UNKNOWN_CPU = "The CPU is not recorded in every report, so the machines may differ."
SIMD_NAMES = {"avx512": "AVX-512", "avx2": "AVX2", "sse2": "SSE2", "neon": "NEON"}
MOST_COLUMNS = 3
MOST_SAID = 2


def shown(reports: list[Report]) -> setups.Facts:
    """The facts, with instruction sets under their makers' names."""
    facts = setups.shown_facts(reports)
    if paths := facts.get("SIMD path"):
        facts["SIMD path"] = [SIMD_NAMES.get(path, path) for path in paths]
    return facts


def of_one(report: Report) -> Section:
    facts = shown([report])
    lines = [[label_of(name), value] for name, [value] in facts.items()]
    return Section("Machine", [Table(["fact", "value"], lines, text_columns=2)])


def of_several(reports: list[Report]) -> Section:
    facts = shown(reports)
    likeliest_first = dict.fromkeys([*setups.differences(reports), *facts])
    differing = [name for name in likeliest_first if len(set(facts[name])) > 1]
    blocks: list[Block] = [table_of(reports, differing) or NOTHING_DIFFERS]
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


def table_of(reports: list[Report], differing: list[str]) -> Table:
    facts = shown(reports)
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
    """A sentence, if anything does. The likeliest causes get their values."""
    causes = setups.differences(reports)
    if not causes:
        return []
    facts = shown(reports)
    most = MOST_SAID if len(reports) == 2 else 1
    in_full = [name for name in causes if name not in CRYPTIC][:most]
    rest = few(label_of(name) for name in causes if name not in in_full)
    if not in_full:
        return [f"The set-ups differ in: {rest}."]
    said = [f"{label_of(name)}: {whose(reports, facts[name])}." for name in in_full]
    if rest:
        said.append(f"Also: {rest}.")
    return [" ".join(["The set-ups differ.", *said])]


def label_of(fact: str) -> str:
    return LABELS.get(fact, fact)
