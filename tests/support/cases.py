"""Games with known answers. data/exact_odds.json comes from an independent solver."""

import json
from pathlib import Path

from monte import Game, solve

KNOWN = json.loads((Path(__file__).parents[1] / "data/exact_odds.json").read_text())
PUZZLE = Game("red", "blue")


def game_of(case):
    return Game(case["player"], case["dealer"], case["target"], case["ties"])


LIMITS = {
    "1 card, won": Game([2], [1], 1),
    "1 card, lost on a tie": Game([1], [1], 1, "dealer"),
    "120 cards against 1": Game(range(120), [70], 1),
    "1 card against 120": Game([70], range(120), 1),
    "120 equal cards": Game([5] * 120, [5] * 120, 1),
    "120 straight wins": Game([6] * 120, [5] * 120, 120),
    "120 cards of 3 ranks": Game([1, 3, 5] * 40, [2, 4, 6] * 40, 40),
    "120 distinct ranks": Game(range(120), range(120), 5),
    "240 levels": Game(range(0, 240, 2), range(1, 240, 2), 30),
    "240 levels by the tie rule": Game(range(120), range(120), 9, "dealer"),
    "3 ranks against 4": Game("4xA 4x9 4x7", "3xK 3xJ 3x8 3x6"),
    "huge and negative": Game(
        [10**30, -(10**30), 2**63, -1], [10**30 + 1, 2**63 - 1, 0, -1], 2
    ),
}
GAMES = {case["name"]: game_of(case) for case in KNOWN} | LIMITS


def assert_fits(tally, game):
    from monte.checking.significance import (
        against_odds,
    )  # an emulated CPU has no SciPy

    found = against_odds(tally, solve(game))
    assert found.p_value > 1e-6, found.detail
