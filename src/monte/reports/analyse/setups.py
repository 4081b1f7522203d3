"""The machines and set-ups behind some reports, fact by fact."""

from monte.reports.model import NOT_RECORDED, Report
from monte.reports.read.facts import ROUND_OPTIONS

Facts = dict[str, list[str]]  # by a fact's name, its value in each report

CPU_DETAILS = ("CPU family", "CPU model")
# These say which code was timed, and are no part of where it ran.
OF_THE_CODE = ("three-deck-monte", "Commit")
# These say how long it was sampled, and by what. They leave the code's speed alone.
OF_THE_SAMPLING = ("Rounds", "Processes", "pytest-benchmark", "Timer", *ROUND_OPTIONS)
FOLLOW_FROM_THE_CPU = ("Numba's target", "Vector features")
SIMD_BACKENDS = {"numba-tuned", "cython-tuned"}


def recorded_facts(reports: list[Report]) -> Facts:
    """Each fact that any report records, with its value in every report.

    Our oldest reports (format 1) record pytest-benchmark's options for rounds, but were
    timed without them. So if there is such a report, those options are left out.
    """
    every_name = (name for report in reports for name in report.facts)
    names = list(dict.fromkeys(every_name))
    if any(report.header.format == 1 for report in reports):
        names = [name for name in names if name not in ROUND_OPTIONS]
    return {
        name: [report.facts.get(name, NOT_RECORDED) for report in reports]
        for name in names
    }


def shown_facts(reports: list[Report]) -> Facts:
    """The recorded facts, with the CPU's name, family and model merged into one."""
    facts = recorded_facts(reports)
    for detail in CPU_DETAILS:
        facts.pop(detail, None)
    facts["CPU"] = [report.cpu for report in reports]
    return facts


def known_to_differ(facts: Facts) -> list[str]:
    """The names of the facts that have more than one recorded value."""
    recorded = {name: set(values) - {NOT_RECORDED} for name, values in facts.items()}
    return [name for name, values in recorded.items() if len(values) > 1]


def differences(reports: list[Report]) -> list[str]:
    """What is known to differ in machine or set-up, the likeliest cause first.

    The facts come in that order already, but another interpreter outweighs them all.
    """
    differing = known_to_differ(shown_facts(reports))
    ignored = set(OF_THE_CODE)
    if "CPU" in differing:
        ignored.update(FOLLOW_FROM_THE_CPU)
    differing = [name for name in differing if name not in ignored]
    interpreters = {report.interpreter for report in reports if report.interpreter}
    if len(interpreters) > 1:  # as with PyPy and CPython, not two versions of one
        differing.sort(key=lambda name: name != "Python")  # puts Python first
    return differing


def causes(reports: list[Report]) -> list[str]:
    """The differences that can make the same code run at another speed."""
    return [name for name in differences(reports) if name not in OF_THE_SAMPLING]
