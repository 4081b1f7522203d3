"""Lining up the functions that ran to the end, to compare their outputs.

A call runs n trials, and each thing that it returns is an output. Outputs have their
*own names* if they came with some, as a dict's do; otherwise they are numbered. A
*total* is an output that is a sum over the trials, and so grows with n.
"""

from dataclasses import dataclass, replace

import numpy as np

from monte.display.text import few
from monte.racing.checking.samples import OutputSample, Sample
from monte.racing.checking.verdicts import FunctionCheck
from monte.racing.stats.samples import Mean
from monte.stats.counts import Floats
from monte.system.errors import ContenderError

LEAST_CALLS_ALIKE = 20
NEVER_VARIES = 10**6  # trials; fewer may only have missed a rare event
RELATIVE_ROUNDING = 1e-6

A_TOTAL = "it returns a total, which grows with n and has no mean"


@dataclass(eq=False)
class SampledFunction:
    check: FunctionCheck
    sample: Sample
    place: int  # among the others; the reference has 0
    scale: float = 0.0  # of the numbers that any function's first output adds up

    @property
    def name(self) -> str:
        return self.check.name

    @property
    def is_reference(self) -> bool:
        return self.place == 0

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


def shared_sizes(functions: list[SampledFunction]) -> list[int]:
    """The sizes at which all were called, from the smallest."""
    first, *others = (function.first.means.keys() for function in functions)
    return sorted(set(first).intersection(*others))


def n_matters(functions: list[SampledFunction], are_estimators: bool) -> bool:
    """Whether results depend on n, or may, as none was called at a second size.

    The functions do the same work, so what a fast one shows holds for a slow one too.
    """
    if all(len(function.first.means) == 1 for function in functions):
        return True
    if are_estimators:  # only this mean is compared
        return any(function.first.drifts for function in functions)
    return any(output.depends_on_n for each in functions for output in each.outputs)


def line_up(
    functions: list[SampledFunction], are_estimators: bool
) -> list[SampledFunction]:
    """The functions that can be compared, each with its outputs in the same order.

    One is marked as failed, and left out, if it ignores the seed or its outputs do not
    match. Those of estimators need not, since only their first is compared. On the way,
    totals are divided by n.
    """
    for index, function in enumerate(functions):
        earlier = [other for other in functions[:index] if not other.check.failure]
        _put_outputs_in_order(function, earlier)
        if not are_estimators and (mismatch := _mismatch(function, earlier)):
            function.check.fail(ContenderError(mismatch))
    functions = [function for function in functions if not function.check.failure]
    _divide_totals(functions)

    # Rounding grows with the numbers added up, even if they cancel in the mean.
    scale = max((function.first.mean.spread for function in functions), default=0.0)
    for function in functions:
        function.scale = scale
        if _ignores_the_seed(function, functions, are_estimators):
            cause = "the seed is ignored: every seed gave the same result"
            function.check.fail(ContenderError(cause))
    return [function for function in functions if not function.check.failure]


def _first_with_own_names(functions: list[SampledFunction]) -> SampledFunction | None:
    return next(
        (function for function in functions if function.sample.reader.has_own_names),
        None,
    )


def _put_outputs_in_order(
    function: SampledFunction, earlier: list[SampledFunction]
) -> None:
    """Order its outputs as the first function with own names does, if it has them all.

    Any others go last.
    """
    model = _first_with_own_names(earlier)
    outputs = function.sample.outputs
    if model and set(model.output_names) <= outputs.keys():
        in_models_order = {name: outputs[name] for name in model.output_names}
        function.sample.outputs = in_models_order | outputs


def _mismatch(function: SampledFunction, earlier: list[SampledFunction]) -> str:
    """How its outputs fail to match the earlier functions', or "" if they match."""
    model = _first_with_own_names(earlier)
    if model and function.sample.reader.has_own_names:
        if function.output_names == model.output_names:
            return ""
        its_keys = few(function.output_names, 8)
        expected_keys = few(model.output_names, 8)
        return f"its keys are {its_keys}, but {model.name}'s are {expected_keys}"
    if earlier and len(function.outputs) != len(earlier[0].outputs):
        reference = earlier[0]
        return (
            f"it returns {len(function.outputs)} outputs, but {reference.name} returns "
            f"{len(reference.outputs)}"
        )
    return ""


def _divide_totals(functions: list[SampledFunction]) -> None:
    """Divide an output by n if it is a total in every function that runs many trials.

    If only some return a total, it is left alone, and they will disagree.
    """
    functions = [function for function in functions if not function.check.is_one_a_call]
    shared_outputs = min((len(function.outputs) for function in functions), default=0)
    for index in range(shared_outputs):
        outputs = [function.outputs[index] for function in functions]
        at_several_n = [output for output in outputs if len(output.means) > 1]
        if not at_several_n or not all(output.is_a_total for output in at_several_n):
            continue
        for function in functions:
            name = function.output_names[index]
            function.sample.outputs[name] = function.outputs[index].divided_by_n()
            function.sample.reader.totals.add(name)
            what = "it returns"
            if len(function.outputs) > 1:
                what = f"its output {name} is"
            function.check.notes.append(f"{what} a total, which is shown divided by n")


def record_means(function: SampledFunction, functions: list[SampledFunction]) -> None:
    """Record the mean to show for each output, and the trials behind the first.

    If an output depends on n in any function, all show it at the same n.
    """
    check = function.check
    n = check.at_n or shared_sizes(functions)[-1]
    for index, (name, output) in enumerate(function.sample.outputs.items()):
        counterparts = [
            each.outputs[index] for each in functions if index < len(each.outputs)
        ]
        if output.is_a_total:  # left undivided, as some other function's is no total
            check.means[name] = None
            if A_TOTAL not in check.notes:
                check.notes.append(A_TOTAL)
        elif check.at_n or any(other.drifts for other in counterparts):
            check.means[name] = output.mean_at(n)
            check.means_at[name] = n
        else:
            check.means[name] = output.mean
    check.trials = int((check.mean or function.mean).trials)


def _ignores_the_seed(
    function: SampledFunction, functions: list[SampledFunction], are_estimators: bool
) -> bool:
    """Whether every seed gave the same result, and a rare event cannot explain it.

    A rare event can make all calls alike too, so there must be another sign: the result
    changes with n, or the trials are very many, or another function's calls do differ.
    """
    first = function.first
    if len(first.means[first.largest_n]) < LEAST_CALLS_ALIKE:
        return False
    if any(output.ever_varied for output in function.outputs):
        return False
    result_at_each_n = [means[0] for means in first.means.values()]
    rounding = RELATIVE_ROUNDING * abs(function.mean.value)
    changes_with_n = np.ptp(result_at_each_n) > rounding
    if changes_with_n:
        return True
    # Estimators share only a mean. A plain one may never meet the rare event that the
    # others are made to find.
    if are_estimators:
        return False
    if function.mean.trials >= NEVER_VARIES:
        return True
    return any(
        _mostly_differ(other.first, n) for other in functions for n in first.means
    )


def replays_itself(function: SampledFunction, functions: list[SampledFunction]) -> bool:
    """Whether most calls give what the one before gave, while another's differ."""
    if not function.first.ever_varied:
        return False
    sizes = [n for n, means in function.first.means.items() if _mostly_replays(means)]
    others = [other for other in functions if other is not function]
    return any(_mostly_differ(other.first, n) for n in sizes for other in others)


def _mostly_replays(means: Floats) -> bool:
    """Whether most calls gave the same mean as the call before.

    Zeros do not count, since a rare event gives many in a row.
    """
    if len(means) < LEAST_CALLS_ALIKE:
        return False
    is_a_replay = (np.diff(means) == 0) & (means[1:] != 0)
    return bool(is_a_replay.mean() > 1 / 2)


def _mostly_differ(output: OutputSample, n: int) -> bool:
    """Whether its means of n trials mostly differ, by more than float32 rounding."""
    means = output.independent_means(n)
    if len(means) < LEAST_CALLS_ALIKE or not means.any():
        return False
    scaled = means / abs(means).max()
    rounded = scaled.astype(np.float32)
    _, counts = np.unique(rounded, return_counts=True)
    copies_of_commonest = counts.max()
    return bool(copies_of_commonest < len(means) / 2)
