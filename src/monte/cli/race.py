"""`monte race`."""

import ast
from contextlib import nullcontext, suppress
from typing import Annotated

import typer

from monte.cli.options import Full, Json, Seed
from monte.cli.output import emit_json, emit_outline, warn
from monte.cli.saving import Destination, Label, Output, Runs
from monte.display.text import few
from monte.system.arguments import quoted

WHAT = "Or each as a.py:f, b.pyx:g or pkg.module:h. The first is the reference."
SECONDS = "For the whole check. Default: 10; quick, 3."
MEAN = "The true mean. Default: the file's `expected`, if any."
SET = "A value for the functions that have this parameter; repeatable."
Settings = Annotated[list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help=SET)]


def race(
    functions: Annotated[list[str], typer.Argument(metavar="FILE [FUNCTION]...", help=WHAT)],
    expected: Annotated[float | None, typer.Option(metavar="MEAN", help=MEAN)] = None,
    settings: Settings = None,
    unit: Annotated[str, typer.Option(metavar="WORD", help="What one trial is called.")] = "trial",
    check_only: Annotated[bool, typer.Option("--check-only", help="Time nothing.")] = False,
    seconds: Annotated[float | None, typer.Option(metavar="S", help=SECONDS)] = None,
    seed: Seed = None,
    runs: Runs = 5,
    quick: Annotated[bool, typer.Option("--quick", help="Fewer rounds; a shorter check.")] = False,
    label: Label = "",
    output: Output = None,
    json: Json = False,
    full: Full = False,
) -> None:
    """Check that your Monte Carlo functions agree, and race them.

    Each takes a number of trials, and returns their outcomes or their mean.
    """
    from monte.racing import api, contenders
    from monte.racing.result import Result, as_data, outline_of

    seconds = (3 if quick else 10) if seconds is None else seconds
    terms = api.Terms(expected, seconds, seed, 0 if check_only else runs, unit, label, quick)
    destination = Destination(output, runs) if output or not check_only else None
    field = contenders.from_arguments(functions, dict(map(_setting, settings or [])))
    warn([f"Not raced unless named: {few(field.left_out)}."] * bool(field.left_out))

    def save_and_show(result: Result) -> None:
        saves = output or result.times
        with destination.saving(result._saved) if destination and saves else nullcontext():
            if json:
                emit_json(as_data(result))
                warn(outline_of(result).warnings)
            else:
                emit_outline(outline_of(result, full))

    save_and_show(result := api.run(field, terms, save_and_show))
    answers = result.agrees.values()
    raise typer.Exit(1 if False in answers else 2 if None in answers else 0)


def _setting(text: str) -> tuple[str, object]:
    """The value is a Python literal, or else plain text."""
    name, equals, value = text.partition("=")
    if not (equals and name.isidentifier()):
        raise ValueError(f"--set must be NAME=VALUE, not {quoted(text)}")
    with suppress(ValueError, SyntaxError):
        return name, ast.literal_eval(value)
    return name, value
