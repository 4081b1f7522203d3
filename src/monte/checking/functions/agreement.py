"""Do a user's functions agree? The steps from their samples to their verdicts.

The first function is the reference. *Estimators* are functions that are meant to share
only a mean, so nothing else is compared. A `false_alarm` is the chance that a test may
fail a right function.
"""

from itertools import combinations

from monte.checking.functions import blame, dependence, differences, pictures
from monte.checking.functions.differences import Examination, Power
from monte.checking.functions.sampled import SampledFunction, line_up, replays_itself
from monte.checking.functions.samples import Sample
from monte.checking.functions.shapes import Shapes
from monte.checking.functions.verdicts import FunctionCheck
from monte.display.text import listed
from monte.stats.counts import FALSE_ALARM
from monte.stats.samples import Mean, compare_alike, variance_between

FAMILIES = 5  # of tests: the mean twice, the distribution, relations, the spread
# A test that would have failed at so many times its rate of false alarms is suspicious.
SUSPICIOUS = 200

# With fewer calls, trials could be copied unseen.
LEAST_CALLS_WITH_OUTCOMES = 30
LEAST_CALLS_WITH_MEANS = 100

SHORTFALL_MARGIN = 2  # so that the sampling we ask for does prove enough
LEAST_SHORTFALL = 3  # with little evidence, how much more it takes is itself unsure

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
) -> list[str]:
    """Fill in the check of each function that has a sample. Returns remarks on all."""
    with_samples = [check for check in checks if check.name in samples]
    functions = [
        SampledFunction(check, samples[check.name], place)
        for place, check in enumerate(with_samples)
    ]
    functions = line_up(functions, are_estimators=estimators)
    # Bonferroni's correction: each function has this much for each family of tests.
    each_family = false_alarm / FAMILIES / len(checks)

    alone = []  # each function by itself, against the expected mean
    if expected is not None:
        alone = _against_expected(functions, expected, estimators, each_family)
    pairs = _in_pairs(functions, estimators, each_family)
    examinations = alone + pairs
    remarks = blame.assign(functions, pairs)
    if _all_miss_the_expected(alone, pairs):
        remarks.append(
            "They agree with each other, but not with the expected mean. Is it exact?"
        )

    if not estimators:
        _examine_dependence(functions, each_family)
        if _differ_only_in_spread(functions, examinations):
            remarks.append(f"The means do not differ. {TRY_ESTIMATORS}")
    remarks += _likely_misreadings(functions)
    _explain_faults_by_replays(functions)
    _mark_the_suspicious(examinations)
    for function in functions:
        _record_variance(function)
        _weigh_the_evidence(function, examinations, estimators)
    return remarks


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
    false_alarm: float,
) -> list[Examination]:
    """Examine every two functions. `false_alarm` is for all of one function's pairs."""
    opponents = max(1, len(functions) - 1)
    each_pair = 2 * false_alarm / opponents  # a share from each of the two
    pairs = combinations(functions, 2)
    if estimators:
        return [differences.between_estimators(a, b, each_pair) for a, b in pairs]
    shapes = Shapes(functions)
    return [differences.between(a, b, shapes, each_pair) for a, b in pairs]


def _all_miss_the_expected(alone: list[Examination], pairs: list[Examination]) -> bool:
    if len(alone) < 2 or any(pair.differences for pair in pairs):
        return False
    return all(examination.differences for examination in alone)


def _examine_dependence(functions: list[SampledFunction], false_alarm: float) -> None:
    right_so_far = [function for function in functions if function.check.may_be_right]
    for function in right_so_far:
        others = [other for other in right_so_far if other is not function]
        dependence.examine(function, others, false_alarm)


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
    return all(
        compare_alike(a.mean, b.mean).p_value > FALSE_ALARM
        for a, b in combinations(functions, 2)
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
        checks = [function.check for function in examination.functions]
        all_passed = all(check.may_be_right for check in checks)
        if all_passed and examination.nearest_miss <= SUSPICIOUS:
            for check in checks:
                check.nearly_failed = True


def _record_variance(function: SampledFunction) -> None:
    """Record how much its largest calls vary, for ranking estimators by efficiency."""
    output = function.first
    function.check.variance = variance_between(output.means[output.largest_n])


def _weigh_the_evidence(
    function: SampledFunction,
    examinations: list[Examination],
    estimators: bool,
) -> None:
    """Record whether the tests that it passed could have shown a fault that matters.

    If not, record the shortfall: how many times as much sampling that would take.
    """
    check = function.check
    powers = _powers_that_count(function, examinations)
    biases = [power.smallest_bias for power in powers if power.output == 0]
    check.smallest_bias = min((bias for bias in biases if bias), default=None)
    if not powers or check.suspect:
        return

    shortfalls = []
    for its_powers in _too_weak_by_output(function, powers):
        shortfalls.append(min(power.shortfall for power in its_powers))
        check.is_too_coarse |= all(power.is_too_coarse for power in its_powers)
    least_calls = _least_calls(function, estimators)
    if function.first.calls < least_calls:
        shortfalls.append(least_calls / function.first.calls)

    check.has_enough_evidence = not shortfalls
    more_trials_would_help = not check.is_too_coarse  # else rounding hides the fault
    if shortfalls and more_trials_would_help:
        check.shortfall = max(LEAST_SHORTFALL, SHORTFALL_MARGIN * max(shortfalls))


def _too_weak_by_output(
    function: SampledFunction, powers: list[Power]
) -> list[list[Power]]:
    """The powers of each output in which no test could have shown a bias that matters.

    An extra output that never varied is taken for a constant, and needs no evidence.
    The first always does, since it may only have missed a rare event.
    """
    too_weak = []
    for index, output in enumerate(function.outputs):
        its_powers = [power for power in powers if power.output == index]
        is_a_constant = index > 0 and not output.ever_varied
        if not its_powers or is_a_constant:
            continue
        if not any(power.is_enough for power in its_powers):
            too_weak.append(its_powers)
    return too_weak


def _least_calls(function: SampledFunction, estimators: bool) -> int:
    """It takes more calls to see copied trials in means alone, if we look for them."""
    looks_for_copies = not estimators
    if looks_for_copies and not function.first.outcomes:
        return LEAST_CALLS_WITH_MEANS
    return LEAST_CALLS_WITH_OUTCOMES


def _powers_that_count(
    function: SampledFunction, examinations: list[Examination]
) -> list[Power]:
    """What each test of the function's means could have shown.

    A test against a function that is blamed or suspected is no evidence.
    """
    powers = []
    for examination in examinations:
        others = [other for other in examination.functions if other is not function]
        others_may_be_right = all(other.check.may_be_right for other in others)
        if function in examination.functions and others_may_be_right:
            powers += examination.powers
    return powers
