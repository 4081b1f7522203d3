"""A race's check by a count and not by the clock, so that a seed decides it.

No test asserts a speed, so the timing that follows is cut short.
"""

from contextlib import contextmanager
from unittest import mock

from monte.racing import ladder, qualifying
from monte.racing.checking import drawing

TRIALS_A_SECOND = 100_000
BRIEF_HEATS = {"SECONDS": 0.05, "QUICK_SECONDS": 0.05, "SECONDS_A_SIZE": 0.02}

real_draw_in_worker = qualifying._draw_in_worker


def draw_by_count(
    function, seed, seconds, fair_share, is_estimator, progress, asked_sizes
):
    trials = round(seconds / qualifying.SAMPLING * TRIALS_A_SECOND)
    with mock.patch.object(drawing, "SIZES", sorted({*drawing.SIZES, *asked_sizes})):
        return drawing.draw_trials(function, seed, trials, is_estimator)


def brief_ladder():
    return mock.patch.multiple(ladder, FIRST_LOOK=0.003, CLOSER_LOOK=0.01, TURN=0.002)


def draw_in_worker(*arguments):
    with mock.patch.object(drawing, "draw_for_a_time", draw_by_count), brief_ladder():
        return real_draw_in_worker(*arguments)


@contextmanager
def seconds_as_trials():
    with (
        mock.patch.object(qualifying, "_draw_in_worker", draw_in_worker),
        mock.patch.object(drawing, "draw_for_a_time", draw_by_count),
        mock.patch.multiple("monte.racing.heats", **BRIEF_HEATS),
        brief_ladder(),
    ):
        yield
