"""The oracle: exact odds in polynomial time. It shares no logic with any backend.

The first k turns are a set of k disjoint (player card, dealer card) pairs, every such
set equally likely and in any order. So it is enough to count the sets by their size and
by how many pairs are won and lost. We sweep the ranks upward and make each pair at its
higher card: it takes a lower card of the other side that is still unpaired, or ties
with one of its own rank.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import comb, perm
from typing import NamedTuple

from monte.game import Game, require_game
from monte.system.errors import UsageError

ALWAYS_SOLVED = 52  # cards a side
MAX_STEPS = 100_000_000  # about half a minute
MAX_STEPS_IN_ALL = 6 * MAX_STEPS  # for one command: any three decks that solve in pairs
SLOWEST_SMALL_GAME = 8_000_000  # steps really taken; the count below can be far higher


@dataclass(frozen=True)
class Odds:
    """Index i of each tuple is the chance of ending so on turn i + 1."""

    win_by_turn: tuple[Fraction, ...]
    loss_by_turn: tuple[Fraction, ...]

    @property
    def win(self) -> Fraction:
        return sum(self.win_by_turn, Fraction(0))

    @property
    def loss(self) -> Fraction:
        return sum(self.loss_by_turn, Fraction(0))

    @property
    def draw(self) -> Fraction:
        return 1 - self.win - self.loss


class _Rank(NamedTuple):
    """How many cards each side has at one rank, and below it."""

    mine: int
    his: int
    mine_below: int
    his_below: int


def solve(game: Game) -> Odds:
    """The exact odds. A game that would take minutes is refused with a ValueError."""
    require_solvable(game)
    return _solve(game)


def require_solvable(game: Game) -> None:
    require_game(game)
    large = max(len(game.player), len(game.dealer)) > ALWAYS_SOLVED
    if large and steps(game, MAX_STEPS) > MAX_STEPS:
        raise UsageError(
            f"game with {len(game.player)} and {len(game.dealer)} cards, first to "
            f"{game.target}, is too large to solve exactly; use simulate, or a lower "
            "target"
        )


def require_all_solvable(games: list[Game]) -> None:
    total = 0
    # Counting takes a while too, so a fair sample far over the limit settles it.
    for done, game in enumerate(random.Random(0).sample(games, len(games)), 1):
        small = max(len(game.player), len(game.dealer)) <= ALWAYS_SOLVED
        needed = steps(game, SLOWEST_SMALL_GAME if small else MAX_STEPS)
        if needed > MAX_STEPS:
            require_solvable(game)
        total += min(needed, SLOWEST_SMALL_GAME) if small else needed
        share_allowed = min(1, 3 * done / len(games)) if done >= 4 else 1
        if total > MAX_STEPS_IN_ALL * share_allowed:
            raise UsageError(
                f"these {len(games)} match-ups are too many of their size to solve "
                "exactly in a few minutes; use simulate, fewer decks or a lower target"
            )


def steps(game: Game, enough: int) -> int:
    """At most so many digits are multiplied to solve it. It stops past `enough`."""
    total = most_won = most_lost = most_tied = 0
    for rank in _ranks(game):
        for pairs in range(min(rank.mine_below, rank.his_below) + 1):
            scores = sum(
                max(
                    0, min(most_lost, pairs - won) - max(0, pairs - won - most_tied) + 1
                )
                for won in range(
                    max(0, pairs - most_lost - most_tied), min(most_won, pairs) + 1
                )
            )
            moves = sum(
                (min(rank.mine - tied, rank.his_below - pairs, game.target) + 1)
                * (min(rank.his - tied, rank.mine_below - pairs, game.target) + 1)
                for tied in range(min(rank.mine, rank.his) + 1)
            )
            total += scores * moves
        if total > enough:
            break
        most_won = min(most_won + rank.mine, rank.his_below, game.target)
        most_lost = min(most_lost + rank.his, rank.mine_below, game.target)
        most_tied += min(rank.mine, rank.his)
    return total


@lru_cache(maxsize=64)
def _solve(game: Game) -> Odds:
    target = game.target
    turns = range(1, game.turns + 1)
    every_set = {
        k: comb(len(game.player), k) * perm(len(game.dealer), k) for k in turns
    }
    width = max(every_set.values()).bit_length()
    sets = _count_sets(game, width)

    def with_points(won: int, counts: int) -> int:
        return (counts >> width * won) & ((1 << width) - 1)

    wins = []
    losses = []
    for turn in turns:
        # The winner has exactly `target` of the pairs, and one of those comes last.
        chance = Fraction(target, turn * every_set[turn])
        by_loser = [sets[turn][turn - target - points] for points in range(target)]
        winning = sum(with_points(target, counts) for counts in by_loser)
        losing = sum(with_points(won, counts) for won, counts in enumerate(by_loser))
        wins.append(chance * winning)
        losses.append(chance * losing)
    return Odds(tuple(wins), tuple(losses))


def _count_sets(game: Game, width: int) -> list[defaultdict[int, int]]:
    """The counts of sets, by their pairs and then by their ties.

    Each is a number whose digit w, of `width` bits, counts the sets with w pairs won.
    """
    sets = [defaultdict(int, {0: int(pairs == 0)}) for pairs in range(game.turns + 1)]
    for rank in _ranks(game):
        before = sets
        sets = [defaultdict(int) for _ in before]
        for pairs, by_ties in enumerate(before):
            if not any(by_ties.values()):
                continue
            moves = list(_moves(rank, pairs, game.target))
            for ties, counts in by_ties.items():
                # Drop the digits of the sets in which either side is past the target.
                low = width * max(0, pairs - ties - game.target)
                high = width * (game.target + 1)
                counts = (counts & (1 << high) - 1) >> low << low
                if not counts:
                    continue
                for won, tied, lost, ways in moves:
                    grown = sets[pairs + won + tied + lost]
                    grown[ties + tied] += counts * ways << width * won
    return sets


def _moves(rank: _Rank, pairs: int, target: int) -> Iterator[tuple[int, int, int, int]]:
    """How many pairs this rank can win, tie and lose, and in how many ways."""
    mine_free, his_free = rank.mine_below - pairs, rank.his_below - pairs
    for won in range(min(rank.mine, his_free, target) + 1):
        winning = comb(rank.mine, won) * perm(his_free, won)
        for lost in range(min(rank.his, mine_free, target) + 1):
            ways = winning * comb(rank.his, lost) * perm(mine_free, lost)
            mine, his = rank.mine - won, rank.his - lost
            for tied in range(min(mine, his) + 1):
                yield won, tied, lost, ways * comb(mine, tied) * perm(his, tied)


def _ranks(game: Game) -> Iterator[_Rank]:
    # Winning ties is the same as standing half a rank higher.
    half_a_rank = 1 if game.ties == "dealer" else 0
    mine = Counter(2 * rank for rank in game.player)
    his = Counter(2 * rank + half_a_rank for rank in game.dealer)
    mine_below = his_below = 0
    for rank in sorted(mine | his):
        yield _Rank(mine[rank], his[rank], mine_below, his_below)
        mine_below += mine[rank]
        his_below += his[rank]
