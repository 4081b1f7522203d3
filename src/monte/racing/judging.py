"""Do a user's functions agree? Which tests each gets, and who is blamed for a difference."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations

import numpy as np

from monte.display.numbers import number
from monte.racing.sampling import Floats, Sample
from monte.stats import samples as tests
from monte.stats.counts import FALSE_ALARM
from monte.stats.samples import Mean

FAMILIES = 4  # of tests: the mean twice, the distribution, the spread
VARIES_LESS = 1e-5  # the p-value that earns a note
COARSE = 0.25  # a smallest bias this large, against the mean or one trial's spread, says little


@dataclass
class Finding:
    """What the check found out about one function."""

    name: str
    sample: Sample | None = field(default=None, repr=False)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mean: Mean | None = None
    smallest_bias: float | None = None
    coarse: bool = False  # the budget was too small to tell

    @property
    def agrees(self) -> bool:
        return not self.faults


@dataclass(frozen=True, eq=False)
class _Port:
    """A function that ran to the end."""

    finding: Finding
    sample: Sample
    mean: Mean

    @property
    def name(self) -> str:
        return self.finding.name

    @cached_property
    def shuffled(self) -> Floats:
        """Its outcomes, with any tie between neighbours broken."""
        return np.random.default_rng(0).permutation(self.sample.outcomes)

    def independent_means(self, size: int) -> Floats:
        """What means of so many of its trials look like."""
        if len(self.shuffled):
            return tests.grouped(self.shuffled, size)
        return tests.regrouped(self.sample.means, size, size)


def judge(findings: list[Finding], expected: float | None) -> list[str]:
    """Add each function's faults and notes. Return remarks on the check as a whole."""
    false_alarm = FALSE_ALARM / FAMILIES / len(findings)
    means = [(x, tests.mean_of(x.sample.means)) for x in findings if x.sample]
    scale = max((mean.variance**0.5 for _, mean in means), default=0.0)
    for finding, mean in means:
        finding.mean = replace(mean, scale=scale)
    ports = [_Port(x, x.sample, x.mean) for x in findings if x.sample and x.mean]
    for port in ports:
        port.finding.faults += _ignored_seed(port, ports)
    ports = [port for port in ports if port.finding.agrees]
    if not ports:
        return []
    if expected is not None:
        _test_against_expected(ports, expected, false_alarm)

    base, remarks = _base(ports, findings[0].name, false_alarm)
    for port in ports:
        if port is not base:
            port.finding.faults += _differences(port, base, false_alarm)
            bias = tests.compare_means(port.mean, base.mean, false_alarm)[1]
            for each in (port, base) if port.finding.agrees else (port,):
                each.finding.smallest_bias = min(
                    filter(None, (each.finding.smallest_bias, bias)), default=None
                )
    right = [port for port in ports if port.finding.agrees]
    witness = next((port for port in right if len(port.shuffled)), base)
    for port in ports:
        _test_spread(port, port if len(port.shuffled) else witness, port in right, false_alarm)
        _note_if_coarse(port, alone=len(ports) == 1 and expected is None)

    if len(ports) > 1 and not right and not any(_differences(x, base, false_alarm) for x in ports):
        remarks.append(
            "The functions agree with each other, but not with the expected mean. Check that "
            "value, and that it has enough digits."
        )
    return remarks


def _base(ports: list[_Port], reference: str, false_alarm: float) -> tuple[_Port, list[str]]:
    """Whom the others are compared with: the reference, unless it is the odd one out."""
    first, *others = ports
    alone = (
        len(others) > 1
        and all(x.finding.agrees and _differences(x, first, false_alarm) for x in others)
        and not any(_differences(a, b, false_alarm) for a, b in combinations(others, 2))
    )
    if alone:
        who = f"The reference, {reference}," if first.name == reference else first.name
        return others[0], [
            f"{who} alone disagrees with all the others, which agree among themselves. Unless they "
            "share a mistake, it is the one that is wrong."
        ]
    return next((port for port in ports if port.finding.agrees), first), []


def _test_against_expected(ports: list[_Port], expected: float, false_alarm: float) -> None:
    lender = None
    for port in sorted(ports, key=lambda port: -port.mean.trials):
        p_value, bias = tests.compare_means(port.mean, Mean(expected), false_alarm, lender)
        port.finding.smallest_bias = bias
        if p_value <= false_alarm:
            port.finding.faults.append(_off(port.mean, f"the expected {expected:.7g}", expected))
        else:
            lender = lender or port.mean


def _differences(port: _Port, base: _Port, false_alarm: float) -> list[str]:
    found = []
    if tests.compare_means(port.mean, base.mean, false_alarm)[0] <= false_alarm:
        found.append(_off(port.mean, f"{base.name}'s {_written(base.mean)}", base.mean.value))
    shape = tests.compare_outcomes(port.sample.outcomes, base.sample.outcomes)
    if shape.p_value <= false_alarm:
        found.append(f"its distribution differs from {base.name}'s: {shape.detail}")
    return found


def _ignored_seed(port: _Port, ports: list[_Port]) -> list[str]:
    """A rare event can make every batch alike, so something must show that results do vary."""
    batches = port.sample.means
    size = max(batches)
    if (
        len(batches[size]) < 20
        or port.sample.reordered
        or any(np.ptp(means) for means in batches.values())
    ):
        return []
    by_size = np.ptp([means[0] for means in batches.values()]) > 1e-6 * abs(port.mean.value)
    if by_size or any(_varied(other.independent_means(n)) for other in ports for n in batches):
        return [f"the seed is ignored: {len(batches[size]):,} seeds all gave the same result"]
    return []


def _varied(means: Floats) -> bool:
    counts = np.unique(means.astype(np.float32), return_counts=True)[1]
    return len(means) >= 20 and counts.max() < len(means) / 2


def _test_spread(port: _Port, witness: _Port, same_outcomes: bool, false_alarm: float) -> None:
    """Its batches' means against means of independent trials, and of its own smaller batches."""
    results = []
    for size, means in port.sample.means.items():
        alike = [tests.regrouped(port.sample.means, size, size - 1)]
        if len(port.shuffled) or (same_outcomes and witness is not port):
            alike.append(witness.independent_means(size))
        results += [(*tests.compare_spread(means, x, port.mean.scale), size) for x in alike]
    if more := [x for x in results if x[0] > 1 and x[1] <= false_alarm / len(results) / 2]:
        ratio, _, size = min(more, key=lambda result: result[1])
        doubt = f" (or {witness.name} reduces variance; if so, put a plain version first)"
        port.finding.faults.append(
            f"its mean of {size:,} trials has {number(ratio, 2)} times the variance that so many "
            "allow, as if trials were copied or skipped"
            + doubt
            * (not len(witness.shuffled) and witness is not port)
        )
    elif less := [x for x in results if x[0] < 1 and x[1] <= VARIES_LESS]:
        port.finding.notes.append(
            f"its means vary less than those of independent trials ({number(min(less)[0], 2)} "
            "times the variance), as with antithetic draws. That is no fault"
        )


def _note_if_coarse(port: _Port, alone: bool) -> None:
    finding, mean = port.finding, port.mean
    if alone:
        finding.notes.append("there is no other function or expected mean to compare it with")
    elif finding.agrees:
        one_sided = all(
            x.min() >= 0 for x in (*port.sample.means.values(), port.shuffled) if len(x)
        )
        scale = mean.variance**0.5
        scale = min(scale, mean.value) if one_sided else scale
        if finding.smallest_bias is None or finding.smallest_bias > COARSE * (
            scale or abs(mean.value)
        ):
            finding.coarse = True
            finding.notes.append(
                f"the budget was too small to tell: after {mean.trials:,} trials, even a large "
                "bias could have been missed. Give the check more seconds"
            )


def _written(mean: Mean) -> str:
    return f"{mean.value:.6g} (standard error {mean.error:.2g})"


def _off(mean: Mean, other: str, value: float) -> str:
    by = f", by {(mean.value - value) / abs(value):+.2%}" if value else ""
    return f"its mean, {_written(mean)}, differs from {other}{by}"
