"""Testing the timed calls of a function against its own calls in the check."""

from dataclasses import replace

import numpy as np

from monte.checking.functions.samples import OutputSample
from monte.racing.qualifying import CheckedFunction
from monte.schema import Verification
from monte.stats import samples, spreads
from monte.stats.counts import WRONGLY_REFUSED, Floats
from monte.system.errors import ContenderError


def verify(
    checked: CheckedFunction,
    n: int,
    means: dict[str, list[float]],
    verification: Verification,
) -> Verification:
    """`means` are those of some timed calls, by output. A difference is raised."""
    outputs = checked.sample.outputs
    timed = {name: np.array(means[name]) for name in outputs}
    testable = [name for name in outputs if _is_testable(outputs[name], n)]
    scale = checked.sample.first.mean.spread
    p_values = [_test_mean(timed[name], outputs[name], n, scale) for name in testable]
    first = next(iter(timed.values()))
    if not checked.check.dependent:
        _test_spread(first, checked.sample.first, n, scale)
    return replace(
        verification,
        passed=verification.passed if testable == list(outputs) else None,
        games_after=n * len(first),
        p_value=min(p_values, default=1.0),
        observed=float(first.mean()),
    )


def _is_testable(output: OutputSample, n: int) -> bool:
    """A mean that may depend on n is known only at the sizes of the check."""
    if n in output.means:
        return True
    return len(output.means) > 1 and not output.drifts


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
    if output.drifts:
        return
    # Far smaller calls would show too little spread for a chain.
    divisors = [size for size in output.means if n % size == 0]
    nearest = {size: output.means[size] for size in divisors[-2:]}
    expected = spreads.regrouped(nearest, n, largest=n)
    excess = spreads.more_variance(n, means, expected, scale)
    if excess.p_value <= WRONGLY_REFUSED:
        raise ContenderError(
            f"its mean had {excess.ratio:.2g} times the variance that n={n:,} allows, "
            "as if trials were copied or skipped"
        )
