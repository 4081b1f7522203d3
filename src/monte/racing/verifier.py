"""Testing the timed calls of a function against its own calls in the check."""

from dataclasses import replace

import numpy as np

from monte.racing.checking.samples import OutputSample
from monte.racing.qualifying import CheckedFunction
from monte.racing.stats import samples, spreads
from monte.schema import Verification
from monte.stats.counts import WRONGLY_REFUSED, Floats
from monte.system.errors import ContenderError


def verify(
    checked: CheckedFunction,
    n: int,
    means: dict[str, list[float]],
    verification: Verification,
) -> Verification:
    """`means` are those of some timed calls, by output. A difference is raised.

    If results depend on n, they are tested only against calls of the same size.
    """
    sample = checked.sample
    timed = {name: np.array(means[name]) for name in sample.outputs}
    first = next(iter(timed.values()))
    verification = replace(
        verification, games_after=n * len(first), observed=float(first.mean())
    )
    if checked.check.at_n and n not in sample.first.means:
        return replace(verification, passed=None)

    compared = list(sample.outputs)
    if checked.check.is_first_output_only:
        compared = compared[:1]
    scale = sample.first.mean.spread
    p_values = [
        _test_mean(timed[name], sample.outputs[name], n, scale) for name in compared
    ]
    _test_spread(first, sample.first, n, scale)
    return replace(verification, p_value=min(p_values))


def _test_mean(means: Floats, output: OutputSample, n: int, scale: float) -> float:
    nearest = n if n in output.means else output.largest_n
    timed = samples.mean_of({n: means})
    before = replace(output.mean_at(nearest), scale=scale)
    p_value = samples.compare_alike(timed, before).p_value
    if p_value <= WRONGLY_REFUSED:
        raise ContenderError(
            f"its mean was {timed} with n={n:,}, but {before} in the check"
        )
    return p_value


def _test_spread(means: Floats, output: OutputSample, n: int, scale: float) -> None:
    if n in output.means:
        expected = output.means[n]
    elif output.is_autocorrelated:  # smaller calls would show too little spread
        return
    else:
        divisors = [size for size in output.means if n % size == 0]
        nearest = {size: output.means[size] for size in divisors[-2:]}
        expected = spreads.regrouped(nearest, n, largest=n)
    excess = spreads.more_variance(n, means, expected, scale)
    if excess.p_value <= WRONGLY_REFUSED:
        raise ContenderError(
            f"its mean had {excess.ratio:.2g} times the variance that n={n:,} allows, "
            "as if trials were copied or skipped"
        )
