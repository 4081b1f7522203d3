"""Lockstep in vector registers: the plan of the tuned Numba and Cython kernels.

Games are dealt out in *strips* of 32 to four sets of generators in turn. A strip draws
only on its own set, and the set's next strip goes on from the turn on which this one
ended. So the tally is the same whether a CPU plays one strip at a time or, with
AVX-512, four, and the same in both tools.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below
n; the low half, times m, gives a position below m the same way. The low half of
word * n * m is below 65536 % (n * m) for exactly the words that would favour some pair.
If any lane has such a word, its whole strip draws again, ended games too. So rejection
cannot depend on how a game goes.

With many ranks, one loop goes through both decks' edges, and counts those above each
position. The edges of two steps come first, so the counts are doubled only once.

With many ranks and few turns, the dealt cards are fewer than the edges, so they are
kept instead. A position among the cards left moves up one for each dealt card at or
below it, latest first. That is its place in the full sorted deck, and the very card
that the edges would give.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from monte.backends.tuned.lockstep import Deck, sorted_decks
from monte.game import Game

# The kinds of hand. Each tool compiles a loop for each.
FEW_RANKS, FEW_TURNS, MANY_RANKS, TWO_RANKS = range(4)

# The rows of a deck in a Plan: its edges, and each card's level.
EDGES, LEVELS = range(2)
ROW = 128  # bytes

WORD_VALUES = 2**16
FEW_EDGES = 2  # so many edges a deck fit in registers
TABLE = 64  # the most cards that a vector instruction can look up
MOST_REJECTED = 400  # of 65536 words; past this, a word for each draw is quicker


class Plan(NamedTuple):
    draws: NDArray[np.uint32]  # a row from `draws_for` for each turn
    decks: NDArray[np.uint8]  # for each side: the rows EDGES and LEVELS
    edge_count: int  # in the side with more
    doubled: int  # how many of the first edges count twice
    target: int


def draws_for(n: int, m: int) -> list[int]:
    """How to draw a position below n and one below m."""
    needs_second_word = WORD_VALUES % (n * m) > MOST_REJECTED
    bound = n if needs_second_word else n * m
    limit = WORD_VALUES % bound
    second_limit = WORD_VALUES % m
    columns = [n, m, bound, limit, int(needs_second_word), second_limit]
    # Each fills both halves of 32 bits, which a CPU spreads over a vector for free.
    return [column << 16 | column for column in columns]


def plan_for(game: Game, can_look_up: bool) -> tuple[int, Plan]:
    """The kind of hand that suits the game, and all that a kernel must know of it."""
    player, dealer = sorted_decks(game)
    draws = [
        draws_for(player.size - dealt, dealer.size - dealt)
        for dealt in range(game.turns)
    ]
    kind = _kind_of_hand(player, dealer, game.target, can_look_up)
    both = (player, dealer)
    edges = [list(deck.edges) for deck in both]
    doubled = 0
    if kind == MANY_RANKS:
        doubled = min(len(deck.edges_of(step=2)) for deck in both)
        edges = [_for_counting(deck, doubled) for deck in both]
    plan = Plan(
        draws=np.array(draws, np.uint32),
        decks=np.array(list(map(_rows_of, both, edges))),
        edge_count=max(map(len, edges)),
        doubled=doubled,
        target=game.target,
    )
    return kind, plan


def _kind_of_hand(player: Deck, dealer: Deck, target: int, can_look_up: bool) -> int:
    most_edges = max(len(player.edges), len(dealer.edges))
    fits_a_table = can_look_up and max(player.size, dealer.size) <= TABLE
    if most_edges <= 1:
        return TWO_RANKS
    if most_edges <= FEW_EDGES:
        return FEW_RANKS
    if fits_a_table and target <= most_edges:
        return FEW_TURNS
    return MANY_RANKS


def _for_counting(deck: Deck, doubled: int) -> list[int]:
    """So many edges of two steps first. Any other such edge is listed twice."""
    of_two_steps = deck.edges_of(step=2)
    return of_two_steps + of_two_steps[doubled:] + deck.edges_of(step=1)


def _rows_of(deck: Deck, edges: list[int]) -> NDArray[np.uint8]:
    rows = np.zeros((2, ROW), np.uint8)  # nothing lies below a spare edge of 0
    rows[EDGES, : len(edges)] = edges
    rows[LEVELS] = deck.top ^ 128  # vectors compare their bytes as signed
    for edge, step in zip(deck.edges, deck.steps, strict=True):
        rows[LEVELS, :edge] -= step
    return rows


def generators(seed: int) -> NDArray[np.uint64]:
    """The four words of state of sixteen SFC64 generators."""
    rng = np.random.default_rng(seed)
    return rng.integers(2**64, size=(4, 16), dtype=np.uint64)
