"""Looking for differences: between two functions, or one and the expected mean.

A call runs n trials, and n is its size. Each thing that it returns is an output. A
`false_alarm` is the chance that a test may fail a right function.

Two right versions give the same distribution of results at one n, whether those are
means of independent trials, the states of a chain, or standard errors.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from monte.racing.checking.sampled import SampledFunction, shared_sizes
from monte.racing.checking.samples import OutputSample
from monte.racing.checking.shapes import Shapes
from monte.racing.stats import samples
from monte.racing.stats.samples import Mean, MeanTest

NOTICEABLE = 0.25  # a bias, against the mean or one trial's spread, that must be seen
TRIALS_TO_SEE_A_SPREAD = 100  # a bias of one trial's spread takes about so many
LEAST_CHANGE_SHOWN = 1e-4  # 0.01%


class Difference(NamedTuple):
    p_value: float
    as_fault_of: dict[SampledFunction, str]  # in words, for whichever gets the blame
    output: int = 0  # by its index
    n: int | None = None  # None for all sizes together
    in_the_mean: bool = True
    in_the_spread: bool = False  # of the calls' means, and not of single outcomes


class Power(NamedTuple):
    """What one test of a mean could have shown."""

    output: int
    n: int | None  # None for several sizes together
    smallest_bias: float | None
    noticeable_bias: float
    shortfall: float  # how many times the trials it would take to see that
    is_too_coarse: bool = False  # the allowance for rounding hides it, however many

    @property
    def is_enough(self) -> bool:
        return (
            self.smallest_bias is not None
            and self.smallest_bias <= self.noticeable_bias
        )


@dataclass(eq=False)
class Examination:
    """All the tests of one pair of functions, or of one against the expected mean."""

    functions: tuple[SampledFunction, ...]  # in the order that the user gave
    differences: list[Difference] = field(default_factory=list)
    powers: list[Power] = field(default_factory=list)
    nearest_miss: float = math.inf  # the least ratio of a p-value to its false alarm

    @property
    def is_between_ports(self) -> bool:
        return len(self.functions) == 2 and not self.functions[0].is_reference

    @property
    def all_may_be_right(self) -> bool:
        return all(function.check.may_be_right for function in self.functions)

    def finds(self, p_value: float, false_alarm: float) -> bool:
        """Whether the p-value is significant. It also updates `nearest_miss`."""
        self.nearest_miss = min(self.nearest_miss, p_value / false_alarm)
        return p_value <= false_alarm


def against_expected(
    function: SampledFunction,
    expected: float,
    lender: Mean | None,
    false_alarm: float,
) -> Examination:
    """Test a function's mean against the expected one.

    Its sample may lack a rare large outcome. So it borrows the spread of `lender`, a
    larger sample that should be alike. With none, we allow for one if it never varied.
    """
    examination = Examination((function,))
    if lender:
        own = samples.borrowing_spread(function.mean, lender)
    else:
        own = _allowing_for_a_rare_outcome(function.mean)
    truth = Mean(expected, is_exact=True)
    test = samples.compare_means(own, truth, false_alarm)
    n = function.first.largest_n
    power = _power(test, 0, n, means=[function.mean], outputs=[function.first])
    examination.powers.append(power)
    if examination.finds(test.p_value, false_alarm):
        where = f"with n={n:,}, " if function.first.drifts else ""
        words = {function: where + _differs(function.mean, "the expected", truth)}
        examination.differences.append(Difference(test.p_value, words))
    return examination


def between_estimators(
    a: SampledFunction,
    b: SampledFunction,
    sizes: Sequence[int | None],
    false_alarm: float,
) -> Examination:
    """Test only the two means, since estimators may differ in spread.

    They are tested at each of `sizes`, where None stands for overall.
    """
    examination = Examination((a, b))
    each_test = false_alarm / len(sizes)
    for n in sizes:
        ours = _estimate(a, n)
        theirs = _estimate(b, n)
        test = samples.compare_means(ours, theirs, each_test)
        power = _power(test, 0, n, means=[ours, theirs], outputs=[a.first, b.first])
        examination.powers.append(power)
        if examination.finds(test.p_value, each_test):
            words = _in_words(_where(a, 0, n), a, ours, b, theirs)
            examination.differences.append(Difference(test.p_value, words, n=n))
    return examination


def _estimate(function: SampledFunction, n: int | None) -> Mean:
    mean = function.first.mean_at(n) if n else function.mean
    return _allowing_for_a_rare_outcome(replace(mean, scale=function.scale))


def between(
    a: SampledFunction, b: SampledFunction, shapes: Shapes, false_alarm: float
) -> Examination:
    """Test two functions' means and distributions, and how their outputs relate.

    Each of those three kinds of test has `false_alarm` to share out.
    """
    examination = Examination((a, b))
    sizes = shared_sizes([a, b])
    tests_of_an_output = len(sizes) + 1  # at each size, and overall
    each_test = false_alarm / len(a.outputs) / tests_of_an_output
    for index in range(len(a.outputs)):
        if not any(each.outputs[index].depends_on_n for each in (a, b)):
            _test_means(examination, index, n=None, false_alarm=each_test)
        for n in reversed(sizes):
            _test_means(examination, index, n, each_test)
            _test_distributions(examination, shapes, index, n, each_test)
    _test_relations(examination, shapes, false_alarm)
    return examination


def _test_means(
    examination: Examination,
    index: int,
    n: int | None,
    false_alarm: float,
) -> None:
    """Test the means of output `index` in calls of size n, or overall if n is None."""
    a, b = examination.functions
    outputs = [a.outputs[index], b.outputs[index]]
    ours, theirs = (_mean_at(output, n) if n else output.mean for output in outputs)
    if index == 0:  # only the first output has a scale, which sets the rounding margin
        ours = replace(ours, scale=a.scale)
    test = samples.compare_alike(ours, theirs, false_alarm)
    power = _power(test, index, n, means=[ours, theirs], outputs=outputs)
    examination.powers.append(power)
    if examination.finds(test.p_value, false_alarm):
        words = _in_words(_where(a, index, n), a, ours, b, theirs)
        examination.differences.append(Difference(test.p_value, words, index, n))


def _mean_at(output: OutputSample, n: int) -> Mean:
    """The mean in calls of size n.

    Small calls may lack a rare outcome that the large ones have met, so they borrow
    their spread, unless that depends on n.
    """
    if output.depends_on_n:
        return output.mean_at(n)
    of_large_calls = output.mean_at(output.largest_n)
    return samples.borrowing_spread(output.mean_at(n), of_large_calls)


def _test_distributions(
    examination: Examination,
    shapes: Shapes,
    index: int,
    n: int,
    false_alarm: float,
) -> None:
    """Test the shares of output `index`'s outcomes that are at most some levels."""
    a, b = examination.functions
    p_value, level, a_share, b_share = shapes.compare_output(a, b, index, n)
    if examination.finds(p_value, false_alarm):
        differs = f"{_where(a, index, n)}its distribution differs from"
        words = {
            a: f"{differs} {b.name}'s: {_shares_in_words(level, a_share, b_share)}",
            b: f"{differs} {a.name}'s: {_shares_in_words(level, b_share, a_share)}",
        }
        difference = Difference(
            p_value,
            words,
            index,
            n,
            in_the_mean=False,
        )
        examination.differences.append(difference)


def _shares_in_words(level: float, own: float, other: float) -> str:
    shown = f"{level:.0f}" if level.is_integer() else f"{level:.4g}"
    return f"{own:.2%} of its outcomes are at most {shown}, against {other:.2%}"


def _test_relations(
    examination: Examination, shapes: Shapes, false_alarm: float
) -> None:
    """Test that any two outputs go together in one function as they do in the other."""
    a, b = examination.functions
    p_value, (first, second) = shapes.compare_jointly(a, b)
    if examination.finds(p_value, false_alarm):
        names = a.output_names
        differ = f"its outputs {names[first]} and {names[second]} go together"
        words = {
            a: f"{differ} otherwise than {b.name}'s do",
            b: f"{differ} otherwise than {a.name}'s do",
        }
        difference = Difference(p_value, words, output=second, in_the_mean=False)
        examination.differences.append(difference)


def _allowing_for_a_rare_outcome(mean: Mean) -> Mean:
    """The mean, with room for a rare outcome if its sample never varied.

    Such a sample may simply not have met one. `jump` is the size to allow for: that of
    the mean, but at least 1, as a sample of zeros gives no hint.
    """
    if mean.spread:
        return mean
    return replace(mean, jump=max(1.0, abs(mean.value)))


def _power(
    test: MeanTest,
    index: int,
    n: int | None,
    means: list[Mean],
    outputs: list[OutputSample],
) -> Power:
    """The bias that a test could see, the bias that matters, and the trials lacking."""
    widest_spread = max(mean.spread for mean in means)
    noticeable = _noticeable_bias(means, outputs)
    shortfalls = [
        _trials_to_see(noticeable, spread=mean.spread or widest_spread) / mean.trials
        for mean in means
    ]
    return Power(
        index,
        n,
        smallest_bias=test.smallest_bias,
        noticeable_bias=noticeable,
        shortfall=max(shortfalls),
        is_too_coarse=test.rounding > noticeable > 0,
    )


def _noticeable_bias(means: list[Mean], outputs: list[OutputSample]) -> float:
    """The least bias that matters: a share of one trial's spread, or of the mean."""
    spread = max(mean.spread for mean in means)
    largest_mean = max(abs(mean.value) for mean in means)
    # Copied trials inflate the spread that the calls imply, but not the outcomes' own.
    spread_of_outcomes = max(output.spread_of_outcomes for output in outputs)
    yardstick = spread_of_outcomes or spread or largest_mean
    if largest_mean and all(output.is_never_negative for output in outputs):
        # A rare event's spread is far above its mean.
        yardstick = min(yardstick, largest_mean)
    return NOTICEABLE * yardstick


def _trials_to_see(bias: float, spread: float) -> float:
    """The trials that would show this bias. If nothing varied, a rare event instead."""
    if bias and spread:
        return TRIALS_TO_SEE_A_SPREAD * math.pow(spread / bias, 2)
    return float(samples.NEVER_HAPPENS)


def _where(function: SampledFunction, index: int, n: int | None) -> str:
    """The start of a message, such as "with n=200, in output x, ". It may be empty."""
    where = ""
    if n:
        where = f"with n={n:,}, "
    if len(function.outputs) > 1:
        where += f"in output {function.output_names[index]}, "
    return where


def _in_words(
    where: str,
    a: SampledFunction,
    ours: Mean,
    b: SampledFunction,
    theirs: Mean,
) -> dict[SampledFunction, str]:
    """The difference between two means, worded as a fault of each function."""
    return {
        a: where + _differs(ours, f"{b.name}'s", theirs),
        b: where + _differs(theirs, f"{a.name}'s", ours),
    }


def _differs(mean: Mean, whose: str, other: Mean) -> str:
    words = f"its mean, {mean}, differs from {whose} {other}"
    if other.value:
        change = (mean.value - other.value) / abs(other.value)
        if abs(change) > LEAST_CHANGE_SHOWN:
            words += f", by {change:+.2%}"
    return words
