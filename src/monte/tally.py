"""Counts of how games ended."""

import math
import operator
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import NormalDist

from monte.system.arguments import quoted, whole_number


@dataclass(frozen=True, init=False)
class Tally:
    """Index i of each tuple counts the games that ended so on turn i + 1."""

    wins_by_turn: tuple[int, ...]
    losses_by_turn: tuple[int, ...]
    draws: int

    def __init__(
        self,
        wins_by_turn: Iterable[int],
        losses_by_turn: Iterable[int],
        draws: int,
    ) -> None:
        object.__setattr__(self, "wins_by_turn", _counts("wins_by_turn", wins_by_turn))
        object.__setattr__(
            self,
            "losses_by_turn",
            _counts("losses_by_turn", losses_by_turn),
        )
        object.__setattr__(self, "draws", whole_number("draws", draws, 0))
        if len(self.wins_by_turn) != len(self.losses_by_turn):
            lengths = f"{len(self.wins_by_turn)} and {len(self.losses_by_turn)}"
            raise ValueError(
                f"wins_by_turn and losses_by_turn must have one length, not {lengths}"
            )

    @classmethod
    def _unchecked(
        cls, wins_by_turn: tuple[int, ...], losses_by_turn: tuple[int, ...], draws: int
    ) -> "Tally":
        """For counts that we made. Checking them takes as long as 2,000 tuned games."""
        tally = object.__new__(cls)
        vars(tally).update(
            wins_by_turn=wins_by_turn, losses_by_turn=losses_by_turn, draws=draws
        )
        return tally

    def __add__(self, other: "Tally") -> "Tally":
        if not isinstance(other, Tally):
            return NotImplemented
        if (ours := len(self.wins_by_turn)) != (theirs := len(other.wins_by_turn)):
            raise ValueError(f"cannot add tallies of {ours} and {theirs} turns")
        wins = map(operator.add, self.wins_by_turn, other.wins_by_turn)
        losses = map(operator.add, self.losses_by_turn, other.losses_by_turn)
        return Tally._unchecked(tuple(wins), tuple(losses), self.draws + other.draws)

    def __radd__(self, other: int) -> "Tally":
        """So that `sum`, which starts from 0, works."""
        return self if type(other) is int and other == 0 else NotImplemented

    @property
    def wins(self) -> int:
        return sum(self.wins_by_turn)

    @property
    def losses(self) -> int:
        return sum(self.losses_by_turn)

    @property
    def games(self) -> int:
        return self.wins + self.losses + self.draws

    @property
    def win_rate(self) -> float:
        """Wins over all games, draws included. NaN when there are no games."""
        return self.wins / self.games if self.games else math.nan

    @property
    def std_error(self) -> float:
        rate = self.win_rate
        return math.sqrt(rate * (1 - rate) / self.games) if self.games else math.nan

    def interval(self, confidence: float = 0.95) -> tuple[float, float]:
        """Wilson's interval for the chance of a win."""
        if not isinstance(confidence, int | float):
            raise TypeError(f"confidence must be a number, not {quoted(confidence)}")
        if not 0 < confidence < 1:
            raise ValueError(
                f"confidence must be between 0 and 1, not {quoted(confidence)}"
            )
        wins, games = self.wins, self.games
        if not games:
            return 0.0, 1.0
        z = -NormalDist().inv_cdf((1 - confidence) / 2)
        padded_games = games + z * z
        centre = (wins + z * z / 2) / padded_games
        variance = wins * (games - wins) / games + z * z / 4
        half_width = z * math.sqrt(variance) / padded_games
        low = centre - half_width if wins > 0 else 0.0
        high = centre + half_width if wins < games else 1.0
        return low, high


def _counts(name: str, values: Iterable[int]) -> tuple[int, ...]:
    try:
        counts = tuple(map(operator.index, values))
    except TypeError:
        raise TypeError(f"{name} must be whole numbers, not {quoted(values)}") from None
    if counts and min(counts) < 0:
        raise ValueError(f"{name} must not be negative, not {quoted(counts)}")
    return counts
