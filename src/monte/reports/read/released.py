"""What earlier releases left unsaid in their reports, kept elsewhere, or said only in words."""

import contextlib
import math
import re
from collections import defaultdict
from dataclasses import replace

from monte.reports.card_game import CARD_GAME
from monte.reports.model import Row
from monte.reports.read.fields import Fields
from monte.schema import Conditions, Failure, Header
from monte.system.faults import FaultKind

WIN_RATE = 1274 / 1815  # of the puzzle
STANDARD_ERRORS = 6.93  # a bias that its test, at a false-alarm rate of 1e-7, saw 9 times in 10

_SIGNS: dict[FaultKind, str] = {
    "hung": "it hung",
    "crashed": "it crashed|it ended its process",
    "raised": r"it raised|\w+(Error|Exception): ",
}


def failure_in(text: str) -> Failure:
    cause = text.partition(" failed: ")[2] or text
    return Failure(next((x for x in _SIGNS if re.match(_SIGNS[x], cause)), "wrong"), cause)


def from_format_1(header: Header, rows: list[Row]) -> tuple[Header, list[Row]]:
    """It knew only the card game, and timed the fixed loop inside every row."""
    loops: dict[int, list[float]] = defaultdict(list)
    for row in rows:
        saved = Fields(row.saved).part("extra_info").values.get("runs") or []
        for run, fields in zip(row.info.runs, saved, strict=True):
            with contextlib.suppress(ValueError):
                loops[run.run] += Fields(fields).times("yardstick")
    states = header.conditions + [Conditions()] * (len(loops) - len(header.conditions))
    states = [replace(state, fixed_loop=loops[run]) for run, state in enumerate(states)]
    return replace(header, workload=CARD_GAME, conditions=states), list(map(_row, rows))


def _row(row: Row) -> Row:
    check = row.info.verification
    if row.info.workload == "puzzle" and check.games_after:
        games = check.games_after / max(1, len(row.info.runs))
        bias = STANDARD_ERRORS * math.sqrt(WIN_RATE * (1 - WIN_RATE) / games)
        check = replace(check, expected=WIN_RATE, smallest_bias=min(1.0, bias))
    info = replace(row.info, cold=row.info.note == "cold cache", verification=check)
    return replace(row, info=info)
