"""How many pairs are timed, which tests each has, and for how long.

Many brief pairs show what differs between processes. One whole pair meets any rare cost
that plain pytest would. With a gate, more follow for the benchmarks that it cannot yet
judge, and for those alone.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from monte.display.progress import progress, tell
from monte.display.text import counted
from monte.reports.analyse import changes
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Verdict, judge
from monte.reports.analyse.matching import Match
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.write import merged
from monte.schema import Document, Slowdown
from monte.versus import causes
from monte.versus.pairing import Pairing, Shares
from monte.versus.preparing import Versions

USUAL_PAIRS = 10
FEWEST_PAIRS = 6  # with fewer, Student's t makes an interval too wide to pass
MOST_PAIRS = 30

# Shares of the time that plain pytest would give a test.
BRIEF = 0.05
FURTHER = 0.25
WHOLE = 1.0


@dataclass
class Sampling:
    versions: Versions
    pairing: Pairing
    quick: bool
    percent: float | None  # the gate's limit
    pairs: list[list[Document]] = field(default_factory=list)
    slowdowns: dict[str, Slowdown] = field(default_factory=dict)

    def run(self, runs: int | None) -> None:
        if runs is None and self.percent is not None:
            self._time_all(FEWEST_PAIRS)
            self._time_the_undecided(self.percent)
        else:
            self._time_all(runs or USUAL_PAIRS)
        self._profile_the_slower()

    def reports(self) -> list[Report]:
        """Of the pairs that are finished, before and after."""
        if not self.pairs:
            return []
        before, after = (merged(runs) for runs in zip(*self.pairs, strict=True))
        header = replace(after.header, slowdowns=self.slowdowns)
        return [before, parse(after.saved | {"monte": header.saved()})]

    def _time_all(self, pairs: int) -> None:
        shares = [BRIEF] * pairs
        if not self.quick:
            shares[-1] = WHOLE
        forecast = _Forecast(shares, lambda: self.pairing.planned_seconds)
        with progress("Timing", 1, in_logs=True) as advance:

            def report(part_of_a_pair: float) -> None:
                advance(forecast.share_done(len(self.pairs) + part_of_a_pair))

            for share in shares:
                pair = self.pairing.time_pair(_for_all(share), report)
                self.pairs.append(pair)
                if not all(document["benchmarks"] for document in pair):
                    return  # no number of pairs would give a ratio

    def _time_the_undecided(self, percent: float) -> None:
        announced = 0
        while len(self.pairs) < MOST_PAIRS:
            gate = judge(Comparison(self.reports()), percent)
            undecided = [row.match for row in gate.having(Verdict.INCONCLUSIVE)]
            if not undecided:
                return
            if len(undecided) != announced:
                announced = len(undecided)
                pairs = counted(MOST_PAIRS - len(self.pairs), "more pair")
                tell(f"{counted(announced, 'benchmark')} undecided: at most {pairs}.")
            with progress("Timing further", 1, in_logs=True) as advance:
                pair = self.pairing.time_pair(self._shares_for(undecided), advance)
            self.pairs.append(pair)

    def _profile_the_slower(self) -> None:
        slower = self._slower()
        if not slower:
            return
        with progress("Profiling", 1, in_logs=True) as advance:
            profiles = self.pairing.profile(self._shares_for(slower), advance)
        for test, both in profiles.items():
            fullname = self.versions.suite.row_of(test).fullname
            [match] = [each for each in slower if each.row.fullname == fullname]
            growth = match.row.stats["median"] * (match.ratios[1].value - 1)
            self.slowdowns[fullname] = causes.explain(both, self.versions.sides, growth)

    def _slower(self) -> list[Match]:
        comparison = Comparison(self.reports())
        if self.percent is not None:
            gate = judge(comparison, self.percent)
            return [row.match for row in gate.having(Verdict.SLOWER)]
        compared = changes.shared(comparison, 1)
        slower = changes.losses(compared, among=len(compared))
        return [change.match for change in slower if change.ratio.has_interval]

    def _shares_for(self, matches: list[Match]) -> Shares:
        """A cost that comes only now and then needs a whole pair to be met again."""
        shares = {
            match.row.fullname: WHOLE if match.typical_ratios else FURTHER
            for match in matches
        }
        return lambda test: shares.get(self.versions.suite.row_of(test).fullname, 0)


def _for_all(share: float) -> Shares:
    return lambda test: share


@dataclass
class _Forecast:
    """A pair takes its share of what pytest planned, and the rest is alike in all."""

    shares: list[float]  # of each pair
    planned_seconds: Callable[[], float]
    began: float = field(default_factory=time.monotonic)

    def share_done(self, pairs_done: float) -> float:
        if not pairs_done:
            return 0.0
        planned = self.planned_seconds() / min(1, pairs_done)
        whole, part = divmod(pairs_done, 1)
        shares_done = sum(self.shares[: int(whole)]) + part * self.shares[int(whole)]
        elapsed = time.monotonic() - self.began
        the_rest_of_a_pair = max(0, elapsed - planned * shares_done) / pairs_done
        total = planned * sum(self.shares) + the_rest_of_a_pair * len(self.shares)
        return min(1.0, elapsed / total)
