"""Lockstep in vector registers: what the tuned Numba and Cython kernels do, and their plan.

Games are dealt out in *strips* of 32 to four sets of generators in turn. A strip draws only on its
own set, and the set's next strip goes on from the turn on which this one ended. So the tally is the
same whether a CPU plays one strip at a time or, with AVX-512, four, and the same in both tools.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below n; the
low half, times m, gives a position below m the same way. The low half of word * n * m is below
65536 % (n * m) for exactly the words that would favour some pair. If any lane has such a word,
its whole strip, ended games too, draws again, so rejection cannot depend on how a game goes.

With many ranks and few turns, the dealt cards are fewer than the edges, so they are kept instead.
A position among the cards left moves up one for each dealt card at or below it, latest first.
That is its place in the full sorted deck, and the very card that the edges would give.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from monte.backends.lockstep import sorted_decks
from monte.cards import MAX_CARDS
from monte.game import Game

FEW_RANKS, FEW_TURNS, MANY_RANKS = range(3)  # each tool compiles a loop for each kind of hand
FEW_EDGES = 2  # so many edges a deck fit in registers
TABLE = 64  # the most cards that a vector instruction can look up
MOST_REJECTED = 400  # of 65536 words; past this, a word for each draw is quicker


class Plan(NamedTuple):
    draws: NDArray[np.uint32]  # a row from `draws_for` for each turn
    decks: NDArray[np.uint8]  # for each side: its edges, and then the level of each card
    my_edges: int  # how many
    his_edges: int
    target: int


def draws_for(n: int, m: int) -> list[int]:
    """The two bounds; a word's bound and limit; whether m needs a second word, and its limit.

    Each is in both halves of 32 bits, the least that a CPU spreads over a vector for nothing.
    """
    bound = n * m if 2**16 % (n * m) <= MOST_REJECTED else n
    return [x * 0x10001 for x in (n, m, bound, 2**16 % bound, bound < n * m, 2**16 % m)]


def plan_for(game: Game, can_look_up: bool) -> tuple[int, Plan]:
    """The kind of hand that suits the game, and all that a kernel needs to know of it."""
    player, dealer = sorted_decks(game)
    draws = [draws_for(player.size - dealt, dealer.size - dealt) for dealt in range(game.turns)]
    decks = np.zeros((2, 2, MAX_CARDS), np.uint8)  # nothing lies below a spare edge of 0
    for (edges, levels), deck in zip(decks, (player, dealer), strict=True):
        edges[: len(deck.edges)], levels[:] = list(deck.edges), deck.top ^ 128  # compared as signed
        for edge, step in zip(deck.edges, deck.steps, strict=True):
            levels[:edge] -= step
    counts = len(player.edges), len(dealer.edges)
    fits = can_look_up and max(player.size, dealer.size) <= TABLE and game.target <= max(counts)
    hand = FEW_RANKS if max(counts) <= FEW_EDGES else FEW_TURNS if fits else MANY_RANKS
    return hand, Plan(np.array(draws, np.uint32), decks, *counts, game.target)


def generators(seed: int) -> NDArray[np.uint64]:
    """The four words of state of sixteen SFC64 generators."""
    return np.random.default_rng(seed).integers(2**64, size=(4, 16), dtype=np.uint64)
