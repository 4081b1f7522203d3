"""The machines and set-ups behind the reports."""

from collections import Counter

from monte.display.document import Section, Table
from monte.display.text import few, listed
from monte.reports.analyse.comparison import Comparison, cpu_of

ESSENTIALS = ("CPU", "Cores", "SIMD path", "OS", "Python")

_IN_THE_CPU = ("CPU family", "CPU model")
_PLAIN = {"SIMD path": "Vector instructions used", "Rounds": "Length of run"}


def section(comparison: Comparison, in_full: bool, every_fact: bool) -> Section:
    reports = comparison.reports
    same = comparison.in_common
    if len(reports) == 1 or ("CPU" in same and not comparison.differences.keys() & _IN_THE_CPU):
        same = same | {"CPU": cpu_of(reports[0])}
    same = {
        _PLAIN.get(name, name): same[name]
        for name in sorted(same, key=lambda name: name != "CPU")
        if name in ESSENTIALS or (every_fact and name not in _IN_THE_CPU)
    }
    if len(reports) == 1:
        return Section(
            "Machine", [Table(["fact", reports[0].label], [*map(list, same.items())], 2)]
        )

    blocks: list[str | Table] = []
    differences = _differences(comparison)
    if not differences:
        blocks.append("Nothing that the reports record about machine or set-up differs.")
    elif in_full:
        lines = [[name, *facts] for name, facts in differences.items()]
        blocks.append(Table(["what differs", *(r.label for r in reports)], lines, 1 + len(reports)))
    else:
        lines = [[name, _tallied(facts)] for name, facts in differences.items()]
        blocks.append(Table(["what differs", "values (reports)"], lines, 2))
    if "CPU" not in (*same, *differences):
        blocks.append("The CPU is not recorded, so these may be different machines.")
    if same:
        blocks.append("In common: " + "; ".join(f"{k}: {fact}" for k, fact in same.items()) + ".")
    return Section("Machines", blocks)


def what_differs(comparison: Comparison) -> str:
    """One sentence, with the values of the weightiest facts."""
    known = {*comparison.known_differences}
    known |= {"CPU"} if known & {*_IN_THE_CPU} else set()
    differing = {
        k: x for k, x in _differences(comparison).items() if k in {_PLAIN.get(n, n) for n in known}
    }
    unsure = "CPU" not in {*comparison.in_common, *known}
    doubt = " The CPU is not recorded in every report, so the machines may differ." * unsure
    if not differing:
        return "Nothing that they record about machine or set-up differs." + doubt
    (name, values), *others = differing.items()
    kinds = [*dict.fromkeys(values)]
    lead = f"They differ in {name}: {' against '.join(kinds) if len(kinds) == 2 else few(kinds)}."
    return lead + f" They also differ in {listed([k for k, _ in others])}." * bool(others) + doubt


def _differences(comparison: Comparison) -> dict[str, list[str]]:
    found = comparison.differences
    hidden = _IN_THE_CPU if "CPU" in found else ()
    found = found | ({"CPU": list(map(cpu_of, comparison.reports))} if "CPU" in found else {})
    return {_PLAIN.get(name, name): facts for name, facts in found.items() if name not in hidden}


def _tallied(facts: list[str]) -> str:
    return few([f"{fact} ({count})" for fact, count in Counter(facts).most_common()])
