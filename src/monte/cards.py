"""Decks as people type them."""

import re
from itertools import pairwise

from monte.system.arguments import quoted
from monte.system.errors import UsageError

MAX_CARDS = 120
MAX_DIGITS = 100

PUZZLE_DECKS = {
    "red": (14,) * 4 + (9,) * 4 + (7,) * 4,
    "blue": (13,) * 4 + (11,) * 4 + (6,) * 4,
    "black": (12,) * 4 + (10,) * 4 + (8,) * 4,
}

PACK = tuple(range(2, 15)) * 4

_NUMBERS = {
    "two": 2,
    "three": 3,
    "four": 4,
    "five": 5,
    "six": 6,
    "seven": 7,
    "eight": 8,
    "nine": 9,
    "ten": 10,
}
_WORDS = _NUMBERS | {"deuce": 2, "jack": 11, "queen": 12, "king": 13, "ace": 14}
_PLURALS = {
    word + ("es" if word == "six" else "s"): rank for word, rank in _WORDS.items()
}
_RANKS = _WORDS | _PLURALS | {"t": 10, "j": 11, "q": 12, "k": 13, "a": 14}

# No leading zeros: "1,000" must not pass for the two cards 1 and 0.
_INTEGER = re.compile(rf"[-+]?(0|[1-9][0-9]{{0,{MAX_DIGITS - 1}}})")
_IN_BRACKETS = re.compile(r"\[[^][()]*\]|\([^][()]*\)")
_SPACED_TIMES = re.compile(r"(?<=[0-9]) ?([x×*]) ?", re.IGNORECASE)  # as in "4 x A"
_REPEAT = re.compile(r"([0-9]+)[x×*](.+)", re.IGNORECASE)


def parse_deck(text: str) -> tuple[int, ...]:
    """The ranks of a puzzle deck's name, or of cards such as "4xA, 10, queen"."""
    text = text.strip()
    if text.lower() in PUZZLE_DECKS:
        return PUZZLE_DECKS[text.lower()]
    if _IN_BRACKETS.fullmatch(text):
        text = text[1:-1]
    text = " ".join(text.split())
    text = _SPACED_TIMES.sub(r"\1", text)

    cards: list[int] = []
    for phrase in re.split("[,;]", text):
        for token in _join_counts(phrase.split()):
            count, rank = _read_token(token)
            if len(cards) + count > MAX_CARDS:
                raise UsageError(
                    f"{quoted(token)} takes the deck past {MAX_CARDS} cards"
                )
            cards += [rank] * count
    if not cards:
        raise UsageError("the deck has no cards")
    return tuple(cards)


def _join_counts(tokens: list[str]) -> list[str]:
    """Read "4 aces 4 nines" as counts. Among single cards, the 4 could be a card."""

    def counted(first: str, second: str) -> bool:
        is_number = first.isdigit() or first.lower() in _NUMBERS
        return is_number and second.lower() in _PLURALS

    pairs = list(zip(tokens[::2], tokens[1::2], strict=False))
    if len(tokens) % 2 == 0 and all(counted(*pair) for pair in pairs):
        repeats = []
        for word, card in pairs:
            count = _NUMBERS.get(word.lower(), word)
            repeats.append(f"{count}x{card}")
        return repeats
    for first, second in pairwise(tokens):
        if counted(first, second):
            raise UsageError(
                f"{quoted(f'{first} {second}')} could be a count or two cards; "
                "write a count as in 4xA, or put a comma between the cards"
            )
    return tokens


def _read_token(token: str) -> tuple[int, int]:
    """How many cards it stands for, and their rank."""
    count = 1
    card = token
    if repeat := _REPEAT.fullmatch(token):
        digits, card = repeat.groups()
        count = int(digits.lstrip("0")[:9] or 0)  # nine digits are already too many
        if count == 0:
            raise UsageError(f"{quoted(token)} has a count of zero")
    if card[0] == card[-1] and card[0] in "'\"":
        card = card[1:-1]
    if _INTEGER.fullmatch(card):
        return count, int(card)
    if card.lower() in _RANKS:
        return count, _RANKS[card.lower()]
    raise UsageError(
        f"{quoted(token)} is not a card; write cards such as 7, 10, J or ace, "
        "4xA for four aces, or one of red, blue and black"
    )
