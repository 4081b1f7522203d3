"""One side of `monte versus`: pytest, with each benchmark timed a turn at a time, when asked.

It runs as a script under that side's Python, where this package may be missing or older. It answers
each line of JSON on stdin with one on stdout.
"""

import importlib.machinery
import importlib.util
import json
import os
import platform
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import pytest
from pytest_benchmark.fixture import BenchmarkFixture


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

    cores = os.sched_getaffinity(0) if sys.platform == "linux" else set()
    request = ask(ready=True, results=fixture.extra_info.get("monte"), cores=sorted(cores))
    while request:
        if request["core"] is None:
            request = ask(**_observed(lambda: turn(request["loops"])))  # noqa: B023
        else:
            os.sched_setaffinity(0, {request["core"]})
            request = ask(seconds=turn(request["loops"]))
    if cores:
        os.sched_setaffinity(0, cores)
    return STOCK(fixture, target, args, kwargs, **how | {"rounds": 1, "warmup_rounds": 0})


def _observed(turn: Callable[[], float]) -> dict[str, Any]:
    """Also whether this thread did all the work, and waited for no other."""
    if sys.platform != "linux":
        return {"seconds": turn(), "alone": False}
    from resource import RUSAGE_THREAD, getrusage

    waits, own, every = getrusage(RUSAGE_THREAD).ru_nvcsw, time.thread_time(), time.process_time()
    seconds = turn()
    shared = time.process_time() - every > 1.2 * (time.thread_time() - own)
    return {"seconds": seconds, "alone": not shared and waits == getrusage(RUSAGE_THREAD).ru_nvcsw}


def _modules() -> dict[str, tuple[str, str, bool]]:
    """The file and version of each, and whether it hides one that is installed."""
    found = {}
    for name, module in [*sys.modules.items()]:
        facts = getattr(module, "__dict__", {})
        if isinstance(facts.get("__file__"), str) and name not in OURS:
            installed = "." not in name and importlib.machinery.PathFinder.find_spec(name, PATH)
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
            ask(
                error=f"{report.nodeid}: {report.longreprtext.strip().splitlines()[-1][1:].strip()}"
            )

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if not report.passed:
            crash = getattr(report.longrepr, "reprcrash", None)
            why = report.longrepr[2] if isinstance(report.longrepr, tuple) else report.longreprtext
            self.outcome.setdefault(report.outcome, (crash.message if crash else why).strip())

    @pytest.hookimpl(hookwrapper=True)
    def pytest_runtest_call(self, item: pytest.Function) -> Any:
        yield
        with suppress(AttributeError):
            self.outcome["results"] = item.funcargs["benchmark"].extra_info.get("monte")  # type: ignore[attr-defined]

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> None:
        items = {
            x.nodeid: x for x in session.items if "benchmark" in getattr(x, "fixturenames", ())
        }
        marks = {name: item.get_closest_marker("benchmark") for name, item in items.items()}
        groups = {name: mark and mark.kwargs.get("group") for name, mark in marks.items()}
        python = platform.python_implementation(), platform.python_version()
        request = ask(tests=groups, modules=_modules(), python=python)
        while True:
            self.outcome: dict[str, Any] = {}
            if request:
                item, following = (items.get(name) for name in request)
                session.config.hook.pytest_runtest_protocol(item=item, nextitem=following)
            request = ask(**self.outcome if request else {"modules": _modules()})


if __name__ == "__main__":
    REQUESTS, ANSWERS = os.fdopen(os.dup(0)), os.fdopen(os.dup(1), "w")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    OURS, PATH, STOCK = {*sys.modules}, sys.path[1:], BenchmarkFixture.pedantic
    homes, arguments = json.loads(sys.argv[1])
    sys.path[:] = [*homes, *PATH]
    BenchmarkFixture.pedantic = pedantic
    BenchmarkFixture.__call__ = lambda fixture, f, /, *x, **named: pedantic(fixture, f, x, named)
    arguments += ["-n0"] * bool(importlib.util.find_spec("xdist"))
    arguments += ["--no-cov"] * bool(importlib.util.find_spec("pytest_cov"))
    sys.exit(pytest.main(arguments, plugins=[Plugin()]))
