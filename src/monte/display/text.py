"""Users' text kept as text, and a little English grammar."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

_UNSAFE = re.compile(
    r"[\x00-\x1f\x7f-\x9f"  # control codes
    r"\u2028-\u202e\u2066-\u2069"  # line separators and direction overrides
    r"\ud800-\udfff"  # what no encoding can write
    r"\ufdd0-\ufdef\ufffe\uffff]"  # noncharacters
)


# Unicode keeps these "noncharacters" for a program's own use. They mark a stretch of a
# sentence, which each form of output then sets apart in its own way.
_LABEL, _CODE, _END = "\ufdd0", "\ufdd1", "\ufdd2"
_MARKED = re.compile(f"([{_LABEL}{_CODE}][^{_END}]*){_END}")


class Span(NamedTuple):
    text: str
    style: Literal["plain", "label", "code"]

    @property
    def unstyled(self) -> str:
        """A label of several words needs quotes, or it would run into its sentence."""
        if self.style == "code":
            return f"`{self.text}`"
        if self.style == "label" and " " in self.text:
            return f'"{self.text}"'
        return self.text


def as_label(name: str) -> str:
    """A name that a user chose, such as "my laptop", for use in a sentence."""
    return _LABEL + printable(name) + _END


def as_code(name: str) -> str:
    return _CODE + printable(name) + _END


def spans(text: str) -> list[Span]:
    found = []
    for part in _MARKED.split(text):
        if part.startswith(_LABEL):
            found.append(Span(printable(part[1:]), "label"))
        elif part.startswith(_CODE):
            found.append(Span(printable(part[1:]), "code"))
        elif part:
            found.append(Span(printable(part), "plain"))
    return found


def plain(text: str) -> str:
    """For outputs that have no bold type."""
    return "".join(span.unstyled for span in spans(text))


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


def verb(count: int, for_one: str, for_several: str) -> str:
    return for_one if count == 1 else for_several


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
