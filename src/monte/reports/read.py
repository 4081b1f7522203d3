"""From a pytest-benchmark document to a Report. docs/report-format.md describes our additions."""

from statistics import median
from typing import Any

from monte.arguments import shown
from monte.reports.fields import Fields
from monte.reports.model import Report, Row, Run, Side

NEWEST_FORMAT = 1

_TIMES = ("min", "q1", "mean", "median", "q3", "max", "stddev", "iqr")
_OPTIONS = {
    "timer": "Timer",
    "warmup": "Warm-up",
    "min_rounds": "Minimum rounds",
    "min_time": "Minimum time",
    "max_time": "Maximum time",
}
_LIBRARIES = {"numpy": "NumPy", "numba": "Numba", "llvm": "LLVM", "cython": "Cython"}


def parse(document: Any, default_label: str) -> Report:
    if not isinstance(document, dict):
        raise ValueError("not a pytest-benchmark report: it is not a JSON object")
    top = Fields(document)
    monte, ours = top.part("monte"), document.get("monte") is not None
    if ours and monte.count("format") > NEWEST_FORMAT:
        raise ValueError(
            f"format {monte.count('format')} is newer than this release reads "
            f"({NEWEST_FORMAT}); upgrade three-deck-monte"
        )
    if not isinstance(document.get("benchmarks"), list):
        raise ValueError("not a pytest-benchmark report: it has no list of benchmarks")

    entries = top.parts("benchmarks")
    failed = _reasons(monte.part("failed"))
    for entry in entries if ours else ():
        info = entry.part("extra_info")
        if not info.part("verification").get("passed", bool, True):
            failed.setdefault(info.shown("backend"), f"{info.shown('backend')} failed verification")
    rows = [_row(entry, ours) for entry in entries]
    conditions = monte.parts("conditions")
    return Report(
        label=monte.get("label", str, "").strip() or default_label,
        rows=[row for row in rows if row.backend not in failed],
        facts={name: fact for name, fact in _facts(top, entries).items() if fact},
        processes=max([1] + [len(row.runs) for row in rows]),
        ours=ours,
        failed=failed,
        skipped=_reasons(monte.part("skipped")),
        busy=median([state.number("busy") or 0 for state in conditions] or [0]),
        traced=any(state.get("traced", bool, False) for state in conditions),
        debug_build=monte.part("machine").get("debug_build", bool, False),
    )


def _reasons(fields: Fields) -> dict[str, str]:
    return {name: fields.get(name, str) for name in fields.values}


def _row(entry: Fields, ours: bool) -> Row:
    fullname = entry.get("fullname", str, "") or entry.get("name", str)
    entry = Fields(entry.values, f"benchmark {shown(fullname.rpartition('::')[2])}: ")
    saved = entry.part("stats")
    stats = {key: value for key in (*_TIMES, "rounds") if (value := saved.number(key)) is not None}
    if "median" not in stats:
        raise saved.wrong("median", None, "a time")
    data, group = saved.numbers("data"), entry.shown("group")
    if not ours:
        return Row(fullname, group, stats)

    info = entry.part("extra_info")
    rival, checked = info.part("rival"), info.part("verification")
    return Row(
        fullname,
        group,
        stats,
        side=_side(info),
        workload=info.get("workload", str, ""),
        fingerprint=info.get("fingerprint", str, ""),
        runs=_runs(info, data, bool(rival.values)) if data else (),
        rival=_side(rival) if rival.values else None,
        goal=rival.number("goal"),
        peak_memory=info.number("peak_memory"),
        games_tested=checked.count("games_after", 0, least=0),
    )


def _side(info: Fields) -> Side:
    return Side(info.get("backend", str, ""), info.get("note", str, ""), info.count("games", 1))


def _runs(info: Fields, data: list[float], has_rival: bool) -> tuple[Run, ...]:
    runs, start = [], 0
    for run in info.parts("runs"):
        rounds, yardstick, rival = (
            run.count("rounds"),
            run.numbers("yardstick"),
            run.numbers("rival"),
        )
        if not yardstick or rounds % len(yardstick) or (has_rival and len(rival) != len(yardstick)):
            raise ValueError(f"{run.where}yardstick does not pair with the rounds")
        runs.append(Run(run.count("run", least=0), data[start : start + rounds], yardstick, rival))
        start += rounds
    if runs and start != len(data):
        raise ValueError(f"{info.where}runs count {start} rounds, but stats.data has {len(data)}")
    return tuple(runs)


def _facts(top: Fields, entries: list[Fields]) -> dict[str, str]:
    info, commit, monte = top.part("machine_info"), top.part("commit_info"), top.part("monte")
    machine = monte.part("machine")
    cpu = info.values.get("cpu")
    cpu = Fields(cpu if isinstance(cpu, dict) else {"brand": cpu})

    def option(key: str) -> str:
        return ", ".join(sorted({entry.part("options").shown(key) for entry in entries} - {""}))

    def joined(*words: str) -> str:
        return " ".join(filter(None, words))

    builds = ("debug_build", "free_threaded", "optimised_build")
    build = [
        key.removesuffix("_build").replace("_", "-") for key in builds if machine.values.get(key)
    ]
    revision = commit.shown("id").replace("unversioned", "")[:8]
    return {
        "CPU": cpu.shown("brand_raw", "brand") or "unknown",
        "Architecture": info.shown("machine"),
        "Cores": (machine.shown("usable_cores") or cpu.shown("count")).removesuffix(".0"),
        "SIMD path": machine.shown("simd"),
        "OS": info.shown("system"),
        "OS release": info.shown("release"),
        "Python": joined(
            info.shown("python_implementation"),
            info.shown("python_implementation_version", "python_version"),
            f"({', '.join(build)})" if build else "",
        ),
        "Python's compiler": info.shown("python_compiler"),
        **{name: machine.shown(key) for key, name in _LIBRARIES.items()},
        "Compiler": joined(machine.shown("compiler"), machine.shown("compiler_flags")),
        "Garbage collection": option("disable_gc").replace("True", "off").replace("False", "on"),
        **{name: option(key) for key, name in _OPTIONS.items()},
        "Rounds": {"True": "quick", "False": "full"}.get(monte.shown("quick"), ""),
        "Processes": monte.shown("runs"),
        "pytest-benchmark": top.shown("version"),
        "three-deck-monte": monte.shown("version"),
        "Commit": revision and joined(revision, "(dirty)" if commit.values.get("dirty") else ""),
    }
