"""The n at which a function is timed: measured along a ladder of sizes.

A trial costs its mean. That falls with n while the cost of calling matters, and may
rise again once the data leave the cache. Each function is shown where it is quickest.
The curve is flat there, so a noisy choice costs little.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

from monte.stats.estimates import Total

LADDER = (4, 20, 100, 400, 2000, 10_000, 40_000, 200_000, 1_000_000, 4_000_000)

# Seconds.
TURN = 0.01
FIRST_LOOK = 0.03  # at each rung
CLOSER_LOOK = 0.15  # at one that seems the quickest, which may have been lucky
LONG_CALL = 0.03  # from here on, only a cost that still falls is worth a larger n
LONGEST_RUNG = 2
LONGEST_CALL = 10  # at a size that the user asked for

MOST_CLOSER_LOOKS = 4
AS_QUICK = 1.15  # ratios of costs that such short looks cannot tell from 1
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
        for _ in range(MOST_CLOSER_LOOKS):
            self.look(measure, self._quickest, CLOSER_LOOK)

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

    def choose(self, rivals_n: int | None) -> int:
        """Of the quickest: a rival's n, or else the nearest to a turn's length."""
        least = self._cost(self._quickest)
        as_quick = [n for n in self._candidates if self._cost(n) <= AS_QUICK * least]
        if rivals_n in as_quick:
            return rivals_n
        return min(as_quick, key=lambda n: abs(math.log(self.seconds_a_call(n) / TURN)))

    def is_still_falling_at(self, n: int) -> bool:
        """Whether a trial would cost much less at a larger n."""
        if n == self.rungs[-1]:
            return self._fall > STILL_FALLING
        return self._cost(n) > STILL_FALLING * self._cost(self._quickest)

    def _cost(self, n: int) -> float:
        return self.seconds_a_call(n) / n

    @property
    def _quickest(self) -> int:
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
