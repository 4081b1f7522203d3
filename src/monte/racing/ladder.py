"""The n at which a function is timed: measured along a ladder of sizes.

A trial costs its mean. That falls with n while the cost of calling matters, and may
rise again once the data leave the cache. Each function is shown where it is quickest.
The curve is flat there, so a noisy choice costs little.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from monte.reports.analyse.ranking import AS_QUICK
from monte.stats.totals import Total

LADDER = (4, 20, 100, 400, 2000, 10_000, 40_000, 200_000, 1_000_000, 4_000_000)

# Seconds.
TURN = 0.01
FIRST_LOOK = 0.03  # at each rung
CLOSER_LOOK = 0.15  # at each that seems nearly the quickest
LONG_CALL = 0.03  # from here on, only a cost that still falls is worth a larger n
LONGEST_CLOSER_CALL = 0.5  # a longer one has evened out its own luck
LONGEST_RUNG = 2
LONGEST_CALL = 10  # at a size that the user asked for

CLOSER_TURNS = 5
WORTH_A_CLOSER_LOOK = 2  # times the least cost; the machine itself can swing so far
STILL_FALLING = 2  # from one rung to the next: a quarter of a call is then fixed cost

Measure = Callable[[int, int], float]  # the seconds of so many calls, given n and calls


@dataclass
class Ladder:
    """What calls of each size have cost."""

    totals: dict[int, Total] = field(default_factory=dict)  # seconds, and calls
    rungs: list[int] = field(default_factory=list)  # those of LADDER that were climbed

    def seconds_a_call(self, n: int) -> float:
        return self.totals[n].seconds / self.totals[n].units

    def calls_a_turn(self, n: int) -> int:
        return max(1, round(TURN / self.seconds_a_call(n)))

    def climb(self, measure: Measure) -> None:
        for n in LADDER:
            self.look(measure, n, FIRST_LOOK)
            self.rungs.append(n)
            seconds = self.seconds_a_call(n)
            if seconds > LONGEST_RUNG or (
                seconds > LONG_CALL and self._fall < AS_QUICK
            ):
                break
        self._look_closer(measure)

    def _look_closer(self, measure: Measure) -> None:
        """Afresh and by turns, at the rungs that may be the quickest.

        The first looks came one after another, each with the machine in another state.
        """
        least = self._cost(self.quickest)
        near = [
            n for n in self._candidates if self._cost(n) <= WORTH_A_CLOSER_LOOK * least
        ]
        short = [n for n in near if self.seconds_a_call(n) <= LONGEST_CLOSER_CALL]
        for n in short:
            del self.totals[n]
        for turn in range(1, CLOSER_TURNS + 1):
            for n in short:
                self.look(measure, n, CLOSER_LOOK * turn / CLOSER_TURNS)

    def reach(self, measure: Measure, sizes: Iterable[int]) -> None:
        """Try each, unless a smaller call has already taken too long."""
        for wanted in sorted(sizes):
            while wanted not in self.totals:
                below = max((n for n in self.totals if n < wanted), default=wanted)
                if below == wanted:
                    self.look(measure, wanted, FIRST_LOOK)
                elif self.seconds_a_call(below) > LONGEST_CALL:
                    return
                else:  # by steps that cannot take much longer than is allowed
                    factor = min(5, 1.5 * LONGEST_CALL / self.seconds_a_call(below))
                    step = 4 * math.ceil(below * factor / 4)
                    self.look(measure, min(wanted, step), FIRST_LOOK)

    def look(self, measure: Measure, n: int, seconds: float) -> None:
        """Call it until that size has had so many seconds in all."""
        spent, calls = self.totals.get(n, (0.0, 0))
        while spent < seconds:
            more = min(self.calls_a_turn(n), 4 * int(calls)) if spent else 1
            spent += measure(n, more)
            calls += more
            self.totals[n] = Total(spent, calls)

    @property
    def suitable(self) -> list[int]:
        """Each n at which a trial costs about its least."""
        least = self._cost(self.quickest)
        return [n for n in self._candidates if self._cost(n) <= AS_QUICK * least]

    def is_still_falling_at(self, n: int) -> bool:
        """Whether a trial would cost much less at a larger n."""
        if n == self.rungs[-1]:
            return self._fall > STILL_FALLING
        return self._cost(n) > STILL_FALLING * self._cost(self.quickest)

    def _cost(self, n: int) -> float:
        return self.seconds_a_call(n) / n

    @property
    def quickest(self) -> int:
        return min(self._candidates, key=self._cost)

    @property
    def _candidates(self) -> list[int]:
        """The rungs at which the cost of calling surely matters little, if any.

        A short look can miss a cost that comes now and then, such as a refill. The
        smallest rungs would then seem quickest, though a trial costs most there.
        """
        calling = min(map(self.seconds_a_call, self.rungs))  # or less
        long_enough = calling / (AS_QUICK - 1)
        rungs = [n for n in self.rungs if self.seconds_a_call(n) >= long_enough]
        return rungs or self.rungs

    @property
    def _fall(self) -> float:
        """The cost of a trial at the last rung but one, over that at the last."""
        if len(self.rungs) < 2:
            return AS_QUICK  # so one more is tried, and no fall is claimed
        return self._cost(self.rungs[-2]) / self._cost(self.rungs[-1])


def choose(ladders: dict[str, Ladder]) -> dict[str, int]:
    """An n for each function. As many as can share one, so that like meets like."""
    left = dict(ladders)
    chosen: dict[str, int] = {}
    while left:
        n = _suits_most(list(left.values()))
        chosen |= {name: n for name, ladder in left.items() if n in ladder.suitable}
        left = {name: ladder for name, ladder in left.items() if name not in chosen}
    return chosen


def _suits_most(ladders: list[Ladder]) -> int:
    """Of several such, the one whose calls are nearest to a turn's length."""
    distances = defaultdict(list)
    for ladder in ladders:
        for n in ladder.suitable:
            distances[n].append(abs(math.log(ladder.seconds_a_call(n) / TURN)))
    return min(distances, key=lambda n: (-len(distances[n]), sum(distances[n])))
