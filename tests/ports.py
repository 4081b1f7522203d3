"""Kinds of Monte Carlo work, the ways in which people return it, and ways to get it wrong."""

import itertools

import numpy as np
from scipy.signal import lfilter

from monte.racing.judging import Finding, judge
from monte.racing.sampling import draw
from monte.system.faults import Fault

# Each turns uniform numbers into outcomes, and has this mean.
WORK = {
    "smooth": (lambda u: np.exp(u), np.e - 1),
    "around zero": (lambda u: u - 0.5, 0.0),
    "far from zero": (lambda u: 1000 + u, 1000.5),
    "coin": (lambda u: u < 0.3, 0.3),
    "a few values": (lambda u: np.floor(u * 3) * 0.1 + 0.7, 0.8),
    "payoff": (lambda u: np.maximum(u - 0.6, 0) * 10, 0.8),
    "one in a thousand": (lambda u: u < 0.001, 0.001),
    "jackpot": (lambda u: np.where(u < 0.001, 1000.0, u), 1.4999995),
    "heavy tail": (lambda u: (1 - u) ** -0.4, 1 / 0.6),
    "no variance": (lambda u: (1 - u) ** (-1 / 1.5), 3.0),
}


def uniform(n, seed):
    return np.random.default_rng(seed).random(n)


def antithetic(n, seed):
    half = uniform(n // 2, seed)
    return np.concatenate([half, 1 - half])


def chain(n, seed):
    """Each outcome is mostly the last one, and the start is far from the middle."""
    return lfilter([0.4], [1, -0.9], uniform(n, seed) - 0.5, zi=[3.0])[0]


def summary(x):
    return x.mean(), x.std() / len(x) ** 0.5


def right_ports(work):
    if work == "chain":
        return {
            "array": chain,
            "float32": lambda n, seed: chain(n, seed).astype(np.float32),
            "mean": lambda n, seed: chain(n, seed).mean(),
        }
    if work == "several":
        return {
            "tuple": lambda n, seed: summary(np.exp(3 * uniform(n, seed))),
            "float32": lambda n, seed: summary(np.exp(3 * uniform(n, seed)).astype(np.float32)),
            "dict": lambda n, seed: dict(enumerate(summary(20.085536923 ** uniform(n, seed)))),
        }
    outcomes = WORK[work][0]
    return {
        "array": lambda n, seed: outcomes(uniform(n, seed)),
        "list": lambda n, seed: outcomes(uniform(n, seed)).tolist(),
        "float32": lambda n, seed: outcomes(uniform(n, seed)).astype(np.float32),
        "mean": lambda n, seed: outcomes(uniform(n, seed)).mean(),
        "float32 mean": lambda n, seed: np.float32(outcomes(uniform(n, seed)).mean()),
        "antithetic": lambda n, seed: outcomes(antithetic(n, seed)),
        "antithetic mean": lambda n, seed: float(outcomes(antithetic(n, seed)).mean()),
    }


def checked(functions, expected=None, seed=1, trials=200_000):
    """The check, on a clock that counts trials, so that it repeats exactly. A call costs 20."""
    findings = []
    budgets = itertools.cycle(np.atleast_1d(trials).tolist())
    for index, (name, function) in enumerate(functions.items()):
        spent, budget = [0], next(budgets)

        def counting(n, its_seed, function=function, spent=spent):
            spent[0] += n + 20
            return function(n, its_seed)

        try:
            sample = draw(
                counting, 100 * seed + index, budget, budget, lambda spent=spent: spent[0]
            )
            findings.append(Finding(name, sample))
        except Fault as fault:
            findings.append(Finding(name, faults=[str(fault)]))
    remarks = judge(findings, expected)
    return {finding.name: finding for finding in findings}, remarks
