"""pytest-benchmark's record of a test, which is `benchmark.stats`, over many visits."""

import json
from collections import defaultdict
from typing import Any

from pytest_benchmark.utils import safe_dumps

from monte import schema

# The plugin has no type annotations.
Fixture = Any
Record = Any  # its rounds are in `stats.data`. An empty one is false, and is not shown


def gather(
    first: Record | None, latest: Record | None, warms_up: bool
) -> Record | None:
    """The first visit's record, with the rounds of the latest added."""
    if not latest:
        return first
    rounds = latest.stats.data
    if warms_up and len(rounds) > 1:
        rounds = rounds[1:]
    discard(latest)
    record = first or latest
    record.stats.data += rounds
    return record


def discard(record: Record | None) -> None:
    if record is not None:
        record.stats = type(record.stats)()  # it remembers any figure that a test read


def describe(record: Record, contender: str, is_in_a_known_group: bool) -> None:
    """In any other group a row stands for one call, whatever its test has noted."""
    defaults = schema.as_json(schema.RowInfo(contender))
    if is_in_a_known_group:
        record.extra_info = defaults | record.extra_info
    else:
        record.extra_info = record.extra_info | defaults


def as_json(record: Record) -> schema.Document:
    """As pytest-benchmark saves it, whatever objects its test has left in it."""
    saved: schema.Document = json.loads(safe_dumps(record.as_dict()))
    return saved


def complete(records: list[Record]) -> None:
    """Add what our format has in `extra_info`: the run, and any rival's rounds."""
    by_name = {record.name: record for record in records}
    for record in records:
        info = record.extra_info
        share = {"run": 0, "rounds": len(record.stats.data), "rival": []}
        goal = info.pop("goal", None)
        if rival := by_name.get(info.pop("against", None)):
            facts = ("backend", "note", "games", "cores")
            theirs = {key: rival.extra_info[key] for key in facts}
            info["rival"] = theirs | {"goal": goal}
            share["rival"] = rival.stats.data
        info["runs"] = [share]


def part_namesakes(records: list[Record], ranked_groups: list[str]) -> None:
    """Those have one row for each contender, so a copied test cannot share it."""
    claims = defaultdict(list)
    for record in records:
        if record.group in ranked_groups:
            claims[record.group, record.extra_info.get("backend")].append(record)
    for (group, _), namesakes in claims.items():
        if len(namesakes) > 1:
            for record in namesakes:
                record.group = f"{group}, which two tests claim"
