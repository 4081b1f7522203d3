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
    pooled_parts = {
        "benchmarks": [_saved_row(row) for row in rows],
        "monte": _saved_header(report.header),
    }
    return parse(report.saved | pooled_parts)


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
    """A pooled row as JSON: its first run's entry, updated to cover all the runs."""
    info = replace(row.info, runs=[_share_of_run(row, run) for run in row.rounds])
    stats = Stats()
    stats.data = _rounded(all_rounds(row.rounds))
    figures = stats.as_dict() | {"data": stats.data}
    return row.saved | {
        "extra_info": row.saved["extra_info"] | as_json(info),
        "stats": row.saved["stats"] | figures,
    }


def _share_of_run(row: Row, run: int) -> RunShare:
    """What one run gave to a row, so that a reader can tell the runs apart again.

    That is its number of rounds and, where it has them, the times of the rival that the
    row is set against and the mean time of all its calls.
    """
    rival_times = _rounded(row.rival_rounds.get(run, []))
    share = RunShare(run=run, rounds=len(row.rounds[run]), rival=rival_times)
    total = row.totals.get(run)
    if total is None:
        return share
    games_in_all = total.units
    games_per_call = row.info.games
    calls = round(games_in_all / games_per_call)
    return replace(share, mean=total.seconds / calls, calls=calls)


def _rounded(times: list[float]) -> list[float]:
    """The times to four significant digits, which makes the file half the size.

    That is still finer than any timer's noise.
    """
    return [float(f"{time:.4g}") for time in times]
