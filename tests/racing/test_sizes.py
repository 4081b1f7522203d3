"""The n at which a raced function is timed, and its warm-up."""

import math
from types import SimpleNamespace

import ports
import pytest

from monte.racing import timer
from monte.racing.functions.lineup import from_mapping
from monte.racing.heats import Heat, Race, time_each_run
from monte.racing.ladder import Ladder, choose
from monte.racing.qualifying import CheckedFunction, Costs
from monte.racing.terms import Terms
from monte.schema import Header


def ladder_for(seconds_of_a_call):
    ladder = Ladder()
    ladder.climb(lambda n, calls: sum(seconds_of_a_call(n) for _ in range(calls)))
    return ladder


def size_for(ladder):
    return choose({"alone": ladder})["alone"]


@pytest.mark.parametrize(
    ("fixed", "per_trial", "n"),
    [(0, 3e-5, 400), (1e-5, 3e-9, 4_000_000), (1e-3, 1e-6, 10_000), (0, 1, 4)],
)
def test_a_size_suits_its_function(fixed, per_trial, n):
    ladder = ladder_for(lambda n: fixed + n * per_trial)
    assert size_for(ladder) == n
    assert not ladder.is_still_falling_at(n)


def test_a_function_is_shown_where_it_is_quickest_and_at_its_rivals_n_if_that_is():
    ladder = ladder_for(lambda n: 1e-5 + n * (1e-8 if n <= 40_000 else 3e-8))
    large = ladder_for(lambda n: 1e-3 + n * 1e-8)
    middling = ladder_for(lambda n: 1e-5 + n * (1e-8 if n <= 10_000 else 3e-8))
    assert choose({"a": large, "b": ladder}) == {"a": 1_000_000, "b": 40_000}
    assert choose({"a": ladder, "b": middling}) == {"a": 10_000, "b": 10_000}


def test_a_machine_that_slows_during_the_climb_does_not_decide_the_size():
    spent = [0.0]

    def slowing(n):
        seconds = (1e-4 + n * 1e-7) * (1 if spent[0] < 0.16 else 1.7)
        spent[0] += seconds
        return seconds

    assert ladder_for(slowing).suitable == [10_000, 40_000, 200_000]


def test_a_size_that_was_lucky_at_first_is_not_chosen():
    """Every two million draws cost 0.1 s, which the first look at n=20 misses."""
    left = [2_000_000]

    def pooled(n):
        refills = math.ceil(max(0, n - left[0]) / 2e6)
        left[0] += refills * 2_000_000 - n
        return 6e-7 + n * 1e-9 + refills * 0.1

    assert size_for(ladder_for(pooled)) >= 100


def test_a_costly_call_gets_the_largest_size_and_is_still_falling_there():
    ladder = ladder_for(lambda n: 0.15 + n * 1e-8)
    assert size_for(ladder) == 4_000_000
    assert ladder.is_still_falling_at(4_000_000)


def test_a_size_is_left_out_only_once_a_call_has_taken_too_long():
    ladder = ladder_for(lambda n: n * 1e-5)
    ladder.reach(lambda n, calls: n * calls * 1e-5, [10**5, 10**15])
    assert 10**5 in ladder.totals
    assert 10 < max(map(ladder.seconds_a_call, ladder.totals)) < 16


def test_a_refill_that_small_calls_never_meet_does_not_make_them_the_choice():
    def seconds_of(n, calls):
        refills = 50e-9 * n if n > 400 else 0
        return calls * (0.5e-6 + refills)

    ladder = Ladder()
    ladder.climb(seconds_of)
    assert size_for(ladder) == 200_000
    assert not ladder.is_still_falling_at(200_000)


@pytest.mark.heavy
def test_the_first_call_of_a_size_is_not_timed(monkeypatch):
    """On this clock, it takes 100 s, and every later call 0.25 s."""
    now = [0.0]
    seen = set()

    def cold_at_first(n, seed):
        now[0] += 0.25 if n in seen else 100
        seen.add(n)
        return ports.plain(n, seed)

    monkeypatch.setattr(timer, "time", SimpleNamespace(perf_counter=lambda: now[0]))
    lineup = from_mapping({"f": cold_at_first}, {}, for_workers=False)
    checks = ports.checked({"f": ports.plain}, trials=2000)
    ladder = Ladder(rungs=[4])
    ladder.reach(lambda n, calls: 0.25 * calls, [4, 8])
    costs = Costs(ladder, sizes=[8], cores=1)
    function = CheckedFunction(
        lineup.functions[0], checks["f"], checks.samples["f"], costs
    )
    heat = Heat("throughput", [function], work="", settings=[])
    race = Race(Header(), [heat], Terms(1, runs=1, sizes=(8,)))
    [run] = time_each_run(race, progress=lambda done: None)
    assert len(run["benchmarks"]) == 2
    assert all(each["stats"]["max"] <= 0.25 for each in run["benchmarks"])
