"""pytest-benchmark's own flags, where sweeps change what they mean.

Sweeps run each test many times, for a few rounds each, in shuffled order.
"""

import time
from importlib.util import find_spec
from pathlib import Path

import pytest

from monte.compat import benchmark_internals
from monte.measure.records import Record
from monte.measure.run_report import DEFAULT_OPTIONS
from monte.schema import Document
from monte.system.clocks import WALL_CLOCKS
from monte.system.errors import UsageError
from monte.system.files import check_writable, holds_timings

COARSEST_TICK_SECONDS = 1e-5

# These show only in pytest-benchmark's own tables, so setting one turns those on.
_TABLE_FLAG_DEFAULTS: dict[str, object] = {
    "columns": None,
    "compare": [],
    "cprofile": None,
    "group_by": "group",
    "histogram": [],
    "name": "normal",
    "sort": "min",
    "time_unit": None,
}
_STATS_IN_SECONDS = (
    *("min", "max", "mean", "stddev", "median"),
    *("iqr", "q1", "q3", "ld15iqr", "hd15iqr"),
)


def apply(config: pytest.Config) -> None:
    """Check the flags, save every round, and hide tables that nobody asked for."""
    _refuse_unusable_flags(config)
    option = config.option
    option.benchmark_save_data = True  # analysis needs the rounds
    wants_tables = option.stock_tables or any(
        config.getoption(f"benchmark_{name}") != default
        for name, default in _TABLE_FLAG_DEFAULTS.items()
    )
    option.benchmark_quiet = option.benchmark_quiet or not wants_tables


def _refuse_unusable_flags(config: pytest.Config) -> None:
    """Refuse now what would fail only after the whole run, or time the wrong thing."""
    option = config.option
    clock = str(option.benchmark_timer).rpartition(".")[2]
    if clock not in WALL_CLOCKS or _tick_of(clock) > COARSEST_TICK_SECONDS:
        raise UsageError("--benchmark-timer must be a wall clock with a fine tick")
    # Our tests differ in their parameters, and grouping by one that a test lacks
    # makes pytest-benchmark raise.
    if "param:" in option.benchmark_group_by:
        raise UsageError(
            "--benchmark-group-by names a parameter that some benchmarks lack"
        )
    if option.benchmark_histogram and not (find_spec("pygal") and find_spec("pygaljs")):
        raise UsageError(
            '--benchmark-histogram needs: pip install "pytest-benchmark[histogram]"'
        )
    if option.benchmark_compare_fail and not option.benchmark_compare:
        raise UsageError("--benchmark-compare-fail needs --benchmark-compare")
    if option.benchmark_json:
        check_writable(Path(option.benchmark_json))


def _tick_of(clock: str) -> float:
    return time.get_clock_info(clock).resolution  # type: ignore[arg-type]


def least_rounds(config: pytest.Config) -> int:
    """The value of --benchmark-min-rounds, or 0 if it was left at its default."""
    rounds: int = config.option.benchmark_min_rounds
    return 0 if rounds == DEFAULT_OPTIONS["min_rounds"] else rounds


def warms_up(config: pytest.Config) -> bool:
    return bool(config.option.benchmark_warmup)


def why_nothing_is_timed(config: pytest.Config) -> str:
    """Advice for the user if timing is switched off, or else an empty string."""
    option = config.option
    is_distributing = config.getoption("dist", "no") != "no"
    is_xdist_worker = hasattr(config, "workerinput")
    if is_distributing or is_xdist_worker:
        return "xdist switches pytest-benchmark off. Run without -n."
    is_disabled = option.benchmark_disable and not option.benchmark_enable
    is_skipped = option.benchmark_skip and not option.benchmark_only
    if is_disabled or is_skipped:
        return "Run without --benchmark-disable or --benchmark-skip to get timings."
    return ""


def spare_earlier_timings(config: pytest.Config) -> None:
    """For a run that timed nothing, whose report must not replace one that did."""
    saved = config.option.benchmark_json
    if saved and holds_timings(Path(saved)):
        benchmark_internals.save_no_json(config)


def rescale(saved_runs: list[Document], records: list[Record]) -> None:
    """Scale saved times, in place, to the number of games that a call plays now.

    One timed call plays many games. --benchmark-compare sees only the call's time, and
    a saved call may have played another number of them.
    """
    games = {record.fullname: record.extra_info.get("games") for record in records}
    for saved in (row for run in saved_runs for row in run["benchmarks"]):
        games_now = games.get(saved["fullname"])
        games_then = (saved.get("extra_info") or {}).get("games")
        if games_now and games_then:
            stats = saved["stats"]
            for key in stats.keys() & _STATS_IN_SECONDS:
                stats[key] *= games_now / games_then
            stats["ops"] = 1 / stats["mean"]
