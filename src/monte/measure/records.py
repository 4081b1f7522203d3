"""pytest-benchmark's record of a test, which is `benchmark.stats`, over many visits.

A visit runs the test once, for a few timed rounds. A contender is the code under test,
which a record's `extra_info` calls its "backend".
"""

import json
from collections import defaultdict
from typing import Any

from pytest_benchmark.utils import safe_dumps

from monte import schema
from monte.measure.run_report import with_users_notes
from monte.system import params

# The plugin has no type annotations.
Fixture = Any
Record = Any  # its rounds are in `stats.data`. An empty one is false, and is not shown


def gather(
    first: Record | None, latest: Record | None, warms_up: bool
) -> Record | None:
    """The first visit's record, with the rounds of the latest moved into it.

    If `warms_up`, the latest visit's first round is dropped, unless it is the only one.
    """
    if not latest:
        return first
    rounds = latest.stats.data
    if warms_up and len(rounds) > 1:
        rounds = rounds[1:]
    if not first:  # this is the first visit
        _set_rounds(latest, rounds)
        return latest
    first.stats.data += rounds
    discard(latest)  # or pytest-benchmark would show it as a row of its own
    return first


def discard(record: Record | None) -> None:
    """Empty the record of its rounds."""
    if record is not None:
        _set_rounds(record, [])


def _set_rounds(record: Record, rounds: list[float]) -> None:
    # A new Stats, since the old one caches any figure that a test has read.
    record.stats = type(record.stats)()
    record.stats.data += rounds


def describe_ours(record: Record, contender: str) -> None:
    """Fill in the fields of a `RowInfo` that the test has not noted in `extra_info`."""
    record.extra_info = schema.as_json(schema.RowInfo(contender)) | record.extra_info


def describe_added(record: Record, contender: str) -> None:
    """The same for a test in a group of its own, which is shown as time per call.

    So its time is not divided by any `games` that it has noted.
    """
    defaults = schema.as_json(schema.RowInfo(contender))
    record.extra_info = with_users_notes(defaults, record.extra_info)
    record.params = params.shareable(record.params or {}, record.param or "") or None


def as_json(record: Record) -> schema.Document:
    """The record as pytest-benchmark saves it, whatever objects its test left in it."""
    saved: schema.Document = json.loads(safe_dumps(record.as_dict()))
    return saved


def add_run_and_rival(records: list[Record]) -> None:
    """Put "runs" in each `extra_info`, and turn its "against" and "goal" into "rival".

    A rival is the test that this one is compared with, and the goal is the speed-up
    over it that we aim for. A rival that has no record is left out.

    "runs" has an entry for each process. Until reports are merged, there is only ours.
    """
    by_name = {record.name: record for record in records}
    for record in records:
        info = record.extra_info
        goal = info.pop("goal", None)
        rival_name = info.pop("against", None)
        rival_rounds: list[float] = []
        if rival := by_name.get(rival_name):
            info["rival"] = _who_and_how_much(rival) | {"goal": goal}
            rival_rounds = rival.stats.data
        this_run = {"run": 0, "rounds": len(record.stats.data), "rival": rival_rounds}
        info["runs"] = [this_run]


def _who_and_how_much(record: Record) -> schema.Document:
    """Who was timed, and how much work one call did."""
    facts = ("backend", "note", "games", "cores")
    return {key: record.extra_info[key] for key in facts}


def regroup_duplicates(records: list[Record], ranked_groups: list[str]) -> None:
    """Move records that share a ranked group and a backend to another group.

    A ranked group puts the backends in order of speed, so it needs one row for each.
    A copy of a test that kept the group's name would make two.
    """
    claims = defaultdict(list)
    for record in records:
        if record.group in ranked_groups:
            claims[record.group, record.extra_info.get("backend")].append(record)
    for (group, _backend), claimants in claims.items():
        if len(claimants) > 1:
            for record in claimants:
                record.group = f"{group}, which two tests claim"
