"""Results go to stdout; progress and warnings go to stderr."""

import json
import os
import sys
from typing import TYPE_CHECKING, Any

from monte.display.text import printable

if TYPE_CHECKING:
    from monte.display.document import Section
    from monte.reports.render.outline import ForTerminal


def emit(text: str) -> None:
    try:
        sys.stdout.write(text)
        sys.stdout.flush()
    except OSError as error:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        # A reader such as `head` has simply had enough, and our status still counts.
        if not isinstance(error, BrokenPipeError):
            raise ValueError(f"cannot write the results: {error.strerror}") from None


def emit_json(document: dict[str, Any]) -> None:
    emit(json.dumps(document, indent=2, allow_nan=False) + "\n")


def emit_sections(sections: list["Section"]) -> None:
    from monte.display import terminal

    emit(terminal.render(sections).lstrip("\n"))


def emit_outline(shown: "ForTerminal") -> None:
    from monte.display import terminal

    emit_sections(shown.details)
    warn(shown.warnings)
    emit(terminal.render([shown.answer]))


def warn(notes: list[str]) -> None:
    from monte.display import terminal

    sys.stderr.write(terminal.render_warnings(notes))


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(cause: str) -> None:
    tell(f"monte: {cause}")
