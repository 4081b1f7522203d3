"""The suite's options, and which tests they select."""

import secrets

import pytest

from monte.backends import backend_names, resolve_auto
from monte.backends.preflight import require_loadable
from monte.checking.backends.timed_games import GAMES
from monte.measure.interpreters import Interpreter, identify
from monte.measure.markers import parameters_of
from monte.measure.runs import Run
from monte.reports.card_game import CARD_GAME
from monte.system import isolation
from monte.system.errors import Failure

RUN = pytest.StashKey[Run]()
SEED = pytest.StashKey[int]()
PYTHONS = pytest.StashKey[dict[str, Interpreter]]()
FAILURES = pytest.StashKey[dict[str, Failure]]()

MARKERS = (
    "backends(where): only those whose names pass this function",
    "contender(name): whose code it times, if not its `backend` parameter's",
    "peers: needs --peers",
    "slow: takes minutes; run with -m slow",
    "visits(weight, count, if_quick, seconds): how often it is run in a process",
)


def add_options(parser: pytest.Parser) -> None:
    add = parser.getgroup("monte", "three-deck-monte").addoption
    add(
        "--backend",
        action="append",
        default=[],
        metavar="NAME",
        help="time this backend (a built-in name or my_module:MyClass) beside python; "
        "repeatable",
    )
    add(
        "--python",
        action="append",
        default=[],
        metavar="PATH",
        help="also time the unchanged loop under this Python; repeatable",
    )
    add("--peers", action="store_true", help="also time R, Rcpp and C++")
    add("--quick", action="store_true", help="fewer rounds, and no long benchmarks")
    add("--label", default="", help="a name for this report in comparisons")
    add("--seed", type=int, help="repeat the seeds of an earlier run's verification")
    add(
        "--stock-tables", action="store_true", help="show pytest-benchmark's tables too"
    )


def read_options(config: pytest.Config) -> None:
    for marker in MARKERS:
        config.addinivalue_line("markers", marker)
    # `monte bench` hands its Run to pytest as a plugin.
    plugins = config.invocation_params.plugins or ()
    run = next((plugin for plugin in plugins if isinstance(plugin, Run)), Run())
    seed = config.getoption("seed")
    config.stash[RUN] = run
    config.stash[SEED] = secrets.randbits(48) if seed is None else seed + run.index
    config.stash[PYTHONS] = identify(config.getoption("python"))
    config.stash[FAILURES] = dict(run.failures)
    if not isolation.is_worker():  # nothing watches this process, so try them in one
        outside = config.getoption("backend")
        config.stash[FAILURES] |= require_loadable(outside, list(GAMES.values()))


def parametrize(metafunc: pytest.Metafunc) -> None:
    """A `backend` argument takes each chosen backend, unless the test lists its own."""
    test = metafunc.definition
    marks = test.iter_markers("parametrize")
    lists_its_own = any("backend" in mark.args[0] for mark in marks)
    is_named = lists_its_own or test.get_closest_marker("contender")
    if "backend" in metafunc.fixturenames and not is_named:
        names = chosen_backends(metafunc.config)
        if only := test.get_closest_marker("backends"):
            names = list(filter(only.kwargs["where"], names))
        metafunc.parametrize("backend", names)
    if "python" in metafunc.fixturenames:
        metafunc.parametrize("python", list(metafunc.config.stash[PYTHONS]))


def select(config: pytest.Config, items: list[pytest.Item]) -> None:
    chosen = chosen_backends(config)
    unwanted = [item for item in items if not _is_wanted(item, chosen)]
    config.hook.pytest_deselected(items=unwanted)
    items[:] = [item for item in items if item not in unwanted]
    for item in items:
        if "backend" in parameters_of(item):
            item.add_marker(pytest.mark.contender("{backend}"))  # after any of its own


def chosen_backends(config: pytest.Config) -> list[str]:
    """Built-in names narrow the field. Outside ones alone are timed beside all ours."""
    named = [str(resolve_auto(name)) for name in config.getoption("backend")]
    ours = [name for name in named if name in backend_names()] or backend_names()
    return list(dict.fromkeys([CARD_GAME.reference, *ours, *named]))


def _is_wanted(item: pytest.Item, chosen: list[str]) -> bool:
    parameters = parameters_of(item)
    # pytest puts a placeholder where a parameter has no values.
    names = [parameters[key] for key in ("backend", "python") if key in parameters]
    if not all(isinstance(name, str) for name in names):
        return False
    backend = parameters.get("backend")
    if backend in backend_names() and backend not in chosen:
        return False
    return item.config.getoption("peers") or not item.get_closest_marker("peers")
