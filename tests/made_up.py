"""Reports of format 1 with timings of our choosing."""

import json
import statistics
from pathlib import Path

FORMAT_1 = Path(__file__).parent / "data/report-format-1.json"  # this one is real
STEADY = (1.0, 1.01, 0.99, 1.005, 0.995)


def row(
    backend,
    per_game,
    wobble=STEADY,
    group="throughput-puzzle",
    games=1000,
    work="puzzle",
    speeds=None,
):
    """Process i takes per_game * wobble[i], on a machine that is speeds[i] times slower."""
    speeds = speeds or [1] * len(wobble)
    data = [per_game * games * w * s for w, s in zip(wobble, speeds, strict=True) for _ in range(5)]
    q1, median, q3 = statistics.quantiles(data)
    name = f"test_{group}[{backend}]"
    runs = [{"run": i, "rounds": 5, "yardstick": [0.002 * s] * 5} for i, s in enumerate(speeds)]
    return {
        "group": group,
        "name": name,
        "fullname": f"benchmarks/test_made_up.py::{name}",
        "stats": {
            "min": min(data),
            "q1": q1,
            "median": median,
            "q3": q3,
            "max": max(data),
            "data": data,
        },
        "extra_info": {
            "backend": backend,
            "games": games,
            "fingerprint": group + work,
            "runs": runs,
        },
    }


def report(*rows, cpu="Test CPU", **facts):
    return {
        "machine_info": {"cpu": {"brand_raw": cpu}, "python_version": "3.11.0"},
        "benchmarks": list(rows),
        "monte": {"format": 1, **facts},
    }


def usual(numba=1e-7, **facts):
    return report(row("python", 1e-5), row("numba", numba), row("cython", 2e-7), **facts)


def foreign(medians):
    rows = [{"fullname": name, "stats": {"median": median}} for name, median in medians.items()]
    return {"benchmarks": rows}


def save(folder, **documents):
    paths = [folder / f"{name}.json" for name in documents]
    for path, document in zip(paths, documents.values(), strict=True):
        path.write_text(json.dumps(document))
    return paths
