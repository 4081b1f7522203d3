"""Wrong ports that look right one output, or one rounding error, at a time."""

import numpy as np
import pytest
from counting import seconds_as_trials
from ports import checked
from running import unwrapped

import monte


def normals(n, seed):
    return np.random.default_rng(seed).normal(size=(2, n))


def unrelated(n, seed):
    return tuple(normals(n, seed))


def correlated(n, seed):
    first, noise = normals(n, seed)
    return first, 0.3 * first + 0.91**0.5 * noise


def alike_in_size(n, seed):
    """Their correlation is 0."""
    first, noise = normals(n, seed)
    return first, first * np.sign(noise)


def means_of(function):
    return lambda n, seed: tuple(part.mean() for part in function(n, seed))


@pytest.mark.parametrize(
    ("reference", "port"),
    [
        (unrelated, correlated),
        (unrelated, alike_in_size),
        (means_of(unrelated), lambda n, seed: 2 * (normals(n, seed)[0].mean(),)),
    ],
)
def test_outputs_must_go_together_alike(reference, port):
    checks = checked({"a": reference, "b": reference, "wrong": port}, trials=200_000)
    assert checks.faulted == ["wrong"]
    assert "outputs 1 and 2 go together otherwise" in checks["wrong"].faults[0]


def position(n, seed):
    return 10_000_000 + np.random.default_rng(seed).integers(0, 100, n)


@pytest.mark.parametrize("form", [np.asarray, np.float64, np.mean])
def test_whole_numbers_get_no_allowance_for_rounding(form):
    functions = {
        "a": lambda n, seed: form(position(n, seed)),
        "b": lambda n, seed: form(position(n, seed)),
        "from one": lambda n, seed: form(position(n, seed) + 1),
    }
    assert checked(functions, trials=400_000).faulted == ["from one"]


def test_whole_numbers_that_a_float32_has_rounded_still_agree():
    def large(n, seed):
        return 10**9 + np.random.default_rng(seed).integers(0, 10**5, n)

    functions = {"a": large, "b": lambda n, seed: large(n, seed).astype(np.float32)}
    assert checked(functions, trials=400_000).verdicts == ["agrees"] * 2


def answer_for(functions, **options):
    with seconds_as_trials():
        return unwrapped(str(monte.agree(functions, seconds=1, seed=1, **options)))


@pytest.mark.heavy
def test_more_seconds_are_not_advised_where_rounding_is_the_obstacle():
    def offset(n, seed):
        return 1e7 + np.random.default_rng(seed).random(n)

    shown = answer_for({"a": offset, "b": offset})
    assert "Cannot tell for a and b" in shown
    assert "subtract their constant part" in shown
    assert "--seconds" not in shown


def stay_of(mean):
    def visit(n, seed):
        rng = np.random.default_rng(seed)
        return {"spent": rng.random(n), "stay": rng.exponential(mean, n)}

    return visit


@pytest.mark.heavy
def test_a_bug_in_a_second_output_is_no_case_for_estimators():
    functions = {"visit": stay_of(1), "long": stay_of(2)}
    shown = answer_for(functions)
    assert "--estimators" not in shown
    table, _, reasons = shown.partition("- long: in output stay, its mean, ")
    assert f" {reasons.split()[0]} " in table  # one mean, in both places

    shown = answer_for(functions, estimators=True)
    assert "agrees stay" not in shown
    assert shown.count("not compared stay") == 2
    assert "All agree" not in shown
