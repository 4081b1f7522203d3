"""Functions with several outputs, or that return a total."""

import collections

import numpy as np
import pytest
from ports import (
    AGREES,
    DISAGREES,
    FAILED,
    UNSURE,
    checked,
    plain,
    uniform,
)


def test_every_output_needs_evidence():
    def with_a_rare_second(n, seed):
        return plain(n, seed), uniform(n, seed + 1) < 0.001

    checks = checked(dict.fromkeys("ab", with_a_rare_second), trials=50_000)
    assert checks.verdicts == [UNSURE, UNSURE]


def test_an_output_that_is_a_constant_needs_none():
    checks = checked(dict.fromkeys("ab", lambda n, seed: (plain(n, seed), 0)))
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


def test_totals_are_shown_as_means():
    checks = checked(dict.fromkeys("ab", lambda n, seed: plain(n, seed).sum()), 1 / 3)
    assert checks.verdicts == [AGREES, AGREES]
    assert checks["a"].mean.value == pytest.approx(1 / 3, abs=0.01)
    assert "a total" in checks["a"].notes[0]


def test_a_total_beside_a_mean_disagrees_and_has_no_mean():
    checks = checked({"mean": plain, "total": lambda n, seed: plain(n, seed).sum()})
    assert checks.faulted == ["total"]
    assert checks["total"].mean is None
