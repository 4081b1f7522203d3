"""What a race's answer says of made-up timings."""

import math

import pytest
from made_up import ROUNDS, STEADY, report, row
from running import unwrapped

from monte.racing.checking.verdicts import FunctionCheck, Stage
from monte.racing.outcome import Outcome
from monte.racing.result import Result
from monte.racing.terms import Sweep, Terms
from monte.reports.read.parse import parse
from monte.schema import Group, Header, Workload
from monte.stats.estimates import Estimate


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
