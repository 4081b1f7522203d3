"""What is said while the suite runs is true, and is said once."""

import io
import random
import sys

import pytest

from monte.cli.bench import process_is_done
from monte.compat.numba_events import when_numba_compiles
from monte.display import progress
from monte.measure.schedule import Schedule


def test_uneven_work_gets_no_forecast_and_never_reads_0_percent(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    with progress.progress("Timing", 1, in_logs=True, is_steady=False) as advance:
        for now[0], done in [(15, 0), (30, 0.004), (45, 0.02), (46, 0.03), (200, 0.9)]:
            advance(done)
    assert capsys.readouterr().err.splitlines() == [
        "Timing: 2% after 45 s",
        "Timing: 90% after 3 min",
    ]


def test_a_slow_first_process_is_no_part_of_the_forecast():
    assert process_is_done([0, 90], 5) == "Process 1 of 5 is done, in 90 s."
    assert process_is_done([0, 90, 110], 5).endswith("in 20 s. About 60 s left.")
    assert process_is_done([0, 90, 110], 2) == "Process 2 of 2 is done, in 20 s."


def test_progress_is_not_complete_while_visits_remain():
    plan = Schedule({}, {"start-up": 3}, seconds=0, rng=random.Random(1))
    after_each_visit = [plan.progress for _ in plan.later_visits()]
    assert 0 < after_each_visit[0] < after_each_visit[1] < after_each_visit[2] == 1


def test_compiling_is_noticed_and_a_later_call_is_not():
    numba = pytest.importorskip("numba")
    function = numba.njit(lambda: 1)
    noticed = []
    for call in ("first", "second"):
        with when_numba_compiles(lambda call=call: noticed.append(call)):
            function()
    assert noticed == ["first"]


def test_in_a_terminal_a_notice_is_written_over_the_bar(monkeypatch):
    terminal = io.StringIO()
    terminal.isatty = lambda: True
    monkeypatch.setattr(sys, "stderr", terminal)
    monkeypatch.setenv("COLUMNS", "80")
    progress.tell("News.")
    assert terminal.getvalue().split("\r") == ["", " " * 79, "News.\n"]
