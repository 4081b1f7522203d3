"""Users' text kept as text, and a little English grammar."""

import re
from collections.abc import Iterable

_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # control codes
    r"\u2028-\u202e\u2066-\u2069"  # line separators and direction overrides
    r"\ud800-\udfff\ufffe\uffff]"  # what no encoding can write
)


def printable(text: str) -> str:
    """One line, with anything that a terminal would act on written as an escape."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def micro(text: str) -> str:
    """With µs for us, in outputs that are sure to have the letter."""
    return re.sub(r"(?<=\d)( ?)us\b", "\\1µs", text)


def listed(words: Iterable[str]) -> str:
    """As in "a, b and c"."""
    *others, last = list(words) or [""]
    if not others:
        return last
    return f"{', '.join(others)} and {last}"


def few(words: Iterable[str], most: int = 4, separator: str = "") -> str:
    """The words listed, or the first of them and a count of the rest."""
    shown = list(words)
    if len(shown) > most:
        kept = most - 1
        left_out = len(shown) - kept
        shown = [*shown[:kept], f"{left_out:,} more"]
    if separator:
        return separator.join(shown)
    return listed(shown)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    if noun.endswith(("s", "x", "ch", "sh")):
        return noun + "es"
    return noun + "s"


def counted(count: int, noun: str) -> str:
    if count != 1:
        noun = plural(noun)
    return f"{count:,} {noun}"


def distinct(names: Iterable[str]) -> list[str]:
    """The names, with a number added to each repeat."""
    taken: dict[str, None] = {}
    for name in names:
        unique = name
        copy = 1
        while unique in taken:
            copy += 1
            unique = f"{name} ({copy})"
        taken[unique] = None
    return list(taken)
