"""Results go to stdout; progress and warnings go to stderr."""

import json
import sys
from typing import TYPE_CHECKING, Any

from monte.display.text import printable

if TYPE_CHECKING:
    from monte.display.document import Section
    from monte.reports.render.outline import ForTerminal


def emit(text: str) -> None:
    sys.stdout.write(text)


def emit_json(document: dict[str, Any]) -> None:
    emit(json.dumps(document, indent=2, allow_nan=False) + "\n")


def emit_sections(sections: list["Section"]) -> None:
    from monte.display import terminal

    emit(terminal.render(sections).lstrip("\n"))


def emit_outline(parts: "ForTerminal") -> None:
    from monte.display import terminal

    emit_sections(parts.details)
    warn(parts.warnings)
    emit(terminal.render([parts.answer]))


def warn(notes: list[str]) -> None:
    from monte.display import terminal

    sys.stderr.write(terminal.render_warnings(notes))


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(cause: str) -> None:
    tell(f"monte: {cause}")
