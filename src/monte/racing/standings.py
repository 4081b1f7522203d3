"""Who leads a race, by time or by efficiency, and each port's gain on the reference."""

from dataclasses import dataclass, field

from monte.racing.efficiency import Estimator
from monte.reports.analyse.ranking import AS_QUICK, Ranking
from monte.reports.analyse.speedups import speedup
from monte.stats.estimates import Estimate
from monte.stats.significance import Direction, direction


@dataclass(frozen=True)
class Standing:
    """With no leaders, the functions could not be compared."""

    leaders: list[str] = field(default_factory=list)  # the best, and any not behind it
    gains: dict[str, Estimate] = field(default_factory=dict)  # over the reference
    lacks_runs: bool = False  # the leaders are far apart, yet not significantly


def by_time(ranking: Ranking, reference: str) -> Standing:
    rows = ranking.rows
    if len(rows) < 2:
        return Standing()
    gains = {}
    if reference in rows:
        ports = [name for name in rows if name != reference]
        gains = {name: speedup(rows[name], rows[reference]) for name in ports}
    if not all(row.time.between_processes for row in rows.values()):
        return Standing(ranking.order, gains, lacks_runs=True)
    return Standing(ranking.leaders, gains, ranking.lacks_runs)


def by_efficiency(estimators: dict[str, Estimator], reference: str) -> Standing:
    """As with times, a lead under AS_QUICK may be gone at another n."""
    if len(estimators) < 2:
        return Standing()
    best, *others = sorted(estimators, key=lambda name: estimators[name].cost.log)
    leads = {
        name: estimators[best].efficiency_over(estimators[name]) for name in others
    }
    tied = [
        name
        for name in others
        if direction(leads[name].inverse, len(others), by=AS_QUICK)
        is not Direction.FASTER
    ]
    gains = {}
    if model := estimators.get(reference):
        ports = [name for name in estimators if name != reference]
        gains = {name: estimators[name].efficiency_over(model) for name in ports}
    lacks_runs = any(leads[name].value > AS_QUICK for name in tied)
    return Standing([best, *tied], gains, lacks_runs)
