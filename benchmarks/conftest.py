"""The card game's side of the suite: its options, which rows run, and the summary."""

from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import replace

import pytest
from card_referee import Referee, Stopwatch, parameters_of

from monte.backends import backend_names, resolve_auto, why_unavailable
from monte.display import terminal
from monte.puzzle.outside import require_loadable
from monte.puzzle.workloads import GAMES
from monte.reports.analyse.cautions import about_report
from monte.reports.analyse.comparison import Comparison
from monte.reports.card_game import CARD_GAME
from monte.reports.read.parse import parse
from monte.reports.render import notes, outline
from monte.schema import Contender, Header, Machine
from monte.system import fresh
from monte.system.errors import UsageError
from monte.timing import flags, machine
from monte.timing.interpreters import Interpreter, identify
from monte.timing.plugin import Suite

pytest_plugins = ["monte.timing.plugin"]

SUITE = pytest.StashKey[Suite]()
PYTHONS = pytest.StashKey[dict[str, Interpreter]]()

# Seconds of timing for each row.
IN_A_QUICK_RUN = 0.068
IN_THE_ONLY_RUN = 0.42
IN_ONE_OF_SEVERAL_RUNS = 0.2
ALLOWED_IN_A_QUICK_WORKER = 0.24  # set-up included


def pytest_addoption(parser: pytest.Parser) -> None:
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


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "peers: needs --peers",
        "only(fifths): timed in fifths(quick, **params) of every five runs",
        "slow: takes minutes; run with -m slow",
    ):
        config.addinivalue_line("markers", marker)


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    try:
        config.stash[PYTHONS] = identify(config.getoption("python"))
        suite = new_suite(config)
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None

    if config.getoption("quick"):
        suite.seconds_a_row = IN_A_QUICK_RUN
        if fresh.is_worker():
            suite.allowed_a_row = ALLOWED_IN_A_QUICK_WORKER
    elif suite.run.total == 1:
        suite.seconds_a_row = IN_THE_ONLY_RUN
    else:
        suite.seconds_a_row = IN_ONE_OF_SEVERAL_RUNS
    config.stash[SUITE] = suite
    config.pluginmanager.register(suite)


def new_suite(config: pytest.Config) -> Suite:
    contenders = dict(CARD_GAME.contenders)
    for name, python in config.stash[PYTHONS].items():
        contenders[name] = Contender(python.title, "unchanged")
    suite = Suite(config, Header(workload=replace(CARD_GAME, contenders=contenders)))
    suite.session.facts = machine_facts
    machine_facts()  # a mistyped MONTE_SIMD is refused here
    if not fresh.is_worker():  # nothing watches this process, so try them in one
        failures = require_loadable(config.getoption("backend"), list(GAMES.values()))
        suite.session.failures.update(failures)
    return suite


def machine_facts() -> Machine:
    if why_unavailable("cython-tuned"):
        return machine.identity()
    from monte.backends import cython_build
    from monte.backends.cython_tuned import simd_path

    return replace(
        machine.identity(),
        simd=simd_path(),
        cython=cython_build.CYTHON,
        compiler=cython_build.COMPILER,
        compiler_flags=cython_build.FLAGS,
    )


def chosen_backends(config: pytest.Config) -> list[str]:
    """Built-in names narrow the field. Outside ones alone are timed beside all ours."""
    named = [str(resolve_auto(name)) for name in config.getoption("backend")]
    ours = [name for name in named if name in backend_names()] or backend_names()
    return list(dict.fromkeys([CARD_GAME.reference, *ours, *named]))


def pytest_report_header(config: pytest.Config) -> list[str]:
    return notes.before_timing(config.stash[SUITE].session.conditions)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A `backend` argument takes each chosen backend, unless the test lists its own."""
    marks = metafunc.definition.iter_markers("parametrize")
    lists_its_own = any("backend" in mark.args[0] for mark in marks)
    if "backend" in metafunc.fixturenames and not lists_its_own:
        metafunc.parametrize("backend", chosen_backends(metafunc.config))
    if "python" in metafunc.fixturenames:
        metafunc.parametrize("python", list(metafunc.config.stash[PYTHONS]))


@pytest.hookimpl(trylast=True)  # after -k, as the rules of a row import its backend
def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> None:
    chosen = chosen_backends(config)
    unwanted = [item for item in items if not is_wanted(item, chosen)]
    config.hook.pytest_deselected(items=unwanted)
    items[:] = [item for item in items if item not in unwanted]


def is_wanted(item: pytest.Item, chosen: list[str]) -> bool:
    config = item.config
    suite = config.stash[SUITE]
    parameters = parameters_of(item) or {}
    backend = parameters.get("backend")
    if backend in backend_names() and backend not in chosen:
        return False
    if "python" in parameters and not config.stash[PYTHONS]:
        return False
    if backend in suite.session.failures:  # to apply its rules would import it
        return True
    if item.get_closest_marker("peers") and not config.getoption("peers"):
        return False
    if only := item.get_closest_marker("only"):
        fifths = only.kwargs["fifths"](config.getoption("quick"), **parameters)
        return suite.run.is_among(fifths)
    return True


@pytest.fixture(scope="session")
def referee(
    pytestconfig: pytest.Config, tmp_path_factory: pytest.TempPathFactory
) -> Iterator[Referee]:
    with ExitStack() as lasting:
        yield Referee(
            session=pytestconfig.stash[SUITE].session,
            quick=pytestconfig.getoption("quick"),
            lasting=lasting,
            folders=tmp_path_factory,
            pythons=pytestconfig.stash[PYTHONS],
        )


@pytest.fixture
def stopwatch(
    benchmark: object, referee: Referee, request: pytest.FixtureRequest
) -> Stopwatch:
    return Stopwatch(request.config.stash[SUITE], request.node, referee)


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(
    terminalreporter: "pytest.TerminalReporter", config: pytest.Config
) -> None:
    if config.option.collectonly or fresh.is_worker():
        return
    suite = config.stash[SUITE]
    report = parse(suite.session.document())
    if suite.session.records:
        summary = outline.for_terminal(
            Comparison([report]),
            full=config.get_verbosity() > 0 or config.option.peers,
            full_option="-v",
        )
    else:
        warnings = notes.warnings(about_report(report))
        warnings.append(flags.why_nothing_was_timed(suite.benchmark_session))
        summary = terminal.Outline([], warnings, [])
    terminalreporter.ensure_newline()
    terminalreporter.write(summary.text())
