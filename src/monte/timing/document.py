"""One run's report, written by pytest-benchmark's own code, with our header added."""

from pytest_benchmark.plugin import pytest_benchmark_generate_json

from monte.compat import benchmark_internals
from monte.compat.benchmark_internals import Metadata
from monte.schema import Document, Header, RowInfo, as_json


def run_document(
    header: Header,
    records: list[Metadata],
    machine_info: Document,
    commit_info: Document,
) -> Document:
    document: Document = pytest_benchmark_generate_json(
        config=None,
        benchmarks=records,
        include_data=True,
        machine_info=machine_info,
        commit_info=commit_info,
    )
    return document | {"monte": header.saved()}


def new_record(
    fullname: str,
    group: str | None,
    rounds: list[float],
    info: RowInfo,
) -> Metadata:
    """For rounds that were timed in another process."""
    options = benchmark_internals.DEFAULT_OPTIONS
    fixture = benchmark_internals.new_fixture(fullname, group, options)
    record = benchmark_internals.FixtureInternals(fixture).start_stats(iterations=1)
    record.stats.data = rounds
    record.extra_info = as_json(info)
    return record
