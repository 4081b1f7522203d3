"""Where a long name may break between lines. No part of it is ever left out."""

import re

from rich.cells import cell_len, chop_cells

from monte.display.text import printable

# A test's name has no spaces, so a line may also break at its punctuation.
_UP_TO_PUNCTUATION = re.compile(r"\[?[^\s\[_:/,=-]+[\s_:/,=-]*|.")
_UP_TO_A_CAPITAL = re.compile(r".+?(?:(?<=[a-z])(?=[A-Z])|$)")


def pieces(text: str, longest: int) -> list[str]:
    """Cut where a line may break. A word is cut only if no line could hold it."""
    found = []
    for piece in _UP_TO_PUNCTUATION.findall(text):
        if cell_len(piece.rstrip()) <= longest:
            found.append(piece)
            continue
        for word in _UP_TO_A_CAPITAL.findall(piece):
            found += chop_cells(word, longest)
    return found


def folded(text: str, width: int) -> str:
    lines = [""]
    for piece in pieces(printable(text), width):
        extended = lines[-1] + piece
        if cell_len(extended.rstrip()) > width:
            lines.append("")
        lines[-1] += piece
    return "\n".join(line.strip() for line in lines)
