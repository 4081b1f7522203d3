"""What one report says about its backends: speed-ups, ranks and the noise floor."""

from itertools import combinations
from typing import NamedTuple

from monte.reports.estimates import Estimate, paired_ratio
from monte.reports.model import Report, Row

REFERENCE = "python"
PUZZLE = "throughput-puzzle"
WORKLOADS = {
    PUZZLE: "The puzzle: red against blue, first to 5",
    "throughput-packs": "Two full packs, first to 5",
    "throughput-long": "A long game: full packs, first to 20",
}


def speedups(rows: dict[str, Row]) -> dict[str, Estimate]:
    """How many times faster than `python` each other backend is; nothing without `python`."""
    if REFERENCE not in rows:
        return {}
    return {
        backend: paired_ratio(rows[REFERENCE].relative, row.relative)
        for backend, row in rows.items()
        if backend != REFERENCE
    }


def control(report: Report) -> Estimate | None:
    """The speed-up of `python` over itself, with no allowance for drift."""
    first = report.by_backend(PUZZLE).get(REFERENCE)
    second = report.by_backend("throughput-control").get(REFERENCE)
    return paired_ratio(first.relative, second.relative, drift=0) if first and second else None


def surely_faster(first: Row, second: Row, pairs: int) -> bool:
    """Whether `first` is faster, beyond the noise of all the pairs that are being judged."""
    return paired_ratio(first.relative, second.relative).interval(0.05 / pairs)[1] < 1


def tiers(rows: dict[str, Row]) -> list[list[str]]:
    """Backends from fastest to slowest. Each is surely faster than all those in later tiers."""
    order = sorted(rows, key=lambda backend: rows[backend].relative.mean)
    if not all(row.relative.between_processes for row in rows.values()):
        return [order]
    pairs = max(1, len(order) - 1)
    found: list[list[str]] = []
    for cut, backend in enumerate(order):
        split = (surely_faster(rows[a], rows[b], pairs) for a in order[:cut] for b in order[cut:])
        if all(split):
            found.append([])
        found[-1].append(backend)
    return found


class Swap(NamedTuple):
    """`first` is surely faster in the reports `ahead`, and `second` faster in those `behind`."""

    first: str
    second: str
    ahead: list[int]
    behind: list[int]
    sure: bool  # false if `second` leads only within the noise


def swaps(reports: list[dict[str, Row]]) -> list[Swap]:
    backends = list(dict.fromkeys(backend for rows in reports for backend in rows))
    places = (len(backends) - 1) * (len(reports) - 1)
    found = []
    for pair in combinations(backends, 2):
        ratios = {
            index: paired_ratio(rows[pair[0]].relative, rows[pair[1]].relative)
            for index, rows in enumerate(reports)
            if pair[0] in rows and pair[1] in rows
        }
        sure = {index for index, x in ratios.items() if x.differs_from_one(0.05 / max(1, places))}
        first, second = ([i for i, x in ratios.items() if sign * x.log > 0] for sign in (-1, 1))
        sure_first, sure_second = ([i for i in side if i in sure] for side in (first, second))
        if sure_first and second:
            found.append(Swap(*pair, sure_first, sure_second or second, bool(sure_second)))
        elif sure_second and first:
            found.append(Swap(pair[1], pair[0], sure_second, first, False))
    return found
