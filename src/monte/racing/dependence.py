"""Whether a port's trials depend on each other, as they do when some are copies.

That is a fault only where another port shows that they need not.
"""

from monte.display.numbers import number
from monte.racing import pictures
from monte.racing.ports import Port
from monte.racing.samples import OutputSample
from monte.stats import spreads
from monte.stats.samples import Calls
from monte.stats.spreads import Excess

VARIES_LESS = 1e-5  # the p-value that earns a note


def examine(port: Port, others: list[Port], false_alarm: float) -> None:
    """`others` are those that may be right. Adds to the port's faults or notes."""
    witness = _witness(port, others)
    signs = [_repeats_itself(port.first)]
    signs += [_more_variance(port, model) for model in _models(port, witness)]
    if min(signs).p_value <= false_alarm / len(signs):
        _blame_or_note(port, others, false_alarm)
    elif port.first.drifts:
        _note_dependence(port)
    else:
        _note_any_lower_variance(port, witness)


def _note_any_lower_variance(port: Port, witness: OutputSample | None) -> None:
    less = [_less_variance(port, model) for model in _models(port, witness)]
    if less and min(less).p_value <= VARIES_LESS:
        port.check.varies_less = True
        ratio = number(1 / min(less).ratio, 2)
        port.check.notes.append(
            f"its means vary less than chance ({ratio} times "
            "the variance), as with antithetic draws"
        )


def _blame_or_note(port: Port, others: list[Port], false_alarm: float) -> None:
    share = false_alarm / max(1, 2 * len(others))
    for other in others:
        variance = _more_variance(port, other.first.means)
        repeats = _repeats_more(port.first, other.first)
        if variance.p_value <= share:
            ratio = number(variance.ratio, 2)
            fault = (
                f"with n={variance.n:,}, its mean has {ratio} "
                f"times the variance of {other.name}'s, as if trials were copied or "
                "skipped"
            )
        elif repeats.p_value <= share:
            ratio = number(repeats.ratio, 2)
            fault = (
                f"with n={repeats.n:,}, {other.name} has {ratio} "
                "times as many different outcomes, as if trials were copied or skipped"
            )
        else:
            continue
        port.check.faults.append(fault)
        n = min(variance, repeats).n
        port.check.picture = pictures.of_means(port, other, 0, n)
        return
    _note_dependence(port)


def _note_dependence(port: Port) -> None:
    port.check.dependent = True
    port.check.notes.append(
        "its trials depend on each other, as in a Markov chain, so n may matter"
    )


def _witness(port: Port, others: list[Port]) -> OutputSample | None:
    """Whose trials best show how independent ones would vary: any single outcomes."""
    for candidate in (port, *others):
        if candidate.first.outcomes:
            return candidate.first
    earlier = [other for other in others if other.place < port.place]
    if earlier:
        return earlier[0].first
    return None


def _models(port: Port, witness: OutputSample | None) -> list[Calls]:
    """Ways to make the means that its calls would give, with independent trials."""
    own = port.first.means
    from_smaller_calls = {}
    for n in own:
        from_smaller_calls[n] = spreads.regrouped(own, n, largest=n - 1)
    models = [from_smaller_calls]
    if witness:
        models.append({n: witness.independent_means(n) for n in own})
    return models


def _more_variance(port: Port, model: Calls) -> Excess:
    own = port.first.means
    by_size = []
    for n in own:
        if n in model:
            excess = spreads.more_variance(n, own[n], model[n], port.scale)
            by_size.append(excess)
    return spreads.combined(by_size)


def _less_variance(port: Port, model: Calls) -> Excess:
    own = port.first.means
    by_size = []
    for n in own:
        excess = spreads.more_variance(n, model[n], own[n], port.scale)
        by_size.append(excess)
    return spreads.combined(by_size)


def _repeats_itself(output: OutputSample) -> Excess:
    """Whether equal outcomes are in one call more often than chance has them."""
    by_size = []
    for n, rows in output.outcomes.items():
        by_chance = spreads.grouped(output.shuffled, n)
        excess = spreads.more_repeats(n, rows, by_chance)
        by_size.append(excess)
    return spreads.combined(by_size)


def _repeats_more(own: OutputSample, other: OutputSample) -> Excess:
    by_size = []
    for n, rows in own.outcomes.items():
        if n in other.outcomes:
            excess = spreads.more_repeats(n, rows, other.outcomes[n])
            by_size.append(excess)
    return spreads.combined(by_size)
