from collections import Counter
from fractions import Fraction
from itertools import permutations, product

import pytest
from cases import KNOWN, game_of
from hypothesis import given
from hypothesis import strategies as st

from monte import Game, solve
from monte.exact import steps


def outcome(game, mine, his):
    won = lost = 0
    for turn, (a, b) in enumerate(zip(mine, his, strict=True), 1):
        won += a > b
        lost += a < b or (a == b and game.ties == "dealer")
        if game.target in (won, lost):
            return turn if won == game.target else -turn
    return 0


@st.composite
def tiny_games(draw):
    player, dealer = (
        draw(st.lists(st.integers(-2, 3), min_size=1, max_size=5)) for _ in range(2)
    )
    target = draw(st.integers(1, min(len(player), len(dealer))))
    return Game(player, dealer, target, draw(st.sampled_from(["nobody", "dealer"])))


@given(tiny_games())
def test_matches_brute_force(game):
    deals = product(
        permutations(game.player, game.turns), permutations(game.dealer, game.turns)
    )
    counts = Counter(outcome(game, *deal) for deal in deals)
    chance = {
        outcome: Fraction(counts[outcome], counts.total())
        for outcome in range(-game.turns, game.turns + 1)
    }
    odds = solve(game)
    turns = range(1, game.turns + 1)
    assert odds.win_by_turn == tuple(chance[turn] for turn in turns)
    assert odds.loss_by_turn == tuple(chance[-turn] for turn in turns)
    assert odds.draw == chance[0]


@pytest.mark.parametrize("case", KNOWN, ids=lambda case: case["name"])
def test_known_odds(case):
    odds = solve(game_of(case))
    for key in ("win", "loss", "draw"):
        assert getattr(odds, key) == Fraction(case[key])
    for key in ("win_by_turn", "loss_by_turn"):
        assert getattr(odds, key) == tuple(map(Fraction, case[key]))


@pytest.mark.parametrize("ranks", [2, 3, 4, 6, 13, 26, 52])
def test_52_cards_need_few_steps(ranks):
    deck = [card % ranks for card in range(52)]
    assert steps(Game(deck, deck, 52), 10_000_000) <= 10_000_000


def test_a_game_that_would_take_minutes_is_refused():
    deck = [card % 13 for card in range(104)]
    with pytest.raises(ValueError, match="use simulate"):
        solve(Game(deck, deck, 52))
