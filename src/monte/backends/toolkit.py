"""Help for writing a backend: the two steps that our own ports all take.

These check their arguments. Their twins in base.py do not, as they run while timed.
"""

from collections.abc import Iterable

from monte.backends import base
from monte.game import Game, require_game
from monte.system.arguments import whole_number
from monte.tally import Tally


def small_ranks(game: Game) -> tuple[list[int], list[int]]:
    """The player's and the dealer's decks, with their ranks renumbered from 0.

    A rank may be any whole number, even 10**30. These fit a `numpy.uint8` and compare
    alike, so they give the same game.
    """
    require_game(game)
    return base.small_ranks(game)


def tally_of(counts: Iterable[int]) -> Tally:
    """From a list or array that counts each outcome of `play` at turns + outcome."""
    checked = [whole_number("each of counts", count, 0) for count in counts]
    if len(checked) < 3 or len(checked) % 2 == 0:
        raise ValueError(
            f"counts must have 2 * game.turns + 1 entries, not {len(checked)}"
        )
    return base.tally_of(checked)
