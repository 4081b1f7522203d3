"""Lining up the functions that ran to the end, to compare their outputs."""

from dataclasses import dataclass, replace

import numpy as np

from monte.display.text import few
from monte.racing.checks import FunctionCheck
from monte.racing.samples import OutputSample, Sample
from monte.stats.counts import Floats
from monte.stats.samples import Mean
from monte.system.errors import ContenderError

LEAST_CALLS_ALIKE = 20
NEVER_VARIES = 10**6  # trials; fewer may only have missed a rare event


@dataclass(eq=False)
class Port:
    check: FunctionCheck
    sample: Sample
    place: int  # among the others; the reference has 0
    scale: float = 0.0  # of the numbers that any port's first output adds up

    @property
    def name(self) -> str:
        return self.check.name

    @property
    def outputs(self) -> list[OutputSample]:
        return list(self.sample.outputs.values())

    @property
    def output_names(self) -> list[str]:
        return list(self.sample.outputs)

    @property
    def first(self) -> OutputSample:
        return self.sample.first

    @property
    def mean(self) -> Mean:
        return replace(self.first.mean, scale=self.scale)


def line_up(ports: list[Port], only_first_output: bool) -> list[Port]:
    """Those that can be compared, each with its outputs in the same order.

    The others are marked as failed.
    """
    for index, port in enumerate(ports):
        earlier = []
        for other in ports[:index]:
            if not other.check.failure:
                earlier.append(other)
        _put_outputs_in_order(port, earlier)
        if not only_first_output and (mismatch := _mismatch(port, earlier)):
            port.check.fail(ContenderError(mismatch))
    ports = [port for port in ports if not port.check.failure]
    _divide_totals(ports)

    scale = max((port.first.mean.spread for port in ports), default=0.0)
    for port in ports:
        port.scale = scale
        _summarise(port, ports)
        if _ignores_the_seed(port, ports, only_first_output):
            cause = "the seed is ignored: every seed gave the same result"
            port.check.fail(ContenderError(cause))
    return [port for port in ports if not port.check.failure]


def _first_with_own_names(ports: list[Port]) -> Port | None:
    return next((port for port in ports if port.sample.reader.has_own_names), None)


def _put_outputs_in_order(port: Port, earlier: list[Port]) -> None:
    model = _first_with_own_names(earlier)
    outputs = port.sample.outputs
    if model and set(model.output_names) <= outputs.keys():
        port.sample.outputs = {
            name: outputs[name] for name in model.output_names
        } | outputs


def _mismatch(port: Port, earlier: list[Port]) -> str:
    model = _first_with_own_names(earlier)
    if model and port.sample.reader.has_own_names:
        if port.output_names == model.output_names:
            return ""
        its_keys = few(port.output_names, 8)
        expected_keys = few(model.output_names, 8)
        return f"its keys are {its_keys}, but {model.name}'s are {expected_keys}"
    if earlier and len(port.outputs) != len(earlier[0].outputs):
        reference = earlier[0]
        return (
            f"it returns {len(port.outputs)} outputs, but {reference.name} returns "
            f"{len(reference.outputs)}"
        )
    return ""


def _divide_totals(ports: list[Port]) -> None:
    """Where all that loop return a total, each becomes a mean. Else they disagree."""
    ports = [port for port in ports if not port.check.is_one_a_call]
    shared_outputs = min((len(port.outputs) for port in ports), default=0)
    for index in range(shared_outputs):
        outputs = [port.outputs[index] for port in ports]
        can_tell = [output for output in outputs if len(output.means) > 1]
        if not can_tell or not all(output.is_a_total for output in can_tell):
            continue
        for port in ports:
            name = port.output_names[index]
            port.sample.outputs[name] = port.outputs[index].divided_by_n()
            port.sample.reader.totals.add(name)
            what = "it returns"
            if len(port.outputs) > 1:
                what = f"its output {name} is"
            port.check.notes.append(f"{what} a total, which is shown divided by n")


def _summarise(port: Port, ports: list[Port]) -> None:
    check = port.check
    check.trials = int(port.mean.trials)
    check.largest_n = port.first.largest_n
    shared_n = min(other.first.largest_n for other in ports)
    for index, (name, output) in enumerate(port.sample.outputs.items()):
        alike = []
        for other in ports:
            if index < len(other.outputs):
                alike.append(other.outputs[index])
        if output.is_a_total:
            check.means[name] = None
            check.notes.append("it returns a total, which grows with n and has no mean")
        elif index > 0 and any(other.drifts for other in alike):
            check.means[name] = output.mean_at(shared_n)
            check.means_at[name] = shared_n
        else:
            check.means[name] = output.mean


def _ignores_the_seed(port: Port, ports: list[Port], are_estimators: bool) -> bool:
    """A rare event can make all calls alike, so there must be another sign."""
    first = port.first
    if len(first.means[first.largest_n]) < LEAST_CALLS_ALIKE:
        return False
    if any(output.ever_varied for output in port.outputs):
        return False
    at_each_n = [means[0] for means in first.means.values()]
    rounding = 1e-6 * abs(port.mean.value)
    if np.ptp(at_each_n) > rounding:
        return True
    if are_estimators:  # a plain one may never meet what the others are made to find
        return False
    if port.mean.trials >= NEVER_VARIES:
        return True
    for other in ports:
        if any(_mostly_differ(other.first, n) for n in first.means):
            return True
    return False


def replays_itself(port: Port, ports: list[Port]) -> bool:
    """Whether most calls give what the one before gave, while another port's differ."""
    if not port.first.ever_varied:
        return False
    sizes = [n for n, means in port.first.means.items() if _mostly_replays(means)]
    others = [other for other in ports if other is not port]
    return any(_mostly_differ(other.first, n) for n in sizes for other in others)


def _mostly_replays(means: Floats) -> bool:
    """Zeros do not count, since a rare event gives many in a row."""
    if len(means) < LEAST_CALLS_ALIKE:
        return False
    is_a_replay = (np.diff(means) == 0) & (means[1:] != 0)
    return bool(is_a_replay.mean() > 1 / 2)


def _mostly_differ(output: OutputSample, n: int) -> bool:
    """Whether its means of n trials do, by more than rounding."""
    means = output.independent_means(n)
    if len(means) < LEAST_CALLS_ALIKE or not means.any():
        return False
    scaled = means / abs(means).max()
    rounded = scaled.astype(np.float32)
    _, counts = np.unique(rounded, return_counts=True)
    return bool(counts.max() < len(means) / 2)
