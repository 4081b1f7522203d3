"""`monte race`."""

from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from monte.cli.options import Json, Seed, chosen_seed
from monte.cli.output import emit_json, emit_outline, warn
from monte.cli.saving import Destination, Label, Output, Runs

if TYPE_CHECKING:
    from monte.racing.result import Result


def race(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="Python code with functions f(n, seed).")
    ],
    functions: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="FUNCTION", help="Default: all, in order. The first is the reference."
        ),
    ] = None,
    expected: Annotated[
        float | None,
        typer.Option(metavar="MEAN", help="The true mean. Default: the file's `expected`, if any."),
    ] = None,
    unit: Annotated[str, typer.Option(metavar="WORD", help="What one trial is called.")] = "trial",
    check_only: Annotated[bool, typer.Option("--check-only", help="Time nothing.")] = False,
    seconds: Annotated[
        float | None, typer.Option(metavar="S", help="For the whole check. Default: 10; quick, 3.")
    ] = None,
    seed: Seed = None,
    runs: Runs = 5,
    quick: Annotated[
        bool, typer.Option("--quick", help="Fewer rounds, and a shorter check.")
    ] = False,
    label: Label = "",
    output: Output = None,
    json: Json = False,
) -> None:
    """Check that your own Monte Carlo functions agree, and race those that do.

    Each is f(n, seed): it runs n independent trials, and returns their outcomes or their mean.
    """
    from monte.racing import api, contenders

    seconds, seed = (3 if quick else 10) if seconds is None else seconds, chosen_seed(seed)
    api.check_settings(expected, seconds, unit)
    destination = Destination(output, runs) if output or not check_only else None
    field = contenders.from_file(file, functions or [])
    warn(field.warnings)

    def save_and_show(result: "Result") -> None:
        from monte.racing.result import as_data, outline_of

        saves = destination and (output or result.times)
        with destination.saving(result._saved) if destination and saves else nullcontext():
            if json:
                emit_json(as_data(result))
                warn(outline_of(result).warnings)
            else:
                emit_outline(outline_of(result))

    expected = field.expected if expected is None else expected
    timed = 0 if check_only else runs
    result = api.run(field, expected, seconds, seed, timed, unit, label, quick, save_and_show)
    save_and_show(result)
    raise typer.Exit(0 if all(result.agrees.values()) else 1)
