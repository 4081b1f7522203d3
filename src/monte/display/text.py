"""Keeping users' text as text."""

import re

# Control codes, line separators, direction overrides, and what no encoding can write.
_UNSAFE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """One line, with anything that a terminal would act on written as an escape."""
    return _UNSAFE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def micro(text: str) -> str:
    """For outputs that are sure to have the letter."""
    return re.sub(r"(?<=\d)( ?)us\b", "\\1µs", text)


def listed(words: list[str]) -> str:
    return " and ".join([", ".join(words[:-1]), words[-1]] if len(words) > 2 else words)


def few(words: list[str], most: int = 4, between: str = "") -> str:
    """The words listed, or the first of them and a count of the rest."""
    rest = len(words) - most + 1
    shown = words if len(words) <= most else [*words[: most - 1], f"{rest:,} more"]
    return between.join(shown) if between else listed(shown)


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def plural(noun: str) -> str:
    if re.search("[^aeiou]y$", noun):
        return noun[:-1] + "ies"
    return noun + ("es" if noun.endswith(("s", "x", "ch", "sh")) else "s")


def one(noun: str) -> str:
    return f"an {noun}" if re.match("[aeio]|u(?!ni|s)", noun, re.IGNORECASE) else f"a {noun}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def distinct(names: list[str]) -> list[str]:
    """The names, with a number added to each repeat."""
    seen: dict[str, None] = {}
    for name in names:
        unique, copy = name, 1
        while unique in seen:
            copy += 1
            unique = f"{name} ({copy})"
        seen[unique] = None
    return list(seen)
