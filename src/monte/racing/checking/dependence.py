"""Whether a function's trials depend on each other, as they do when some are copies.

That is a difference between two functions only if one has more of it than the other.

A call runs n trials. Only the first output that it returns is examined. Each sign of
dependence is an `Excess`: a ratio and its p-value, so `min` gives the clearest.
"""

from monte.display.numbers import number
from monte.racing.checking.differences import Difference, Examination
from monte.racing.checking.sampled import SampledFunction
from monte.racing.checking.samples import OutputSample
from monte.racing.stats import spreads
from monte.racing.stats.samples import Calls
from monte.racing.stats.spreads import Excess, combined, more_repeats, more_variance

VARIES_LESS = 1e-5  # the p-value that earns a note

DEPENDENT = "its trials depend on each other, as in a Markov chain"


def examine(
    function: SampledFunction, pairs: list[Examination], false_alarm: float
) -> None:
    """Look for dependent trials, and add a difference to each pair that shows one.

    Dependence that the other functions share is only noted, since a right Markov chain
    has it. So are means that vary less than chance, as antithetic draws do on purpose.
    """
    pair_with = {
        other: pair
        for pair in pairs
        if function in pair.functions and pair.all_may_be_right
        for other in pair.functions
        if other is not function
    }
    if_independent = _means_if_independent(function, list(pair_with))
    differs = False
    if _looks_copied(function, if_independent, false_alarm):
        for other, pair in pair_with.items():
            if difference := _excess(function, other, false_alarm / len(pair_with)):
                pair.differences.append(difference)
                differs = True
    if differs:
        return
    if function.first.depends_on_n:
        function.check.notes.append(DEPENDENT)
    else:
        _note_any_lower_variance(function, if_independent)


def _looks_copied(
    function: SampledFunction, if_independent: list[Calls], false_alarm: float
) -> bool:
    """Whether outcomes repeat, or means vary, more than independent trials' would."""
    signs = [_repeats_itself(function.first)]
    signs += [_more_variance(function, means) for means in if_independent]
    return min(signs).p_value <= false_alarm / len(signs)


def _note_any_lower_variance(
    function: SampledFunction, if_independent: list[Calls]
) -> None:
    """Note it if the function's means vary less than independent trials' would."""
    signs = [_less_variance(function, means) for means in if_independent]
    clearest = min(signs, default=Excess())
    if clearest.p_value <= VARIES_LESS:
        function.check.varies_less = True
        ratio = number(1 / clearest.ratio, 2)
        function.check.notes.append(
            f"its means vary less than chance ({ratio} times "
            "the variance), as with antithetic draws"
        )


def _excess(
    function: SampledFunction, other: SampledFunction, false_alarm: float
) -> Difference | None:
    """The difference, if the function's trials are more dependent than the other's."""
    variance = _more_variance(function, other.first.means)
    repeats = _repeats_more(function.first, other.first)
    each_test = false_alarm / 2
    if variance.p_value <= each_test:
        excess = variance
        ratio = number(variance.ratio, 2)
        own = f"its mean has {ratio} times the variance of {other.name}'s"
        others = f"{function.name}'s mean has {ratio} times the variance of its own"
    elif repeats.p_value <= each_test:
        excess = repeats
        ratio = number(repeats.ratio, 2)
        own = f"{other.name} has {ratio} times as many different outcomes"
        others = f"it has {ratio} times as many different outcomes as {function.name}"
    else:
        return None
    where = f"with n={excess.n:,}"
    words = {
        function: f"{where}, {own}, as if trials were copied or skipped",
        other: f"{where}, {others}, as if {function.name} copied or skipped trials",
    }
    return Difference(
        excess.p_value, words, n=excess.n, in_the_mean=False, in_the_spread=True
    )


def _best_source_of_trials(
    function: SampledFunction, others: list[SampledFunction]
) -> OutputSample | None:
    """The sample that best shows how independent trials would vary, if any.

    Single outcomes are best, even its own, since shuffling them undoes any dependence.
    Failing those we trust an earlier function, as users put the plain version first.
    """
    for candidate in (function, *others):
        if candidate.first.outcomes:
            return candidate.first
    earlier = [other for other in others if other.place < function.place]
    if earlier:
        return earlier[0].first
    return None


def _means_if_independent(
    function: SampledFunction, others: list[SampledFunction]
) -> list[Calls]:
    """Models of the means that its calls would give, were its trials independent.

    One is made by grouping its own smaller calls, and another from the best source.
    """
    own = function.first.means
    from_smaller_calls = {n: spreads.regrouped(own, n, largest=n - 1) for n in own}
    models = [from_smaller_calls]
    if source := _best_source_of_trials(function, others):
        models.append({n: source.independent_means(n) for n in own})
    return models


def _more_variance(function: SampledFunction, model: Calls) -> Excess:
    own = function.first.means
    sizes = [n for n in own if n in model]
    return combined([more_variance(n, own[n], model[n], function.scale) for n in sizes])


def _less_variance(function: SampledFunction, model: Calls) -> Excess:
    own = function.first.means
    return combined([more_variance(n, model[n], own[n], function.scale) for n in own])


def _repeats_itself(output: OutputSample) -> Excess:
    """Whether equal outcomes are in one call more often than chance has them."""
    own = output.outcomes
    by_chance = {n: spreads.grouped(output.shuffled, n) for n in own}
    return combined([more_repeats(n, own[n], by_chance[n]) for n in own])


def _repeats_more(own: OutputSample, other: OutputSample) -> Excess:
    """Whether `own`'s calls have fewer distinct outcomes than `other`'s."""
    sizes = [n for n in own.outcomes if n in other.outcomes]
    return combined(
        [more_repeats(n, own.outcomes[n], other.outcomes[n]) for n in sizes]
    )
