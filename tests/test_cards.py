import re

import pytest

from monte.cards import PUZZLE_DECKS, parse_deck

RED = (14,) * 4 + (9,) * 4 + (7,) * 4


@pytest.mark.parametrize(
    ("text", "cards"),
    [
        ("A K Q J T", (14, 13, 12, 11, 10)),
        ("a,k;q  j\t10", (14, 13, 12, 11, 10)),
        ("Ace KING queens Jacks sixes ten", (14, 13, 12, 11, 6, 10)),
        (" RED ", RED),
        ("4xA 4×9 4*7", RED),
        ("4 x aces, 4X9; 4 * 7", RED),
        ("4 aces, 4 nines, 4 sevens", RED),
        ("four aces 4 nines four sevens", RED),
        ("4, aces", (4, 14)),
        ("4 A", (4, 14)),
        (str(list(RED)), RED),
        (str(RED), RED),
        ("['A', \"K\", '10']", (14, 13, 10)),
        ("(7,)", (7,)),
        ("-3 0 +2 2x-1", (-3, 0, 2, -1, -1)),
        ("A\u00a0K\r\nQ", (14, 13, 12)),
        ("120x1", (1,) * 120),
    ],
)
def test_reads_decks_as_people_type_them(text, cards):
    assert parse_deck(text) == cards


@pytest.mark.parametrize(
    ("text", "token"),
    [
        ("A B", "'B'"),
        ("AKQ", "'AKQ'"),
        ("4A", "'4A'"),
        ("Ax4", "'Ax4'"),
        ("A x4", "'x4'"),
        ("4x", "'4x'"),
        ("0xA", "'0xA'"),
        ("-2xA", "'-2xA'"),
        ("2x2x2", "'2x2x2'"),
        ("1.5", "'1.5'"),
        ("2-10", "'2-10'"),
        ("1,000", "'000'"),
        ("[14]*4", "'[14]*4'"),
        ("[1, 2] + [3]", "'[1'"),
        ("7 4 aces", "'4 aces'"),
        ("red blue", "'red'"),
        ("999999999xA", "'999999999xA'"),
        ("120xA K", "'K'"),
        ("9" * 5000, "'999"),
        ("9" * 5000 + "xA", "past 120 cards"),
        ("", "no cards"),
        ("[]", "no cards"),
    ],
    ids=lambda value: value[:20],
)
def test_refusal_names_the_token(text, token):
    with pytest.raises(ValueError, match=re.escape(token)):
        parse_deck(text)


def test_puzzle_decks():
    assert PUZZLE_DECKS["blue"] == parse_deck("4xK 4xJ 4x6")
    assert PUZZLE_DECKS["black"] == parse_deck("4xQ 4xT 4x8")
