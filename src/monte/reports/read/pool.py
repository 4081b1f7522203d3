"""Several reports as the processes of one: those of `monte bench`, or saved runs in a folder."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import median

from monte.reports.model import NOT_RECORDED, Report, Row
from monte.schema import Conditions, Verification
from monte.stats.estimates import Rounds

_EXTREMES: dict[str, Callable[[list[float]], float]] = {"min": min, "max": max, "rounds": sum}


def pooled(runs: list[Report]) -> Report:
    """A contender that was wrong in one process is wrong in all."""
    failures = {name: x for run in runs for name, x in run.header.failures.items()}
    rows: dict[object, dict[int, Row]] = defaultdict(dict)  # by the number of their first process
    conditions: list[Conditions] = []
    for run in runs:
        seen: Counter[str] = Counter()
        for row in run.rows:
            seen[row.fullname] += 1
            if not any(x.backend in failures for x in (row.info, row.info.rival) if x):
                rows[row.fullname, row.info.fingerprint, seen[row.fullname]][len(conditions)] = row
        conditions += (run.header.conditions + [Conditions()] * run.processes)[: run.processes]
    names = dict.fromkeys(name for run in runs for name in run.facts)
    values = {x: [*dict.fromkeys(run.facts.get(x, NOT_RECORDED) for run in runs)] for x in names}
    facts = {name: " or ".join(each) for name, each in values.items()}
    header = replace(
        runs[0].header,
        format=min(run.header.format for run in runs),
        runs=len(conditions),
        conditions=conditions,
        failures=failures,
        skipped={name: why for run in runs for name, why in run.header.skipped.items()},
    )
    return replace(
        runs[0],
        rows=list(map(_pooled_row, rows.values())),
        header=header,
        facts=facts | {"Processes": str(len(conditions))},
        processes=len(conditions),
        mixed=tuple(name for name, each in values.items() if len(each) > 1),
    )


def _pooled_row(parts: dict[int, Row]) -> Row:
    """Calls are scaled to the first part's size."""
    first, infos = next(iter(parts.values())), [row.info for row in parts.values()]
    row, stats = replace(first, rounds={}, rival_rounds={}, medians={}, lows={}), defaultdict(list)
    for start, part in parts.items():
        scale = first.info.games / part.info.games
        for kind in ("rounds", "medians", "lows"):
            getattr(row, kind).update(_renumbered(getattr(part, kind), start, scale))
        if first.info.rival and part.info.rival:
            rival_scale = first.info.rival.games / part.info.rival.games
            row.rival_rounds.update(_renumbered(part.rival_rounds, start, rival_scale))
        for key, value in part.stats.items():
            stats[key].append(value if key == "rounds" else value * scale)
    info = replace(
        first.info,
        verification=_pooled_check([each.verification for each in infos]),
        peak_memory=max((x.peak_memory for x in infos if x.peak_memory), default=None),
        first_call=min((x.first_call for x in infos if x.first_call), default=None),
    )
    combined = {key: _EXTREMES.get(key, median)(values) for key, values in stats.items()}
    combined["median"] *= all(stats["median"])  # a run that took no time leaves no ratio
    return replace(row, stats=combined, info=info)


def _renumbered(rounds: Rounds, start: int, scale: float) -> Rounds:
    return {start + key: [time * scale for time in times] for key, times in rounds.items()}


def _pooled_check(checks: list[Verification]) -> Verification:
    games = sum(check.games_after for check in checks)
    seen = [check.observed * check.games_after for check in checks if check.observed is not None]
    return replace(
        checks[0],
        games_before=sum(check.games_before for check in checks),
        games_after=games,
        p_value=min(1.0, len(checks) * min(check.p_value for check in checks)),
        seeds=[seed for check in checks for seed in check.seeds],
        observed=sum(seen) / games if seen and games else None,
        # Each process is tested by itself.
        smallest_bias=min((x.smallest_bias for x in checks if x.smallest_bias), default=None),
    )
