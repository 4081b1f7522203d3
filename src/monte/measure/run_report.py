"""One run's report, in pytest-benchmark's format, with our header added."""

from datetime import UTC, datetime

import pytest_benchmark
from pytest_benchmark.stats import Stats

from monte.measure import machine
from monte.measure.worker.messages import Collected, Module
from monte.schema import Document, Header, Machine, RowInfo, as_json

# As pytest-benchmark saves them.
DEFAULT_OPTIONS = {
    "disable_gc": False,
    "timer": "perf_counter",
    "min_rounds": 5,
    "max_time": 1.0,
    "min_time": 5e-6,
    "warmup": False,
}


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


def machine_info_of(collected: Collected) -> Document:
    """This machine, with a worker's Python in place of ours."""
    return machine.anonymous_info() | collected.python


def machine_of(modules: dict[str, Module]) -> Machine:
    """This machine, with the NumPy and Numba versions that a worker has imported."""
    versions = {name: module.version for name, module in modules.items()}
    return Machine(
        usable_cores=machine.usable_cores(),
        numpy=versions.get("numpy"),
        numba=versions.get("numba"),
    )
