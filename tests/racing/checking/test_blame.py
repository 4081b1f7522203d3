"""Which function is blamed for a difference. The reference is the specification."""

import runpy

import numpy as np
import pytest
from ports import (
    AGREES,
    DISAGREES,
    FAILED,
    UNSURE,
    biased,
    checked,
    plain,
    skipping,
)
from running import ROOT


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
