"""Each kind of fault in a port is caught, and right ports pass."""

import itertools

import numpy as np
import pytest
from ports import (
    AGREES,
    DISAGREES,
    UNSURE,
    WORK,
    biased,
    chain,
    checked,
    mean_only,
    plain,
    right_ports,
    skipping,
    uniform,
)

from monte.racing.checking import agreement, drawing
from monte.racing.checking.samples import OutputSample
from monte.racing.checking.verdicts import FunctionCheck


def with_nan(n, seed):
    return np.where(uniform(n, seed) < 1e-4, np.nan, plain(n, seed))


def last_block_dropped(n, seed):
    return plain(n if n < 64 else n // 64 * 64, seed)


FAULTS = {
    "biased": (biased, "its mean, 0.3"),
    "biased mean": (lambda n, seed: biased(n, seed).mean(), "its mean, 0.3"),
    "wrong shape": (lambda n, seed: uniform(n, seed) * 2 / 3, "distribution differs"),
    "copied": (lambda n, seed: np.repeat(plain(n // 2, seed), 2), "copied or skipped"),
    "skipped": (skipping, "copied or skipped"),
    "capped": (lambda n, seed: mean_only(min(n, 30), seed), "copied or skipped"),
    "fixed seed": (lambda n, seed: plain(n, 42), "the seed is ignored"),
    "fixed seed, mean": (lambda n, seed: mean_only(n, 42), "the seed is ignored"),
    "the answer itself": (lambda n, seed: 1 / 3, "the seed is ignored"),
    "starts at 1": (lambda n, seed: plain(n - 1, seed).sum() / n, "its mean"),
    "two outputs": (lambda n, seed: (mean_only(n, seed), 0.1), "2 outputs"),
    "one short": (lambda n, seed: plain(n - 1, seed), "wrong length"),
    "last block dropped": (last_block_dropped, "wrong length"),
    "broadcast": (lambda n, seed: plain(n, seed)[:, None] + np.zeros(n), "outputs"),
    "masked": (lambda n, seed: np.ma.masked_greater(plain(n, seed), 0.5), "mask"),
    "NaN": (with_nan, "NaN"),
    "infinite": (lambda n, seed: float("inf"), "infinity"),
    "nothing": (lambda n, seed: None, "it returned None"),
    "text": (lambda n, seed: ["1"] * n, "not a number or n of them"),
    "lazy": (lambda n, seed: iter(plain(n, seed)), "not a number or n of them"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_and_the_others_pass(fault):
    function, cause = FAULTS[fault]
    functions = {"reference": plain, "wrong": function, "right": mean_only}
    checks = checked(functions, trials=100_000, cost_of_a_call=20)
    assert checks.faulted == ["wrong"]
    assert cause in " ".join(checks["wrong"].faults)


def test_skipping_is_caught_where_all_return_means():
    assert checked({"reference": mean_only, "wrong": skipping}).faulted == ["wrong"]


def four_copies(n, seed):
    return np.tile(plain(n // 4, seed), 4)


@pytest.mark.parametrize("seed", range(10))
def test_copies_are_caught_in_forty_costly_calls(seed):
    """As of a function that forks its workers anew each time."""
    functions = {"plain": plain, "copies": four_copies}
    checks = checked(functions, seed=seed, trials=2_000_000, cost_of_a_call=50_000)
    assert checks.faulted == ["copies"]


def test_calls_too_few_to_show_copies_are_no_agreement():
    functions = {"a": mean_only, "b": lambda n, seed: four_copies(n, seed).mean()}
    checks = checked(functions, trials=2_000_000, cost_of_a_call=50_000)
    assert checks.verdicts == [UNSURE, UNSURE]


@pytest.mark.parametrize("work", WORK)
def test_right_ports_pass(work):
    checks = checked(right_ports(work), WORK[work].mean, trials=[20_000, 100_000])
    assert checks.faulted == []
    assert checks.remarks == []


def test_antithetic_draws_get_a_note():
    checks = checked(right_ports("smooth"))
    noted = [name for name in checks if "vary less" in " ".join(checks[name].notes)]
    assert noted == ["antithetic", "antithetic mean"]


@pytest.mark.parametrize(
    ("work", "trials"), [("smooth", 600), ("one in a thousand", 50_000)]
)
def test_too_small_a_budget_is_said_and_the_one_asked_for_does(work, trials):
    functions = dict.fromkeys("ab", right_ports(work)["array"])
    checks = checked(functions, trials=trials)
    assert checks.verdicts == [UNSURE, UNSURE]
    trials *= max(check.shortfall for check in checks.values())
    assert checked(functions, trials=trials).verdicts == [AGREES, AGREES]


def test_a_function_that_does_not_repeat_is_still_judged():
    own = np.random.default_rng(1)
    checks = checked({"a": plain, "b": lambda n, seed: own.random(n) ** 2})
    assert checks.verdicts == [AGREES, AGREES]


def test_dependence_that_the_reference_has_too_is_a_note():
    functions = right_ports("chain") | {"hot": lambda n, seed: 1.3 * chain(n, seed)}
    checks = checked(functions)
    assert checks.verdicts == [AGREES, AGREES, AGREES, DISAGREES]
    assert "depend on each other" in checks["array"].notes[0]


@pytest.mark.parametrize("scale", [1e-200, 1e90])
def test_the_size_of_the_outcomes_changes_no_verdict(scale):
    def scaled(function):
        return lambda n, seed: scale * function(n, seed)

    functions = {"a": plain, "b": mean_only, "biased": biased, "skipping": skipping}
    checks = checked({name: scaled(function) for name, function in functions.items()})
    assert checks.verdicts == [AGREES, AGREES, DISAGREES, DISAGREES]
    assert checks["a"].mean.error == pytest.approx(
        scale * checked(functions)["a"].mean.error, rel=1e-9, abs=0
    )


def test_a_port_that_seeds_itself_from_a_clock_is_told_so():
    ticks = itertools.count()
    checks = checked({"a": plain, "b": lambda n, _: mean_only(n, next(ticks) // 150)})
    assert checks.faulted == ["b"]
    assert "the same result for different seeds" in checks["b"].faults[0]


def test_means_that_differ_in_the_table_disagree_whatever_the_sizes_of_the_calls():
    large = drawing.draw_trials(lambda n, seed: 1.012 * mean_only(n, seed), 1, 10**7)
    small = drawing.draw_trials(mean_only, 2, 900_000)
    few_small_calls = {n: means[:5] for n, means in large.first.means.items()}
    largest = large.first.largest_n
    means = few_small_calls | {largest: large.first.means[largest]}
    large.outputs = dict.fromkeys(large.outputs, OutputSample(means))
    checks = [FunctionCheck("small"), FunctionCheck("large")]
    remarks = agreement.judge(checks, {"small": small, "large": large}, None)
    assert checks[1].faults[0].startswith(f"its mean, {checks[1].mean}, differs")
    assert remarks == []


def test_a_costly_call_is_checked_at_large_sizes_too():
    checks = checked({"a": plain}, 1 / 3, trials=18_000_000, cost_of_a_call=1_000_000)
    assert checks.samples["a"].first.largest_n == 200_000


def test_the_stated_error_and_bias_are_true():
    check = checked({"a": plain}, 1 / 3, trials=60_000)["a"]
    assert check.verdict == AGREES
    assert check.mean.error == pytest.approx((4 / 45 / check.trials) ** 0.5, rel=0.15)
    shifted = {"a": lambda n, seed: plain(n, seed) + check.smallest_bias}
    caught = [checked(shifted, 1 / 3, seed, 60_000).faulted for seed in range(60)]
    assert 46 <= caught.count(["a"]) <= 59
