"""`monte.testing.assert_agree`, and the verdicts on the programs in data/ports."""

import itertools
import random
import re
import runpy
import time
from unittest import mock

import numpy as np
import pytest
from made_up import DATA
from ports import WORK, plain, right_ports, uniform
from running import ROOT

import monte
from monte.testing import assert_agree


def message_of(*functions, **options):
    with pytest.raises(AssertionError) as failure:
        assert_agree(*functions, **options)
    return str(failure.value)


def trials_asked_for(message):
    return int(re.search(r"About trials=([\d_]+) would tell", message)[1])


def program(name):
    return runpy.run_path(str(DATA / "ports" / name))


def test_right_ports_pass():
    assert monte.testing.assert_agree(*right_ports("smooth").values()) is None


def test_a_failure_names_the_functions_the_output_both_values_and_the_seed():
    def right(n, seed):
        return {"low": plain(n, seed), "high": 1 + plain(n, seed)}

    def wrong(n, seed):
        return {"low": plain(n, seed), "high": 1.1 + plain(n, seed)}

    message = message_of(right, wrong, seed=7)
    assert "Not in agreement, with trials=100_000 and seed=7" in message
    assert "wrong: disagrees" in message
    assert re.search(r"in output high, its mean, 1\.43.* from right's 1\.33", message)


def test_it_runs_the_trials_asked_for_here_and_reads_no_clock():
    sizes = []

    def counted(n, seed):
        sizes.append(n)
        return plain(n, seed)

    with mock.patch.object(time, "perf_counter", side_effect=SystemExit):
        assert_agree(plain, counted, trials=50_000)
    assert 49_000 < sum(sizes) <= 50_000


def test_one_seed_gives_one_result():
    def biased(n, seed):
        return 1.1 * plain(n, seed)

    assert message_of(plain, biased, seed=1) == message_of(plain, biased, seed=1)
    assert message_of(plain, biased, seed=1) != message_of(plain, biased, seed=2)


def test_cannot_tell_fails_and_asks_for_trials_that_do():
    def rare(n, seed):
        return uniform(n, seed) < 0.01

    message = message_of(rare, rare, trials=5000)
    assert "Cannot tell" in message
    assert_agree(rare, rare, trials=trials_asked_for(message))


def test_one_function_needs_the_expected_mean():
    assert "the expected mean" in message_of(plain)
    assert_agree(plain, expected=1 / 3)


def test_an_error_in_a_port_is_the_cause():
    def broken(n, seed):
        return 1 / 0

    with pytest.raises(AssertionError, match="broken: failed") as failure:
        assert_agree(plain, broken)
    assert isinstance(failure.value.__cause__, ZeroDivisionError)
    assert re.search(r"\(test_assert_agree.py, line \d+\)", str(failure.value))


def test_the_global_generators_are_left_as_they_were():
    random.seed(1)
    np.random.seed(1)
    assert_agree(
        lambda n: np.random.random(n), lambda n: [random.random() for _ in range(n)]
    )
    assert random.random() == random.Random(1).random()
    assert np.random.random() == np.random.RandomState(1).random()


@pytest.mark.heavy
def test_numbas_generator_is_left_as_it_was(need):
    need("numba")
    import numba

    draw = numba.njit(lambda n: np.random.random(n))
    numba.njit(lambda: np.random.seed(4))()
    assert_agree(uniform, draw)
    assert draw(1) == np.random.RandomState(4).random()


def test_every_seed_fits_a_c_int():
    def with_an_int(n, seed):
        return plain(n, int(np.int32(seed)))

    assert_agree(plain, with_an_int)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [({"trials": 10}, "trials"), ({"seed": -1}, "seed"), ({"params": {"x": 1}}, "'x'")],
)
def test_bad_arguments(arguments, cause):
    with pytest.raises(ValueError, match=cause):
        assert_agree(plain, plain, **arguments)


@pytest.mark.heavy
def test_darts(need):
    need("numba")
    darts = program("darts.py")
    assert_agree(darts["plain"], expected=np.pi)
    for seed in range(100, 120):
        message = message_of(darts["plain"], darts["skips_one"], seed=seed)
        assert "skips_one: disagrees" in message


def test_an_option_whose_error_alone_shows_the_bug():
    option = program("option.py")
    params = {"volatility": 0.1}
    assert_agree(option["stepwise"], option["one_jump"], params=params)
    message = message_of(option["stepwise"], option["too_calm"], params=params)
    assert "in output 2" in message


def test_a_mask_and_other_keys_are_the_causes_given():
    misread = program("misread.py")
    assert "mask" in message_of(misread["plain"], misread["masked"])
    message = message_of(misread["height_and_width"], misread["width_and_depth"])
    assert "its keys are width and depth" in message


@pytest.mark.parametrize(
    ("names", "trials"),
    [(("plain", "weighted"), 2_000_000), (("sticky", "lively"), 200_000)],
)
def test_estimators(names, trials):
    functions = [program("estimators.py")[name] for name in names]
    assert "estimators=True" in message_of(*functions, trials=trials)
    assert_agree(*functions, trials=trials, estimators=True)


def test_three_estimators_of_the_asian_option_agree_and_a_biased_one_does_not(
    monkeypatch,
):
    monkeypatch.syspath_prepend(ROOT / "examples")
    example = runpy.run_path(str(ROOT / "examples/asian_estimators.py"))
    right = [example[name] for name in ("plain", "antithetic", "control_variate")]

    def miscentred(n, seed):
        """Its control's mean is off by five steps' drift."""
        offset = example["SLOPE"] * example["DRIFT"]
        return example["control_variate"](n, seed) + 5 * offset

    message = message_of(*right, miscentred, estimators=True)
    assert "plain: agrees" in message
    assert "antithetic: agrees" in message
    assert "control_variate: agrees" in message
    assert "miscentred: disagrees" in message


@pytest.mark.slow
def test_false_alarms_over_a_thousand_seeds():
    kinds = itertools.cycle([*WORK, "chain", "several", "related"])
    alarms = []
    for seed in range(1000):
        work = next(kinds)
        ports = list(right_ports(work).values())[:5]
        pair = random.Random(seed).sample(ports, 2)
        try:
            assert_agree(*pair, seed=seed)
        except AssertionError as error:
            if "Not in agreement" in str(error):
                alarms.append((work, str(error)))
    print(f"{len(alarms)} false alarms", *alarms, sep="\n")
    assert len(alarms) <= 3
