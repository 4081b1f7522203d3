"""Whether users' functions agree: no false alarms, and each kind of fault caught."""

import collections
import itertools
import random
import runpy

import numpy as np
import pytest
from ports import WORK, antithetic, chain, checked, plain, right_ports, uniform
from running import ROOT

from monte.checking.functions import agreement, drawing
from monte.checking.functions.samples import OutputSample
from monte.checking.functions.verdicts import FunctionCheck

AGREES = "agrees"
UNSURE = "cannot tell"
DISAGREES = "disagrees"
FAILED = "failed"


def biased(n, seed):
    return plain(n, seed) * 1.04


def skipping(n, seed):
    return plain(n // 2, seed).mean()


def mean_only(n, seed):
    return plain(n, seed).mean()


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
    checks = checked(functions, trials=100_000)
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


def test_ports_never_outvote_the_reference():
    checks = checked({"first": plain, "port": biased, "copy": biased})
    assert checks.faulted == ["port", "copy"]
    assert "differs from first's" in checks["copy"].faults[0]
    assert "the reference is worth checking too" in checks.remarks[0]


def test_a_port_is_blamed_for_lacking_the_references_dependence():
    checks = checked({"first": skipping, "port": plain})
    assert checks.faulted == ["port"]
    assert "as if first copied or skipped trials" in checks["port"].faults[0]


def test_a_ports_detectable_bias_comes_from_the_reference_and_not_from_its_copy():
    functions = {"slow": plain, "port": slightly_biased, "copy": slightly_biased}
    checks = checked(functions, trials=[20_000, 500_000, 500_000])
    assert checks.verdicts == [AGREES] * 3
    assert checks["port"].smallest_bias > 0.012 / 3


def test_no_port_stands_in_for_a_reference_that_failed():
    functions = {"first": lambda n, seed: None, "port": plain, "copy": plain}
    assert checked(functions, trials=50_000).verdicts == [FAILED, UNSURE, UNSURE]
    checks = checked(functions, expected=1 / 3, trials=50_000)
    assert checks.verdicts == [FAILED, AGREES, AGREES]


def test_between_two_the_reference_is_believed():
    assert checked({"first": biased, "second": plain}).faulted == ["second"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_expected_mean_settles_who_is_wrong(order):
    functions = [("right", plain), ("a", biased), ("b", biased)]
    checks = checked(dict(functions[::order]), expected=1 / 3)
    assert sorted(checks.faulted) == ["a", "b"]


def test_an_option_that_averages_in_its_starting_price(monkeypatch):
    """A 2% error, in as many paths as pure Python prices within the default budget."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE

    def wrong(n, seed):
        steps = np.random.default_rng(seed).normal(DRIFT, SHOCK, (n, STEPS))
        average = SPOT * np.exp(steps.cumsum(axis=1).sum(axis=1) / (STEPS + 1))
        return DISCOUNT * np.maximum(average - STRIKE, 0)

    example = runpy.run_path(str(ROOT / "examples/asian_option.py"))
    functions = {"right": example["numpy"], "wrong": wrong}
    checks = checked(functions, example["expected"], trials=300_000)
    assert checks.faulted == ["wrong"]
    assert checks["wrong"].trials < 210_000
    assert "differs from the expected 5.641058" in checks["wrong"].faults[0]


def test_a_wrong_expected_mean_is_suspected():
    checks = checked({"a": plain, "b": plain}, expected=0.35)
    assert checks.faulted == ["a", "b"]
    assert "agree with each other, but not with the expected mean" in checks.remarks[0]


@pytest.mark.parametrize(
    ("work", "trials"), [("smooth", 600), ("one in a thousand", 50_000)]
)
def test_too_small_a_budget_is_said_and_the_one_asked_for_does(work, trials):
    functions = dict.fromkeys("ab", right_ports(work)["array"])
    checks = checked(functions, trials=trials)
    assert checks.verdicts == [UNSURE, UNSURE]
    trials *= max(check.shortfall for check in checks.values())
    assert checked(functions, trials=trials).verdicts == [AGREES, AGREES]


def test_every_output_needs_evidence():
    def with_a_rare_second(n, seed):
        return plain(n, seed), uniform(n, seed + 1) < 0.001

    checks = checked(dict.fromkeys("ab", with_a_rare_second), trials=50_000)
    assert checks.verdicts == [UNSURE, UNSURE]


def test_an_output_that_is_a_constant_needs_none():
    checks = checked(dict.fromkeys("ab", lambda n, seed: (plain(n, seed), 0)))
    assert checks.verdicts == [AGREES, AGREES]


def test_a_function_that_does_not_repeat_is_still_judged():
    own = np.random.default_rng(1)
    checks = checked({"a": plain, "b": lambda n, seed: own.random(n) ** 2})
    assert checks.verdicts == [AGREES, AGREES]


Pair = collections.namedtuple("Pair", "a b")


def as_a_dict(a, b):
    return {"a": a, "b": b}


def as_columns(a, b):
    return np.column_stack([a, b])


def two_outputs(form, width=1):
    def function(n, seed):
        x = width * (uniform(n, seed) - 0.5)
        return form(5 + x, x**2)

    return function


@pytest.mark.parametrize("form", [lambda *both: both, as_a_dict, as_columns, Pair])
def test_each_output_is_tested(form):
    right = two_outputs(form)
    calm = two_outputs(lambda a, b: form(a, 0.9 * b))
    checks = checked({"a": right, "b": right, "calm": calm}, expected=5)
    assert checks.verdicts == [AGREES, AGREES, DISAGREES]


def test_outputs_are_matched_by_their_keys_in_any_order():
    backwards = two_outputs(lambda a, b: {"b": b, "a": a})
    checks = checked({"one": two_outputs(as_a_dict), "other": backwards})
    assert checks.verdicts == [AGREES, AGREES]
    assert list(checks["other"].means) == ["a", "b"]


def test_other_keys_are_never_matched_by_position():
    renamed = two_outputs(lambda a, b: {"b": a, "c": b})
    checks = checked({"one": two_outputs(as_a_dict), "other": renamed})
    assert checks["other"].verdict == FAILED
    assert checks["other"].faults == ["its keys are b and c, but one's are a and b"]


def test_a_tuple_of_n_outcomes_is_one_output():
    functions = {"a": plain, "b": lambda n, seed: tuple(plain(n, seed))}
    assert checked(functions, trials=50_000).verdicts == [AGREES, AGREES]


def test_dependence_that_the_reference_has_too_is_a_note():
    functions = right_ports("chain") | {"hot": lambda n, seed: 1.3 * chain(n, seed)}
    checks = checked(functions)
    assert checks.verdicts == [AGREES, AGREES, AGREES, DISAGREES]
    assert "depend on each other" in checks["array"].notes[0]


def slightly_biased(n, seed):
    return plain(n, seed) * 1.012


def test_two_fast_ports_that_differ_behind_a_slow_reference():
    functions = {"slow": plain, "a": plain, "b": slightly_biased}
    checks = checked(functions, trials=[20_000, 3_000_000, 3_000_000])
    assert checks.verdicts == [UNSURE] * 3
    assert [check.may_be_right for check in checks.values()] == [True, False, False]
    assert "at least one is wrong" in checks.remarks[0]

    enough = 20_000 * checks["a"].shortfall
    assert checked(functions, trials=[enough, 3_000_000, 3_000_000]).faulted == ["b"]


def test_a_port_that_differs_from_all_the_others_disagrees_but_clears_none():
    functions = {"slow": plain, "a": plain, "b": plain, "c": slightly_biased}
    checks = checked(functions, trials=[20_000, *[3_000_000] * 3])
    assert checks.verdicts == [AGREES, UNSURE, UNSURE, DISAGREES]
    assert checks["a"].may_be_right
    assert checks["a"].shortfall > 1


@pytest.mark.parametrize("scale", [1e-200, 1e90])
def test_the_size_of_the_outcomes_changes_no_verdict(scale):
    def scaled(function):
        return lambda n, seed: scale * function(n, seed)

    functions = {"a": plain, "b": mean_only, "biased": biased, "skipping": skipping}
    checks = checked({name: scaled(function) for name, function in functions.items()})
    assert checks.verdicts == [AGREES, AGREES, DISAGREES, DISAGREES]
    assert checks["a"].mean.error == pytest.approx(
        scale * checked(functions)["a"].mean.error, abs=0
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


def test_totals_are_shown_as_means():
    checks = checked(dict.fromkeys("ab", lambda n, seed: plain(n, seed).sum()), 1 / 3)
    assert checks.verdicts == [AGREES, AGREES]
    assert checks["a"].mean.value == pytest.approx(1 / 3, abs=0.01)
    assert "a total" in checks["a"].notes[0]


def test_a_total_beside_a_mean_disagrees_and_has_no_mean():
    checks = checked({"mean": plain, "total": lambda n, seed: plain(n, seed).sum()})
    assert checks.faulted == ["total"]
    assert checks["total"].mean is None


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


def rare_plain(n, seed):
    return np.random.default_rng(seed).standard_normal(n) > 3


def rare_weighted(n, seed):
    shifted = np.random.default_rng(seed).standard_normal(n) + 3
    return (shifted > 3) * np.exp(4.5 - 3 * shifted)


def test_a_disagreement_in_which_the_means_agree_names_the_flag():
    checks = checked({"plain": rare_plain, "weighted": rare_weighted})
    assert checks.faulted == ["weighted"]
    assert "--estimators" in checks.remarks[0]


def test_a_disagreement_of_means_does_not():
    assert checked({"a": plain, "b": biased}).remarks == []


def test_estimators_need_only_their_means_to_agree():
    functions = {
        "plain": rare_plain,
        "weighted": rare_weighted,
        "with more outputs": lambda n, seed: (rare_weighted(n, seed).mean(), n),
        "biased": lambda n, seed: 1.3 * rare_weighted(n, seed),
    }
    checks = checked(functions, trials=2_000_000, estimators=True)
    assert checks.verdicts == [AGREES, AGREES, AGREES, DISAGREES]


def test_a_plain_estimator_that_never_meets_the_event_is_not_condemned():
    functions = {
        "plain": lambda n, seed: np.zeros(n),
        "weighted": lambda n, seed: 1e-9 * plain(n, seed),
    }
    checks = checked(functions, trials=2_000_000, estimators=True)
    assert checks.verdicts == [UNSURE, UNSURE]


def test_an_estimators_variance_is_that_between_its_calls():
    """Each antithetic pair of u squared has a variance of 1/180."""
    functions = {"pairs": lambda n, seed: antithetic(n, seed) ** 2}
    check = checked(functions, 1 / 3, trials=2_000_000, estimators=True)["pairs"]
    low, high = check.variance.interval()
    assert low < 1 / 180 / (check.timed_n / 2) < high < 1.5 * low


def two_large_outputs(n, seed):
    rng = np.random.default_rng(seed)
    return rng.random(n), rng.random(n) < 0.3


def false_alarms_at_the_largest_size(seeds):
    functions = dict.fromkeys("ab", two_large_outputs)
    alarms = []
    for seed in seeds:
        checks = checked(functions, None, seed, 20_000_000, cost_of_a_call=500_000)
        assert checks.samples["a"].first.largest_n == 200_000
        alarms += checks.faulted
    return alarms


def test_one_kept_call_of_the_largest_size_raises_no_alarm():
    assert false_alarms_at_the_largest_size(range(3)) == []


@pytest.mark.slow
def test_false_alarms_at_the_largest_size():
    alarms = false_alarms_at_the_largest_size(range(1000, 1500))
    print(f"{len(alarms)} false alarms in 500 checks with n=200,000")
    assert len(alarms) <= 2


@pytest.mark.slow
def test_false_alarms_over_a_thousand_seeds():
    kinds = itertools.cycle(
        [*WORK, "chain", "chain", "several", "several", "related", "related"]
    )
    alarms = []
    for seed in range(7000, 8050):
        work = next(kinds)
        rng = random.Random(seed)
        ports = right_ports(work)
        names = [rng.choice(list(ports)[:5]), *rng.sample(list(ports), 3)]
        budgets = [rng.choice([3000, 30_000, 100_000, 600_000]) for _ in names]
        expected = rng.choice([None, WORK[work].mean if work in WORK else None])
        checks = checked({name: ports[name] for name in names}, expected, seed, budgets)
        if not all(check.may_be_right for check in checks.values()):
            alarms.append((seed, work, [check.faults for check in checks.values()]))
    print(f"{len(alarms)} false alarms", *alarms, sep="\n")
    assert len(alarms) <= 3
