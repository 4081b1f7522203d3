"""Whether the tests that a function passed could have shown a fault that matters.

A port's evidence is its tests against the reference and against the expected mean.
Ports are often copied from each other, so their own agreement is none.

If results depend on n, as a Markov chain's do, a test is evidence only at its own n.
A *shortfall* is how many times as much sampling it would take to have enough.
"""

from monte.racing.checking.differences import Examination, Power
from monte.racing.checking.sampled import SampledFunction, n_matters, shared_sizes

# With fewer calls, trials could be copied unseen.
LEAST_CALLS_WITH_OUTCOMES = 30
LEAST_CALLS_WITH_MEANS = 100

SHORTFALL_MARGIN = 2  # so that the sampling we ask for does prove enough
LEAST_SHORTFALL = 3  # with little evidence, how much more it takes is itself unsure


def weigh(
    functions: list[SampledFunction],
    examinations: list[Examination],
    estimators: bool,
    asked_sizes: tuple[int, ...],
) -> None:
    """Record each function's detectable bias, and whether it has enough evidence.

    `asked_sizes` are the values of n at which the user wants a verdict too.
    """
    powers = {each: _powers_that_count(each, examinations) for each in functions}
    # A fault can make a port's results depend on n, which says nothing of the work.
    not_faulted = [each for each in functions if not each.check.faults]
    n = None
    if n_matters(not_faulted or functions, estimators):
        n = _largest_n_with_evidence(powers)

    for function, its_powers in powers.items():
        check = function.check
        check.at_n = n
        outputs_compared = {power.output for power in its_powers}
        check.is_first_output_only = estimators or outputs_compared == {0}
        if not its_powers:
            continue
        check.largest_n_compared = max(power.n or 0 for power in its_powers)
        check.smallest_bias = _smallest_bias(_at(n, its_powers))
        if check.is_disputed:
            continue
        shortfalls = _shortfalls_in_calls(function, estimators)
        for size in (n, *asked_sizes) if n else (None,):
            at_this_size = _at(size, its_powers)
            if size and not at_this_size:
                check.sizes_not_compared.append(size)
            for too_weak in _too_weak_by_output(function, at_this_size):
                shortfalls.append(min(power.shortfall for power in too_weak))
                check.is_too_coarse |= all(power.is_too_coarse for power in too_weak)
        shortfalls += _shortfalls_in_size(function, reference=functions[0])

        check.has_enough_evidence = not shortfalls and not check.sizes_not_compared
        more_trials_would_help = not check.is_too_coarse  # else rounding hides a fault
        if shortfalls and more_trials_would_help:
            check.shortfall = max(LEAST_SHORTFALL, SHORTFALL_MARGIN * max(shortfalls))


def _powers_that_count(
    function: SampledFunction, examinations: list[Examination]
) -> list[Power]:
    """What each test of the function's means could have shown, if it is evidence.

    A test between two ports is not, nor is one against a function that may be wrong.
    """
    powers = []
    for examination in examinations:
        if function not in examination.functions or examination.is_between_ports:
            continue
        others = [other for other in examination.functions if other is not function]
        if all(other.check.may_be_right for other in others):
            powers += examination.powers
    return powers


def _at(n: int | None, powers: list[Power]) -> list[Power]:
    """Those of the tests at size n, or all of them if n does not matter."""
    return [power for power in powers if n is None or power.n == n]


def _largest_n_with_evidence(powers: dict[SampledFunction, list[Power]]) -> int:
    """Of the sizes at which the most functions have enough evidence, the largest."""

    def has_evidence(function: SampledFunction, n: int) -> bool:
        at_n = _at(n, powers[function])
        return bool(at_n) and not _too_weak_by_output(function, at_n)

    def merit(n: int) -> tuple[int, int]:
        return sum(has_evidence(function, n) for function in powers), n

    return max(shared_sizes(list(powers)), key=merit)


def _smallest_bias(powers: list[Power]) -> float | None:
    biases = [power.smallest_bias for power in powers if power.output == 0]
    return min((bias for bias in biases if bias), default=None)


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


def _shortfalls_in_calls(function: SampledFunction, estimators: bool) -> list[float]:
    """It takes more calls to see copied trials in means alone, if we look for them."""
    looks_for_copies = not estimators
    least_calls = LEAST_CALLS_WITH_OUTCOMES
    if looks_for_copies and not function.first.outcomes:
        least_calls = LEAST_CALLS_WITH_MEANS
    if function.first.calls < least_calls:
        return [least_calls / function.first.calls]
    return []


def _shortfalls_in_size(
    function: SampledFunction, reference: SampledFunction
) -> list[float]:
    """For each size that was not compared because its calls did not fit the budget."""
    affordable_n = min(function.sample.affordable_n, reference.sample.affordable_n)
    sizes = function.check.sizes_not_compared
    return [n / affordable_n for n in sizes if n > affordable_n]
