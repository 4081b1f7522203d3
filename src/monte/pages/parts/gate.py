"""The gate's result, in words."""

from monte.display.content import Tone
from monte.display.text import capitalised, counted, few, listed, plain, verb
from monte.pages.parts import machines, notes
from monte.pages.parts.wording import Names, in_a_sentence, label, row_names
from monte.reports.analyse.changes import Change
from monte.reports.analyse.gate import SAME_MACHINE, Gate, Status, Verdict
from monte.reports.findings import Obstacle

MOST_OBSTACLES = 5
TONES = {
    Status.PASSED: Tone.GOOD,
    Status.FAILED: Tone.BAD,
    Status.NO_ANSWER: Tone.UNSURE,
}


def sentences(gate: Gate) -> list[str]:
    return [verdict(gate), *_the_worst(gate), *_the_best(gate), *reasons(gate)]


def verdict(gate: Gate) -> str:
    baseline = f"the baseline, {label(gate.comparison.baseline)}"
    limit = f"{gate.percent:g}% slower than in {baseline}"
    if gate.status is Status.PASSED:
        passed = _so_many(gate.within_the_limit)
        if len(gate.verdicts) == 1:
            passed = _which(gate, list(gate.verdicts))
        return f"Passed: {passed} no more than {limit}."
    if slower := gate.having(Verdict.SLOWER):
        return f"Failed: {_which(gate, slower)} more than {limit}."
    if gate.status is Status.FAILED:
        return f"Failed: {few(_failures(gate))}."
    first = gate.obstacles[0]
    if first.topic is Obstacle.UNDECIDED:
        noisy = _which(gate, gate.undecided)
        return f"No answer: {noisy} too noisy to judge against {baseline}."
    return f"No answer: {notes.cause(first, _plain_names(gate))}."


def reasons(gate: Gate) -> list[str]:
    """What the verdict leaves unsaid: the other problems, what to do, and counts."""
    if gate.status is Status.PASSED:
        return _beyond_the_main_ones(gate)
    said = [f"Also, {obstacle}." for obstacle in obstacles(gate)]
    if gate.status is Status.NO_ANSWER:
        first = gate.obstacles[0]
        said[0] = f"{capitalised(notes.remedy(first))}."
        if first.topic is Obstacle.UNDECIDED:  # the verdict has only counted them
            said[0] = f"{notes.cause(first, _plain_names(gate))}. {said[0]}"
    if gate.having(Verdict.SLOWER) and gate.with_failures:
        said.insert(0, f"Also, {few(_failures(gate))}.")
    if len(said) > MOST_OBSTACLES:
        said[MOST_OBSTACLES:] = ["--json lists the other problems."]
    if len(gate.verdicts) > 1:
        said.append(_counts(gate))
    return said


def problems(gate: Gate) -> list[str]:
    return list(map(plain, _failures(gate) + obstacles(gate)))


def obstacles(gate: Gate) -> list[str]:
    names = _plain_names(gate)
    return [
        f"{notes.cause(obstacle, names)}; {notes.remedy(obstacle)}"
        for obstacle in gate.obstacles
    ]


def _the_worst(gate: Gate) -> list[str]:
    slower = gate.having(Verdict.SLOWER)
    if not slower:
        return []
    worst = max(slower, key=lambda change: change.ratio.log)
    if len(slower) == 1:
        return [f"Its time changed by {in_a_sentence(worst)}."]
    return [f"The worst is {_name(gate, worst)}: {in_a_sentence(worst)}."]


def _the_best(gate: Gate) -> list[str]:
    faster = gate.having(Verdict.FASTER)
    if not faster or gate.status is not Status.PASSED:
        return []
    best = min(faster, key=lambda change: change.ratio.log)
    return [f"The largest gain is in {_name(gate, best)}: {in_a_sentence(best)}."]


def _failures(gate: Gate) -> list[str]:
    return [
        f"{name} {notes.FAILED[failure.kind]} in {label(report)}"
        for report in gate.with_failures
        for name, failure in report.header.failures.items()
    ]


def _beyond_the_main_ones(gate: Gate) -> list[str]:
    said = []
    if doubts := gate.count(Verdict.INCONCLUSIVE):
        said.append(
            f"Those include all the main ones. {doubts:,} more could not be judged "
            "because of noise."
        )
    if gate.missing:
        said.append(f"{_so_many(gate.missing)} missing.")
    return said


def _counts(gate: Gate) -> str:
    counts = [
        f"{_so_many(gate.within_the_limit)} within the limit of {gate.percent:g}%"
    ]
    if slower := gate.count(Verdict.SLOWER):
        counts.append(f"{slower:,} {verb(slower, 'is', 'are')} slower")
    if doubts := len(gate.undecided):
        counts.append(f"{doubts:,} could not be judged because of noise")
    if minor := gate.count(Verdict.INCONCLUSIVE) - len(gate.undecided):
        are = verb(minor, "is", "are")
        counts.append(f"{minor:,} that the gate does not need {are} inconclusive")
    if gate.missing:
        counts.append(f"{gate.missing:,} {verb(gate.missing, 'is', 'are')} missing")
    return f"{listed(counts)}."


def _so_many(count: int) -> str:
    return f"{counted(count, 'benchmark')} {verb(count, 'is', 'are')}"


def _which(gate: Gate, changes: list[Change]) -> str:
    if len(changes) == 1:
        return f"{_name(gate, changes[0])} is"
    return f"{len(changes):,} of {_so_many(len(gate.verdicts))}"


def _plain_names(gate: Gate) -> Names:
    """For the benchmarks and facts that an obstacle may name."""
    facts = {fact: machines.label_of(fact) for fact in SAME_MACHINE}
    return row_names(gate.comparison) | facts


def _name(gate: Gate, change: Change) -> str:
    comparison = gate.comparison
    name = row_names(comparison)[change.match.name]
    if len(comparison.later) == 1:
        return name
    return f"{name} in {label(comparison.reports[change.index])}"
