"""From a pytest-benchmark document to a Report. docs/report-format.md describes our additions."""

import contextlib
import re
from dataclasses import replace
from typing import Any

from monte.reports.card_game import CARD_GAME
from monte.reports.model import Report, Row
from monte.reports.read import released
from monte.reports.read.facts import facts_of
from monte.reports.read.fields import Fields, checked_time
from monte.schema import FORMAT, Failure, Header, RowInfo
from monte.stats.estimates import QUANTILE
from monte.system.arguments import quoted

_STATS = ("min", "q1", "mean", "q3", "max", "rounds")
_VITAL_IN_HEADER = ("format", "failures")
_VITAL_IN_ROW = ("backend", "games", "fingerprint", "runs", "rival", "verification")


class NewerFormat(ValueError):
    """A report of ours, and so no stray file, but from a later release."""


def parse(document: Any, default_label: str = "this machine") -> Report:
    if tool := _other_tool(document):
        raise ValueError(f"not a pytest-benchmark report: it was written by {tool}")
    if not isinstance(document, dict):
        raise ValueError("not a pytest-benchmark report: it is not a JSON object")
    top = Fields(document)
    ours = bool(top.part("monte").values)
    header = top.part("monte").record(Header, _VITAL_IN_HEADER) if ours else Header(format=0)
    if header.format > FORMAT:
        raise NewerFormat(f"format {header.format} is newer than we read; upgrade three-deck-monte")
    listed = document.get("benchmarks")
    if not isinstance(listed, list) or not all(isinstance(entry, dict) for entry in listed):
        raise ValueError("not a pytest-benchmark report: it has no list of benchmarks")

    entries = [_named(Fields(entry, f"benchmarks[{i}].")) for i, entry in enumerate(listed)]
    rows = [_row(entry, header) for entry in entries]
    if header.format == 1:
        header, rows = released.from_format_1(header, rows)
    if header.workload.title == CARD_GAME.title:  # in today's words
        header = replace(header, workload=replace(header.workload, groups=CARD_GAME.groups))
    wrong = (row.backend for row in rows if row.info.verification.passed is False)
    failed = top.part("monte").part("failed")
    failures = dict.fromkeys(wrong, Failure("wrong", "its answers were wrong"))
    failures |= {name: released.failure_in(failed.text(name)) for name in failed.values}
    header = replace(header, failures=failures | header.failures)
    for state in header.conditions:
        Fields(vars(state), "monte.conditions.").times("fixed_loop")
    date = re.match(r"\d{4}-\d\d-\d\d", top.text("datetime"))
    return Report(
        label=header.label.strip() or default_label,
        rows=[row for row in rows if row.backend not in header.failures],
        header=header,
        facts=facts_of(top, header, entries),
        processes=max([1] + [len(row.rounds) for row in rows]),
        date=date[0] if date else "",
        interpreter=top.part("machine_info").text("python_implementation"),
        saved=document,
    )


def _other_tool(document: Any) -> str:
    top = document if isinstance(document, dict) else {"benchmarks": document}
    listed = top.get("benchmarks") or top.get("results")
    first = listed[0] if isinstance(listed, list) and listed else None
    keys = set(first) if isinstance(first, dict) else set()
    if "machine_info" in top:
        return ""
    signs = {
        "pytest-codspeed (CodSpeed)": {"creator", "instrument"} <= top.keys(),
        "Google Benchmark": "context" in top and "benchmarks" in top,
        "pyperf": "runs" in keys and "stats" not in keys,
        "hyperfine": "command" in keys,
        "JMH": "primaryMetric" in keys,
        "asv": {"commit_hash", "results"} <= top.keys(),
        "BenchmarkDotNet": "HostEnvironmentInfo" in top,
        "monte compare --json": {"reports", "rows"} <= top.keys(),
    }
    return next((tool for tool, found in signs.items() if found), "")


def _named(entry: Fields) -> Fields:
    if not (name := entry.text("fullname", "name")):
        raise ValueError(f"{entry.where}name is missing")
    return Fields(entry.values, f"benchmark {quoted(name.rpartition('::')[2])}: ")


def _row(entry: Fields, header: Header) -> Row:
    saved = entry.part("stats")
    stats = {"median": saved.time("median")}
    for key in _STATS:
        with contextlib.suppress(ValueError):
            stats[key] = saved.time(key)
    low = stats.get("min")
    with contextlib.suppress(ValueError, IndexError):
        low = sorted(data := saved.times("data"))[int(QUANTILE * len(data))]
    medians, lows = {0: [stats["median"]]}, {0: [low or stats["median"]]}
    row = Row(entry.text("fullname", "name"), entry.text("group"), stats, medians, lows)
    if not header.format:
        return row

    info, data = entry.part("extra_info").record(RowInfo, _VITAL_IN_ROW), saved.times("data")
    rounds, start = {}, 0
    for run in info.runs if data else ():
        rounds[run.run] = data[start : start + run.rounds]
        start += run.rounds
    if rounds and start != len(data):
        raise ValueError(f"{entry.where}runs count {start} rounds, but stats.data has {len(data)}")
    where = f"{entry.where}rival"
    rivals = {x.run: [checked_time(time, where) for time in x.rival] for x in info.runs if x.rival}
    ours = header.workload.command == "bench" and not header.pairing
    row = replace(row, release=header.version if ours else "", pairing=header.pairing)
    return replace(row, info=info, rounds=rounds, rival_rounds=rivals, saved=entry.values)
