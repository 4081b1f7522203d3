"""Reports with timings of our choosing. Like real ones, they are often disturbed."""

import json
import random
import statistics
from dataclasses import asdict
from pathlib import Path

from monte.reports.card_game import CARD_GAME

DATA = Path(__file__).parents[1] / "data"
FORMAT_1, FAMILY_26, FORMAT_2 = (  # these are real
    DATA / f"report-format-{name}.json" for name in ("1", "1-family-26", "2")
)
STEADY = (1.0, 1.004, 0.996, 1.002, 0.998)
ROUNDS = 40


def rounds_of(time, seed):
    """An eighth at exactly `time`, the rest a bit higher, and a stretch far higher."""
    rng = random.Random(seed)
    start = rng.randrange(ROUNDS)
    slowing = rng.uniform(1.1, 1.2)
    factors = [1.0] * 5 + [rng.uniform(1.001, 1.03) for _ in range(11)]
    rng.shuffle(factors)
    factors += [slowing * rng.uniform(1, 1.03) for _ in range(24)]
    return [time * factor for factor in factors[start:] + factors[:start]]


def row(
    backend,
    per_game,
    wobble=STEADY,
    group="throughput-puzzle",
    games=10**5,
    work="",
    **more,
):
    """Undisturbed, process i takes per_game * wobble[i]. None leaves it out."""
    runs = {i: w for i, w in enumerate(wobble) if w}
    data = [
        time
        for i, w in runs.items()
        for time in rounds_of(per_game * games * w, f"{backend}{i}")
    ]
    q1, median, q3 = statistics.quantiles(data)
    name = f"test_{group}[{backend}]"
    stats = {
        "min": min(data),
        "q1": q1,
        "median": median,
        "q3": q3,
        "max": max(data),
        "data": data,
    }
    info = {"backend": backend, "games": games, "fingerprint": group + work}
    return {
        "group": group,
        "name": name,
        "fullname": f"benchmarks/test_made_up.py::{name}",
        "stats": stats,
        "extra_info": info
        | {"runs": [{"run": i, "rounds": ROUNDS} for i in runs]}
        | more,
    }


def report(*rows, cpu="Test CPU", loop=None, **facts):
    """`loop` is the calibration loop's time in each process."""
    states = [{"fixed_loop": rounds_of(0.002 * x, i)} for i, x in enumerate(loop or ())]
    return {
        "machine_info": {
            "cpu": cpu if isinstance(cpu, dict) else {"brand_raw": cpu},
            "python_version": "3.11.0",
        },
        "benchmarks": list(rows),
        "monte": {
            "format": 2,
            "workload": asdict(CARD_GAME),
            "conditions": states,
            **facts,
        },
    }


def usual(numba=1e-7, **facts):
    return report(
        row("python", 1e-5), row("numba", numba), row("cython", 2e-7), **facts
    )


def foreign(medians):
    rows = [
        {"fullname": name, "stats": {"median": median}}
        for name, median in medians.items()
    ]
    return {"benchmarks": rows}


def save(folder, **documents):
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.json" for name in documents]
    for path, document in zip(paths, documents.values(), strict=True):
        path.write_text(json.dumps(document))
    return paths
