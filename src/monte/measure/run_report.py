"""One run's report, in pytest-benchmark's format, with our header added."""

from dataclasses import fields
from datetime import UTC, datetime

import pytest_benchmark
from pytest_benchmark.stats import Stats

from monte.schema import Document, Header, RowInfo, as_json

# As pytest-benchmark saves them.
DEFAULT_OPTIONS = {
    "disable_gc": False,
    "timer": "perf_counter",
    "min_rounds": 5,
    "max_time": 1.0,
    "min_time": 5e-6,
    "warmup": False,
}
_OUR_KEYS = {field.name for field in fields(RowInfo)}


def run_document(
    header: Header, rows: list[Document], machine_info: Document, commit_info: Document
) -> Document:
    return {
        "machine_info": machine_info,
        "commit_info": commit_info,
        "benchmarks": rows,
        "datetime": datetime.now(UTC).isoformat(),
        "version": pytest_benchmark.__version__,
        "monte": header.saved(),
    }


def saved_row(
    fullname: str,
    group: str | None,
    rounds: list[float],
    info: RowInfo,
    options: Document = DEFAULT_OPTIONS,
) -> Document:
    """A row as pytest-benchmark saves it, from rounds timed in another process.

    `rounds` has the seconds of one call in each round, so "iterations" is always 1.
    """
    stats = Stats()
    stats.data = rounds
    return {
        "group": group,
        "name": fullname.partition("::")[2],
        "fullname": fullname,
        "params": None,
        "param": None,
        "extra_info": as_json(info),
        "options": options,
        "stats": stats.as_dict() | {"data": rounds, "iterations": 1},
    }


def with_users_notes(ours: Document, users: Document) -> Document:
    """A row's `extra_info`. A key of the test's own that we need gains a prefix."""
    renamed = {
        f"user_{key}" if key in _OUR_KEYS else key: value
        for key, value in users.items()
    }
    return renamed | ours
