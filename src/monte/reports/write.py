"""Writing a report, which is always an ordinary pytest-benchmark report too."""

import json
from collections.abc import Sequence
from dataclasses import replace

from pytest_benchmark.stats import Stats

from monte.reports.model import Report, Row
from monte.reports.read.parse import parse
from monte.reports.read.pool import pooled
from monte.schema import Document, Header, RunShare, as_json
from monte.stats.estimates import all_rounds
from monte.system.privacy import public_document


def merged(runs: Sequence[Document]) -> Report:
    """Several runs as one report, just as it will read once it is saved."""
    report = pooled([parse(run) for run in runs])
    rows = sorted(report.rows, key=lambda row: row.fullname)
    changes = {
        "benchmarks": [_saved_row(row) for row in rows],
        "monte": _saved_header(report.header),
    }
    return parse(report.saved | changes)


def shareable(report: Report) -> Report:
    """The report without the private details of whoever ran it."""
    return parse(public_document(report.saved))


def encode(report: Report) -> bytes:
    text = json.dumps(public_document(report.saved), separators=(",", ":"))
    return text.encode() + b"\n"


def _saved_header(header: Header) -> Document:
    conditions = [
        replace(run, fixed_loop=_rounded(run.fixed_loop)) for run in header.conditions
    ]
    return replace(header, conditions=conditions).saved()


def _saved_row(row: Row) -> Document:
    """A pooled row as JSON, with its statistics worked out from all its rounds."""
    shares = []
    for run, times in row.rounds.items():
        rival = _rounded(row.rival_rounds.get(run, []))
        share = RunShare(run, len(times), rival)
        if total := row.totals.get(run):
            calls = round(total.units / row.info.games)
            share = replace(share, mean=total.seconds / calls, calls=calls)
        shares.append(share)
    stats = Stats()
    stats.data = _rounded(all_rounds(row.rounds))
    info = replace(row.info, runs=shares)
    figures = stats.as_dict() | {"data": stats.data}
    return row.saved | {
        "extra_info": row.saved["extra_info"] | as_json(info),
        "stats": row.saved["stats"] | figures,
    }


def _rounded(times: list[float]) -> list[float]:
    """The times to four significant digits, which makes the file half the size.

    That is still finer than any timer's noise.
    """
    return [float(f"{time:.4g}") for time in times]
