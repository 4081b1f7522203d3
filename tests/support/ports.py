"""Kinds of Monte Carlo work, the ways that people return it, and a check by count."""

import itertools
from typing import NamedTuple

import numpy as np

from monte.racing.checking.agreement import judge
from monte.racing.checking.drawing import draw_for_a_time
from monte.racing.checking.verdicts import FunctionCheck
from monte.system.errors import ContenderError


class Work(NamedTuple):
    outcomes: object  # a function of uniform numbers
    mean: float


WORK = {
    "smooth": Work(np.exp, np.e - 1),
    "around zero": Work(lambda u: u - 0.5, 0.0),
    "far from zero": Work(lambda u: 1000 + u, 1000.5),
    "coin": Work(lambda u: u < 0.3, 0.3),
    "a few values": Work(lambda u: np.floor(u * 3) * 0.1 + 0.7, 0.8),
    "payoff": Work(lambda u: np.maximum(u - 0.6, 0) * 10, 0.8),
    "one in a thousand": Work(lambda u: u < 0.001, 0.001),
    "jackpot": Work(lambda u: np.where(u < 0.001, 1000.0, u), 1.4999995),
    "heavy tail": Work(lambda u: (1 - u) ** -0.4, 1 / 0.6),
    "no variance": Work(lambda u: (1 - u) ** (-1 / 1.5), 3.0),
}


def uniform(n, seed):
    return np.random.default_rng(seed).random(n)


def plain(n, seed):
    return uniform(n, seed) ** 2


def antithetic(n, seed):
    half = uniform(n // 2, seed)
    return np.concatenate([half, 1 - half])


def chain(n, seed):
    """Each outcome is mostly the last one, and the start is far from the middle."""
    from scipy.signal import lfilter  # which takes a second to import

    states, _ = lfilter([0.4], [1, -0.9], uniform(n, seed) - 0.5, zi=[3.0])
    return states


def mean_and_error(outcomes):
    return outcomes.mean(), outcomes.std() / len(outcomes) ** 0.5


def right_ports(work):
    if work == "chain":
        return {
            "array": chain,
            "float32": lambda n, seed: chain(n, seed).astype(np.float32),
            "mean": lambda n, seed: chain(n, seed).mean(),
        }
    if work == "related":

        def three(n, seed):
            first, second = uniform(2 * n, seed).reshape(2, n)
            return np.exp(3 * first), first + second < 0.01, 10**7 + (9 * first).round()

        return {
            "tuple": three,
            "float32": lambda n, seed: tuple(map(np.float32, three(n, seed))),
            "columns": lambda n, seed: np.array(three(n, seed)).T,
            "means": lambda n, seed: tuple(map(np.mean, three(n, seed))),
        }
    if work == "several":

        def skewed(n, seed):
            return np.exp(3 * uniform(n, seed))

        return {
            "tuple": lambda n, seed: mean_and_error(skewed(n, seed)),
            "float32": lambda n, seed: mean_and_error(np.float32(skewed(n, seed))),
            "dict": lambda n, seed: dict(enumerate(mean_and_error(skewed(n, seed)))),
        }

    def array(n, seed):
        return WORK[work].outcomes(uniform(n, seed))

    def in_pairs(n, seed):
        return WORK[work].outcomes(antithetic(n, seed))

    return {
        "array": array,
        "list": lambda n, seed: array(n, seed).tolist(),
        "float32": lambda n, seed: array(n, seed).astype(np.float32),
        "mean": lambda n, seed: array(n, seed).mean(),
        "float32 mean": lambda n, seed: np.float32(array(n, seed).mean()),
        "antithetic": in_pairs,
        "antithetic mean": lambda n, seed: float(in_pairs(n, seed).mean()),
    }


class CountingClock:
    """Its time is the trials that a function was asked for, and more for each call."""

    def __init__(self, function, cost_of_a_call):
        self.function = function
        self.cost_of_a_call = cost_of_a_call
        self.spent = 0

    def call(self, n, seed):
        self.spent += n + self.cost_of_a_call
        return self.function(n, seed)

    def now(self):
        return self.spent


class Checked(dict):
    """Each function's check, by its name."""

    remarks: list
    samples: dict

    @property
    def verdicts(self):
        return [check.verdict for check in self.values()]

    @property
    def faulted(self):
        return [name for name, check in self.items() if check.faults]


def checked(
    functions,
    expected=None,
    seed=1,
    trials=200_000,
    estimators=False,
    cost_of_a_call=100,
    sizes=(),
):
    """The check as `monte race` runs it, but on a clock that repeats exactly."""
    checks = Checked({name: FunctionCheck(name) for name in functions})
    samples = checks.samples = {}
    budgets = itertools.cycle(np.atleast_1d(trials).tolist())
    for index, (name, function) in enumerate(functions.items()):
        clock = CountingClock(function, cost_of_a_call)
        budget = next(budgets)
        try:
            samples[name] = draw_for_a_time(
                clock.call,
                100 * seed + index,
                budget,
                budget,
                estimators,
                clock.now,
                asked_sizes=sizes,
            )
        except ContenderError as error:
            checks[name].fail(error)
    checks.remarks = judge(
        list(checks.values()), samples, expected, estimators, asked_sizes=sizes
    )
    return checks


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
