"""Lockstep dealing (see lockstep.py) with nothing but Python's own integers.

An integer can be as long as we like, so one holds a *row*: a byte for each of thousands
of games. Adding two rows adds every game's bytes in one step, at the speed of C, as
long as no byte overflows into its neighbour.

A row has no `<`, so we compare by subtracting. Edges are kept 127 too high. Then a byte
of edge - position has its top bit on exactly where the position is below the edge:

    edge 4, kept as 131     131 - 3 = 128, top bit on     131 - 4 = 127, top bit off

A position is a random byte modulo the number of cards left. The highest bytes would
favour the lowest positions, so they are thrown away first. That is exactly uniform.
"""

from bisect import bisect_left
from functools import cache
from random import Random

from monte.backends.tuned.lockstep import Deck

Row = int  # a byte for each game
Flags = int  # a row in which each byte is 1 or 0

TOP_BIT = 128


@cache
def remainders(n: int) -> tuple[bytes, bytes]:
    """For bytes.translate: each byte modulo n, and the bytes to throw away."""
    table = bytes(byte % n for byte in range(256))
    first_unfair = 256 - 256 % n
    return table, bytes(range(first_unfair, 256))


def draw(rng: Random, n: int, games: int) -> Row:
    """A position below n for each game."""
    table, unfair = remainders(n)
    positions = b""
    while missing := games - len(positions):
        positions += rng.randbytes(missing).translate(table, unfair)
    return int.from_bytes(positions)


class Hand:
    """One side's cards and points, in every game."""

    def __init__(self, deck: Deck, rival: Deck, target: int, games: int) -> None:
        self.games = games
        self.ones: Flags = int.from_bytes(b"\x01" * games)
        self.cards_left = deck.size
        self.edges = [(TOP_BIT - 1 + edge) * self.ones for edge in deck.edges]
        # The top bit of the points comes on at the target.
        self.points: Row = (TOP_BIT - target) * self.ones
        # For each of its ranks, how many of the rival's it beats.
        self.ranks_beaten = [bisect_left(rival.levels, level) for level in deck.levels]

    def deal(self, rng: Random) -> list[Flags]:
        """Remove a card. Item k flags the games where it is of the k lowest ranks."""
        positions = draw(rng, self.cards_left, self.games)
        self.cards_left -= 1
        among_lowest = [0]
        for index, edge in enumerate(self.edges):
            below = ((edge - positions) >> 7) & self.ones
            self.edges[index] = edge - below
            among_lowest.append(below)
        among_lowest.append(self.ones)
        return among_lowest

    def score(self, card: list[Flags], rival_card: list[Flags]) -> None:
        """A point where the card reaches a rank that the rival's card is under."""
        is_higher = 0
        for rank, beaten in enumerate(self.ranks_beaten):
            reaches_rank = self.ones ^ card[rank]
            is_higher |= reaches_rank & rival_card[beaten]
        self.points += is_higher


def play_games(
    rng: Random,
    my_deck: Deck,
    his_deck: Deck,
    target: int,
    games: int,
) -> list[int]:
    """How many ended each way, at index turns + outcome."""
    turns = min(my_deck.size, his_deck.size)
    counts = [0] * (2 * turns + 1)
    player = Hand(my_deck, his_deck, target, games)
    dealer = Hand(his_deck, my_deck, target, games)
    live = TOP_BIT * player.ones
    for turn in range(1, turns + 1):
        mine = player.deal(rng)
        his = dealer.deal(rng)
        player.score(mine, his)
        dealer.score(his, mine)
        if turn < target:
            continue
        wins = live & player.points
        losses = live & dealer.points
        counts[turns + turn] = wins.bit_count()
        counts[turns - turn] = losses.bit_count()
        live ^= wins | losses
        if not live:
            break
    counts[turns] = live.bit_count()
    return counts
