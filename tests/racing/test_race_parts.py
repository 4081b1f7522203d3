"""A race's parts, each by itself: sizes, sending, and what made-up timings show."""

import math
import random
from functools import partial
from types import SimpleNamespace

import numpy
import ports
import pytest
from made_up import ROUNDS, STEADY, report, row
from running import python, refused, unwrapped

import monte
from monte.racing import timer
from monte.racing.checking.verdicts import FunctionCheck, Stage
from monte.racing.functions.lineup import from_mapping
from monte.racing.functions.sending import loader
from monte.racing.heats import Heat, Race, time_each_run
from monte.racing.ladder import Ladder, choose
from monte.racing.outcome import Outcome
from monte.racing.qualifying import CheckedFunction, Costs
from monte.racing.result import Result
from monte.racing.terms import Sweep, Terms
from monte.reports.read.parse import parse
from monte.schema import Group, Header, Workload
from monte.stats.estimates import Estimate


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


def agreeing(names, **more):
    return [FunctionCheck(name, has_enough_evidence=True, **more) for name in names]


def answer_of(result):
    return unwrapped(str(result).partition("The answer")[2])


def result_of(rows, terms, groups=("throughput",), variances=None, checks=None):
    """Of functions a and b, which agree, unless other checks are given."""
    described = {name: Group("work", "throughput") for name in groups}
    described["sizes"] = Group("sizes", "scaling")
    workload = Workload(
        unit="trial",
        noun="function",
        command="race",
        reference="a",
        checked_against="the reference",
        groups=described,
        estimators=terms.estimators,
    )
    checks = checks or agreeing("ab")
    for check in checks:
        if variances:
            check.variance = Estimate(math.log(variances[check.name]), 0.05, 200)
    values = terms.sweep.values if terms.sweep else [None]
    stages = [Stage(checks, [], *pair) for pair in zip(groups, values, strict=True)]
    document = report(*rows) | {"monte": Header(workload=workload).saved()}
    return Result(Outcome(workload, terms, stages, parse(document)))


def timed(name, seconds, n=1000, group="throughput", **more):
    made = row(name, seconds, group=group, games=n, work=str(n), **more)
    made["stats"]["data"] = [
        seconds * n * each for each in STEADY for _ in range(ROUNDS)
    ]
    return made | {"fullname": f"race::{group}[{name}-{n}]"}


def test_a_speed_up_is_shown_with_its_n():
    result = result_of([timed("a", 1e-6, 2000), timed("b", 1e-7, 40_000)], Terms(1))
    shown = unwrapped(str(result))
    assert "Adopt b: it agrees with a, and is 10.0 times as fast" in shown
    assert "2,000" in shown
    assert "40,000" in shown


def test_the_port_to_adopt_comes_before_one_that_failed():
    checks = [*agreeing("ab"), FunctionCheck("c", ["it hung"], failure="hung")]
    result = result_of([timed("a", 1e-6), timed("b", 1e-7)], Terms(1), checks=checks)
    assert answer_of(result).startswith("Adopt b: it agrees with a, and is 10.0 times")
    assert "Failed: c" in answer_of(result)


def test_a_port_that_is_not_verified_is_never_recommended():
    checks = [*agreeing("ab"), FunctionCheck("c")]
    rows = [timed("a", 1e-6), timed("b", 1e-7), timed("c", 1e-8)]
    result = result_of(rows, Terms(1), checks=checks)
    assert answer_of(result).startswith("Cannot tell for c")
    assert "dopt" not in answer_of(result)


def test_a_chain_is_ranked_at_the_n_that_was_compared_even_if_a_larger_is_quicker():
    rows = [timed("a", 1e-5, 20), timed("b", 1e-6, 20, still_falling=True)]
    result = result_of(rows, Terms(1), checks=agreeing("ab", at_n=20))
    assert "Do they agree at n=20?" in str(result)
    assert answer_of(result).startswith("At n=20, adopt b: it agrees with a")
    assert "agreement is shown only at n=20." in answer_of(result)


def test_a_wide_gap_in_two_runs_is_no_tie():
    def in_two_runs(name, first, second):
        made = timed(name, first)
        made["stats"]["data"] = [1000 * first] * ROUNDS + [1000 * second] * ROUNDS
        made["extra_info"]["runs"] = made["extra_info"]["runs"][:2]
        return made

    rows = [in_two_runs("a", 17e-6, 17e-6), in_two_runs("b", 0.7e-6, 1.3e-6)]
    result = result_of(rows, Terms(1))
    assert answer_of(result).startswith("There are too few runs to rank b and a.")
    assert "too close" not in unwrapped(str(result))


def test_a_stored_race_is_read_by_the_mean():
    """Four calls in five refill nothing."""
    lumpy = timed("b", 1e-6)
    lumpy["stats"]["data"] = [1e-4, 1e-4, 1e-4, 1e-4, 4.6e-3] * ROUNDS
    result = result_of([timed("a", 1e-6), lumpy], Terms(1))
    assert result.times == pytest.approx({"a": 1e-6, "b": 1e-6}, rel=1e-4)


def test_nothing_is_ranked_while_a_time_is_still_falling():
    rows = [timed("a", 1e-6, 400), timed("b", 1e-5, still_falling=True)]
    shown = unwrapped(str(result_of(rows, Terms(1))))
    assert "still falling for b at n=1,000" in shown
    assert "fastest" not in shown
    assert " rank " not in shown


def test_sizes_say_where_the_lead_changes():
    sizes = (10, 1000, 10**5, 10**6)
    rows = [timed("a", 1e-5), timed("b", 1e-7)]
    rows += [timed("a", 1e-5, n, "sizes") for n in sizes[:3]]
    rows += [timed("b", 0.1 / n + 1e-8, n, "sizes") for n in sizes]
    result = result_of(rows, Terms(1, sizes=sizes))
    shown = unwrapped(str(result))
    assert "a leads from n=10 to n=1,000; b leads at n=100,000." in shown
    assert "The lead changes between n=1,000 and n=100,000." in shown
    assert "a is left out at n=1,000,000" in shown
    assert "No leader is named at n=1,000,000" in shown
    last = result.functions["b"]["sizes"][-1]
    assert last["time"]["value"] == pytest.approx(0.11, rel=0.01)
    assert "Line chart. Time of a call, by n" in result._repr_html_()


def test_a_sweep_over_names_has_its_chart_and_calls_a_tie_a_tie():
    rows = [timed("a", 1e-6, group="one"), timed("b", 1e-6, group="one")]
    rows += [timed("a", 1e-6, group="two"), timed("b", 2e-6, group="two")]
    terms = Terms(1, sweep=Sweep("kind", ["put", "call"]))
    result = result_of(rows, terms, groups=("one", "two"))
    assert "are tied at kind='put'; a leads at kind='call'." in unwrapped(str(result))
    assert "<img" in result._repr_html_()


def test_efficiency_is_variance_times_time():
    """A call of b takes six times as long as one of a, for a 60th of the variance."""
    rows = [timed("a", 1e-6, 1000), timed("b", 3e-6, 2000)]
    variances = {"a": 6e-4, "b": 1e-5}
    result = result_of(rows, Terms(1, estimators=True), variances=variances)
    efficiency = result.functions["b"]["efficiency"]
    assert efficiency["value"] == pytest.approx(10)
    assert efficiency["high"] == pytest.approx(10 * math.exp(1.97 * 0.0707), rel=0.01)
    shown = unwrapped(str(result))
    assert "Adopt b: it agrees with a, and is 10.0 times as efficient" in shown
    assert "fastest" not in shown
    assert "Standard error against time" in result._repr_html_()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"functions": [len]}, "must be a dict"),
        ({"functions": {}}, "1 to 16 functions"),
        ({"functions": {"f": 3}}, "f is 3, not a function"),
        ({"functions": {"f": lambda: 0}}, r"f takes \(\)"),
        ({"expected": "1"}, "expected must be a number"),
        ({"expected": float("nan")}, "expected must be a finite"),
        ({"seconds": 0}, "seconds must be above 0"),
        ({"seed": -1}, "seed"),
        ({"runs": 0}, "runs"),
        ({"unit": " "}, "unit"),
        ({"sizes": [0]}, "each size"),
        ({"sizes": "100"}, "sizes must be a list"),
        ({"sizes": range(1, 10**9)}, "1 to 20 values"),
        ({"sizes": [1], "sweep": {"x": [1]}}, "not both"),
        ({"sweep": {"x": [1], "y": [2]}}, "one name"),
        ({"sweep": {"x": [1]}}, "no function has a parameter 'x'"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        monte.race(**{"functions": {"f": ports.uniform}} | arguments)


def test_a_comma_inside_a_size_is_refused():
    assert "write 10k" in refused("race", "any.py", "--sizes=100,10,000")


def test_different_work_is_told_apart():
    def coin(chance):
        return lambda n, seed: ports.uniform(n, seed) < chance

    versions = [coin(0.5), coin(0.5), coin(0.51), ports.uniform, partial(ports.chain)]
    first, again, *others = (from_mapping({"f": each}, {}).work for each in versions)
    assert first == again
    assert len({first, *others}) == 4


def test_a_global_generator_is_still_the_global_one_once_sent():
    from scipy.stats import norm

    for draw in (random.random, random.gauss, numpy.random.normal):
        assert loader(lambda draw=draw: draw)()() is draw
    sent = loader(lambda: norm)()()
    assert sent.random_state is norm.random_state


SENDER = """
import subprocess, sys, numba
from monte.racing.functions.sending import loader

@numba.njit({signature}cache=True)
def jitted(n):
    return n + 1

jitted(4)
there = "import pickle, sys; f = pickle.load(sys.stdin.buffer); f(4); "
there += "print(sum(f.stats.cache_hits.values()))"
subprocess.run([sys.executable, "-c", there], input=loader(jitted).args[0])
"""


@pytest.mark.heavy
@pytest.mark.parametrize("signature", ["", "'int64(int64)', "])
@pytest.mark.heavy
def test_a_cached_numba_function_is_sent_with_its_cache(need, tmp_path, signature):
    need("numba")
    (tmp_path / "sender.py").write_text(SENDER.format(signature=signature))
    assert python("sender.py", cwd=tmp_path).stdout == "1\n"


def test_a_refill_that_small_calls_never_meet_does_not_make_them_the_choice():
    def seconds_of(n, calls):
        refills = 50e-9 * n if n > 400 else 0
        return calls * (0.5e-6 + refills)

    ladder = Ladder()
    ladder.climb(seconds_of)
    assert size_for(ladder) == 200_000
    assert not ladder.is_still_falling_at(200_000)


@pytest.mark.parametrize("estimators", [False, True])
@pytest.mark.parametrize(("lead", "advice"), [(1.3, "Adopt b"), (1.1, "Keep a")])
def test_a_lead_that_the_choice_of_n_could_explain_names_no_winner(
    lead, advice, estimators
):
    rows = [timed("a", lead * 1e-6), timed("b", 1e-6)]
    checks = agreeing("ab", variance=Estimate(0.0, 0.001, 200))
    result = result_of(rows, Terms(1, estimators=estimators), checks=checks)
    assert answer_of(result).startswith(advice)


def test_a_small_lead_counts_at_a_size_that_the_user_chose():
    rows = [timed("a", 1e-6), timed("b", 1e-6)]
    rows += [timed("a", 1.1e-6, 100, "sizes"), timed("b", 1e-6, 100, "sizes")]
    result = result_of(rows, Terms(1, sizes=(100,)))
    assert answer_of(result).startswith("At n=100, adopt b")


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
