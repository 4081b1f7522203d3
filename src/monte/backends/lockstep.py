"""Lockstep dealing: the idea behind the tuned NumPy, Numba and Cython backends.

Think of a deck as lying sorted. It is then described by its *edges*: for each rank but
the top one, how many cards are left at or below that rank. To deal, draw a position
below the number of cards left, and compare it with every edge:

    red: 7 7 7 7 | 9 9 9 9 | A A A A      edges 4, 8
    position 5 is below the second edge only, so is one step under the top: a nine
    each edge above the position moves down by one, which removes the card: edges 4, 7

That is a uniform draw without replacement, with no branch and no card moved in memory.
Every number fits a byte, so one vector instruction serves many games, all on the same
turn.
"""

from collections import Counter
from itertools import accumulate, pairwise
from typing import NamedTuple

from monte.game import Game


class Deck(NamedTuple):
    size: int
    top: int  # the level of its highest card
    edges: bytes
    steps: bytes  # at each edge, the rise in level to the next rank


def sorted_decks(game: Game) -> tuple[Deck, Deck]:
    """Both decks with their ranks as levels from 0 to 239. The higher level scores.

    That settles ties: a dealer who wins them stands a level above the same rank.
    """
    player = Counter((rank, False) for rank in game.player)
    dealer = Counter((rank, game.ties == "dealer") for rank in game.dealer)
    every_card = sorted(player | dealer)

    def describe(deck: Counter[tuple[int, bool]]) -> Deck:
        cards = sorted(deck)
        levels = [every_card.index(card) for card in cards]
        edges = accumulate(deck[card] for card in cards[:-1])
        steps = (high - low for low, high in pairwise(levels))
        return Deck(
            size=deck.total(),
            top=levels[-1],
            edges=bytes(edges),
            steps=bytes(steps),
        )

    return describe(player), describe(dealer)
