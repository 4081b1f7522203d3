"""Results that depend on n: a verdict holds only at the sizes that were compared."""

from functools import partial

import numpy as np
import pytest
from ports import checked, plain
from scipy.signal import lfilter

from monte.racing.qualifying import CheckedFunction
from monte.racing.verifier import verify
from monte.schema import Verification
from monte.system.errors import ContenderError

MEMORY = 0.99
# Budgets that reach n=20 and n=200.
SLOW = 20_000
FAST = 100_000


def settling(n, seed, start=10.0):
    """It takes hundreds of steps to forget its start, and settles around 0."""
    steps = np.random.default_rng(seed).normal(0, 0.1, n)
    states, _ = lfilter([1], [1, -MEMORY], steps, zi=[start * MEMORY])
    return states


def wrong_later(n, seed):
    return settling(n, seed) + (np.arange(n) >= 20)


def test_every_mean_is_at_the_largest_n_that_both_reach():
    checks = checked({"slow": settling, "fast": settling}, trials=[SLOW, FAST])
    assert checks.samples["fast"].first.largest_n == 200
    assert checks.verdicts == ["agrees"] * 2
    true_mean = np.mean(10 * MEMORY ** np.arange(1, 21))
    for check in checks.values():
        assert check.at_n == check.timed_n == 20
        assert check.means_at == {"1": 20}
        assert check.mean.value == pytest.approx(true_mean, abs=4 * check.mean.error)


def test_a_small_bias_at_that_n_is_caught_and_quoted_as_the_table_has_it():
    functions = {"slow": settling, "high": partial(settling, start=10.15)}
    checks = checked(functions, trials=[SLOW, FAST])
    assert checks.faulted == ["high"]
    assert f"with n=20, its mean, {checks['high'].mean}," in checks["high"].faults[0]
    assert checks["high"].picture.x_label == "Outcomes in calls with n=20"


def test_a_size_that_was_not_compared_is_no_agreement_and_a_longer_check_tells():
    functions = {"slow": settling, "wrong": wrong_later}
    checks = checked(functions, trials=[SLOW, FAST], sizes=(12, 100), cost_of_a_call=20)
    assert checks["wrong"].verdict == "cannot tell"
    assert checks["wrong"].sizes_not_compared == [100]

    enough = SLOW * checks["wrong"].shortfall
    checks = checked(
        functions, trials=[enough, FAST], sizes=(12, 100), cost_of_a_call=20
    )
    assert checks.faulted == ["wrong"]
    assert 100 in checks.samples["slow"].first.means


def test_independent_trials_agree_at_a_size_that_is_too_large_to_compare():
    checks = checked({"a": plain, "b": plain}, trials=FAST, sizes=(10**12,))
    assert checks.verdicts == ["agrees"] * 2
    assert checks["b"].timed_n is None


def test_close_sizes_neither_creep_past_the_budget_nor_make_a_mean_a_total():
    functions = dict.fromkeys("ab", lambda n, seed: plain(n, seed).mean())
    checks = checked(functions, trials=FAST, sizes=(300, 450, 700, 1000))
    assert checks.samples["a"].first.largest_n == 300
    assert checks["a"].mean.value == pytest.approx(1 / 3, abs=0.01)


def test_n_matters_to_a_chain_whose_mean_never_moves():
    """Its calls at n=200 are too few to be evidence, so the verdict is for n=20."""
    functions = dict.fromkeys("ab", partial(settling, start=0.0))
    checks = checked(functions, trials=FAST)
    assert checks.verdicts == ["agrees"] * 2
    assert checks["b"].at_n == 20


def test_a_fault_that_depends_on_n_does_not_fix_the_others_n():
    def starts_at_one(n, seed):
        return plain(n - 1, seed).sum() / n

    checks = checked(
        {"a": plain, "b": plain, "wrong": starts_at_one}, trials=FAST, cost_of_a_call=20
    )
    assert checks.faulted == ["wrong"]
    assert checks["b"].timed_n is None


def test_estimators_that_drift_are_compared_at_one_n():
    functions = {"slow": settling, "fast": settling}
    checks = checked(functions, trials=[SLOW, FAST], estimators=True)
    assert checks.verdicts == ["agrees"] * 2
    assert checks["fast"].timed_n == 20


def test_timed_calls_are_tested_only_against_calls_of_their_own_size():
    """The reference has one size, so only its port can show that n matters."""
    checks = checked(
        {"slow": settling, "fast": settling}, trials=[4000, FAST], cost_of_a_call=0
    )
    slow = CheckedFunction(None, checks["slow"], checks.samples["slow"], None)
    assert list(slow.sample.first.means) == [4]

    def timed(n, start):
        means = [settling(n, seed, start).mean() for seed in range(50)]
        return verify(slow, n, {"1": means}, Verification())

    assert timed(4, start=10).passed
    assert timed(2000, start=10).passed is None
    with pytest.raises(ContenderError, match="with n=4, but"):
        timed(4, start=11)
