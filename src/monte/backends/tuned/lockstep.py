"""Lockstep dealing: the idea behind all four tuned backends.

Think of a deck as lying sorted. It is then described by its *edges*: for each rank but
the top one, how many cards are left at or below that rank. To deal, draw a position
below the number of cards left, and compare it with every edge:

    red: 7 7 7 7 | 9 9 9 9 | A A A A      edges 4, 8
    position 5 is below the second edge only, so is one step under the top: a nine
    each edge above the position moves down by one, which removes the card: edges 4, 7

That is a uniform draw without replacement, with no branch and no card moved in memory.
Every number fits a byte, so one operation on a row of bytes serves many games, all on
the same turn.

Ranks that no opposing card lies between need no edge. Against blue's sixes, jacks and
kings, red's sevens and nines fare alike, so they count as one rank. Numbered together,
both decks' ranks are their *levels*. From one of a deck's ranks to its next is then one
step, or two if the rival has a level between them. So to find a card's level, count the
edges above it, and those of two steps twice.
"""

from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from monte.game import Game

Card = tuple[int, bool]  # a rank, and whether it wins a tie


class Deck(NamedTuple):
    size: int
    levels: bytes  # of its ranks, from the lowest
    edges: bytes
    steps: bytes  # at each edge, the rise in level to the next rank: 1 or 2

    @property
    def top(self) -> int:
        return self.levels[-1]

    def edges_of(self, step: int) -> list[int]:
        pairs = zip(self.edges, self.steps, strict=True)
        return [edge for edge, its_step in pairs if its_step == step]


def sorted_decks(game: Game) -> tuple[Deck, Deck]:
    """Both decks with their ranks as levels from 0 to 239. The higher level scores."""
    dealer_wins_ties = game.ties == "dealer"
    player = [(rank, False) for rank in game.player]
    dealer = [(rank, dealer_wins_ties) for rank in game.dealer]
    level_of = _levels(set(player), set(dealer))
    my_levels = [level_of[card] for card in player]
    his_levels = [level_of[card] for card in dealer]
    return _deck_of(my_levels), _deck_of(his_levels)


def _levels(player: set[Card], dealer: set[Card]) -> dict[Card, int]:
    """Neighbours share a level if only one side holds them."""
    in_order = sorted(player | dealer)
    level_of = {in_order[0]: 0}
    for lower, higher in pairwise(in_order):
        neighbours = {lower, higher}
        if neighbours.isdisjoint(player) or neighbours.isdisjoint(dealer):
            level_of[higher] = level_of[lower]
        else:
            level_of[higher] = level_of[lower] + 1
    return level_of


def _deck_of(cards: list[int]) -> Deck:
    count_of = Counter(cards)
    levels = sorted(count_of)
    edges = accumulate(count_of[level] for level in levels[:-1])
    steps = (high - low for low, high in pairwise(levels))
    return Deck(
        size=len(cards),
        levels=bytes(levels),
        edges=bytes(edges),
        steps=bytes(steps),
    )
