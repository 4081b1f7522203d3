"""pytest-benchmark's own flags: each one works in a suite of visits, or is refused at once.

`stock` is that plugin's session.
"""

import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from monte.system.files import check_writable
from monte.timing.session import STOCK_OPTIONS

_ROUND_IS_FIXED = "a round is always one call of a fixed size, so that reports compare"
_RUN_IS_TIMED = "rows are visited for a fixed time; for more rounds, raise --benchmark-max-time"
_REFUSED = {
    "min_time": _ROUND_IS_FIXED,
    "calibration_precision": _ROUND_IS_FIXED,
    "precision": _RUN_IS_TIMED,
    "confidence": _RUN_IS_TIMED,
    "warmup_iterations": "--benchmark-warmup=on starts each visit with one untimed round",
}
_WALL_CLOCKS = ("perf_counter", "monotonic", "time")
_TABLE_FLAGS = ("sort", "group-by", "columns", "name", "time-unit", "histogram", "cprofile")
_GROUPINGS = ("group", "name", "func", "fullname", "fullfunc", "param")
_TIMES = ("min", "max", "mean", "stddev", "median", "iqr", "q1", "q3", "ld15iqr", "hd15iqr")


def check(stock: Any) -> None:
    """Raise a ValueError for a flag that could not be honoured."""
    usual = STOCK_OPTIONS | {"confidence": 0.99}
    for key, why in _REFUSED.items():
        if stock.options[key] is not None and float(stock.options[key]) != usual[key]:
            raise ValueError(f"--benchmark-{key.replace('_', '-')} has no use here: {why}")
    clock = getattr(stock.options["timer"].target, "__name__", "")
    if clock not in _WALL_CLOCKS or time.get_clock_info(clock).resolution > 1e-5:  # type: ignore[arg-type]
        raise ValueError("--benchmark-timer must be a wall clock with a fine tick")
    if odd := [key for key in stock.group_by.split(",") if key not in _GROUPINGS]:
        raise ValueError(f"--benchmark-group-by cannot use {odd[0]!r}, which not every row has")
    if stock.histogram and not (find_spec("pygal") and find_spec("pygaljs")):
        raise ValueError('--benchmark-histogram needs: pip install "pytest-benchmark[histogram]"')
    if stock.compare_fail and not stock.compared_mapping:
        raise ValueError("--benchmark-compare-fail needs --benchmark-compare and a saved run")
    if stock.json:
        check_writable(Path(stock.json))


def ask_for_tables(stock: Any) -> bool:
    """Whether a flag was given that shows only in pytest-benchmark's own tables."""
    typed = {word.partition("=")[0] for word in stock.config.invocation_params.args}
    return bool(
        typed & {f"--benchmark-{flag}" for flag in _TABLE_FLAGS}
        or (stock.sort, stock.group_by) != ("min", "group")
        or any((stock.compare, stock.histogram, stock.cprofile_sort_by))
        or any((stock.config.option.benchmark_columns, stock.config.option.benchmark_time_unit))
    )


def rescale_saved_runs(stock: Any) -> None:
    """--benchmark-compare sees only time a call, and another release's calls had other sizes."""
    for saved_rows in stock.compared_mapping.values():
        for record in stock.benchmarks:
            saved = saved_rows.get(record.fullname, {})
            if games := (saved.get("extra_info") or {}).get("games"):
                scale, stats = record.extra_info["games"] / games, saved["stats"]
                stats.update({key: stats[key] * scale for key in _TIMES if key in stats})
                stats["ops"] = 1 / stats["mean"]


def why_nothing_was_timed(stock: Any) -> str:
    if stock.xdist_warning:
        cause = "xdist switches pytest-benchmark off. Run without -n."
    elif stock.disabled or stock.skip:
        cause = "Run without --benchmark-disable or --benchmark-skip to get timings."
    else:
        cause = "No benchmark ran to its end. Check -k and --backend, and any failures above."
    stale = f" {stock.json} is from an earlier run." if stock.json and stock.json.exists() else ""
    return f"Nothing was timed. {cause}{stale}"
