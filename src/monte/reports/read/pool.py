"""Several saved runs as the processes of one report."""

from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from statistics import median

from monte.reports.model import NOT_RECORDED, Report, Row

_EXTREMES: dict[str, Callable[[list[float]], float]] = {"min": min, "max": max, "rounds": sum}


def pooled(runs: list[Report], label: str, path: str) -> Report:
    first = runs[0]
    if any(run.workload.title != first.workload.title for run in runs):
        raise ValueError(f"{path}: its files measure different work, so they cannot be pooled")
    failed = {name: why for run in runs for name, why in run.failed.items()}
    rows: dict[tuple[str, str, int], list[tuple[int, Row]]] = defaultdict(list)
    loops: dict[int, list[float]] = {}
    processes = 0
    for run in runs:
        seen: Counter[str] = Counter()
        for row in run.rows:
            seen[row.fullname] += 1
            if row.backend not in failed:
                rows[row.fullname, row.info.fingerprint, seen[row.fullname]].append(
                    (processes, row)
                )
        loops |= _renumbered(run.fixed_loop, processes)
        processes += run.processes
    names = dict.fromkeys(name for run in runs for name in run.facts)
    values = {
        name: [*dict.fromkeys(r.facts.get(name, NOT_RECORDED) for r in runs)] for name in names
    }
    facts = {name: " or ".join(each) for name, each in values.items()}
    return replace(
        first,
        label=label,
        path=path,
        rows=list(map(_pooled_row, rows.values())),
        facts=facts | {"Processes": str(processes)},
        mixed=tuple(name for name, each in values.items() if len(each) > 1),
        format=min(run.format for run in runs),
        processes=processes,
        failed=failed,
        skipped={name: why for run in runs for name, why in run.skipped.items()},
        fixed_loop=loops,
        busy=median(run.busy for run in runs),
        traced=any(run.traced for run in runs),
        debug_build=any(run.debug_build for run in runs),
        disturbance=0.0,  # worked out afresh
    )


def _pooled_row(parts: list[tuple[int, Row]]) -> Row:
    """Each part has the number of its first process. Calls are scaled to the first part's size."""
    first = parts[0][1]
    rounds: dict[int, list[float]] = {}
    rival_rounds: dict[int, list[float]] = {}
    stats = defaultdict(list)
    for start, row in parts:
        scale = first.info.games / row.info.games
        rounds |= _renumbered(row.rounds, start, scale)
        if first.info.rival and row.info.rival:
            rival_scale = first.info.rival.games / row.info.rival.games
            rival_rounds |= _renumbered(row.rival_rounds, start, rival_scale)
        for key, value in row.stats.items():
            stats[key].append(value if key == "rounds" else value * scale)
    combined = {key: median(values) for key, values in stats.items()}
    combined |= {key: how(stats[key]) for key, how in _EXTREMES.items() if key in stats}
    medians = {start: row.median for start, row in parts}
    return replace(first, stats=combined, rounds=rounds, rival_rounds=rival_rounds, medians=medians)


def _renumbered(
    rounds: dict[int, list[float]], start: int, scale: float = 1
) -> dict[int, list[float]]:
    return {start + key: [time * scale for time in times] for key, times in rounds.items()}
