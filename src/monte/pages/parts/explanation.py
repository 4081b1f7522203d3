"""Why one report is faster than another: the machine, its state, or the code."""

from monte.display.numbers import seconds
from monte.display.text import few
from monte.pages.parts import machines
from monte.pages.parts.wording import doubt, label
from monte.reports.analyse import setups
from monte.reports.analyse.drift import Drift, drifts
from monte.reports.analyse.matching import Code
from monte.reports.analyse.overall import Lead
from monte.reports.analyse.standings import Standings, codes_in
from monte.reports.model import NOT_RECORDED, Report

DRIFT_REMEDY = (
    "That affects every time here. Run them again on a quiet machine, or compare two "
    "revisions with monte versus."
)
_IN_A_SENTENCE = {
    "CPU": "the CPU",
    "OS": "the operating system",
    "Python": "the interpreter",
    "Garbage collection": "garbage collection",
    "Compiler": "the C compiler",
    "Cores": "the number of cores",
    "Commit": "the commit",
}
_QUESTIONS = {"CPU": "Which machine", "Python": "Which interpreter"}


def question(reports: list[Report]) -> str:
    """The page's title, which asks about the difference that matters most."""
    likeliest = next(iter(setups.causes(reports)), "")
    which = _QUESTIONS.get(likeliest, "Which")
    faster = "faster" if len(reports) == 2 else "fastest"
    return f"{which} is {faster}?"


def of_drift(drift: Drift) -> str:
    share = f"{drift.ratio.value - 1:.0%}"
    said = (
        f"The machine itself was {share} slower for {label(drift.slow)} than for "
        f"{label(drift.fast)}"
    )
    if drift.reports > 2:
        said += f", the extremes of its {drift.reports:,} reports"
    return f"{said}."


def evidence_of_drift(drift: Drift) -> str:
    times = f"{drift.ratio.value:.2f} times as long {doubt(drift.ratio)}"
    return f"The calibration loop, whose code never changes, took {times}."


def likely_cause(standings: Standings) -> str:
    """Of the fastest report's lead over the next."""
    pair = standings.top_two
    if fact := fact_to_blame(standings):
        cause = "The likely cause"
        if len(standings.order) > 2:
            cause += f" of its lead over {label(pair[1])}"
        own, rivals = machines.shown(pair)[fact]
        said = f"{cause} is {_name(fact)}: {own} against {rivals}."
        return said + _simd(standings) if fact == "CPU" else said
    if any(report.cpu == NOT_RECORDED for report in pair):
        return machines.UNKNOWN_CPU
    if _needs_a_cause(standings) and not _is_of_other_code(standings):
        return _no_cause(pair)
    return ""


def fact_to_blame(standings: Standings) -> str:
    """The likeliest cause in the top two reports' machine or set-up, or else ""."""
    if not _needs_a_cause(standings):
        return ""
    return next(iter(setups.causes(standings.top_two)), "")


def _needs_a_cause(standings: Standings) -> bool:
    """A tie needs none, and a drift is one already."""
    next_best = standings.order[1]
    is_a_tie = standings.leads[next_best] is Lead.WITHIN_NOISE
    return not is_a_tie and not drifts(standings.top_two)


def _name(fact: str) -> str:
    return _IN_A_SENTENCE.get(fact, machines.label_of(fact))


def _simd(standings: Standings) -> str:
    pair = standings.top_two
    facts = machines.shown(pair)
    backends = {match.row.contender for match in standings.matches}
    kernels = sorted(backends & setups.SIMD_BACKENDS)
    if not kernels or "SIMD path" not in setups.known_to_differ(facts):
        return ""
    own, rivals = facts["SIMD path"]
    return f" For {few(kernels)}, it is also SIMD instructions: {own} against {rivals}."


def _no_cause(pair: list[Report]) -> str:
    said = f"{label(pair[0])} and {label(pair[1])} record the same machine and set-up."
    loops = [seconds(loop.value) for each in pair if (loop := each.calibration)]
    if len(loops) == 2:
        said += (
            " The calibration loop, which shows the machine's own speed, took "
            f"{loops[0]} against {loops[1]}."
        )
    return said


def about_the_code(standings: Standings) -> str:
    """Said once, if the reports did not all time the same code."""
    reports = standings.comparison.reports
    if mixes_machine_and_code(standings):
        return (
            f"The result mixes machine and code: {_versions(reports)}. To separate "
            "them, run one version on each machine."
        )
    if _is_of_other_code(standings):
        return f"The reports timed different code: {_versions(reports)}."
    return _left_out(standings)


def mixes_machine_and_code(standings: Standings) -> bool:
    reports = standings.comparison.reports
    return _is_of_other_code(standings) and bool(setups.causes(reports))


def _is_of_other_code(standings: Standings) -> bool:
    """Our backends record their own code. Of anyone else's, we know only the commit."""
    if all(match.row.release for match in standings.matches):
        return standings.mixes_code
    facts = setups.recorded_facts(standings.comparison.reports)
    return standings.mixes_code or "Commit" in setups.known_to_differ(facts)


def _versions(reports: list[Report]) -> str:
    facts = setups.recorded_facts(reports)
    for fact in setups.OF_THE_CODE:
        if fact in setups.known_to_differ(facts):
            return f"{_name(fact)} is {machines.whose(reports, facts[fact])}"
    return "the source is not known to be the same"


def _left_out(standings: Standings) -> str:
    if not standings.of_other_code:
        return ""
    names = {match.row.contender for match in standings.of_other_code}
    whose = few(sorted(names, key=standings.comparison.baseline.place))
    is_known = all(Code.DIFFERS in codes_in(each) for each in standings.of_other_code)
    differs = "differs" if is_known else "may differ between these releases"
    return f"The code of {whose} {differs}, so it is left out of the average."
