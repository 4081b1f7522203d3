"""Opening reports of format 1: what they left unsaid, or kept elsewhere."""

import contextlib
import math
from collections import defaultdict
from dataclasses import replace

from monte.reports.card_game import CARD_GAME
from monte.reports.model import Row
from monte.reports.read.fields import Fields
from monte.schema import Conditions, Header
from monte.stats.estimates import low_percentile
from monte.system.errors import UsageError

WIN_RATE = 1274 / 1815  # of the puzzle

# The smallest bias that format 1's check could detect. Its false-alarm rate was 1e-7.
DETECTABLE_STANDARD_ERRORS = 6.93


def migrated(header: Header, rows: list[Row]) -> tuple[Header, list[Row]]:
    """A format 1 header and rows, filled out to read like today's.

    Format 1 knew only the card game. It kept the calibration loop's times, which show
    how fast the machine was, in every row instead of in each run's conditions.
    """
    fixed_loops = _fixed_loops(rows)
    runs_without_conditions = len(fixed_loops) - len(header.conditions)
    padded = header.conditions + [Conditions()] * runs_without_conditions
    conditions = [
        replace(state, fixed_loop=fixed_loops[run]) for run, state in enumerate(padded)
    ]
    header = replace(header, workload=CARD_GAME, conditions=conditions)
    return header, [_completed(row) for row in rows]


def _fixed_loops(rows: list[Row]) -> dict[int, list[float]]:
    """Each run's calibration times, which format 1 calls the "yardstick"."""
    by_run: dict[int, list[float]] = defaultdict(list)
    for row in rows:
        extra_info = Fields(row.saved).part("extra_info")
        runs_as_json = extra_info.values.get("runs") or []
        for parsed, as_json in zip(row.info.runs, runs_as_json, strict=True):
            with contextlib.suppress(UsageError):
                by_run[parsed.run] += Fields(as_json).times("yardstick")
    return by_run


def _completed(row: Row) -> Row:
    """The row with what format 1 left out: win rate, detectable bias and `cold`."""
    check = row.info.verification
    timed_games = check.games_after  # of all the runs, though each is checked alone
    if row.info.workload == "puzzle" and timed_games:
        runs = max(1, len(row.info.runs))
        games_a_run = timed_games / runs
        variance = WIN_RATE * (1 - WIN_RATE)
        standard_error = math.sqrt(variance / games_a_run)
        bias = DETECTABLE_STANDARD_ERRORS * standard_error
        check = replace(check, expected=WIN_RATE, smallest_bias=min(1.0, bias))
    cold = row.info.note == "cold cache"
    info = replace(row.info, cold=cold, verification=check)
    return replace(row, info=info, estimator=low_percentile, totals={})
