"""Numba, tuned: a tile of games in lockstep (see lockstep.py), in loops that LLVM vectorises.

Each step of a turn is one short loop over the tile. Numba widens all arithmetic to 64 bits, so
every result is cast back at once: only then does LLVM keep 32 games in a vector.

Draws use Lemire's method on 16-bit words. The high half of word * n is a position below n; the
low half, times m, gives a position below m the same way. What then remains is below
65536 % (n * m) for exactly the words that would favour some pair. If any game has such a word,
the whole tile draws again, ended games too, so rejection cannot depend on how a game goes.
"""

import numpy as np

from monte.backends.base import batches, tally_of
from monte.backends.lockstep import comparisons_per_card, sorted_decks
from monte.backends.numba_plain import Array, NumbaPlain, jit
from monte.game import Game
from monte.tally import Tally

BATCH = 2**19
TILE = 256
GENERATORS = TILE // 4  # each gives four 16-bit words a step
MOST_REJECTED = 100  # of 65536 words; past this, a word for each draw is quicker
MOST_COMPARISONS = 60

u8, u16, u32, u64 = np.uint8, np.uint16, np.uint32, np.uint64

Deck = tuple[int, int, Array, Array]  # as lockstep.Deck, with arrays


@jit
def random_words(state: Array, words: Array) -> None:
    """One step of many SFC64 generators. `state` holds all their a, then b, c and counter."""
    for i in range(GENERATORS):
        a, b = state[i], state[GENERATORS + i]
        c, counter = state[2 * GENERATORS + i], state[3 * GENERATORS + i]
        word = a + b + counter
        state[i] = b ^ (b >> u64(11))
        state[GENERATORS + i] = c + (c << u64(3))
        state[2 * GENERATORS + i] = ((c << u64(24)) | (c >> u64(40))) + word
        state[3 * GENERATORS + i] = counter + u64(1)
        words[i] = word


@jit
def split(words: Array, n: int, m: int, first: Array, second: Array) -> bool:
    """Turn each word into a position below n and one below m. False if any word is rejected."""
    least = u16(0xFFFF)
    for i in range(TILE):
        first[i] = u32(u32(words[i]) * u32(u16(n))) >> u32(16)
        rest = u16(words[i] * u16(n))
        second[i] = u32(u32(rest) * u32(u16(m))) >> u32(16)
        least = min(least, u16(rest * u16(m)))
    return bool(least >= u32(65536) % u32(n * m))


@jit
def draw(
    state: Array, words64: Array, words: Array, n: int, m: int, first: Array, second: Array
) -> None:
    while True:
        random_words(state, words64)  # `words` is the same memory, seen as 16-bit words
        if split(words, n, m, first, second):
            return


@jit
def deal(edges: Array, steps: Array, top: int, positions: Array, levels: Array) -> None:
    """Remove the card at each position, and put its level in `levels`."""
    for i in range(TILE):
        levels[i] = top
    for edge in range(len(steps)):
        step = steps[edge]
        for i in range(TILE):
            below = positions[i] < edges[edge, i]
            edges[edge, i] = u8(edges[edge, i] - u8(below))
            levels[i] = u8(levels[i] - (step if below else u8(0)))


@jit
def score(mine: Array, his: Array, won: Array, lost: Array) -> None:
    for i in range(TILE):
        won[i] = u8(won[i] + u8(mine[i] > his[i]))
        lost[i] = u8(lost[i] + u8(mine[i] < his[i]))


@jit
def settle(points: Array, live: Array, target: int) -> int:
    """End the live games in which one side has reached the target, and count them."""
    ended = u16(0)
    for i in range(TILE):
        ends = u8(live[i] & u8(points[i] == u8(target)))
        live[i] = u8(live[i] ^ ends)
        ended = u16(ended + ends)
    return int(ended)


@jit
def gather(edges: Array, full: Array) -> None:
    for edge in range(len(full)):
        cards = full[edge]
        for i in range(TILE):
            edges[edge, i] = cards


@jit
def play_games(state: Array, player: Deck, dealer: Deck, target: int, games: int) -> Array:
    my_size, my_top, my_full, my_steps = player
    his_size, his_top, his_full, his_steps = dealer
    turns = min(my_size, his_size)
    counts = np.zeros(2 * turns + 1, np.int64)
    words64 = np.empty(GENERATORS, u64)
    words = words64.view(u16)
    my_edges, his_edges = np.empty((len(my_full), TILE), u8), np.empty((len(his_full), TILE), u8)
    lanes = np.empty((8, TILE), u8)
    first, second, unused, mine = lanes[0], lanes[1], lanes[2], lanes[3]
    his, won, lost, live = lanes[4], lanes[5], lanes[6], lanes[7]
    for played in range(0, games, TILE):
        playing = min(TILE, games - played)
        gather(my_edges, my_full)
        gather(his_edges, his_full)
        for i in range(TILE):
            won[i] = lost[i] = 0
            live[i] = u16(i) < u16(playing)
        for turn in range(1, turns + 1):
            n, m = my_size - turn + 1, his_size - turn + 1
            if u32(65536) % u32(n * m) <= MOST_REJECTED:
                draw(state, words64, words, n, m, first, second)
            else:
                draw(state, words64, words, n, 1, first, unused)
                draw(state, words64, words, m, 1, second, unused)
            deal(my_edges, my_steps, my_top, first, mine)
            deal(his_edges, his_steps, his_top, second, his)
            score(mine, his, won, lost)
            if turn >= target:
                wins, losses = settle(won, live, target), settle(lost, live, target)
                counts[turns + turn] += wins
                counts[turns - turn] += losses
                playing -= wins + losses
                if not playing:
                    break
        counts[turns] += playing
    return counts


class NumbaTuned(NumbaPlain):
    chunk_games = 2**22

    def __init__(self, game: Game, seed: int) -> None:
        super().__init__(game, seed)
        self.state = np.random.default_rng(self.seed).integers(2**64, size=TILE, dtype=u64)
        self.player, self.dealer = (
            (size, top, np.array(list(edges), u8), np.array(list(steps), u8))
            for size, top, edges, steps in sorted_decks(game)
        )
        self.lockstep_pays = comparisons_per_card(game) <= MOST_COMPARISONS

    def run(self, games: int) -> Tally:
        if not self.lockstep_pays:
            return super().run(games)
        counts = np.zeros(2 * self.game.turns + 1, np.int64)
        for batch in batches(games, BATCH):
            counts += play_games(self.state, self.player, self.dealer, self.game.target, batch)
        return tally_of(counts.tolist())
