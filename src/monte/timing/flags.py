"""pytest-benchmark's own flags: each works in our suite, or is refused at once."""

import time
from importlib.util import find_spec
from pathlib import Path

from monte.compat.benchmark_internals import DEFAULT_OPTIONS, BenchmarkSession
from monte.schema import Document
from monte.system.errors import UsageError
from monte.system.files import check_writable

COARSEST_TICK = 1e-5  # seconds

_ROUND_IS_FIXED = "a round is always one call of a fixed size, so that reports compare"
_RUN_IS_TIMED = (
    "the timing has a fixed length; for more rounds, raise --benchmark-max-time"
)
_REFUSED = {
    "min_time": _ROUND_IS_FIXED,
    "calibration_precision": _ROUND_IS_FIXED,
    "precision": _RUN_IS_TIMED,
    "confidence": _RUN_IS_TIMED,
    "warmup_iterations": (
        "--benchmark-warmup=on always warms up with one untimed round"
    ),
}
_WALL_CLOCKS = ("perf_counter", "monotonic", "time")
_GROUPINGS = ("group", "name", "func", "fullname", "fullfunc", "param")
_TABLE_FLAGS = {
    "--benchmark-columns",
    "--benchmark-cprofile",
    "--benchmark-group-by",
    "--benchmark-histogram",
    "--benchmark-name",
    "--benchmark-sort",
    "--benchmark-time-unit",
}
_STATS_IN_SECONDS = (
    *("min", "max", "mean", "stddev", "median"),
    *("iqr", "q1", "q3", "ld15iqr", "hd15iqr"),
)


def check(session: BenchmarkSession) -> None:
    """Refuse a flag that could not be honoured."""
    _check_round_options(session)
    _check_timer(session)
    for key in session.group_by.split(","):
        if key not in _GROUPINGS:
            raise UsageError(
                f"--benchmark-group-by cannot use {key!r}, which some benchmarks lack"
            )
    if session.histogram and not (find_spec("pygal") and find_spec("pygaljs")):
        raise UsageError(
            '--benchmark-histogram needs: pip install "pytest-benchmark[histogram]"'
        )
    if session.compare_fail and not session.compared_mapping:
        raise UsageError(
            "--benchmark-compare-fail needs --benchmark-compare and a saved run"
        )
    if session.json:
        check_writable(Path(session.json))


def _check_round_options(session: BenchmarkSession) -> None:
    defaults = DEFAULT_OPTIONS | {"confidence": 0.99}
    for option, reason in _REFUSED.items():
        value = session.options[option]
        if value is not None and float(value) != defaults[option]:
            flag = "--benchmark-" + option.replace("_", "-")
            raise UsageError(f"{flag} has no use here: {reason}")


def _check_timer(session: BenchmarkSession) -> None:
    clock = getattr(session.options["timer"].target, "__name__", "")
    if clock in _WALL_CLOCKS:
        tick = time.get_clock_info(clock).resolution  # type: ignore[arg-type]
        if tick <= COARSEST_TICK:
            return
    raise UsageError("--benchmark-timer must be a wall clock with a fine tick")


def ask_for_tables(session: BenchmarkSession) -> bool:
    """Whether a flag was given that shows only in pytest-benchmark's own tables."""
    config = session.config
    words = config.invocation_params.args
    typed = {word.partition("=")[0] for word in words}
    return bool(
        typed & _TABLE_FLAGS
        or session.sort != "min"
        or session.group_by != "group"
        or session.compare
        or session.histogram
        or session.cprofile_sort_by
        or config.option.benchmark_columns
        or config.option.benchmark_time_unit
    )


def rescale_saved_runs(session: BenchmarkSession) -> None:
    """--benchmark-compare sees only a call's time, and a saved call may be larger."""
    for saved_rows in session.compared_mapping.values():
        for record in session.benchmarks:
            saved = saved_rows.get(record.fullname, {})
            saved_info = saved.get("extra_info") or {}
            if saved_games := saved_info.get("games"):
                _rescale(saved["stats"], record.extra_info["games"] / saved_games)


def _rescale(stats: Document, factor: float) -> None:
    for key in _STATS_IN_SECONDS:
        if key in stats:
            stats[key] *= factor
    stats["ops"] = 1 / stats["mean"]


def why_nothing_was_timed(session: BenchmarkSession) -> str:
    if session.xdist_warning:
        cause = "xdist switches pytest-benchmark off. Run without -n."
    elif session.disabled or session.skip:
        cause = "Run without --benchmark-disable or --benchmark-skip to get timings."
    else:
        cause = (
            "No benchmark ran to its end. Check -k and --backend, and any failures "
            "above."
        )
    if session.json and session.json.exists():
        cause += f" {session.json} is from an earlier run."
    return f"Nothing was timed. {cause}"
