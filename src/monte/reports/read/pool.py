"""Several reports as the runs of one: those of `monte bench`, or files in a folder.

A run may itself hold several processes, so they are numbered afresh. Runs may also
differ in the games that one call plays, so times are scaled to the first run's calls.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from statistics import median
from typing import NamedTuple

from monte.reports.model import NOT_RECORDED, Report, Row
from monte.schema import Conditions, RowInfo, Verification
from monte.stats.estimates import Rounds
from monte.stats.totals import Totals
from monte.system.errors import Failure

Parts = dict[int, Row]  # one benchmark's rows, by the number of their first process


class _Benchmark(NamedTuple):
    fullname: str
    fingerprint: str
    params: str
    clock: str
    occurrence: int  # a report may use one name twice


def pooled(runs: list[Report]) -> Report:
    """The runs as one report. A contender that failed in any run is left out."""
    failures: dict[str, Failure] = {}
    skipped: dict[str, str] = {}
    untimed: dict[str, str] = {}
    conditions: list[Conditions] = []
    for run in runs:
        failures |= run.header.failures
        skipped |= run.header.skipped
        untimed |= run.header.untimed
        conditions += _conditions_of_each_process(run)
    processes = len(conditions)
    header = replace(
        runs[0].header,
        format=min(run.header.format for run in runs),
        runs=processes,
        conditions=conditions,
        failures=failures,
        skipped=skipped,
        untimed=untimed,
    )
    values = _values_of_each_fact(runs)
    facts = {name: " or ".join(seen) for name, seen in values.items()}
    facts["Processes"] = str(processes)
    return replace(
        runs[0],
        rows=[_pooled_row(parts) for parts in _parts_of_each_row(runs, failures)],
        header=header,
        facts=facts,
        processes=processes,
        mixed=tuple(name for name, seen in values.items() if len(seen) > 1),
    )


def _conditions_of_each_process(run: Report) -> list[Conditions]:
    padded = run.header.conditions + [Conditions()] * run.processes
    return padded[: run.processes]


def _values_of_each_fact(runs: list[Report]) -> dict[str, list[str]]:
    """For each fact of the set-up, such as "CPU", its distinct values in the runs."""
    values = {}
    every_name = [name for run in runs for name in run.facts]
    for name in dict.fromkeys(every_name):
        seen = [run.facts.get(name, NOT_RECORDED) for run in runs]
        values[name] = list(dict.fromkeys(seen))
    return values


def _parts_of_each_row(runs: list[Report], failures: dict[str, Failure]) -> list[Parts]:
    """Each benchmark's rows from all the runs.

    It is left out if its contender failed, or the rival that it is set against.
    """
    parts: dict[_Benchmark, Parts] = defaultdict(dict)
    first_process = 0
    for run in runs:
        uses: Counter[str] = Counter()
        for row in run.rows:
            uses[row.fullname] += 1
            rival = row.info.rival
            if row.contender in failures or (rival and rival.backend in failures):
                continue
            occurrence = uses[row.fullname]
            key = _Benchmark(
                row.fullname, row.info.fingerprint, row.params, row.clock, occurrence
            )
            parts[key][first_process] = row
        first_process += run.processes
    return list(parts.values())


def _pooled_row(parts: Parts) -> Row:
    """One row from its parts, with times scaled to the first part's games per call.

    Totals count their own games, so they need no scaling.
    """
    rows = list(parts.values())
    first = rows[0]
    rounds: Rounds = {}
    rival_rounds: Rounds = {}
    medians: Rounds = {}
    totals: Totals = {}
    for start, part in parts.items():
        scale = first.info.games / part.info.games
        rounds |= _renumbered(part.rounds, start, scale)
        medians |= _renumbered(part.medians, start, scale)
        totals |= {start + process: total for process, total in part.totals.items()}
        if first.info.rival and part.info.rival:
            rival_scale = first.info.rival.games / part.info.rival.games
            rival_rounds |= _renumbered(part.rival_rounds, start, rival_scale)
    return replace(
        first,
        stats=_pooled_stats(rows),
        info=_pooled_info([row.info for row in rows]),
        rounds=rounds,
        rival_rounds=rival_rounds,
        medians=medians,
        totals=totals,
    )


def _renumbered(rounds: Rounds, start: int, scale: float) -> Rounds:
    """The rounds with processes numbered from `start`, and each time scaled."""
    return {
        start + process: [time * scale for time in times]
        for process, times in rounds.items()
    }


def _pooled_stats(rows: list[Row]) -> dict[str, float]:
    """The rows' statistics as one set, scaled to the first row's games per call."""
    values = defaultdict(list)
    for row in rows:
        scale = rows[0].info.games / row.info.games
        for statistic, value in row.stats.items():
            is_a_time = statistic != "rounds"
            values[statistic].append(value * scale if is_a_time else value)
    return {statistic: _combined(statistic, seen) for statistic, seen in values.items()}


def _combined(statistic: str, values: list[float]) -> float:
    """One value of a statistic for all the runs, given its value in each."""
    if statistic == "min":
        return min(values)
    if statistic == "max":
        return max(values)
    if statistic == "rounds":
        return sum(values)
    if statistic == "median" and 0 in values:
        return 0.0  # a run that took no time leaves no ratio
    return median(values)


def _pooled_info(infos: list[RowInfo]) -> RowInfo:
    """The first run's details, with all checks, the most memory and best first call."""
    peaks = [info.peak_memory for info in infos if info.peak_memory]
    first_call_times = [info.first_call for info in infos if info.first_call]
    return replace(
        infos[0],
        verification=_pooled_verification([info.verification for info in infos]),
        peak_memory=max(peaks, default=None),
        first_call=min(first_call_times, default=None),
    )


def _pooled_verification(checks: list[Verification]) -> Verification:
    """The runs' checks of their answers as one.

    Its observed mean is weighted by the timed games, which `games_after` counts. Its
    p-value is the least, corrected by Bonferroni.
    """
    timed_games = sum(check.games_after for check in checks)
    weighted_means = [
        check.observed * check.games_after
        for check in checks
        if check.observed is not None
    ]
    observed = None
    if weighted_means and timed_games:
        observed = sum(weighted_means) / timed_games
    least_p_value = min(check.p_value for check in checks)
    detectable_biases = [check.smallest_bias for check in checks if check.smallest_bias]
    # None of them failed, as a contender that did has been left out.
    some_could_not_tell = not all(check.passed for check in checks)
    return replace(
        checks[0],
        passed=None if some_could_not_tell else True,
        games_before=sum(check.games_before for check in checks),
        games_after=timed_games,
        p_value=min(1.0, len(checks) * least_p_value),
        seeds=[seed for check in checks for seed in check.seeds],
        observed=observed,
        smallest_bias=min(detectable_biases, default=None),  # runs are tested singly
    )
