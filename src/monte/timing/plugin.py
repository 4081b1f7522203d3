"""The pytest side of the suite: options, fixtures, and our additions to the saved report."""

import contextlib
import random
from typing import Any

import pytest
from pytest_benchmark.utils import get_commit_info

import monte
from monte.backends import backend_names, resolve_auto
from monte.files import check_writable
from monte.timing import machine
from monte.timing.referee import Referee
from monte.timing.runner import CHECKOUT
from monte.timing.stopwatch import Stopwatch

FORMAT = 1

_REFEREE = pytest.StashKey[Referee]()
_FACTS = pytest.StashKey[dict[str, Any]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("monte", "three-deck-monte").addoption
    option(
        "--backend",
        action="append",
        default=[],
        metavar="NAME",
        help="time this backend (a built-in name or my_module:MyClass) beside python; repeatable",
    )
    option("--quick", action="store_true", help="fewer rounds, and no long benchmarks")
    option("--peers", action="store_true", help="also time R, Rcpp and C++")
    option("--label", default="", help="a name for this report in comparisons")
    option("--shuffle", action="store_true", help="run the benchmarks in random order")
    option("--stock-tables", action="store_true", help="show pytest-benchmark's own tables too")


def chosen_backends(config: pytest.Config) -> list[str]:
    """Built-in names narrow the field. Outside backends alone are timed beside all of ours."""
    named = [str(resolve_auto(name)) for name in config.getoption("backend")]
    ours = [name for name in named if name in backend_names()] or backend_names()
    return list(dict.fromkeys(["python", *ours, *named]))


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    timer = _timer(config)
    try:
        for name in config.getoption("backend"):
            if name not in backend_names():
                monte.load_backend(name)
        if timer.json:
            check_writable(timer.json)
        config.stash[_FACTS] = {"machine": machine.identity(), "conditions": [machine.conditions()]}
    except ValueError as error:
        raise pytest.UsageError(str(error)) from None
    config.stash[_REFEREE] = Referee(timer.benchmarks, 0.01 if config.getoption("quick") else 0.05)
    timer.save_data = True  # intervals need the rounds, so --benchmark-autosave keeps them too
    asked = [
        timer.compare,
        timer.histogram,
        timer.cprofile_sort_by,
        config.option.benchmark_columns,
    ]
    timer.quiet = timer.quiet or not (config.getoption("stock_tables") or any(asked))


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "peers: needs --peers")
    config.addinivalue_line(
        "markers", "only(rule): deselected where rule(quick, **params) is false"
    )
    config.addinivalue_line("markers", "slow: takes minutes; run with -m slow")
    # A backend that is refused never reaches the fixture, which needs no warning of its own.
    config.addinivalue_line("filterwarnings", "ignore:Benchmark fixture was not used")


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A benchmark with a `backend` argument runs for each chosen backend, unless it lists them."""
    listed = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "backend" in metafunc.fixturenames and not any("backend" in names for names in listed):
        metafunc.parametrize("backend", chosen_backends(metafunc.config))


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    chosen = chosen_backends(config)

    def wanted(item: pytest.Item) -> bool:
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        backend = parameters.get("backend")
        if backend in backend_names() and backend not in chosen:
            return False
        if item.get_closest_marker("peers") and not config.getoption("peers"):
            return False
        quick = config.getoption("quick")
        return all(mark.kwargs["rule"](quick, **parameters) for mark in item.iter_markers("only"))

    config.hook.pytest_deselected(items=[item for item in items if not wanted(item)])
    items[:] = filter(wanted, items)
    if config.getoption("shuffle"):
        random.Random().shuffle(items)


@pytest.fixture
def referee(pytestconfig: pytest.Config) -> Referee:
    return pytestconfig.stash[_REFEREE]


@pytest.fixture
def stopwatch(benchmark: Any, referee: Referee, request: pytest.FixtureRequest) -> Stopwatch:
    # The same name from a checkout, an installed wheel and any working folder.
    benchmark.fullname = f"benchmarks/{request.path.name}::{request.node.name}"
    return Stopwatch(benchmark, referee, request.config.getoption("quick"))


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_update_machine_info(machine_info: dict[str, Any]) -> None:
    machine.anonymise(machine_info)


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_generate_commit_info() -> dict[str, Any]:
    """Our own commit, if we run from a checkout: the current folder's is somebody else's."""
    commit: dict[str, Any] = {}
    if (CHECKOUT / ".git").exists():
        with contextlib.chdir(CHECKOUT):
            commit = get_commit_info()
    facts = {"id": "unversioned", "dirty": False, "time": None, "author_time": None}
    facts = {key: commit.get(key, default) for key, default in facts.items()}
    return facts | {"project": "three-deck-monte", "branch": "(unknown)"}


@pytest.hookimpl(optionalhook=True)
def pytest_benchmark_update_json(config: pytest.Config, output_json: dict[str, Any]) -> None:
    referee = config.stash[_REFEREE]
    output_json["monte"] = {
        "format": FORMAT,
        "version": monte.__version__,
        "label": config.getoption("label"),
        "quick": config.getoption("quick"),
        "runs": 1,
        **config.stash[_FACTS],
        "failed": {name: machine.scrub(why) for name, why in referee.failed.items()},
        "skipped": {name: machine.scrub(why) for name, why in referee.skipped.items()},
    }


def report_so_far(config: pytest.Config) -> dict[str, Any]:
    """This session as `--benchmark-json` would write it."""
    timer = _timer(config)
    report = {
        "machine_info": {},
        "benchmarks": [row.as_dict() for row in timer.benchmarks if row and not row.has_error],
    }
    pytest_benchmark_update_json(config, report)
    return report


def why_nothing_was_timed(config: pytest.Config) -> str:
    timer = _timer(config)
    if timer.xdist_warning:
        cause = "xdist switches pytest-benchmark off. Run without -n."
    elif timer.disabled or timer.skip:
        cause = "Run without --benchmark-disable or --benchmark-skip to get timings."
    else:
        cause = "No benchmark ran to its end. Check -k and --backend, and any failures above."
    stale = timer.json and timer.json.exists()
    return f"Nothing was timed. {cause}" + (
        f" {timer.json} is from an earlier run." if stale else ""
    )


def _timer(config: pytest.Config) -> Any:
    if not hasattr(config, "_benchmarksession"):
        raise pytest.UsageError("the suite needs the pytest-benchmark plugin")
    return config._benchmarksession
