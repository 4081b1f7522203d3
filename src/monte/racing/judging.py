"""Do a user's functions agree? Which tests each pair gets, and who is blamed for a difference.

The independent unit is the call. Two right versions give the same distribution of results at one
n, whether those are means of independent trials, of a chain, or standard errors.
"""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import Literal

import numpy as np

from monte.display.numbers import number
from monte.racing.sampling import Floats, Output, Sample
from monte.stats import samples as tests
from monte.stats.counts import FALSE_ALARM
from monte.stats.samples import Mean
from monte.system.faults import FaultKind

Verdict = Literal["agrees", "cannot tell", "disagrees", "failed"]

FAMILIES = 4  # of tests: the mean twice, the distribution, the spread
VARIES_LESS = 1e-5  # the p-value that earns a note
COARSE = 0.25  # a smallest bias this large, against the mean or one trial's spread, says little
NEVER_VARIES = 10**6  # trials; fewer may only have missed a rare event


@dataclass
class Finding:
    """What the check found out about one function."""

    name: str
    sample: Sample | None = field(default=None, repr=False)
    faults: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    mean: Mean | None = None  # of its first output, in its largest calls
    smallest_bias: float | None = None
    coarse: bool = False  # there is too little evidence that it agrees
    shortfall: float = 0.0  # how many times the budget would give enough, if any would
    failure: FaultKind | None = None  # if it broke down, and did not merely disagree
    dependent: bool = False  # its trials are, as in a chain

    @property
    def trials(self) -> int:
        return int(self.mean.trials) if self.mean else 0

    @property
    def verdict(self) -> Verdict:
        if self.faults:
            return "failed" if self.failure or not self.mean else "disagrees"
        return "cannot tell" if self.coarse else "agrees"


class _Port:
    """A function that ran to the end, with its outputs in the reference's order."""

    def __init__(self, finding: Finding, outputs: dict[str, Output], order: list[str]) -> None:
        self.finding, self.name = finding, finding.name
        self.outputs = {x: outputs[x] for x in order} if outputs.keys() == set(order) else outputs
        self.first = next(iter(self.outputs.values()))
        self.mean = tests.mean_of(dict([*self.first.means.items()][-2:]))

    @cached_property
    def shuffled(self) -> Floats:
        """Its outcomes, with any tie between neighbours broken."""
        every = np.concatenate([np.empty(0), *map(np.ravel, self.first.outcomes.values())])
        return np.random.default_rng(0).permutation(every)

    def independent_means(self, size: int) -> Floats:
        """What means of so many of its trials would look like, were they independent."""
        if len(self.shuffled):
            return tests.grouped(self.shuffled, size)
        return tests.regrouped(self.first.means, size, size)


def judge(findings: list[Finding], expected: float | None) -> list[str]:
    """Add each function's faults and notes. Return remarks on the check as a whole."""
    ports = _comparable([(x, x.sample.outputs) for x in findings if x.sample])
    false_alarm = FALSE_ALARM / FAMILIES / len(findings)
    biases: dict[tuple[_Port, _Port], float | None] = {}
    lender = None
    for port in sorted(ports, key=lambda port: -port.mean.trials) if expected is not None else ():
        truth = Mean(expected or 0.0)
        p_value, biases[port, port] = tests.compare_means(port.mean, truth, false_alarm, lender)
        if p_value <= false_alarm:
            port.finding.faults.append(_off(port.mean, "the expected", truth))
        lender = lender or (None if port.finding.faults else port.mean)

    each = false_alarm * 2 / max(1, len(ports) - 1)
    clashes = {}
    for a, b in combinations(ports, 2):
        biases[a, b], found = _differences(a, b, each)
        if found:
            clashes[a, b], clashes[b, a] = found[:2]
    remarks = _blame(ports, clashes)
    if len(ports) > 1 and not clashes and all(port.finding.faults for port in ports):
        remarks.append("They agree with each other, but not with the expected mean. Is it exact?")
    right = [port for port in ports if not port.finding.faults]
    for port in right:
        _test_spread(port, right, false_alarm)
    for port in ports:
        pairs = (pair for pair in biases if port in pair)
        sound = [x for x in pairs if all(y is port or not y.finding.faults for y in x)]
        _weigh(port, [biases[pair] for pair in sound])
    return remarks


def _comparable(samples: list[tuple[Finding, dict[str, Output]]]) -> list[_Port]:
    """Those that vary with the seed, and have as many outputs as the first."""
    ports = [_Port(*each, order=[*samples[0][1]]) for each in samples]
    scale = max((port.mean.variance**0.5 for port in ports), default=0.0)
    for port in ports:
        port.mean = port.finding.mean = replace(port.mean, scale=scale)
        if (count := len(port.outputs)) != (wanted := len(ports[0].outputs)):
            port.finding.faults = [f"it returns {count} outputs, but {ports[0].name} {wanted}"]
        elif _ignores_the_seed(port, ports):
            port.finding.faults = ["the seed is ignored: every seed gave the same result"]
        port.finding.failure = "wrong" if port.finding.faults else None
    return [port for port in ports if not port.finding.faults]


def _ignores_the_seed(port: _Port, ports: list[_Port]) -> bool:
    """A rare event can make every call alike, so something must show that results should vary."""
    calls, outputs = port.first.means, port.outputs.values()
    every = [x for each in outputs for x in (*each.means.values(), *each.outcomes.values())]
    if len(calls[max(calls)]) < 20 or any(np.ptp(x, axis=0).any() for x in every):
        return False
    by_size = np.ptp([means[0] for means in calls.values()]) > 1e-6 * abs(port.mean.value)
    alike = (other.independent_means(n).astype(np.float32) for other in ports for n in calls)
    varied = (np.unique(x, return_counts=True)[1].max() < len(x) / 2 for x in alike if len(x) >= 20)
    return bool(by_size or port.mean.trials >= NEVER_VARIES or any(varied))


def _differences(a: _Port, b: _Port, false_alarm: float) -> tuple[float | None, list[str]]:
    """The least bias that would show in the first output, and each fault: as a's, then as b's."""
    sizes = sorted(a.first.means.keys() & b.first.means.keys(), reverse=True)
    share, biases, faults = false_alarm / len(a.outputs) / (len(sizes) + 1), [], []
    for (name, ours), theirs in zip(a.outputs.items(), b.outputs.values(), strict=True):
        for n in (0, *sizes):  # first all together, and then each by itself
            where = f"with n={n:,}, " * bool(n) + f"in output {name}, " * (len(a.outputs) > 1)
            pair = (tests.mean_of({n: z.means[n]}) for z in (ours, theirs))
            means = pair if n else tests.in_proportion(ours.means, theirs.means)
            x, y = (replace(z, scale=a.mean.scale * (ours is a.first)) for z in means)
            p_value, bias = tests.compare_means(x, y, share)
            biases += [bias] if bias and ours is a.first else []
            if p_value <= share:
                faults += [where + _off(x, f"{b.name}'s", y), where + _off(y, f"{a.name}'s", x)]
            if n in ours.outcomes and n in theirs.outcomes:
                p_value, detail = tests.compare_outcomes(ours.outcomes[n], theirs.outcomes[n])
                for z in (b, a) if p_value <= share else ():
                    faults.append(f"{where}its distribution differs from {z.name}'s: {detail}")
    return min(biases, default=None), faults


def _blame(ports: list[_Port], clashes: dict[tuple[_Port, _Port], str]) -> list[str]:
    """Take out whoever clashes with the most others, until none do. A tie favours the reference."""
    remarks = []
    while left := [port for port in ports if not port.finding.faults]:
        against = {a: [b for b in left if (a, b) in clashes] for a in left}
        if not (most := max(map(len, against.values()))):
            break
        worst, reference = [port for port in left if len(against[port]) == most], left[0]
        if worst == [reference]:
            who = f"The reference, {reference.name}," if reference is ports[0] else reference.name
            remarks.append(f"{who} alone disagrees, so it is wrong, unless all the others are.")
        else:
            opposed = [port for port in worst if reference in against[port]]
            worst = opposed or [port for port in worst if port is not reference]
        for port in worst:
            port.finding.faults.append(clashes[port, against[port][0]])
    return remarks


def _test_spread(port: _Port, right: list[_Port], false_alarm: float) -> None:
    """Dependent trials are a fault only where another version shows that they need not be."""
    witness = next((x for x in (port, *right) if len(x.shuffled)), right[0])
    alone, beside = [], []
    for n, means in port.first.means.items():
        alike = [tests.regrouped(port.first.means, n, n - 1)]
        alike += [witness.independent_means(n)] if len(port.shuffled) or witness is not port else []
        alone += [tests.compare_spread(means, x, port.mean.scale) for x in alike]
        for other in (x for x in right if x is not port and n in x.first.means):
            found = tests.compare_spread(means, other.first.means[n], port.mean.scale)
            beside.append((*found, n, other.name))
    finding = port.finding
    dependent = any(ratio > 1 and p_value <= false_alarm / len(alone) for ratio, p_value in alone)
    more = [x for x in beside if x[0] > 1 and x[1] <= false_alarm / len(beside) / 2]
    if dependent and more:
        ratio, _, n, other_name = min(more, key=lambda each: each[1])
        advice = " (if that one reduces variance, put a plain one first)"
        finding.faults.append(
            f"with n={n:,}, its mean has {number(ratio, 2)} times the variance of {other_name}'s, "
            f"as if trials were copied or skipped{advice * (not len(witness.shuffled))}"
        )
    elif dependent:
        finding.dependent = True
        finding.notes.append("its trials depend on each other, as in a chain, so n may matter")
    elif less := [ratio for ratio, p_value in alone if ratio < 1 and p_value <= VARIES_LESS]:
        how = f"{number(min(less), 2)} times the variance"
        finding.notes.append(f"its means vary less than chance ({how}), as with antithetic draws")


def _weigh(port: _Port, biases: list[float | None]) -> None:
    """Whether the comparisons that it passed could have shown a bias that matters."""
    finding, mean = port.finding, port.mean
    finding.smallest_bias = bias = min(filter(None, biases), default=None)
    one_sided = all(x.min() >= 0 for x in (*port.first.means.values(), port.shuffled) if len(x))
    scale = min(mean.variance**0.5, mean.value) if one_sided else mean.variance**0.5
    enough = COARSE * (scale or abs(mean.value))
    finding.coarse = bias is None or bias > enough
    if finding.coarse and biases:
        needed = 100 * mean.variance / enough**2 if enough else tests.NEVER_HAPPENS  # trials
        finding.shortfall = max(3.0, 2 * needed / mean.trials)


def _off(mean: Mean, whose: str, other: Mean) -> str:
    by = f", by {(mean.value - other.value) / abs(other.value):+.2%}" if other.value else ""
    return f"its mean, {mean}, differs from {whose} {other}{by}"
