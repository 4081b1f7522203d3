"""Do a user's functions agree? The steps from their samples to their verdicts.

The first function is the reference, and the others are its ports. *Estimators* are
functions that are meant to share only a mean, so nothing else is compared. A
`false_alarm` is the chance that a test may fail a right function.
"""

from itertools import combinations

from monte.display.text import listed
from monte.racing.checking import blame, dependence, differences, evidence, pictures
from monte.racing.checking.differences import Examination
from monte.racing.checking.sampled import (
    SampledFunction,
    line_up,
    n_matters,
    record_means,
    replays_itself,
    shared_sizes,
)
from monte.racing.checking.samples import Sample
from monte.racing.checking.shapes import Shapes
from monte.racing.checking.verdicts import FunctionCheck
from monte.racing.stats.samples import Mean, compare_alike, variance_between
from monte.stats.counts import FALSE_ALARM

FAMILIES = 5  # of tests: the mean twice, the distribution, relations, the spread
# A test that would have failed at so many times its rate of false alarms is suspicious.
SUSPICIOUS = 200

TRY_ESTIMATORS = (
    "If they are meant to differ in spread, as with importance sampling or a faster "
    "chain, use --estimators, or in Python, estimators=True."
)
REPLAYS = (
    "calls in a row gave the same result for different seeds, as when a function seeds "
    "itself from the clock"
)


def judge(
    checks: list[FunctionCheck],
    samples: dict[str, Sample],
    expected: float | None,
    estimators: bool = False,
    false_alarm: float = FALSE_ALARM,
    asked_sizes: tuple[int, ...] = (),
) -> list[str]:
    """Fill in the check of each function that has a sample. Returns remarks on all.

    `asked_sizes` are the values of n at which the user wants a verdict too.
    """
    functions = [
        SampledFunction(check, samples[check.name], place)
        for place, check in enumerate(checks)
        if check.name in samples
    ]
    functions = line_up(functions, are_estimators=estimators)
    if not functions:
        return []
    # Bonferroni's correction: each function has this much for each family of tests.
    each_family = false_alarm / FAMILIES / len(checks)

    alone = []  # each function by itself, against the expected mean
    if expected is not None:
        alone = _against_expected(functions, expected, estimators, each_family)
    pairs = _in_pairs(functions, estimators, asked_sizes, each_family)
    blame.against_the_reference(pairs)
    if not estimators:
        _examine_dependence(functions, pairs, each_family)
        blame.against_the_reference(pairs)
    remarks = blame.among_ports(functions, pairs)

    examinations = alone + pairs
    evidence.weigh(functions, examinations, estimators, asked_sizes)
    _mark_the_suspicious(examinations)
    _explain_faults_by_replays(functions)
    for function in functions:
        record_means(function, functions)
        _record_timed_n(function, estimators)

    remarks += _doubts_about_the_specification(alone, pairs)
    if not estimators and _differ_only_in_spread(functions, examinations):
        remarks.append(f"The means do not differ. {TRY_ESTIMATORS}")
    return remarks + _likely_misreadings(functions)


def _against_expected(
    functions: list[SampledFunction],
    expected: float,
    estimators: bool,
    false_alarm: float,
) -> list[Examination]:
    """Test each function's mean against `expected`, and record the faults.

    Unless they are estimators, the largest sample that passes lends its spread to the
    smaller ones, which may lack its rare large outcomes.
    """
    examinations = []
    lender: Mean | None = None
    most_trials_first = sorted(
        functions, key=lambda function: function.mean.trials, reverse=True
    )
    for function in most_trials_first:
        examination = differences.against_expected(
            function, expected, lender, false_alarm
        )
        examinations.append(examination)
        if examination.differences:
            difference = examination.differences[0]
            function.check.faults.append(difference.as_fault_of[function])
            # One number has no distribution to draw, so the reference's stands in.
            reference = functions[0]
            if function is not reference:
                function.check.picture = pictures.of_output(
                    function, reference, index=0, n=None
                )
        elif lender is None and not estimators:
            lender = function.mean
    return examinations


def _in_pairs(
    functions: list[SampledFunction],
    estimators: bool,
    asked_sizes: tuple[int, ...],
    false_alarm: float,
) -> list[Examination]:
    """Examine every two functions. `false_alarm` is for all of one function's pairs."""
    opponents = max(1, len(functions) - 1)
    each_pair = 2 * false_alarm / opponents  # a share from each of the two
    pairs = combinations(functions, 2)
    if estimators:
        sizes = _sizes_for_estimators(functions, asked_sizes)
        return [
            differences.between_estimators(a, b, sizes, each_pair) for a, b in pairs
        ]
    shapes = Shapes(functions)
    return [differences.between(a, b, shapes, each_pair) for a, b in pairs]


def _sizes_for_estimators(
    functions: list[SampledFunction], asked_sizes: tuple[int, ...]
) -> list[int | None]:
    """The sizes at which to compare their means, or only None if n does not matter.

    Two right samplers may leave their start at different speeds, so a small n is
    compared only if the user asked for it.
    """
    if not n_matters(functions, are_estimators=True):
        return [None]
    *smaller, largest = shared_sizes(functions)
    return [largest, *(n for n in smaller if n in asked_sizes)]


def _doubts_about_the_specification(
    alone: list[Examination], pairs: list[Examination]
) -> list[str]:
    """A remark if several functions all miss the expected mean, or the reference."""
    if _all_differ(alone) and not _any_differ(pairs):
        return [
            "They agree with each other, but not with the expected mean. Is it exact?"
        ]
    between_ports = [pair for pair in pairs if pair.is_between_ports]
    with_reference = [pair for pair in pairs if not pair.is_between_ports]
    if _all_differ(with_reference) and not _any_differ(alone + between_ports):
        return [
            "All the ports differ from the reference in the same way. They may share "
            "a bug, but the reference is worth checking too."
        ]
    return []


def _all_differ(examinations: list[Examination]) -> bool:
    return len(examinations) > 1 and all(each.differences for each in examinations)


def _any_differ(examinations: list[Examination]) -> bool:
    return any(each.differences for each in examinations)


def _examine_dependence(
    functions: list[SampledFunction], pairs: list[Examination], false_alarm: float
) -> None:
    for function in functions:
        if function.check.may_be_right:
            dependence.examine(function, pairs, false_alarm)


def _differ_only_in_spread(
    functions: list[SampledFunction], examinations: list[Examination]
) -> bool:
    """Whether some function is faulted although no mean differs.

    The examinations split `FALSE_ALARM` among many tests, and so miss small
    differences. Before we say that there is none, each pair is tested with all of it.
    """
    found = [each for examination in examinations for each in examination.differences]
    is_faulted = any(function.check.faults for function in functions)
    if not is_faulted or any(difference.in_the_mean for difference in found):
        return False
    means = [function.check.mean or function.mean for function in functions]
    return all(
        compare_alike(a, b).p_value > FALSE_ALARM for a, b in combinations(means, 2)
    )


def _likely_misreadings(functions: list[SampledFunction]) -> list[str]:
    """Remarks on how we may have misread the functions, if any of them disagrees."""
    if not any(function.check.faults for function in functions):
        return []
    remarks = []
    # A total is a sum over the n trials of a call.
    totals = [function.name for function in functions if function.first.is_a_total]
    if totals:
        remarks.append(
            f"A total cannot agree with a mean. In {listed(totals)}, divide it by n."
        )
    looped = [function.name for function in functions if function.check.is_one_a_call]
    if looped:
        remarks.append(
            f"Each call of {listed(looped)} was taken for one trial. If it runs many, "
            "name their number with another --trials-arg."
        )
    return remarks


def _explain_faults_by_replays(functions: list[SampledFunction]) -> None:
    for function in functions:
        if function.check.faults and replays_itself(function, functions):
            function.check.faults = [REPLAYS]  # the cause, in place of its symptoms


def _mark_the_suspicious(examinations: list[Examination]) -> None:
    """Mark the functions that passed, but came close to failing some test."""
    for examination in examinations:
        if examination.all_may_be_right and examination.nearest_miss <= SUSPICIOUS:
            for function in examination.functions:
                function.check.nearly_failed = True


def _record_timed_n(function: SampledFunction, estimators: bool) -> None:
    """A function is timed where its verdict holds, and its variance is known."""
    check = function.check
    check.timed_n = check.at_n
    if estimators:
        check.timed_n = check.at_n or function.first.largest_n
        check.variance = variance_between(function.first.means[check.timed_n])
