"""`monte race`."""

import ast
import re
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli import FINDING, FINE, NO_ANSWER
from monte.cli.options import Full, Html, Json, Seed, parse_count
from monte.cli.output import emit_answer, emit_json, warn
from monte.cli.saving import Destination, Label, ReportFile, Runs
from monte.display.text import few
from monte.system import files
from monte.system.arguments import MAX_RUNS, quoted, whole_number
from monte.system.errors import UsageError

if TYPE_CHECKING:
    from monte.racing.outcome import Outcome

SECONDS = 10
QUICK_SECONDS = 3

Functions = Annotated[list[str], typer.Argument(metavar="FILE [FUNCTION]", hidden=True)]
Expected = Annotated[
    float | None,
    typer.Option(
        metavar="MEAN", help="The true mean. Default: the file's `expected`, if any."
    ),
]
Settings = Annotated[
    list[str] | None,
    typer.Option(
        "--set",
        metavar="NAME=VALUE",
        help="A value for the functions that have this parameter; repeatable.",
    ),
]
Sizes = Annotated[
    str | None,
    typer.Option(metavar="LIST", help="Also time each at these n, as in 100,10k,1M."),
]
Sweep = Annotated[
    str | None,
    typer.Option(
        metavar="NAME=LIST",
        help="Check and time at these values of a parameter, as in N=10,100,1000.",
    ),
]
Estimators = Annotated[
    bool,
    typer.Option(
        "--estimators",
        help="Only the means must agree; rank by the time to reach the same error.",
    ),
]
TrialsArg = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME",
        help="The parameter that takes the number of trials; repeatable. A function "
        "without it then runs one trial a call.",
    ),
]
Unit = Annotated[str, typer.Option(metavar="WORD", help="What one trial is called.")]
CheckOnly = Annotated[
    bool, typer.Option("--check-only", help="Only check that they agree.")
]
Seconds = Annotated[
    float | None,
    typer.Option(
        metavar="S", help="How long to check for. Default: 10, or 3 if quick."
    ),
]
Quick = Annotated[bool, typer.Option("--quick", help="Fewer rounds; a shorter check.")]


def race(
    functions: Functions,
    expected: Expected = None,
    settings: Settings = None,
    trials_arg: TrialsArg = None,
    sizes: Sizes = None,
    sweep: Sweep = None,
    estimators: Estimators = False,
    unit: Unit = "trial",
    check_only: CheckOnly = False,
    seconds: Seconds = None,
    seed: Seed = None,
    runs: Runs = 5,
    quick: Quick = False,
    label: Label = "",
    output: ReportFile = None,
    html: Html = None,
    json: Json = False,
    full: Full = False,
) -> None:
    """Check that your Monte Carlo functions agree, and race them.

    Give a file and its functions, or each function as a.py:f, b.pyx:g or pkg.module:h.
    The first is the reference, which the others are compared with.

    Each takes a number of trials, and returns their outcomes or their mean.
    """
    from monte.racing.functions import discovery
    from monte.racing.race import check_and_time
    from monte.racing.terms import checked_terms

    whole_number("--runs", runs, 1, MAX_RUNS)
    if seconds is None:
        seconds = QUICK_SECONDS if quick else SECONDS
    terms = checked_terms(
        seed=seed,
        expected=expected,
        seconds=seconds,
        estimators=estimators,
        runs=0 if check_only else runs,
        quick=quick,
        sizes=None if sizes is None else _parse_sizes(sizes),
        sweep=None if sweep is None else _parse_sweep(sweep),
        unit=unit,
        label=label,
        trials_arg=trials_arg,
    )
    params = terms.starting_params(_parse_settings(settings or []))
    destination = None
    if output or not check_only:
        destination = Destination(output)
    if html:
        files.check_page(html)
    if html and output and html.resolve() == output.resolve():
        raise UsageError(f"-o and --html both name {html}; give each a file of its own")

    def finish(outcome: "Outcome") -> None:
        with ExitStack() as stack:
            if destination and (output or outcome.report.rows):
                stack.enter_context(destination.saving(outcome.as_report()))
            _show(outcome, html, json, full)

    with tempfile.TemporaryDirectory(
        prefix="monte-", ignore_cleanup_errors=True
    ) as builds:
        lineup = discovery.from_arguments(
            functions, params, terms.trials_args, Path(builds)
        )
        if lineup.left_out:
            warn([f"Left out: {few(lineup.left_out)}. Name them to race them too."])
        outcome = check_and_time(lineup, terms, if_stopped=finish)
    finish(outcome)
    raise typer.Exit(_status(outcome))


def _show(outcome: "Outcome", page: Path | None, json: bool, full: bool) -> None:
    from monte.display import html
    from monte.racing.pages.race import answer
    from monte.racing.pages.race_json import as_data

    if json:
        emit_json(as_data(outcome))
        warn(answer(outcome).warnings)
    else:
        emit_answer(answer(outcome), full)
    if page:
        files.write_whole(page, html.page(answer(outcome.shareable())).encode())


def _status(outcome: "Outcome") -> int:
    if not all(check.may_be_right for check in outcome.checks):
        return FINDING
    if all(check.verdict.as_answer for check in outcome.checks):
        return FINE
    return NO_ANSWER


def _parse_settings(texts: list[str]) -> dict[str, object]:
    settings = {}
    for text in texts:
        name, value = _name_and_value("--set", "NAME=VALUE", text)
        if name in settings:
            raise UsageError(f"--set gives {quoted(name)} twice")
        settings[name] = _literal_or_text(value)
    return settings


def _parse_sizes(text: str) -> list[int]:
    parts = text.split(",")
    if any(re.fullmatch(r"0\d\d", part) for part in parts):
        raise UsageError(
            f"in --sizes a comma starts the next size, so write 10k, not {quoted(text)}"
        )
    return [parse_count("each of --sizes", part) for part in parts]


def _parse_sweep(text: str) -> dict[str, list[object]]:
    name, values = _name_and_value("--sweep", "NAME=LIST", text)
    as_a_list = _literal_or_text(f"[{values}]")
    if isinstance(as_a_list, list):
        return {name: as_a_list}
    texts = [value.strip() for value in values.split(",")]
    return {name: list(map(_literal_or_text, texts))}


def _name_and_value(option: str, form: str, text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.isidentifier():
        raise UsageError(f"{option} must be {form}, not {quoted(text)}")
    return name, value


def _literal_or_text(text: str) -> object:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError, TypeError):
        return text
