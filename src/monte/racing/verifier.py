"""Testing the timed calls of a function against its own calls in the check."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from monte.racing.checking import Entrant
from monte.racing.samples import OutputSample
from monte.schema import Verification
from monte.stats import samples, spreads
from monte.stats.counts import Floats
from monte.system.errors import ContenderError
from monte.timing.session import WRONGLY_REFUSED


class SampleVerifier:
    def __init__(self, entrant: Entrant, n: int, from_the_check: Verification) -> None:
        self._entrant = entrant
        self._n = n
        self._from_the_check = from_the_check
        self._scale = entrant.sample.first.mean.spread
        self._means: dict[str, list[float]] = defaultdict(list)  # by output

    def take(self, result: object) -> None:
        reader = self._entrant.sample.reader
        for name, values in reader.read(result, self._n).items():
            self._means[name].append(values.mean())

    def verdict(self) -> Verification:
        outputs = self._entrant.sample.outputs
        timed = {name: np.array(self._means[name]) for name in outputs}
        testable = [name for name in outputs if self._is_testable(outputs[name])]
        p_values = [self._test_mean(timed[name], outputs[name]) for name in testable]
        first = next(iter(timed.values()))
        self._test_spread(first)
        return replace(
            self._from_the_check,
            passed=self._from_the_check.passed if testable == list(outputs) else None,
            games_after=self._n * len(first),
            p_value=min(p_values, default=1.0),
            observed=float(first.mean()),
        )

    def _is_testable(self, checked: OutputSample) -> bool:
        """A mean that may depend on n is known only at the sizes of the check."""
        if self._n in checked.means:
            return True
        return len(checked.means) > 1 and not checked.drifts

    def _test_mean(self, means: Floats, checked: OutputSample) -> float:
        n = self._n if self._n in checked.means else checked.largest_n
        timed = samples.mean_of({self._n: means})
        before = replace(checked.mean_at(n), scale=self._scale)
        p_value = samples.compare_alike(timed, before).p_value
        if p_value <= WRONGLY_REFUSED:
            raise ContenderError(
                f"its mean was {timed} with n={self._n:,}, but {before} in the check"
            )
        return p_value

    def _test_spread(self, means: Floats) -> None:
        checked = self._entrant.sample.first
        if self._entrant.check.dependent or checked.drifts:
            return
        # Far smaller calls would show too little spread for a chain.
        divisors = []
        for n in checked.means:
            if self._n % n == 0:
                divisors.append(n)
        nearest = {n: checked.means[n] for n in divisors[-2:]}
        expected = spreads.regrouped(nearest, self._n, largest=self._n)
        excess = spreads.more_variance(self._n, means, expected, self._scale)
        if excess.p_value <= WRONGLY_REFUSED:
            raise ContenderError(
                f"its mean had {excess.ratio:.2g} times the variance that "
                f"n={self._n:,} allows, as if trials were copied or skipped"
            )
