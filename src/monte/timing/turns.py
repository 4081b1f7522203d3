"""One side of `monte versus`: pytest, with each benchmark timed a turn at a time, when asked.

It runs as a script under that side's Python, where this package may be missing or older. It answers
each line of JSON on stdin with one on stdout.
"""

import json
import os
import platform
import sys
import time
from collections.abc import Callable
from functools import partial
from importlib import machinery, util
from typing import Any

import pytest
from pytest_benchmark.fixture import BenchmarkFixture

OUTCOME: dict[str, Any] = {}  # of the test that is running
CORES = sorted(os.sched_getaffinity(0)) if sys.platform == "linux" else []


def ask(**answer: Any) -> Any:
    print(json.dumps(answer, default=vars), file=ANSWERS, flush=True)
    return json.loads(REQUESTS.readline() or os._exit(0))


def pedantic(fixture: Any, target: Any, args: Any = (), kwargs: Any = None, **how: Any) -> Any:
    def turn(loops: int) -> float:
        setup, teardown, took = how.get("setup"), how.get("teardown"), 0.0
        rounds, calls = (loops, 1) if setup or teardown else (1, loops)
        for _ in range(rounds):
            given, named = (setup and setup()) or (args, kwargs or {})
            started = time.perf_counter()
            for _ in range(calls):
                target(*given, **named)
            took += time.perf_counter() - started
            if teardown:
                teardown(*given, **named)
        return took / loops

    OUTCOME["results"] = fixture.extra_info.get("monte")
    request = ask(ready=True, **OUTCOME)
    while request:
        request = ask(**_observed(partial(turn, request["loops"]), request["core"]))
    _observed(float, None)  # which frees it from its core
    return STOCK(fixture, target, args, kwargs, **how | {"rounds": 1, "warmup_rounds": 0})


def _observed(turn: Callable[[], float], core: int | None) -> dict[str, float]:
    """If this thread did all the work and never slept, also the share of the turn that it ran."""
    if sys.platform != "linux" or time.thread_time() == time.thread_time():  # too coarse a clock
        return {"seconds": turn(), "ran": 0}
    from resource import RUSAGE_THREAD, getrusage

    os.sched_setaffinity(0, CORES if core is None else [CORES[core % len(CORES)]])
    waits, every = getrusage(RUSAGE_THREAD).ru_nvcsw, time.process_time()
    own, began, seconds = time.thread_time(), time.perf_counter(), turn()
    took, own = time.perf_counter() - began, time.thread_time() - own
    alone = time.process_time() - every < 1.2 * own and waits == getrusage(RUSAGE_THREAD).ru_nvcsw
    return {"seconds": seconds, "ran": alone * min(1, own / took)}


def _modules() -> dict[str, tuple[str, str, bool]]:
    """The file and version of each, and whether it hides one that is installed."""
    found = {}
    for name, module in [*sys.modules.items()]:
        facts = getattr(module, "__dict__", {})
        if isinstance(facts.get("__file__"), str) and name not in OURS:
            installed = "." not in name and machinery.PathFinder.find_spec(name, PATH)
            hides = bool(installed and installed.origin not in (None, facts["__file__"]))
            found[name] = facts["__file__"], str(facts.get("__version__", "")), hides
    return found


class Plugin:
    @pytest.hookimpl(tryfirst=True)
    def pytest_configure(self, config: pytest.Config) -> None:
        for option in ("skip", "save", "autosave", "json", "compare_fail", "histogram", "cprofile"):
            setattr(config.option, f"benchmark_{option}", None)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            cause = report.longreprtext.strip().splitlines()[-1].removeprefix("E").strip()
            ask(error=f"{report.nodeid}: {cause}")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            crash = getattr(report.longrepr, "reprcrash", None)
            why = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
            OUTCOME.setdefault(report.outcome, (crash.message if crash else why).strip())

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        timed = (x for x in session.items if "benchmark" in getattr(x, "fixturenames", ()))
        items = {item.nodeid: item for item in timed}
        marks = {name: item.get_closest_marker("benchmark") for name, item in items.items()}
        groups = {name: mark and mark.kwargs.get("group") for name, mark in marks.items()}
        python = platform.python_implementation(), platform.python_version()
        request = ask(tests=groups, modules=_modules(), python=python)
        while True:
            OUTCOME.clear()
            if request:
                item, following = (items.get(name) for name in request)
                session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            request = ask(**OUTCOME if request else {"modules": _modules()})


if __name__ == "__main__":
    REQUESTS, ANSWERS = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    OURS, PATH, STOCK = {*sys.modules}, sys.path[1:], BenchmarkFixture.pedantic
    homes, arguments = json.loads(sys.argv[1])
    sys.path[:] = [*homes, *PATH]
    BenchmarkFixture.pedantic = pedantic
    BenchmarkFixture.__call__ = lambda fixture, f, /, *x, **named: pedantic(fixture, f, x, named)
    arguments += ["-n0"] * bool(util.find_spec("xdist"))
    arguments += ["--no-cov"] * bool(util.find_spec("pytest_cov"))
    sys.exit(pytest.main(arguments, plugins=[Plugin()]))
