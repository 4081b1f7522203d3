"""Our processes' reports as one, which is still an ordinary pytest-benchmark report."""

import json
from collections.abc import Sequence
from dataclasses import asdict, replace

from pytest_benchmark.stats import Stats

from monte.reports.model import Report, Row
from monte.reports.read.parse import parse
from monte.reports.read.pool import pooled
from monte.schema import Document, Run


def merged(documents: Sequence[Document]) -> Report:
    """Just as it will read once it is saved."""
    report = pooled(list(map(parse, documents)))
    states = [replace(x, fixed_loop=_rounded(x.fixed_loop)) for x in report.header.conditions]
    rows = sorted(map(_saved, report.rows), key=lambda row: row["fullname"])
    header = replace(report.header, conditions=states).saved()
    return parse(report.saved | {"benchmarks": rows, "monte": header})


def encode(report: Report) -> bytes:
    return json.dumps(report.saved, separators=(",", ":")).encode() + b"\n"


def _saved(row: Row) -> Document:
    stats = Stats()
    stats.data = _rounded([time for times in row.rounds.values() for time in times])
    runs = [Run(i, len(x), _rounded(row.rival_rounds.get(i, []))) for i, x in row.rounds.items()]
    return row.saved | {
        "extra_info": asdict(replace(row.info, runs=runs)),
        "stats": row.saved["stats"] | stats.as_dict() | {"data": stats.data},
    }


def _rounded(times: list[float]) -> list[float]:
    """Four digits are finer than any timer's noise, and make the file half the size."""
    return [float(f"{time:.4g}") for time in times]
