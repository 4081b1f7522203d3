"""Numba, tuned: 32 or 128 games at once in vector registers, as strips.py explains.

This is the twin of cython_lockstep.pyx, part for part. Its vectors come from numba_lanes.py. Each
of the three kinds of hand is compiled when it is first played, which docs/figures.md times.
"""

from functools import cache
from typing import Any

import numpy as np
from numba.types import NamedTuple, int64, literal, uint8, uint32, uint64

from monte.backends import numba_lanes as v
from monte.backends.base import batches, tally_of
from monte.backends.numba_jit import Array, inlined, jit
from monte.backends.numba_plain import NumbaPlain
from monte.backends.strips import FEW_EDGES, FEW_RANKS, FEW_TURNS, Plan, generators, plan_for
from monte.game import Game
from monte.tally import Tally

BATCH = 2**19

Vector = Any
Generator = tuple[Vector, Vector, Vector, Vector]  # SFC64 generators side by side


@inlined
def random_words(rng: Generator) -> tuple[Generator, Vector]:
    a, b, c, counter = rng
    words = a + b + counter
    rng = b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + words, counter + 1
    return rng, v.as_words(words)


@inlined
def chosen(strips: int, x: Generator, y: Generator) -> Generator:
    a, b = v.choose(strips, x[0], y[0]), v.choose(strips, x[1], y[1])
    return a, b, v.choose(strips, x[2], y[2]), v.choose(strips, x[3], y[3])


@inlined
def fair_words(rng: Generator, bound: Vector, limit: Vector) -> tuple[Generator, Vector, Vector]:
    """A word for each game, in two vectors. None of them favours a number below the bound."""
    rng, some = random_words(rng)
    rng, more = random_words(rng)
    while v.unlikely(v.any_below(some * bound, more * bound, limit)):
        rejected = v.strips_below(some * bound, more * bound, limit)
        ahead, new_some = random_words(rng)
        ahead, new_more = random_words(ahead)
        rng = chosen(rejected, ahead, rng)
        some, more = v.choose(rejected, new_some, some), v.choose(rejected, new_more, more)
    return rng, some, more


@inlined
def draw(rng: Generator, draws: Array) -> tuple[Generator, Vector, Vector]:
    """A position in each deck, for each game."""
    n, m = v.all16(draws[0]), v.all16(draws[1])
    rng, some, more = fair_words(rng, v.all16(draws[2]), v.all16(draws[3]))
    first = v.positions(some, more, n)
    if draws[4]:
        rng, some, more = fair_words(rng, m, v.all16(draws[5]))
    else:
        some, more = some * n, more * n
    return rng, first, v.positions(some, more, m)


@inlined
def gather(kind: int, hand: Vector, count: int, deck: Array) -> None:
    if kind != FEW_TURNS:
        for i in range(FEW_EDGES if kind == FEW_RANKS else count):
            hand[i] = v.fill(deck[0, i])


@inlined
def set_levels(kind: int, levels: Vector, count: int, deck: Array) -> None:
    """The level of the top card, and then that of the card under each edge."""
    levels[0] = v.fill(deck[1, -1])
    for i in range(FEW_EDGES if kind == FEW_RANKS else count):
        levels[i + 1] = v.fill(deck[1, deck[0, i] - 1])


@inlined
def deal(kind: int, hand: Vector, count: int, deck: Array, levels: Vector, at: Vector) -> Vector:
    """Remove the card at each position, and return its level."""
    if kind == FEW_TURNS:
        return v.look_up(deck[1], at)
    level = levels[0]
    for i in range(FEW_EDGES if kind == FEW_RANKS else count, 0, -1):
        below = hand[i - 1] > at
        hand[i - 1] = v.add_where(hand[i - 1], below, -1)
        level = v.where(below, levels[i], level)
    return level


@jit
def play_strips(kind: int, state: Array, plan: Plan, games: int, counts: Array) -> None:
    draws, decks, my_edges, his_edges, target = plan
    turns, my_deck, his_deck = len(draws), decks[0], decks[1]
    player, dealer, my_levels, his_levels = v.vectors(), v.vectors(), v.vectors(), v.vectors()
    set_levels(kind, my_levels, my_edges, my_deck)
    set_levels(kind, his_levels, his_edges, his_deck)
    after = v.load(state[0]), v.load(state[1]), v.load(state[2]), v.load(state[3])
    while games > 0:
        rng, live = after, v.first_games(min(games, 128))
        playing, turn, games = v.strips_of(live), 0, games - 128
        gather(kind, player, my_edges, my_deck)
        gather(kind, dealer, his_edges, his_deck)
        won = lost = v.fill(128 - target)  # a score's top bit comes on at the target
        while True:
            rng, first, second = draw(rng, draws[turn])
            if kind == FEW_TURNS:  # both decks in one loop, as each step waits for the last
                player[turn], dealer[turn] = first - 1, second - 1
                for earlier in range(turn - 1, -1, -1):
                    first = v.add_where(first, first > player[earlier], 1)
                    second = v.add_where(second, second > dealer[earlier], 1)
            mine = deal(kind, player, my_edges, my_deck, my_levels, first)
            his = deal(kind, dealer, his_edges, his_deck, his_levels, second)
            turn += 1
            won, lost = v.add_where(won, mine > his, 1), v.add_where(lost, his > mine, 1)
            if turn >= target:
                wins, losses = live & v.top_bits(won), live & v.top_bits(lost)
                counts[turns + turn] += v.count_of(wins)
                counts[turns - turn] += v.count_of(losses)
                live = live ^ wins ^ losses
                if v.strips_of(live) != playing or turn == turns:
                    after, playing = chosen(playing, rng, after), v.strips_of(live)
                    if not playing or turn == turns:
                        break
        counts[turns] += v.count_of(live)
    for i in range(4):
        v.store(state[i], after[i])


@cache
def kernel(kind: int) -> Any:
    """Compiled for one kind of hand, which is then a constant, so that the others cost nothing."""
    plan = NamedTuple((uint32[:, ::1], uint8[:, :, ::1], int64, int64, int64), Plan)
    types = literal(kind), uint64[:, :], plan, int64, int64[::1]
    return play_strips.compile(types)  # type: ignore[attr-defined]


class NumbaTuned(NumbaPlain):
    chunk_games = 2**24
    _sources = ("lockstep.py", "strips.py", "numba_lanes.py")

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.state = generators(self.seed)
        self.kind, self.plan = plan_for(game, can_look_up=bool(v.X86))

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A pickle from before 1.2 holds another kernel's generators, so those start afresh."""
        NumbaTuned.__init__(self, state["game"], state["seed"])
        vars(self).update({key: state[key] for key in ("rng", "rules", "state") if key in state})

    def run(self, games: int) -> Tally:
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        play = kernel(self.kind)
        for batch in batches(games, BATCH):
            for strip in range(0, 4, v.STRIPS):
                play(self.kind, self.state[:, 4 * strip :], self.plan, batch - 32 * strip, counts)
        return tally_of(counts.tolist())
