"""Options that several commands share, and numbers as people type them."""

import re
from fractions import Fraction
from typing import Annotated

import typer

from monte.system.arguments import MAX_GAMES, quoted, whole_number

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
Full = Annotated[bool, typer.Option("--full", help="Print every table, and not just the answer.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="0 to 2**64 - 1. Default: a new one.")]

_SUFFIXES = {"k": 3, "m": 6, "b": 9, "g": 9}
_COUNT = re.compile(
    r"(?P<digits>[0-9]+(_[0-9]+)*|[0-9]{1,3}(,[0-9]{3})+)"
    # A point needs a scale after it, since 1.000 is a thousand in much of the world.
    r"((?P<point>\.[0-9]+)?(e\+?(?P<power>[0-9]{1,3})|(?P<suffix>[kmbg])))?"
)


def parse_games(text: str) -> int:
    if len(text) < 100 and (found := _COUNT.fullmatch(text.strip().lower())):
        digits = re.sub("[_,]", "", found["digits"]) + (found["point"] or "")
        games = Fraction(digits) * 10 ** int(found["power"] or _SUFFIXES.get(found["suffix"], 0))
        if games.denominator == 1:
            return whole_number("--games", games.numerator, 1, MAX_GAMES)
    raise ValueError(f"--games must be a whole number such as 5000, 1e9 or 10M, not {quoted(text)}")
