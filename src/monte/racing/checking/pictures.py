"""The picture of a disagreement: one function's distribution over another's.

The other is the *model*, which it should have matched. `index` picks one of the outputs
that they return, and n is the size of a call: its number of trials.
"""

import numpy as np

from monte.display.content import Histogram
from monte.racing.checking.sampled import SampledFunction, shared_sizes
from monte.stats.counts import Floats

BINS = 40
TAILS = 0.002  # the share at each end that is counted in the outermost bin


def of_output(
    function: SampledFunction,
    model: SampledFunction,
    index: int,
    n: int | None,
) -> Histogram:
    """A histogram of single outcomes if both return them, or else of calls' means.

    If the outcomes depend on n, it has only those of one size, as `of_means` does.
    """
    ours = function.outputs[index]
    theirs = model.outputs[index]
    n = n or shared_sizes([function, model])[-1]
    if n not in ours.outcomes or n not in theirs.outcomes:
        return of_means(function, model, index, n)
    what = f"Outcomes{_of_which(function, index)}"
    values = {model.name: theirs.shuffled, function.name: ours.shuffled}
    if ours.depends_on_n or theirs.depends_on_n:
        what += f" in calls with n={n:,}"
        values = {
            model.name: theirs.outcomes[n].ravel(),
            function.name: ours.outcomes[n].ravel(),
        }
    return _histogram(what, values)


def of_means(
    function: SampledFunction,
    model: SampledFunction,
    index: int,
    n: int | None,
) -> Histogram:
    """A histogram of calls' means at size n, or else at the largest shared size."""
    ours = function.outputs[index].means
    theirs = model.outputs[index].means
    n = n or shared_sizes([function, model])[-1]
    which = _of_which(function, index)
    what = f"Means{which} in calls with n={n:,}"
    values = {model.name: theirs[n], function.name: ours[n]}
    return _histogram(what, values)


def _of_which(function: SampledFunction, index: int) -> str:
    if len(function.outputs) > 1:
        return f" of output {function.output_names[index]}"
    return ""


def _histogram(what: str, values: dict[str, Floats]) -> Histogram:
    """Two samples' shares in the same bins, with the x axis labelled `what`.

    `values` has the samples by name: first the model's, then the function's.
    """
    ends = np.array([np.quantile(each, [TAILS, 1 - TAILS]) for each in values.values()])
    low = ends.min()
    high = ends.max()
    bin_width = (high - low) / BINS
    margin = bin_width / 2
    if not margin:  # they never varied
        margin = abs(low) / 100 or 0.5
    # The margins add a bin, and put `low` and `high` in the middles of the outermost.
    edges = np.linspace(low - margin, high + margin, BINS + 2)
    shares = {}
    for name, each in values.items():
        clipped = np.clip(each, low, high)
        counts, _ = np.histogram(clipped, edges)
        shares[name] = (counts / len(each)).tolist()
    model_name, function_name = values.keys()
    middles = map(np.median, values.values())
    medians = " and ".join(f"{middle:.4g}" for middle in middles)
    description = (
        f"Histogram. {what}, for {model_name} and {function_name}. "
        f"The medians are {medians}."
    )
    return Histogram(
        title=f"How {function_name} differs from {model_name}",
        description=description,
        x_label=what,
        bin_edges=edges.tolist(),
        shares=shares,
    )
