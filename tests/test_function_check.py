"""Whether users' functions agree: no false alarms, and each kind of fault caught."""

import itertools
import random
import runpy

import numpy as np
import pytest
from ports import WORK, checked, right_ports, uniform
from running import ROOT

UNSEEDED = np.random.default_rng(1)


def plain(n, seed):
    return uniform(n, seed) ** 2


def with_nan(n, seed):
    return np.where(uniform(n, seed) < 1e-4, np.nan, plain(n, seed))


FAULTS = {
    "biased": (lambda n, seed: plain(n, seed) * 1.04, "its mean, 0.34"),
    "biased mean": (lambda n, seed: plain(n, seed).mean() * 1.04, "its mean, 0.34"),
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
    "no seed": (lambda n, seed: UNSEEDED.random(n) ** 2, "the seed is unused"),
    "one short": (lambda n, seed: plain(n - 1, seed), "wrong length"),
    "last block dropped": (
        lambda n, seed: plain(n if n < 64 else n // 64 * 64, seed),
        "wrong length",
    ),
    "a column": (lambda n, seed: plain(n, seed)[:, None], "shape (4, 1)"),
    "NaN": (with_nan, "NaN"),
    "infinite": (lambda n, seed: float("inf"), "infinity"),
    "nothing": (lambda n, seed: None, "it returned None"),
    "text": (lambda n, seed: ["1"] * n, "not a sequence of n numbers"),
    "lazy": (lambda n, seed: iter(plain(n, seed)), "not a sequence of n numbers"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_caught_and_the_others_pass(fault):
    function, cause = FAULTS[fault]
    found, _ = checked(
        {"reference": plain, "wrong": function, "right": lambda n, s: plain(n, s).mean()}
    )
    assert [finding.agrees for finding in found.values()] == [True, False, True]
    assert cause in " ".join(found["wrong"].faults)


def test_skipping_is_caught_where_all_return_means():
    means = {"reference": lambda n, s: plain(n, s).mean(), "wrong": FAULTS["skipped"][0]}
    assert [finding.agrees for finding in checked(means)[0].values()] == [True, False]


@pytest.mark.parametrize("work", WORK)
def test_right_ports_pass(work):
    found, remarks = checked(right_ports(work), WORK[work][1], trials=[20_000, 200_000])
    assert ([fault for finding in found.values() for fault in finding.faults], remarks) == ([], [])


def test_antithetic_draws_get_a_note():
    found, _ = checked(right_ports("smooth"))
    noted = [name for name, finding in found.items() if "vary less" in " ".join(finding.notes)]
    assert noted == ["antithetic", "antithetic mean"]


def test_a_reference_that_alone_disagrees_is_named():
    found, (remark,) = checked({"first": FAULTS["biased"][0], "a": plain, "b": plain})
    assert [finding.agrees for finding in found.values()] == [False, True, True]
    assert remark.startswith("The reference, first, alone disagrees")


@pytest.mark.parametrize("order", [1, -1])
def test_the_expected_mean_settles_who_is_wrong(order):
    functions = [("right", plain), ("a", FAULTS["biased"][0]), ("b", FAULTS["biased"][0])]
    found, _ = checked(dict(functions[::order]), expected=1 / 3)
    assert [name for name, finding in found.items() if finding.agrees] == ["right"]


def test_an_option_that_averages_in_its_starting_price(monkeypatch):
    """A 2% error, in as many paths as pure Python prices within the default budget."""
    monkeypatch.syspath_prepend(ROOT / "examples")
    from asian.terms import DISCOUNT, DRIFT, SHOCK, SPOT, STEPS, STRIKE

    def wrong(n, seed):
        levels = np.random.default_rng(seed).normal(DRIFT, SHOCK, (n, STEPS)).cumsum(axis=1)
        return DISCOUNT * np.maximum(SPOT * np.exp(levels.sum(axis=1) / (STEPS + 1)) - STRIKE, 0)

    example = runpy.run_path(str(ROOT / "examples/asian_option.py"))
    found, _ = checked({"right": example["numpy"], "wrong": wrong}, example["expected"], 1, 300_000)
    assert [finding.agrees for finding in found.values()] == [True, False]
    assert found["wrong"].mean.trials < 210_000
    assert "differs from the expected 5.641058" in found["wrong"].faults[0]


def test_a_wrong_expected_mean_is_suspected():
    found, (remark,) = checked({"a": plain, "b": plain}, expected=0.35)
    assert not any(finding.agrees for finding in found.values())
    assert "agree with each other, but not with the expected mean" in remark


@pytest.mark.parametrize(
    ("work", "trials"),
    [("smooth", 600), ("one in a thousand", 3000), ("one in a thousand", 50_000)],
)
def test_too_small_a_budget_is_said(work, trials):
    found, _ = checked(dict([*right_ports(work).items()][:2]), trials=trials)
    assert [(x.agrees, "too small to tell" in " ".join(x.notes)) for x in found.values()] == [
        (True, True)
    ] * 2


def test_the_stated_error_and_bias_are_true():
    (finding,) = checked({"a": plain}, 1 / 3, trials=60_000)[0].values()
    assert not finding.coarse
    assert finding.mean.error == pytest.approx((4 / 45 / finding.mean.trials) ** 0.5, rel=0.15)
    shifted = {"a": lambda n, seed: plain(n, seed) + finding.smallest_bias}
    caught = sum(not checked(shifted, 1 / 3, seed, 60_000)[0]["a"].agrees for seed in range(60))
    assert 46 <= caught <= 59


@pytest.mark.slow
def test_false_alarms_over_a_thousand_seeds():
    alarms = []
    for seed, work in zip(range(1000, 2000), itertools.cycle(WORK), strict=False):
        rng, ports = random.Random(seed), right_ports(work)
        names = [rng.choice([*ports][:5]), *rng.sample([*ports], 3)]
        budgets = [rng.choice([3000, 30_000, 300_000, 3_000_000]) for _ in names]
        expected = rng.choice([None, WORK[work][1]])
        found, _ = checked({name: ports[name] for name in names}, expected, seed, budgets)
        if faults := [(name, x.faults) for name, x in found.items() if x.faults]:
            alarms.append((seed, work, faults))
    print(f"{len(alarms)} false alarms", *alarms, sep="\n")
    assert len(alarms) <= 3
