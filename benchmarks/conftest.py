"""The card game's side of the suite: its options, which rows run, and the closing summary."""

from dataclasses import replace

import pytest
from card_referee import Referee
from card_stopwatch import Stopwatch
from card_work import GAMES, exact_odds

from monte.backends import backend_names, resolve_auto, why_unavailable
from monte.checking.loading import require_loadable
from monte.puzzle.description import CARD_GAME
from monte.schema import Contender, Machine
from monte.timing import flags, machine
from monte.timing.interpreters import Interpreter, identify
from monte.timing.plugin import Suite

pytest_plugins = ["monte.timing.plugin"]

SUITE = pytest.StashKey[Suite]()
PYTHONS = pytest.StashKey[dict[str, Interpreter]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    option = parser.getgroup("monte", "three-deck-monte").addoption
    option(
        "--backend",
        action="append",
        default=[],
        metavar="NAME",
        help="time this backend (a built-in name or my_module:MyClass) beside python; repeatable",
    )
    option(
        "--python",
        action="append",
        default=[],
        metavar="PATH",
        help="also time the unchanged loop under this Python; repeatable",
    )
    option("--peers", action="store_true", help="also time R, Rcpp and C++")


def pytest_configure(config: pytest.Config) -> None:
    for marker in (
        "peers: needs --peers",
        "only(rule): deselected where rule(quick, run, **params) is false",
        "slow: takes minutes; run with -m slow",
    ):
        config.addinivalue_line("markers", marker)


def pytest_sessionstart(session: pytest.Session) -> None:
    config = session.config
    try:
        pythons = config.stash[PYTHONS] = identify(config.getoption("python"))
        others = {name: Contender(python.title, "unchanged") for name, python in pythons.items()}
        workload = replace(CARD_GAME, contenders=CARD_GAME.contenders | others)
        suite = config.stash[SUITE] = Suite(config, workload, 0.068, machine_facts)
        if not suite.process.supervised:  # nothing watches this process, so try them elsewhere
            suite.session.failed |= require_loadable(config.getoption("backend"), [*GAMES.values()])
        machine_facts()  # a mistyped MONTE_SIMD is refused here
    except ValueError as error:
        raise pytest.UsageError(str(error)) from None
    if not config.getoption("quick"):
        suite.seconds_a_row = 0.2 if suite.process.runs > 1 else 0.42
    elif suite.process.supervised:
        suite.allowed_a_row = 0.24
    config.pluginmanager.register(suite)


def machine_facts() -> Machine:
    if why_unavailable("cython-tuned"):
        return machine.identity()
    from monte.backends import cython_build, cython_tuned

    return replace(
        machine.identity(),
        simd=cython_tuned.simd_path(),
        cython=cython_build.CYTHON,
        compiler=cython_build.COMPILER,
        compiler_flags=cython_build.FLAGS,
    )


def chosen_backends(config: pytest.Config) -> list[str]:
    """Built-in names narrow the field. Outside backends alone are timed beside all of ours."""
    named = [str(resolve_auto(name)) for name in config.getoption("backend")]
    ours = [name for name in named if name in backend_names()] or backend_names()
    return list(dict.fromkeys([CARD_GAME.reference, *ours, *named]))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    """A benchmark with a `backend` argument runs for each chosen backend, unless it lists them."""
    listed = [mark.args[0] for mark in metafunc.definition.iter_markers("parametrize")]
    if "backend" in metafunc.fixturenames and not any("backend" in names for names in listed):
        metafunc.parametrize("backend", chosen_backends(metafunc.config))
    if "python" in metafunc.fixturenames:
        metafunc.parametrize("python", metafunc.config.stash[PYTHONS])


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    chosen, quick = chosen_backends(config), config.getoption("quick")
    run, failed = config.stash[SUITE].process.run, config.stash[SUITE].session.failed

    def wanted(item: pytest.Item) -> bool:
        parameters = getattr(getattr(item, "callspec", None), "params", {})
        backend = parameters.get("backend")
        if backend in backend_names() and backend not in chosen:
            return False
        if "python" in parameters and not config.stash[PYTHONS]:
            return False
        if backend in failed:  # its tests fail at once; to apply their rules would import it
            return True
        if item.get_closest_marker("peers") and not config.getoption("peers"):
            return False
        rules = (mark.kwargs["rule"] for mark in item.iter_markers("only"))
        return all(rule(quick, run, **parameters) for rule in rules)

    kept = {item: wanted(item) for item in items}
    config.hook.pytest_deselected(items=[item for item in items if not kept[item]])
    items[:] = filter(kept.get, items)


@pytest.fixture(scope="session")
def referee(pytestconfig: pytest.Config) -> Referee:
    plays = 400 if pytestconfig.getoption("quick") else 1500
    suite = pytestconfig.stash[SUITE]
    return Referee(suite.session, exact_odds(suite.process.shared), plays)


@pytest.fixture
def pythons(pytestconfig: pytest.Config) -> dict[str, Interpreter]:
    return pytestconfig.stash[PYTHONS]


@pytest.fixture
def stopwatch(benchmark: object, referee: Referee, request: pytest.FixtureRequest) -> Stopwatch:
    config = request.config
    return Stopwatch(config.stash[SUITE], referee, request.node, config.getoption("quick"))


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(
    terminalreporter: "pytest.TerminalReporter", config: pytest.Config
) -> None:
    suite = config.stash[SUITE]
    if config.option.collectonly or suite.process.supervised:
        return
    from monte.display import terminal
    from monte.reports.analyse.comparison import Comparison
    from monte.reports.read.parse import parse
    from monte.reports.render import outline

    comparison = Comparison([parse(suite.report(), "this machine")])
    terminalreporter.ensure_newline()
    if suite.session.records:
        parts = outline.for_terminal(comparison, goals=config.getoption("peers"))
        terminalreporter.write(terminal.render(parts.details))
        terminalreporter.write(terminal.render_warnings(parts.warnings))
        terminalreporter.write(terminal.render([parts.answer]))
    else:
        notes = [*comparison.cautions, flags.why_nothing_was_timed(config)]
        terminalreporter.write(terminal.render_warnings(notes))
