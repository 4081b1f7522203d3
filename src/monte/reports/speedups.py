"""What one report says about its backends: speed-ups, ranks and the noise floor."""

import math
from itertools import combinations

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


def swaps(reports: list[dict[str, Row]]) -> list[tuple[str, str, list[int], list[int]]]:
    """Each pair of backends with the reports where the first is surely faster, and surely slower.

    Only pairs that have both are listed.
    """
    backends = list(dict.fromkeys(backend for rows in reports for backend in rows))
    pairs = math.comb(len(backends), 2)

    def leads(a: str, b: str) -> list[int]:
        timed = ((i, rows) for i, rows in enumerate(reports) if a in rows and b in rows)
        return [i for i, rows in timed if surely_faster(rows[a], rows[b], pairs)]

    found = ((a, b, leads(a, b), leads(b, a)) for a, b in combinations(backends, 2))
    return [swap for swap in found if swap[2] and swap[3]]
