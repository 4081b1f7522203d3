"""The machines and set-ups behind the reports."""

from collections import Counter

from monte.display.document import Section, Table
from monte.display.text import few, listed
from monte.reports.analyse.comparison import Comparison
from monte.reports.model import NOT_RECORDED

ESSENTIALS = ("CPU", "Cores", "SIMD path", "OS", "Python")
LABELS = {"SIMD path": "Vector instructions used", "Rounds": "Length of run"}
MOST_COLUMNS = 12


def section(comparison: Comparison, every_fact: bool) -> Section:
    reports, facts = comparison.reports, comparison.facts
    same = {
        LABELS.get(key, key): x[0]
        for key, x in facts.items()
        if len(set(x)) == 1 and (every_fact or key in ESSENTIALS)
    }
    if len(reports) == 1:
        return Section("Machine", [Table.of({"fact": [*same], "value": [*same.values()]}, 2)])

    headers = [report.label for report in reports]
    lines = [[LABELS.get(key, key), *x] for key, x in facts.items() if len(set(x)) > 1]
    if len(reports) > MOST_COLUMNS:
        headers, lines = ["values (reports)"], [[x[0], _tallied(x[1:])] for x in lines]
    table = Table(["what differs", *headers], lines, 1 + len(headers))
    blocks = [
        table if lines else "Nothing that the reports record about machine or set-up differs."
    ]
    if set(facts["CPU"]) == {NOT_RECORDED}:
        blocks.append("The CPU is not recorded, so these may be different machines.")
    if known := [f"{label}: {fact}" for label, fact in same.items() if fact != NOT_RECORDED]:
        blocks.append(f"In common: {'; '.join(known)}.")
    return Section("Machines", blocks)


def what_differs(comparison: Comparison) -> str:
    """One sentence, with the values of the weightiest facts."""
    facts = comparison.facts
    differing = [key for key in facts if len({*facts[key]} - {NOT_RECORDED}) > 1]
    unsure = NOT_RECORDED in facts["CPU"] and "CPU" not in differing
    doubt = " The CPU is not recorded in every report, so the machines may differ." * unsure
    if not differing:
        return "Nothing that they record about machine or set-up differs." + doubt
    name, *others = (LABELS.get(key, key) for key in differing)
    kinds = [*dict.fromkeys(facts[differing[0]])]
    lead = f"They differ in {name}: {' against '.join(kinds) if len(kinds) == 2 else few(kinds)}."
    return lead + f" They also differ in {listed(others)}." * bool(others) + doubt


def _tallied(facts: list[str]) -> str:
    return few([f"{fact} ({count})" for fact, count in Counter(facts).most_common()])
