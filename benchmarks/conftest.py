"""The suite's tests are ordinary ones, and `-p no:monte` runs them as such.

This file adds our options (card_options.py), our fixtures (card_fixtures.py), and the
plugin that visits each test many times. It then prints the answer.
"""

import shlex
from dataclasses import replace
from pathlib import Path

import card_options
import pytest
from card_options import FAILURES, PYTHONS, RUN, SEED

from monte.backends import why_unavailable
from monte.display import terminal
from monte.display.text import printable
from monte.measure import flags, machine
from monte.measure.sweeps import Sweeps
from monte.measure.terms import Terms
from monte.pages.bench import answer
from monte.pages.parts import notes
from monte.reports.analyse.cautions import about_report
from monte.reports.analyse.comparison import Comparison
from monte.reports.card_game import CARD_GAME
from monte.reports.read.parse import parse
from monte.schema import Contender, Header, Machine
from monte.system import isolation
from monte.system.errors import UsageError
from monte.system.files import holds_timings

pytest_plugins = ["card_fixtures"]

# Seconds in the sweeps, for each visit that a sweep has.
IN_A_QUICK_RUN = 0.068
IN_THE_ONLY_RUN = 0.42
IN_ONE_OF_SEVERAL_RUNS = 0.2
ALLOWED_IN_A_QUICK_WORKER = 0.24  # set-up included


def pytest_addoption(parser: pytest.Parser) -> None:
    card_options.add_options(parser)


def pytest_configure(config: pytest.Config) -> None:
    try:
        card_options.read_options(config)
        if config.pluginmanager.is_blocked("monte"):
            return
        if (
            not config.pluginmanager.has_plugin("benchmark")
            and not isolation.is_worker()
        ):
            raise UsageError("the suite needs the pytest-benchmark plugin")
        flags.apply(config)
        machine_facts()  # a mistyped MONTE_SIMD is refused here
    except UsageError as error:
        raise pytest.UsageError(str(error)) from None
    config.pluginmanager.register(Sweeps(config, terms_of(config)), "monte")


def terms_of(config: pytest.Config) -> Terms:
    contenders = dict(CARD_GAME.contenders)
    for name, python in config.stash[PYTHONS].items():
        contenders[name] = Contender(python.title, "unchanged")
    header = Header(
        label=config.getoption("label"),
        quick=config.getoption("quick"),
        workload=replace(CARD_GAME, contenders=contenders),
        failures=config.stash[FAILURES],
    )
    run = config.stash[RUN]
    seconds = IN_THE_ONLY_RUN if run.total == 1 else IN_ONE_OF_SEVERAL_RUNS
    allowed = 0.0
    if header.quick:
        seconds = IN_A_QUICK_RUN
        allowed = ALLOWED_IN_A_QUICK_WORKER if isolation.is_worker() else 0.0
    folder = Path(__file__).parent
    return Terms(
        header, folder, run, config.stash[SEED], machine_facts, seconds, allowed
    )


def machine_facts() -> Machine:
    if why_unavailable("cython-tuned"):
        return machine.identity()
    from monte.backends.tuned import cython_build
    from monte.backends.tuned.cython_tuned import simd_path

    return replace(
        machine.identity(),
        simd=simd_path(),
        cython=cython_build.CYTHON,
        compiler=cython_build.COMPILER,
        compiler_flags=cython_build.FLAGS,
    )


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    card_options.parametrize(metafunc)


def pytest_collection_modifyitems(
    config: pytest.Config, items: list[pytest.Item]
) -> None:
    card_options.select(config, items)


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(
    terminalreporter: "pytest.TerminalReporter", config: pytest.Config
) -> None:
    sweeps = config.pluginmanager.get_plugin("monte")
    if not sweeps or config.option.collectonly or isolation.is_worker():
        return
    report = parse(sweeps.document())
    if report.rows:
        summary = terminal.outline(
            answer(Comparison([report])),
            full=config.get_verbosity() > 0 or config.option.peers,
            full_option="-v",
        )
    else:
        warnings = notes.warnings(about_report(report))
        summary = terminal.Outline([], [*warnings, why_nothing_was_timed(config)], [])
    terminalreporter.ensure_newline()
    terminalreporter.write(summary.text())
    if report.rows and not saves_a_report(config):
        terminalreporter.write(how_to_save(config))


def saves_a_report(config: pytest.Config) -> bool:
    option = config.option
    return any(
        [option.benchmark_json, option.benchmark_save, option.benchmark_autosave]
    )


def how_to_save(config: pytest.Config) -> str:
    """The command is never wrapped, so that it can be pasted."""
    arguments = map(str, config.invocation_params.args)
    command = shlex.join(["pytest", *arguments, "--benchmark-json=report.json"])
    return (
        "\nNo report was saved. To save one, for monte compare, run:\n"
        f"    {printable(command)}\n"
    )


def why_nothing_was_timed(config: pytest.Config) -> str:
    cause = flags.why_nothing_is_timed(config) or (
        "No benchmark ran to its end. Check -k and --backend, and any failures above."
    )
    saved = config.option.benchmark_json
    if saved and holds_timings(Path(saved)):
        cause += f" {saved} is from an earlier run."
    return f"Nothing was timed. {cause}"
