"""Options that several commands share, and numbers as people type them."""

import re
import sys
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from monte.system.arguments import MAX_GAMES, quoted, whole_number
from monte.system.errors import UsageError

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Full = Annotated[
    bool, typer.Option("--full", help="Print every table, and not just the answer.")
]
Html = Annotated[
    Path | None, typer.Option(metavar="FILE", help="Also write a page to share.")
]
Seed = Annotated[
    int | None, typer.Option(metavar="S", help="0 to 2**64 - 1. Default: a new one.")
]

# Typer would list an argument with its Python type. So each is hidden from that list,
# and its command's docstring explains it.
PytestArguments = Annotated[
    list[str] | None, typer.Argument(metavar="-- PYTEST_ARGUMENTS", hidden=True)
]

LONGEST_COUNT = 100  # characters

_POWERS = {"k": 3, "m": 6, "b": 9, "g": 9}
_COUNT = re.compile(
    r"(?P<digits>[0-9]+(_[0-9]+)*|[0-9]{1,3}(,[0-9]{3})+)"
    # A point needs a scale after it, since 1.000 is a thousand in much of the world.
    r"((?P<point>\.[0-9]+)?(e\+?(?P<power>[0-9]{1,3})|(?P<suffix>[kmbg])))?"
)


def checked_pytest_arguments(arguments: list[str] | None) -> list[str]:
    if arguments and "--" not in sys.argv:
        raise UsageError(
            f"{quoted(arguments[0])} is one argument too many; each path needs its own "
            "--suite, and arguments for pytest go after --"
        )
    for argument in arguments or []:
        option = argument.partition("=")[0]
        if option in ("--benchmark-json", "--benchmark-save", "--benchmark-autosave"):
            raise UsageError(f"{option} has no use here; name the report with -o")
    return arguments or []


def parse_count(option: str, text: str) -> int:
    count = _as_number(text)
    if count is None or count.denominator != 1:
        raise UsageError(
            f"{option} must be a whole number such as 5000, 1e9 or 10M, not "
            f"{quoted(text)}"
        )
    return whole_number(option, count.numerator, 1, MAX_GAMES)


def _as_number(text: str) -> Fraction | None:
    if len(text) >= LONGEST_COUNT:
        return None
    parts = _COUNT.fullmatch(text.strip().lower())
    if parts is None:
        return None
    whole = re.sub("[_,]", "", parts["digits"])
    digits = whole + (parts["point"] or "")
    of_suffix = _POWERS.get(parts["suffix"], 0)
    power = int(parts["power"] or of_suffix)
    return Fraction(digits) * Fraction(10) ** power
