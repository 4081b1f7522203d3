"""Numba, tuned: 32 or 128 games at once in vector registers, as strips.py explains.

This is the twin of cython_lockstep.pyx, part for part. Its vectors come from
numba_lanes.py. Each of the four kinds of hand is compiled when it is first played,
which docs/figures.md times.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, cast

import numpy as np
from numba.types import NamedTuple, int64, literal, uint8, uint32, uint64

from monte.backends.base import batches, tally_of
from monte.backends.numba_jit import Array, inlined, jit
from monte.backends.numba_plain import NumbaPlain
from monte.backends.tuned import numba_lanes as v
from monte.backends.tuned.llvm_vectors import STRIPS, X86
from monte.backends.tuned.strips import (
    EDGES,
    FEW_EDGES,
    FEW_RANKS,
    FEW_TURNS,
    LEVELS,
    MANY_RANKS,
    TWO_RANKS,
    Plan,
    generators,
    plan_for,
)
from monte.compat.numba_internals import Dispatcher
from monte.game import Game
from monte.tally import Tally

BATCH = 2**19

# The columns of a turn's draws, as a Plan has them.
MY_CARDS, HIS_CARDS, BOUND, LIMIT, NEEDS_SECOND_WORD, SECOND_LIMIT = range(6)

Vector = Any
Both = tuple[Vector, Vector]  # mine and his
Generator = tuple[Vector, Vector, Vector, Vector]  # SFC64 generators side by side


@inlined
def random_words(rng: Generator) -> tuple[Generator, Vector]:
    a, b, c, counter = rng
    words = a + b + counter
    a = b ^ (b >> 11)
    b = c + (c << 3)
    c = ((c << 24) | (c >> 40)) + words
    rng = a, b, c, counter + 1
    return rng, v.as_words(words)


@inlined
def chosen(strips: int, x: Generator, y: Generator) -> Generator:
    """These strips of x, and the others of y."""
    a = v.choose(strips, x[0], y[0])
    b = v.choose(strips, x[1], y[1])
    c = v.choose(strips, x[2], y[2])
    counter = v.choose(strips, x[3], y[3])
    return a, b, c, counter


@inlined
def fair_words(
    rng: Generator,
    bound: Vector,
    limit: Vector,
) -> tuple[Generator, Vector, Vector]:
    """A word for each game, in two vectors. None favours a number below the bound."""
    rng, some = random_words(rng)
    rng, more = random_words(rng)
    while v.unlikely(v.any_below(some * bound, more * bound, limit)):
        rejected = v.strips_below(some * bound, more * bound, limit)
        ahead, new_some = random_words(rng)
        ahead, new_more = random_words(ahead)
        rng = chosen(rejected, ahead, rng)
        some = v.choose(rejected, new_some, some)
        more = v.choose(rejected, new_more, more)
    return rng, some, more


@inlined
def draw(rng: Generator, draws: Array) -> tuple[Generator, Vector, Vector]:
    """A position in each deck, for each game."""
    n = v.all16(draws[MY_CARDS])
    m = v.all16(draws[HIS_CARDS])
    bound = v.all16(draws[BOUND])
    limit = v.all16(draws[LIMIT])
    rng, some, more = fair_words(rng, bound, limit)
    first = v.positions(some, more, n)
    if draws[NEEDS_SECOND_WORD]:
        rng, some, more = fair_words(rng, m, v.all16(draws[SECOND_LIMIT]))
    else:
        some = some * n
        more = more * n
    return rng, first, v.positions(some, more, m)


@inlined
def edge_count(kind: int, plan: Plan) -> int:
    """A constant where it can be, so that the edges stay in registers."""
    if kind == TWO_RANKS:
        return 1
    if kind == FEW_RANKS:
        return FEW_EDGES
    return plan.edge_count


@inlined
def gather(kind: int, hand: Vector, deck: Array, plan: Plan) -> None:
    if kind != FEW_TURNS:
        for i in range(edge_count(kind, plan)):
            hand[i] = v.fill(deck[EDGES, i])


@inlined
def set_levels(levels: Vector, deck: Array) -> None:
    """The level of the top card, and then that under each of a few edges."""
    levels[0] = v.fill(deck[LEVELS, -1])
    for i in range(FEW_EDGES):
        edge = deck[EDGES, i]
        levels[i + 1] = v.fill(deck[LEVELS, edge - 1])


@inlined
def remove(hand: Vector, i: int, at: Vector) -> Vector:
    """Move an edge down wherever the position is below it, and say where that is."""
    below = hand[i] > at
    hand[i] = v.add_where(hand[i], below, -1)
    return below


@inlined
def deal(
    kind: int, hand: Vector, deck: Array, plan: Plan, levels: Vector, at: Vector
) -> Vector:
    """Remove the card at each position, and return its level."""
    if kind == FEW_TURNS:
        return v.look_up(deck[LEVELS], at)
    level = levels[0]
    for i in range(edge_count(kind, plan), 0, -1):
        level = v.where(remove(hand, i - 1, at), levels[i], level)
    return level


@inlined
def count_above(
    counts: Both, player: Vector, dealer: Vector, start: int, end: int, at: Both
) -> Both:
    """Remove both cards from these edges, and count those that are above each."""
    mine, his = counts
    i = start
    while i < end:
        mine = v.add_where(mine, remove(player, i, at[0]), 1)
        his = v.add_where(his, remove(dealer, i, at[1]), 1)
        i += 1
    return mine, his


@inlined
def steps_under_the_top(player: Vector, dealer: Vector, plan: Plan, at: Both) -> Both:
    mine = his = v.fill(0)
    if plan.doubled:
        mine, his = count_above((mine, his), player, dealer, 0, plan.doubled, at)
        mine, his = mine + mine, his + his
    return count_above((mine, his), player, dealer, plan.doubled, plan.edge_count, at)


@inlined
def skip_dealt(
    player: Vector,
    dealer: Vector,
    turn: int,
    first: Vector,
    second: Vector,
) -> tuple[Vector, Vector]:
    """From positions among the cards that are left, to places in the full decks."""
    player[turn] = first - 1
    dealer[turn] = second - 1
    # Both decks are in one loop, as each step waits for the one before.
    for earlier in range(turn - 1, -1, -1):
        first = v.add_where(first, first > player[earlier], 1)
        second = v.add_where(second, second > dealer[earlier], 1)
    return first, second


@jit
def play_strips(kind: int, state: Array, plan: Plan, games: int, counts: Array) -> None:
    draws, decks, _, _, target = plan
    turns = len(draws)
    my_deck = decks[0]
    his_deck = decks[1]
    player = v.vectors()
    dealer = v.vectors()
    my_levels = v.vectors()
    his_levels = v.vectors()
    set_levels(my_levels, my_deck)
    set_levels(his_levels, his_deck)
    # Each strip's generators, as they were when its last game ended.
    after = v.load(state[0]), v.load(state[1]), v.load(state[2]), v.load(state[3])
    # Indices are unsigned below, or Numba would test each for being negative.
    while games > 0:
        rng = after
        live = v.first_games(min(games, 128))
        playing = v.strips_of(live)
        games -= 128
        turn = 0
        gather(kind, player, my_deck, plan)
        gather(kind, dealer, his_deck, plan)
        won = lost = v.fill(128 - target)  # a score's top bit comes on at the target
        while True:
            rng, first, second = draw(rng, draws[uint64(turn)])
            if kind == FEW_TURNS:
                first, second = skip_dealt(player, dealer, turn, first, second)
            if kind == MANY_RANKS:
                my_steps, his_steps = steps_under_the_top(
                    player, dealer, plan, (first, second)
                )
                mine = my_levels[0] - my_steps
                his = his_levels[0] - his_steps
            else:
                mine = deal(kind, player, my_deck, plan, my_levels, first)
                his = deal(kind, dealer, his_deck, plan, his_levels, second)
            turn += 1
            won = v.add_where(won, mine > his, 1)
            lost = v.add_where(lost, his > mine, 1)
            if turn >= target:
                wins = live & v.top_bits(won)
                losses = live & v.top_bits(lost)
                counts[uint64(turns + turn)] += v.count_of(wins)
                counts[uint64(turns - turn)] += v.count_of(losses)
                live = live ^ wins ^ losses
                if v.strips_of(live) != playing or turn == turns:
                    after = chosen(playing, rng, after)
                    playing = v.strips_of(live)
                    if not playing or turn == turns:
                        break
        counts[turns] += v.count_of(live)
    for i in range(4):
        v.store(state[i], after[i])


@cache
def kernel(kind: int) -> Callable[..., None]:
    """Compiled for one kind of hand, so that the others' branches cost nothing."""
    draws = uint32[:, ::1]
    decks = uint8[:, :, ::1]
    plan = NamedTuple((draws, decks, int64, int64, int64), Plan)
    types = literal(kind), uint64[:, :], plan, int64, int64[::1]
    compiled: Callable[..., None] = cast(Dispatcher, play_strips).compile(types)
    return compiled


class NumbaTuned(NumbaPlain):
    chunk_games = 2**24
    _sources = ("lockstep.py", "strips.py", "llvm_vectors.py", "numba_lanes.py")

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.state = generators(self.seed)
        self.kind, self.plan = plan_for(game, can_look_up=bool(X86))

    def run(self, games: int) -> Tally:
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        play = kernel(self.kind)
        for batch in batches(games, BATCH):
            for strip in range(0, min(4, 1 + batch // 32), STRIPS):
                its_generators = self.state[:, 4 * strip :]
                play(self.kind, its_generators, self.plan, batch - 32 * strip, counts)
        return tally_of(counts.tolist())
