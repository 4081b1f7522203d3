"""With --estimators, only the means must agree."""

import numpy as np
from ports import AGREES, DISAGREES, UNSURE, antithetic, biased, checked, plain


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
