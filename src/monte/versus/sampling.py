"""How many pairs are timed, and how long each test has in them.

Many brief pairs show what differs between processes. The first pair has full length, so
it meets any rare cost that plain pytest would, and shows which tests may be shortened.

With a gate, this is a group sequential test. The gate looks at the data only after
planned numbers of pairs, and its intervals allow for all of those looks. Later pairs
still run every test, but time only the benchmarks that are undecided.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from monte.display.progress import progress, tell
from monte.display.text import counted
from monte.reports.analyse import changes
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Verdict, judge
from monte.reports.analyse.matching import Match
from monte.reports.analyse.ratios import NOTABLE
from monte.reports.model import Report
from monte.reports.read.parse import parse
from monte.reports.write import merged
from monte.schema import Document, Slowdown
from monte.system.isolation import Progress
from monte.versus import causes
from monte.versus.pairing import Pairing, Shares
from monte.versus.preparing import Versions
from monte.versus.shortening import start_is_typical

USUAL_PAIRS = 10
# The pairs that are done at each look. With under six, no interval is narrow enough.
LOOKS = (6, 14, 30)
PROFILES = 3  # pairs, which must agree on a cause

# Shares of the time that plain pytest would give a test.
BRIEF = 0.05
FURTHER = 0.25
WHOLE = 1.0


def planned_looks(runs: int | None, percent: float | None) -> int | None:
    """None, unless there is a gate and it may choose the number of pairs."""
    return len(LOOKS) if runs is None and percent is not None else None


@dataclass
class Sampling:
    versions: Versions
    pairing: Pairing
    quick: bool
    percent: float | None  # the gate's limit
    pairs: list[list[Document]] = field(default_factory=list)
    slowdowns: dict[str, Slowdown] = field(default_factory=dict)
    may_be_brief: set[str] = field(default_factory=set)  # by the rows' names

    def run(self, runs: int | None) -> None:
        if planned_looks(runs, self.percent):
            self._time_all(LOOKS[0])
            for pairs in LOOKS[1:]:
                self._time_the_undecided(up_to=pairs)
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
        expected = [BRIEF if self.quick else WHOLE] + [BRIEF] * (pairs - 1)
        forecast = _Forecast(expected, lambda: self.pairing.planned_seconds)
        with progress("Timing", 1, in_logs=True) as advance:

            def report(part_of_a_pair: float) -> None:
                advance(forecast.share_done(len(self.pairs) + part_of_a_pair))

            for _ in range(pairs):
                self._time_pair(lambda test: BRIEF, report)
                if not all(document["benchmarks"] for document in self.pairs[-1]):
                    return  # no number of pairs would give a ratio

    def _time_the_undecided(self, up_to: int) -> None:
        undecided = self._having(Verdict.INCONCLUSIVE)
        if not undecided:
            return
        shares = self._shares_for(undecided)
        more = up_to - len(self.pairs)
        benchmarks = counted(len(undecided), "benchmark")
        tell(f"{benchmarks} undecided: timing {more} more pairs.")
        for advance in _steps("Timing further", more):
            self._time_pair(shares, advance)

    def _time_pair(self, shares: Shares, advance: Progress) -> None:
        pair = self.pairing.time_pair(self._long_enough(shares), advance)
        self.pairs.append(pair)
        before, after = map(_times_by_name, pair)
        tolerance = NOTABLE if self.percent is None else 1 + self.percent / 100
        for name in before | after:
            turns = zip(before.get(name, []), after.get(name, []), strict=False)
            ratios = [new / old for old, new in turns if old]
            if not ratios or start_is_typical(ratios, BRIEF, tolerance):
                self.may_be_brief.add(name)

    def _long_enough(self, shares: Shares) -> Shares:
        """Those shares, but the whole time for a test that may not be shortened."""

        def share_of(test: str) -> float:
            name = self.versions.suite.row_of(test).fullname
            if self.quick or name in self.may_be_brief or not shares(test):
                return shares(test)
            return WHOLE

        return share_of

    def _profile_the_slower(self) -> None:
        slower = self._slower()
        if not slower:
            return
        shares = self._long_enough(self._shares_for(slower))
        growths = {
            match.row.fullname: match.row.stats["median"] * (match.ratios[1].value - 1)
            for match in slower
        }
        explanations = defaultdict(list)
        for advance in _steps("Profiling", PROFILES):
            for test, both in self.pairing.profile(shares, advance).items():
                name = self.versions.suite.row_of(test).fullname
                slowdown = causes.explain(both, self.versions.sides, growths[name])
                explanations[name].append(slowdown)
        for name, slowdowns in explanations.items():
            if len(slowdowns) == PROFILES:
                self.slowdowns[name] = causes.agreed(slowdowns)

    def _slower(self) -> list[Match]:
        if self.percent is not None:
            return self._having(Verdict.SLOWER)
        compared = changes.shared(Comparison(self.reports()), 1)
        return [change.match for change in changes.losses(compared)]

    def _having(self, verdict: Verdict) -> list[Match]:
        assert self.percent is not None
        gate = judge(Comparison(self.reports()), self.percent)
        return [change.match for change in gate.having(verdict)]

    def _shares_for(self, matches: list[Match]) -> Shares:
        """A cost that comes only now and then needs a whole pair to be met again."""
        shares = {
            match.row.fullname: WHOLE if match.typical_ratios else FURTHER
            for match in matches
        }
        return lambda test: shares.get(self.versions.suite.row_of(test).fullname, 0)


def _steps(label: str, count: int) -> Iterator[Progress]:
    """For each of so many pairs, a function to call with the fraction of it done."""
    with progress(label, count, in_logs=True) as advance:
        for done in range(count):
            yield lambda fraction, done=done: advance(done + fraction)  # type: ignore[misc]


def _times_by_name(document: Document) -> dict[str, list[float]]:
    return {row["fullname"]: row["stats"]["data"] for row in document["benchmarks"]}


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
