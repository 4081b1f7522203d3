"""The gate's planned looks, in seeded simulations."""

from collections import Counter

import numpy as np
import pytest

from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Verdict, judge
from monte.reports.model import Report, Row
from monte.schema import Header
from monte.stats.totals import Total
from monte.versus.sampling import BRIEF, FURTHER, LOOKS, WHOLE


def side(medians, means, shares):
    row = Row(
        "test_a",
        group="",
        stats={"median": 1.0},
        medians={},
        rounds={pair: [median] for pair, median in enumerate(medians)},
        totals={
            pair: Total(mean * shares[pair], shares[pair])
            for pair, mean in enumerate(means)
        },
        pairing="one",
        looks=len(LOOKS),
    )
    return Report("", [row], Header(pairing="one"), {}, processes=len(medians))


def sample_until_decided(rng, true_ratio):
    """The verdict at a limit of 10%, and the ratio that is then shown."""
    medians = true_ratio * rng.lognormal(0, 0.03, LOOKS[-1])
    means = medians * rng.lognormal(0, 0.02, LOOKS[-1])
    shares = [BRIEF] * (LOOKS[0] - 1) + [WHOLE]
    for pairs in LOOKS:
        before = side(np.ones(pairs), np.ones(pairs), shares)
        after = side(medians[:pairs], means[:pairs], shares)
        [(change, verdict)] = judge(Comparison([before, after]), 10).verdicts.items()
        if verdict is not Verdict.INCONCLUSIVE:
            break
        share = WHOLE if change.match.typical_ratios else FURTHER
        shares = shares[:pairs] + [share] * LOOKS[-1]
    return verdict, change.ratio


def test_at_the_limit_each_wrong_verdict_is_rare():
    rng = np.random.default_rng(1)
    results = [sample_until_decided(rng, 1.1) for _ in range(1000)]
    verdicts = Counter(verdict for verdict, _ in results)
    assert verdicts[Verdict.SLOWER] <= 40
    assert verdicts[Verdict.UNCHANGED] <= 40
    intervals = [ratio.interval() for _, ratio in results]
    assert sum(low <= 1.1 <= high for low, high in intervals) >= 930


@pytest.mark.parametrize(
    ("ratio", "verdict"), [(1.05, Verdict.UNCHANGED), (1.15, Verdict.SLOWER)]
)
def test_away_from_the_limit_it_decides(ratio, verdict):
    rng = np.random.default_rng(2)
    verdicts = [sample_until_decided(rng, ratio)[0] for _ in range(100)]
    assert verdicts.count(verdict) >= 95
