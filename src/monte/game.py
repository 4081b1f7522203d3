"""The rules of one match-up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice

from monte.cards import MAX_CARDS, parse_deck
from monte.system.arguments import quoted, whole_number
from monte.system.errors import UsageError

Deck = str | Iterable[int]


@dataclass(frozen=True, init=False)
class Game:
    """Both sides shuffle and turn over a card a turn. The higher card scores a point.

    The first to `target` points wins; if the shorter deck runs out first, it is a draw.
    Equal cards score for "nobody" or for the "dealer". A deck is a puzzle deck's name,
    typed cards such as "4xA 4x9 4x7", or whole-number ranks.
    """

    player: tuple[int, ...]
    dealer: tuple[int, ...]
    target: int
    ties: str

    def __init__(
        self,
        player: Deck,
        dealer: Deck,
        target: int = 5,
        ties: str = "nobody",
    ) -> None:
        object.__setattr__(self, "player", _deck("player", player))
        object.__setattr__(self, "dealer", _deck("dealer", dealer))
        object.__setattr__(self, "target", whole_number("target", target))
        object.__setattr__(self, "ties", ties)
        if not 1 <= self.target <= self.turns:
            limits = f"from 1 to {self.turns}, the size of the shorter deck"
            raise UsageError(f"target must be {limits}, not {quoted(self.target)}")
        if ties not in ("nobody", "dealer"):
            raise UsageError(f"ties must be 'nobody' or 'dealer', not {quoted(ties)}")

    @property
    def turns(self) -> int:
        """The most turns that a game can last."""
        return min(len(self.player), len(self.dealer))


def require_game(game: object) -> None:
    if not isinstance(game, Game):
        raise TypeError(f"game must be a monte.Game, not {quoted(game)}")


def _deck(side: str, deck: Deck) -> tuple[int, ...]:
    if isinstance(deck, str):
        try:
            return parse_deck(deck)
        except UsageError as error:
            raise UsageError(f"{side}: {error}") from None
    if not isinstance(deck, Iterable) or isinstance(deck, bytes | Mapping):
        raise TypeError(
            f"{side} must be a deck's name, typed cards or ranks, not {quoted(deck)}"
        )
    ranks = islice(deck, MAX_CARDS + 1)
    cards = tuple(whole_number(f"each rank of {side}", rank) for rank in ranks)
    if not 1 <= len(cards) <= MAX_CARDS:
        size = f"{len(cards)} or more" if cards else "0"
        raise UsageError(f"{side} must have 1 to {MAX_CARDS} cards, not {size}")
    return cards
