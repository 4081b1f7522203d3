"""The machines and set-ups behind the reports."""

from collections import Counter

from monte.display.document import Section, Table
from monte.display.text import few
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import NOT_RECORDED

ESSENTIALS = ("CPU", "Cores", "SIMD path", "OS", "Python")
LABELS = {"SIMD path": "cython-tuned's vectors", "three-deck-monte": "monte's version"}
LABELS |= {"Rounds": "Quick or full run"}
NOTHING_DIFFERS = "Nothing that they record about machine or set-up differs."
MOST_COLUMNS, MOST_SAID = 12, 4


def section(comparison: Comparison, every_fact: bool) -> Section:
    reports, facts = comparison.reports, comparison.facts
    wanted = (key for key in facts if every_fact or key in ESSENTIALS)
    same = {LABELS.get(key, key): facts[key][0] for key in wanted if len(set(facts[key])) == 1}
    if len(reports) == 1:
        return Section("Machine", [Table.of({"fact": [*same], "value": [*same.values()]}, 2)])

    ordered = {key: facts[key] for key in comparison.causes} | facts
    headers = [report.label for report in reports]
    lines = [[LABELS.get(key, key), *x] for key, x in ordered.items() if len(set(x)) > 1]
    if len(reports) > MOST_COLUMNS:
        counts = {name: Counter(values).most_common() for name, *values in lines}
        lines = [[name, few([f"{x} ({n})" for x, n in each])] for name, each in counts.items()]
        headers = ["values (reports)"]
    table = Table(["what differs", *headers], lines, 1 + len(headers))
    blocks = [table if lines else NOTHING_DIFFERS]
    if set(facts["CPU"]) == {NOT_RECORDED}:
        blocks.append("The CPU is not recorded, so these may be different machines.")
    if known := [f"{label}: {fact}" for label, fact in same.items() if fact != NOT_RECORDED]:
        blocks.append(f"In common: {'; '.join(known)}.")
    return Section("Machines", blocks)


def what_differs(comparison: Comparison) -> list[str]:
    """The likeliest causes, each with its values."""
    values = {LABELS.get(x, x): [*dict.fromkeys(comparison.facts[x])] for x in comparison.causes}
    said = [f"{key}: {few(x) if x[2:] else ' against '.join(x)}" for key, x in values.items()]
    found = [f"What differs, likeliest cause first. {few(said, MOST_SAID, '; ')}."] * bool(said)
    if NOT_RECORDED in comparison.facts["CPU"] and "CPU" not in values:
        return [*found, "The CPU is not recorded in every report, so the machines may differ."]
    return found or [NOTHING_DIFFERS]
