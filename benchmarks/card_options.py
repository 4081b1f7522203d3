"""The suite's options, and which tests they select."""

import secrets

import pytest

from monte.backends import backend_names, resolve_auto
from monte.checking.preflight import require_loadable
from monte.checking.timed_games import GAMES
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
    lists_its_own = any("backend" in _names_in(mark) for mark in marks)
    is_named = lists_its_own or test.get_closest_marker("contender")
    if "backend" in metafunc.fixturenames and not is_named:
        names = chosen_backends(metafunc.config)
        if only := test.get_closest_marker("backends"):
            names = list(filter(only.kwargs["where"], names))
        metafunc.parametrize("backend", names)
    if "python" in metafunc.fixturenames and test.get_closest_marker("contender"):
        metafunc.parametrize("python", list(metafunc.config.stash[PYTHONS]))


def _names_in(parametrize: pytest.Mark) -> list[str]:
    names = parametrize.args[0] if parametrize.args else parametrize.kwargs["argnames"]
    return names.replace(",", " ").split() if isinstance(names, str) else list(names)


def select(config: pytest.Config, items: list[pytest.Item]) -> None:
    chosen = chosen_backends(config)
    unwanted = [item for item in items if not _is_wanted(item, chosen)]
    config.hook.pytest_deselected(items=unwanted)
    items[:] = [item for item in items if item not in unwanted]
    for item in items:
        if parameters_of(item).get("backend") in chosen:
            item.add_marker(pytest.mark.contender("{backend}"))  # after any of its own


def chosen_backends(config: pytest.Config) -> list[str]:
    """Built-in names narrow the field. Outside ones alone are timed beside all ours."""
    named = [str(resolve_auto(name)) for name in config.getoption("backend")]
    ours = [name for name in named if name in backend_names()] or backend_names()
    return list(dict.fromkeys([CARD_GAME.reference, *ours, *named]))


def _is_wanted(item: pytest.Item, chosen: list[str]) -> bool:
    parameters = parameters_of(item)
    # pytest skips a test for which we found no backend or Python. It need not show.
    skip = item.get_closest_marker("skip")
    has_no_values = skip and "empty parameter set" in skip.kwargs.get("reason", "")
    if has_no_values and parameters.keys() & {"backend", "python"}:
        return False
    backend = parameters.get("backend")
    if backend in backend_names() and backend not in chosen:
        return False
    return item.config.getoption("peers") or not item.get_closest_marker("peers")
