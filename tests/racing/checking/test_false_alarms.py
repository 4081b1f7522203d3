"""How often right ports are said to disagree."""

import itertools
import random

import numpy as np
import pytest
from ports import WORK, checked, right_ports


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
        checks = checked(
            {name: ports[name] for name in names},
            expected,
            seed,
            budgets,
            cost_of_a_call=20,
        )
        if not all(check.may_be_right for check in checks.values()):
            alarms.append((seed, work, [check.faults for check in checks.values()]))
    print(f"{len(alarms)} false alarms", *alarms, sep="\n")
    assert len(alarms) <= 3
