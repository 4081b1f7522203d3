"""Numba, tuned: a tile of games in lockstep (see lockstep.py), in loops that LLVM vectorises.

Each step of a turn is one short loop over the tile. Numba widens all arithmetic to 64 bits, so
every result is cast back at once: only then does LLVM keep 32 games in a vector. The tile lives
in records, whose fields have fixed sizes and, unlike arrays, no reference counts to keep.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below n; the
low half, times m, gives a position below m the same way. What then remains is below
65536 % (n * m) for exactly the words that would favour some pair. If any game has such a word,
the whole tile draws again, ended games too, so rejection cannot depend on how a game goes.
"""

from typing import Any

import numpy as np

from monte.backends.aligned import aligned_zeros
from monte.backends.base import batches, tally_of
from monte.backends.lockstep import sorted_decks
from monte.backends.numba_jit import Array, jit
from monte.backends.numba_plain import NumbaPlain
from monte.game import Game
from monte.tally import Tally

BATCH = 2**19
TILE = 512
GENERATORS = TILE // 4  # each gives four 16-bit words a step
MAX_EDGES = 120
MOST_REJECTED = 100  # of 65536 words; past this, a word for each draw is quicker

u8, u16, u32, u64 = np.uint8, np.uint16, np.uint32, np.uint64
Record = Any

SFC64 = np.dtype([(name, u64, (GENERATORS,)) for name in ("a", "b", "c", "counter", "output")])
SIDE = np.dtype(
    [
        ("edges", u8, (MAX_EDGES, TILE)),  # a byte for each game
        *[(name, u8, (TILE,)) for name in ("position", "level", "points", "live")],
        *[(name, u8, (MAX_EDGES,)) for name in ("full_edges", "steps")],  # the deck
        *[(name, u32) for name in ("cards", "top", "edge_count")],
        ("padding", u32),  # to a whole number of cache lines
    ]
)


@jit
def random_words(rng: Record) -> None:
    for i in range(GENERATORS):
        a, b, c, counter = rng.a[i], rng.b[i], rng.c[i], rng.counter[i]
        rng.output[i] = word = a + b + counter
        rng.a[i], rng.b[i] = b ^ (b >> u64(11)), c + (c << u64(3))
        rng.c[i], rng.counter[i] = ((c << u64(24)) | (c >> u64(40))) + word, counter + u64(1)


@jit
def high_half(word: Any, bound: Any) -> Any:
    """word * bound >> 16, a byte of the word at a time, so that no step needs over 16 bits."""
    return u16(u16((word >> 8) * bound) + (u16((word & 255) * bound) >> 8)) >> 8


@jit
def split(rng: Record, n: Any, m: Any, first: Record, second: Record) -> bool:
    """Turn each word into a position below n and one below m. False if any word is rejected."""
    words = rng.output.view(u16)
    least = u16(0xFFFF)
    for i in range(TILE):
        word = words[i]
        rest = u16(word * n)
        first.position[i] = high_half(word, n)
        second.position[i] = high_half(rest, m)
        least = min(least, u16(rest * m))
    return bool(least >= u32(65536) % u32(n * m))


@jit
def draw(rng: Record, n: Any, m: Any, first: Record, second: Record) -> None:
    random_words(rng)
    while not split(rng, n, m, first, second):
        random_words(rng)


@jit
def gather(side: Record) -> None:
    for i in range(TILE):
        side.points[i] = 0
    for edge in range(side.edge_count):
        cards = side.full_edges[edge]
        for i in range(TILE):
            side.edges[edge, i] = cards


@jit
def deal(side: Record) -> None:
    """Remove the card at each position, and note its level."""
    top = side.top
    for i in range(TILE):
        side.level[i] = top
    for edge in range(side.edge_count):
        step = side.steps[edge]
        for i in range(TILE):
            below = np.int8(side.position[i]) < np.int8(side.edges[edge, i])
            side.edges[edge, i] = u8(side.edges[edge, i] - u8(below))
            side.level[i] = u8(side.level[i] - (step if below else u8(0)))


@jit
def score(player: Record, dealer: Record) -> None:
    for i in range(TILE):
        mine, his = player.level[i], dealer.level[i]
        player.points[i] = u8(player.points[i] + u8(mine > his))
        dealer.points[i] = u8(dealer.points[i] + u8(mine < his))


@jit
def settle(side: Record, spare: Record, target: int) -> int:
    """End the live games in which this side has reached the target, and count them."""
    ended = u16(0)
    for i in range(TILE):
        ends = u8(spare.live[i] & u8(side.points[i] == u8(target)))
        spare.live[i] = u8(spare.live[i] ^ ends)
        ended = u16(ended + ends)
    return int(ended)


@jit
def play_games(generators: Array, sides: Array, target: int, games: int, counts: Array) -> None:
    # The spare side takes the draws that nobody needs, and marks which games are live.
    rng, player, dealer, spare = generators[0], sides[0], sides[1], sides[2]
    turns = len(counts) // 2
    for played in range(0, games, TILE):
        playing = min(TILE, games - played)
        for i in range(TILE):
            spare.live[i] = u16(i) < u16(playing)
        gather(player)
        gather(dealer)
        for turn in range(1, turns + 1):
            n, m = u16(player.cards - turn + 1), u16(dealer.cards - turn + 1)
            if u32(65536) % u32(n * m) <= MOST_REJECTED:
                draw(rng, n, m, player, dealer)
            else:
                draw(rng, n, u16(1), player, spare)
                draw(rng, m, u16(1), dealer, spare)
            deal(player)
            deal(dealer)
            score(player, dealer)
            if turn >= target:
                wins, losses = settle(player, spare, target), settle(dealer, spare, target)
                counts[turns + turn] += wins
                counts[turns - turn] += losses
                playing -= wins + losses
                if not playing:
                    break
        counts[turns] += playing


class NumbaTuned(NumbaPlain):
    chunk_games = 2**22

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.generators, self.sides = aligned_zeros(1, SFC64), aligned_zeros(3, SIDE)
        state = self.generators.view(u64)
        state[:] = np.random.default_rng(self.seed).integers(2**64, size=len(state), dtype=u64)
        for side, deck in zip(self.sides, sorted_decks(game), strict=False):
            side["cards"], side["top"], side["edge_count"] = deck.size, deck.top, len(deck.edges)
            side["full_edges"][: len(deck.edges)] = list(deck.edges)
            side["steps"][: len(deck.steps)] = list(deck.steps)

    def run(self, games: int) -> Tally:
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            play_games(self.generators, self.sides, self.game.target, batch, counts)
        return tally_of(counts.tolist())
