"""Writing a report, which is always an ordinary pytest-benchmark report too."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pytest_benchmark.stats import Stats

from monte.reports.model import Report, Row
from monte.reports.read.parse import parse
from monte.reports.read.pool import pooled
from monte.schema import Document, Header, RunShare, as_json
from monte.stats.estimates import all_rounds
from monte.system import files
from monte.system.privacy import public_document


def merged(runs: Sequence[Document]) -> Report:
    """Several runs as one report, just as it will read once it is saved."""
    report = pooled([parse(run) for run in _with_lasting_params(runs)])
    rows = sorted(report.rows, key=lambda row: row.fullname)
    pooled_parts = {
        "benchmarks": [_saved_row(row) for row in rows],
        "monte": _saved_header(report.header),
    }
    return parse(report.saved | pooled_parts)


def _with_lasting_params(runs: Sequence[Document]) -> list[Document]:
    """The runs without any parameter whose value differs between them.

    A temporary path or random data, say, is new in each process, and names no work.
    """
    lasting: dict[str, Document] = {}
    for row in (row for run in runs for row in run["benchmarks"]):
        params = row.get("params") or {}
        so_far = lasting.get(row["fullname"], params)
        lasting[row["fullname"]] = {
            name: value for name, value in so_far.items() if params.get(name) == value
        }

    def trimmed(row: Document) -> Document:
        return row | {"params": lasting[row["fullname"]] or None}

    return [run | {"benchmarks": list(map(trimmed, run["benchmarks"]))} for run in runs]


def shareable(report: Report) -> Report:
    """The report without the private details of whoever ran it."""
    return parse(public_document(report.saved))


def encode(report: Report) -> bytes:
    text = json.dumps(public_document(report.saved), separators=(",", ":"))
    return text.encode() + b"\n"


def would_lose_timings(report: Report, path: Path) -> bool:
    """Whether the report timed nothing, and the file that it would replace did."""
    return not report.rows and files.holds_timings(path)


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
