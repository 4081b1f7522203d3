"""The picture of a disagreement: one port's distribution over another's."""

import numpy as np

from monte.display.document import Histogram
from monte.racing.ports import Port
from monte.stats.counts import Floats

BINS = 40
TAILS = 0.002  # the share at each end that is counted in the outermost bin


def of_output(port: Port, model: Port, index: int, n: int | None) -> Histogram:
    """Of single outcomes where both return them, and else of the calls' means."""
    ours = port.outputs[index]
    theirs = model.outputs[index]
    if ours.outcomes and theirs.outcomes:
        what = f"Outcomes{_of_which(port, index)}"
        return _histogram(what, {model.name: theirs.shuffled, port.name: ours.shuffled})
    return of_means(port, model, index, n)


def of_means(port: Port, model: Port, index: int, n: int | None) -> Histogram:
    ours = port.outputs[index].means
    theirs = model.outputs[index].means
    shared = [size for size in ours if size in theirs]
    if n is None or n not in shared:
        n = shared[-1]
    what = f"Means{_of_which(port, index)} in calls with n={n:,}"
    return _histogram(what, {model.name: theirs[n], port.name: ours[n]})


def _of_which(port: Port, index: int) -> str:
    return f" of output {port.output_names[index]}" if len(port.outputs) > 1 else ""


def _histogram(what: str, values: dict[str, Floats]) -> Histogram:
    low = min(np.quantile(each, TAILS) for each in values.values())
    high = max(np.quantile(each, 1 - TAILS) for each in values.values())
    margin = (high - low) / BINS / 2 or abs(low) / 100 or 0.5
    edges = np.linspace(low - margin, high + margin, BINS + 2)
    shares = {}
    for name, each in values.items():
        counts, _ = np.histogram(np.clip(each, low, high), edges)
        shares[name] = (counts / len(each)).tolist()
    model, port = values
    medians = " and ".join(f"{np.median(each):.4g}" for each in values.values())
    description = (
        f"Histogram. {what}, for {model} and {port}. The medians are {medians}."
    )
    return Histogram(f"{port} over {model}", description, what, edges.tolist(), shares)
