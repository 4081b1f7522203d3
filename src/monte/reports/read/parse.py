"""From a pytest-benchmark document to a Report. See also docs/report-format.md."""

import contextlib
import json
import re
from dataclasses import replace
from statistics import median

from monte.reports.card_game import CARD_GAME
from monte.reports.model import Report, Row, estimator_for
from monte.reports.read import format1
from monte.reports.read.facts import clock_of, facts_of
from monte.reports.read.failures import failure_in
from monte.reports.read.fields import Fields, checked_time
from monte.reports.read.other_tools import tool_that_wrote
from monte.schema import FORMAT, Document, Header, RowInfo, RunShare
from monte.stats.estimates import Rounds
from monte.stats.totals import Total, Totals
from monte.system import params
from monte.system.arguments import quoted
from monte.system.errors import Failure, UsageError

_OPTIONAL_STATS = ("min", "q1", "mean", "q3", "max", "rounds")
_NOT_A_REPORT = "not a pytest-benchmark report"


class NewerFormatError(UsageError):
    """A report of ours, and so no stray file, but from a later release."""


def parse(document: object, default_label: str = "this machine") -> Report:
    """The report in some JSON, without the rows of any contender that failed."""
    if tool := tool_that_wrote(document):
        raise UsageError(f"{_NOT_A_REPORT}: it was written by {tool}")
    if not isinstance(document, dict):
        raise UsageError(f"{_NOT_A_REPORT}: it is not a JSON object")

    top = Fields(document)
    header = _header(top.part("monte"))
    saved_rows = _saved_rows(top)
    rows = [_row(saved, header) for saved in saved_rows]
    if header.format == 1:
        header, rows = format1.migrated(header, rows)
    header = replace(header, failures=_failures(top, header, rows))
    processes_of_each_row = [len(row.rounds) for row in rows]
    date = re.match(r"\d{4}-\d\d-\d\d", top.text("datetime"))
    return Report(
        label=header.label.strip() or default_label,
        rows=[row for row in rows if row.contender not in header.failures],
        header=header,
        facts=facts_of(top, header, saved_rows),
        processes=max([1, *processes_of_each_row]),
        date=date[0] if date else "",
        interpreter=top.part("machine_info").text("python_implementation"),
        saved=document,
    )


def _header(saved: Fields) -> Header:
    """The checked `monte` object. Another project's report has none, and is format 0.

    The card game's groups are described in this release's words, not the saved ones, so
    old and new reports describe them alike.
    """
    if not saved.values:
        return Header(format=0)
    version = saved.values.get("format")
    if isinstance(version, int | float) and version > FORMAT:
        raise NewerFormatError(
            f"format {version} is newer than we read; upgrade three-deck-monte"
        )
    header = saved.record(Header)
    for run in header.conditions:
        _checked_times(run.fixed_loop, where="monte.conditions.fixed_loop")  # may raise
    if header.workload.title == CARD_GAME.title:
        in_todays_words = replace(header.workload, groups=CARD_GAME.groups)
        return replace(header, workload=in_todays_words)
    return header


def _failures(top: Fields, header: Header, rows: list[Row]) -> dict[str, Failure]:
    """Each failed contender, from the three places in which a file may say so.

    A file may have only the messages under "failed", whose kind of failure must be
    guessed from their words. So the header's records win, where it has them.
    """
    from_checks = {
        row.contender: Failure("wrong", "its answers were wrong")
        for row in rows
        if row.info.verification.passed is False
    }
    messages = top.part("monte").part("failed")
    from_messages = {name: failure_in(messages.text(name)) for name in messages.values}
    return from_checks | from_messages | header.failures


def _saved_rows(top: Fields) -> list[Fields]:
    """Each benchmark's JSON, labelled with its test's name for error messages."""
    listed = top.values.get("benchmarks")
    if not isinstance(listed, list) or not all(isinstance(row, dict) for row in listed):
        raise UsageError(f"{_NOT_A_REPORT}: it has no list of benchmarks")
    rows = []
    for index, values in enumerate(listed):
        name = Fields(values).text("fullname", "name")
        if not name:
            raise UsageError(f"benchmarks[{index}].name is missing")
        test = name.rpartition("::")[2]
        where = f"benchmark {quoted(test)}: "
        rows.append(Fields(values, where=where))
    return rows


def _row(saved: Fields, header: Header) -> Row:
    """One benchmark. Of its statistics, only the median is required.

    A row keeps its times by process. A file's statistics count as those of one process,
    number 0, until files are pooled.
    """
    saved_stats = saved.part("stats")
    stats = {"median": saved_stats.time("median")}
    for key in _OPTIONAL_STATS:
        with contextlib.suppress(UsageError):
            stats[key] = saved_stats.time(key)
    row = Row(
        fullname=saved.text("fullname", "name"),
        group=saved.text("group"),
        stats=stats,
        medians={0: [stats["median"]]},
        params=_params_as_text(saved.part("params").values),
        clock=clock_of(saved),
        totals=_total_of_a_file(stats),
    )
    # A test that someone added may have only its own notes in `extra_info`.
    has_our_info = "fingerprint" in saved.part("extra_info").values
    is_our_report = header.format != 0
    if is_our_report and has_our_info:
        return _with_our_additions(row, saved, header)
    return row


def _params_as_text(saved: Document) -> str:
    digests = {name: params.digest(value) for name, value in saved.items()}
    return json.dumps(digests, sort_keys=True) if digests else ""


def _total_of_a_file(stats: dict[str, float]) -> Totals:
    if "mean" not in stats:
        return {}
    rounds = stats.get("rounds") or 1
    return {0: Total(seconds=stats["mean"] * rounds, units=rounds)}


def _with_our_additions(row: Row, saved: Fields, header: Header) -> Row:
    """The row with the details that only our own reports keep in `extra_info`."""
    info = saved.part("extra_info").record(RowInfo)
    rounds = _rounds_by_run(saved, info.runs)
    rival_rounds = {}  # of the benchmark that this one is set against, if any
    estimator = estimator_for(header, row.group)
    totals = {}
    for share in info.runs:  # what each run gave to the row
        if share.rival:
            rival_rounds[share.run] = _checked_times(share.rival, f"{saved.where}rival")
        if share.mean is not None:
            totals[share.run] = _total(share, info.games, saved.where)
        elif estimator is median and (times := rounds.get(share.run)):
            totals[share.run] = Total(sum(times), units=len(times) * info.games)
    is_versus = bool(header.pairing)  # its sides may be any version of the code
    timed_our_release = header.workload.title == CARD_GAME.title and not is_versus
    return replace(
        row,
        params="" if info.fingerprint else row.params,  # a fingerprint replaces them
        info=info,
        rounds=rounds,
        rival_rounds=rival_rounds,
        totals=totals,
        estimator=estimator,
        release=header.version if timed_our_release else "",
        pairing=header.pairing,
        looks=header.looks or 1,
        saved=saved.values,
    )


def _total(share: RunShare, games_per_call: int, where: str) -> Total:
    """All the seconds and games that one run timed, from its mean time per call."""
    seconds_per_call = checked_time(share.mean, f"{where}mean")
    calls = max(1, share.calls)  # a report may not count them
    return Total(seconds=seconds_per_call * calls, units=calls * games_per_call)


def _rounds_by_run(saved: Fields, shares: list[RunShare]) -> Rounds:
    """The saved list of every round's time, cut into one stretch for each run."""
    data = saved.part("stats").times("data")
    if not data or not shares:
        return {}
    rounds = {}
    start = 0
    for share in shares:
        end = start + share.rounds
        rounds[share.run] = data[start:end]
        start = end
    if start != len(data):
        raise UsageError(
            f"{saved.where}runs count {start} rounds, but stats.data has {len(data)}"
        )
    return rounds


def _checked_times(times: list[float], where: str) -> list[float]:
    return [checked_time(time, where) for time in times]
