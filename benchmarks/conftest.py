"""The card game's side of the suite: its options, which rows run, and the closing summary."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from typing import Any

import pytest
from card_referee import Referee, Stopwatch

from monte.backends import backend_names, resolve_auto, why_unavailable
from monte.display import terminal
from monte.puzzle.outside import require_loadable
from monte.puzzle.workloads import GAMES, fingerprint
from monte.reports.analyse.cautions import about
from monte.reports.analyse.comparison import Comparison
from monte.reports.card_game import CARD_GAME
from monte.reports.read.parse import parse
from monte.reports.render import notes, outline
from monte.schema import Contender, Header, Machine
from monte.system import fresh
from monte.timing import flags, machine
from monte.timing.interpreters import Interpreter, identify
from monte.timing.plugin import Suite
from monte.timing.visits import Entry

pytest_plugins = ["monte.timing.plugin"]

SUITE = pytest.StashKey[Suite]()
PYTHONS = pytest.StashKey[dict[str, Interpreter]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("monte", "three-deck-monte").addoption
    backend = "time this backend (a built-in name or my_module:MyClass) beside python; repeatable"
    python = "also time the unchanged loop under this Python; repeatable"
    option("--backend", action="append", default=[], metavar="NAME", help=backend)
    option("--python", action="append", default=[], metavar="PATH", help=python)
    option("--peers", action="store_true", help="also time R, Rcpp and C++")


def pytest_configure(config: pytest.Config) -> None:
    marker = partial(config.addinivalue_line, "markers")
    marker("peers: needs --peers")
    marker("only(fifths): timed in fifths(quick, **params) of every five processes")
    marker("slow: takes minutes; run with -m slow")


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    try:
        pythons = config.stash[PYTHONS] = identify(config.getoption("python"))
        others = {name: Contender(python.title, "unchanged") for name, python in pythons.items()}
        workload = replace(CARD_GAME, contenders=CARD_GAME.contenders | others)
        header = Header(workload=workload)
        suite = config.stash[SUITE] = Suite(config, header)
        suite.session.facts = machine_facts
        machine_facts()  # a mistyped MONTE_SIMD is refused here
        if not fresh.is_worker():  # nothing watches this process, so try them elsewhere
            header.failures.update(require_loadable(config.getoption("backend"), [*GAMES.values()]))
    except ValueError as error:
        raise pytest.UsageError(str(error)) from None
    quick, alone = config.getoption("quick"), suite.process.runs == 1
    suite.seconds_a_row = 0.068 if quick else 0.42 if alone else 0.2
    suite.allowed_a_row = 0.24 if quick and fresh.is_worker() else 0.0
    config.pluginmanager.register(suite)


def machine_facts() -> Machine:
    if why_unavailable("cython-tuned"):
        return machine.identity()
    from monte.backends import cython_build as build
    from monte.backends.cython_tuned import simd_path

    compiler = {"compiler": build.COMPILER, "compiler_flags": build.FLAGS}
    return replace(machine.identity(), simd=simd_path(), cython=build.CYTHON, **compiler)


def chosen_backends(config: pytest.Config) -> list[str]:
    """Built-in names narrow the field. Outside backends alone are timed beside all of ours."""
    named = [str(resolve_auto(name)) for name in config.getoption("backend")]
    ours = [name for name in named if name in backend_names()] or backend_names()
    return list(dict.fromkeys([CARD_GAME.reference, *ours, *named]))


def pytest_report_header(config: pytest.Config) -> list[str]:
    return notes.before_timing(config.stash[SUITE].session.conditions)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A benchmark with a `backend` argument runs for each chosen backend, unless it lists them."""
    listed = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "backend" in metafunc.fixturenames and not any("backend" in names for names in listed):
        metafunc.parametrize("backend", chosen_backends(metafunc.config))
    if "python" in metafunc.fixturenames:
        metafunc.parametrize("python", metafunc.config.stash[PYTHONS])


@pytest.hookimpl(trylast=True)  # after -k, as the rules of a row import its backend
def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    chosen, quick = chosen_backends(config), config.getoption("quick")
    suite = config.stash[SUITE]

    def wanted(item: pytest.Item) -> bool:
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        backend = parameters.get("backend")
        if backend in backend_names() and backend not in chosen:
            return False
        if "python" in parameters and not config.stash[PYTHONS]:
            return False
        if backend in suite.session.failures:  # to apply its rules would import it
            return True
        if item.get_closest_marker("peers") and not config.getoption("peers"):
            return False
        only = item.get_closest_marker("only")
        return not only or suite.process.is_among(only.kwargs["fifths"](quick, **parameters))

    kept = {item: wanted(item) for item in items}
    config.hook.pytest_deselected(items=[item for item in items if not kept[item]])
    items[:] = filter(kept.get, items)


@pytest.fixture(scope="session")
def referee(pytestconfig: pytest.Config, tmp_path_factory: Any) -> Iterator[Referee]:
    session, quick = pytestconfig.stash[SUITE].session, pytestconfig.getoption("quick")
    with ExitStack() as lasting:
        yield Referee(session, quick, lasting, tmp_path_factory, pytestconfig.stash[PYTHONS])


@pytest.fixture
def stopwatch(benchmark: object, referee: Referee, request: pytest.FixtureRequest) -> Stopwatch:
    def add(group: str, method: str, entry: Entry, *rival: Entry, **how: Any) -> None:
        """`how` is any of a Benchmark's settings: rounds, visits, weight and the like."""
        workload, info = entry.judge.workload, how.setdefault("info", {})
        info.update(workload=workload, method=method, fingerprint=fingerprint(workload, method))
        info.update(revision=referee.revisions[entry.side.backend])
        request.config.stash[SUITE].add(request.node, group, [entry, *rival], **how)

    return add


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter: Any, config: pytest.Config) -> None:
    suite = config.stash[SUITE]
    if config.option.collectonly or fresh.is_worker():
        return
    comparison = Comparison([parse(suite.session.document())])
    full = config.get_verbosity() > 0
    parts = outline.for_terminal(comparison, None, full, "-v", config.option.peers)
    if not suite.session.records:
        doubts = notes.warnings([*about(comparison.reports[0])])
        parts = terminal.Outline([], [*doubts, flags.why_nothing_was_timed(suite.stock)], [])
    terminalreporter.ensure_newline()
    terminalreporter.write(parts.text())
