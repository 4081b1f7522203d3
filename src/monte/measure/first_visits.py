"""A test's later visits count only if they did the same work as its first.

A visit runs a test once, for a few timed rounds. The first finds the process as plain
pytest would have it. By the next, other tests have run, and one may have switched on a
cache or an accelerator for good.
"""

from collections import defaultdict
from statistics import median

from monte.schema import Document

# A row's key, until its runs are merged: how many of its rounds the first visit took.
FIRST_VISIT = "rounds_of_the_first_visit"

# Other work seldom slows the first visit of every process by so much, or all the later
# ones. If it does, only some rounds are lost.
CHANGED_RATIO = 1.25


def drop_changed_visits(runs: list[Document]) -> list[str]:
    """Cut each test whose work changed to its first visits, and return their names.

    It changes `runs` in place, and takes the `FIRST_VISIT` key out of every row.
    """
    rows_by_test = defaultdict(list)
    for run in runs:
        for row in run["benchmarks"]:
            if FIRST_VISIT in row:
                first_count = row.pop(FIRST_VISIT)
                rows_by_test[row["fullname"]].append((row, first_count))

    changed = []
    for test, rows in rows_by_test.items():
        first: list[float] = []
        later: list[float] = []
        for row, first_count in rows:
            rounds = row["stats"]["data"]
            first += rounds[:first_count]
            later += rounds[first_count:]
        if first and later and _work_changed(first, later):
            changed.append(test)
            for row, first_count in rows:
                _keep_rounds(row, first_count)
    return changed


def _work_changed(first: list[float], later: list[float]) -> bool:
    got_quicker = CHANGED_RATIO * median(later) < min(first)
    got_slower = min(later) > CHANGED_RATIO * min(first)
    return got_quicker or got_slower


def _keep_rounds(row: Document, count: int) -> None:
    """Keep the first `count` rounds. Merging the runs recomputes the statistics."""
    del row["stats"]["data"][count:]
    row["stats"]["rounds"] = count
    [only_run] = row["extra_info"]["runs"]
    only_run["rounds"] = count
