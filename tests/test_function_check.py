"""Whether users' functions agree: no false alarms, and each kind of fault caught."""

import itertools
import random
import runpy

import numpy as np
import pytest
from ports import WORK, chain, checked, right_ports, uniform
from running import ROOT

UNSEEDED = np.random.default_rng(1)


def plain(n, seed):
    return uniform(n, seed) ** 2


def with_nan(n, seed):
    return np.where(uniform(n, seed) < 1e-4, np.nan, plain(n, seed))


FAULTS = {
    "biased": (lambda n, seed: plain(n, seed) * 1.04, "its mean, 0.3"),
    "biased mean": (lambda n, seed: plain(n, seed).mean() * 1.04, "its mean, 0.3"),
    "right mean, wrong shape": (
        lambda n, seed: uniform(n, seed) * 2 / 3,
        "its distribution differs",
    ),
    "copied": (lambda n, seed: np.repeat(plain(n // 2, seed), 2), "copied or skipped"),
    "skipped": (lambda n, seed: plain(n // 2, seed).mean(), "copied or skipped"),
    "capped": (lambda n, seed: plain(min(n, 30), seed).mean(), "copied or skipped"),
    "fixed seed": (lambda n, seed: plain(n, 42), "the seed is ignored"),
    "fixed seed, mean": (lambda n, seed: plain(n, 42).mean(), "the seed is ignored"),
    "the answer itself": (lambda n, seed: 1 / 3, "the seed is ignored"),
    "starts at 1": (lambda n, seed: plain(n - 1, seed).sum() / n, "its mean"),
    "two outputs": (lambda n, seed: (plain(n, seed).mean(), 0.1), "2 outputs"),
    "one short": (lambda n, seed: plain(n - 1, seed), "wrong length"),
    "last block dropped": (
        lambda n, seed: plain(n if n < 64 else n // 64 * 64, seed),
        "wrong length",
    ),
    "broadcast": (lambda n, seed: plain(n, seed)[:, None] + np.zeros(n), "outputs"),
    "NaN": (with_nan, "NaN"),
    "infinite": (lambda n, seed: float("inf"), "infinity"),
    "nothing": (lambda n, seed: None, "it returned None"),
    "text": (lambda n, seed: ["1"] * n, "not a number or n of them"),
    "lazy": (lambda n, seed: iter(plain(n, seed)), "not a number or n of them"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_and_the_others_pass(fault):
    function, cause = FAULTS[fault]
    found, _ = checked(
        {"reference": plain, "wrong": function, "right": lambda n, s: plain(n, s).mean()},
        trials=100_000,
    )
    assert [not finding.faults for finding in found.values()] == [True, False, True]
    assert cause in " ".join(found["wrong"].faults)


def test_skipping_is_caught_where_all_return_means():
    means = {"reference": lambda n, s: plain(n, s).mean(), "wrong": FAULTS["skipped"][0]}
    assert [not finding.faults for finding in checked(means)[0].values()] == [True, False]


@pytest.mark.parametrize("work", WORK)
def test_right_ports_pass(work):
    found, remarks = checked(right_ports(work), WORK[work][1], trials=[20_000, 100_000])
    assert ([fault for finding in found.values() for fault in finding.faults], remarks) == ([], [])


def test_antithetic_draws_get_a_note():
    found, _ = checked(right_ports("smooth"))
    noted = [name for name, finding in found.items() if "vary less" in " ".join(finding.notes)]
    assert noted == ["antithetic", "antithetic mean"]


def test_a_reference_that_alone_disagrees_is_named():
    found, (remark,) = checked({"first": FAULTS["biased"][0], "a": plain, "b": plain})
    assert [not finding.faults for finding in found.values()] == [False, True, True]
    assert remark.startswith("The reference, first, alone disagrees")


@pytest.mark.parametrize("order", [1, -1])
def test_the_expected_mean_settles_who_is_wrong(order):
    functions = [("right", plain), ("a", FAULTS["biased"][0]), ("b", FAULTS["biased"][0])]
    found, _ = checked(dict(functions[::order]), expected=1 / 3)
    assert [name for name, finding in found.items() if not finding.faults] == ["right"]


def test_an_option_that_averages_in_its_starting_price(monkeypatch):
    """A 2% error, in as many paths as pure Python prices within the default budget."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE

    def wrong(n, seed):
        levels = np.random.default_rng(seed).normal(DRIFT, SHOCK, (n, STEPS)).cumsum(axis=1)
        return DISCOUNT * np.maximum(SPOT * np.exp(levels.sum(axis=1) / (STEPS + 1)) - STRIKE, 0)

    example = runpy.run_path(str(ROOT / "examples/asian_option.py"))
    found, _ = checked({"right": example["numpy"], "wrong": wrong}, example["expected"], 1, 300_000)
    assert [not finding.faults for finding in found.values()] == [True, False]
    assert found["wrong"].mean.trials < 210_000
    assert "differs from the expected 5.641058" in found["wrong"].faults[0]


def test_a_wrong_expected_mean_is_suspected():
    found, (remark,) = checked({"a": plain, "b": plain}, expected=0.35)
    assert all(finding.faults for finding in found.values())
    assert "agree with each other, but not with the expected mean" in remark


@pytest.mark.parametrize(
    ("work", "trials"),
    [("smooth", 600), ("one in a thousand", 3000), ("one in a thousand", 50_000)],
)
def test_too_small_a_budget_is_said(work, trials):
    found, _ = checked(dict([*right_ports(work).items()][:2]), trials=trials)
    assert [(x.verdict, x.shortfall > 1) for x in found.values()] == [("cannot tell", True)] * 2


def test_a_function_that_does_not_repeat_is_still_judged():
    found, _ = checked({"a": plain, "b": lambda n, seed: UNSEEDED.random(n) ** 2})
    assert [(x.verdict, x.sample.repeats) for x in found.values()] == [
        ("agrees", True),
        ("agrees", False),
    ]


@pytest.mark.parametrize("form", [tuple, dict, np.column_stack])
def test_each_output_is_tested(form):
    def version(spread, order=1):
        def function(n, seed):
            x = 5 + spread * (uniform(n, seed) - 0.5)
            pair = (x, (x - 5) ** 2) if form is np.column_stack else (x.mean(), x.std() / n**0.5)
            return dict([*zip("ab", pair, strict=True)][::order]) if form is dict else form(pair)

        return function

    found, _ = checked({"a": version(1), "b": version(1, -1), "calm": version(0.9)}, 5)
    assert [x.verdict for x in found.values()] == ["agrees", "agrees", "disagrees"]


def test_a_tuple_of_n_outcomes_is_one_output():
    found, _ = checked({"a": plain, "b": lambda n, seed: tuple(plain(n, seed))}, trials=50_000)
    assert [x.verdict for x in found.values()] == ["agrees", "agrees"]


def test_dependence_that_the_reference_has_too_is_a_note():
    found, _ = checked(
        {"a": chain, "b": lambda n, s: chain(n, s).mean(), "hot": lambda n, s: 1.3 * chain(n, s)}
    )
    assert [x.verdict for x in found.values()] == ["agrees", "agrees", "disagrees"]
    assert "depend on each other" in found["a"].notes[0]


def test_two_fast_ports_that_differ_behind_a_slow_reference():
    ports = {"slow": plain, "a": plain, "b": lambda n, seed: plain(n, seed) * 1.012}
    found, _ = checked(ports, trials=[20_000, 3_000_000, 3_000_000])
    assert [x.verdict for x in found.values()] == ["cannot tell", "disagrees", "disagrees"]


def test_the_stated_error_and_bias_are_true():
    (finding,) = checked({"a": plain}, 1 / 3, trials=60_000)[0].values()
    assert not finding.coarse
    assert finding.mean.error == pytest.approx((4 / 45 / finding.mean.trials) ** 0.5, rel=0.15)
    shifted = {"a": lambda n, seed: plain(n, seed) + finding.smallest_bias}
    caught = sum(bool(checked(shifted, 1 / 3, seed, 60_000)[0]["a"].faults) for seed in range(60))
    assert 46 <= caught <= 59


@pytest.mark.slow
def test_false_alarms_over_a_thousand_seeds():
    alarms, kinds = [], [*WORK, "chain", "chain", "several", "several"]
    for seed, work in zip(range(5000, 6050), itertools.cycle(kinds), strict=False):
        rng = random.Random(seed)
        ports, truth = right_ports(work), WORK[work][1] if work in WORK else None
        names = [rng.choice([*ports][:5]), *rng.sample([*ports], 3)]
        budgets = [rng.choice([3000, 30_000, 100_000, 600_000]) for _ in names]
        found, _ = checked({x: ports[x] for x in names}, rng.choice([None, truth]), seed, budgets)
        if faults := [(name, x.faults) for name, x in found.items() if x.faults]:
            alarms.append((seed, work, faults))
    print(f"{len(alarms)} false alarms", *alarms, sep="\n")
    assert len(alarms) <= 3
