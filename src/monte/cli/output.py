"""Results go to stdout; progress and warnings go to stderr."""

import json
import sys
from typing import Any

from monte.display import terminal
from monte.display.document import Section
from monte.display.text import printable


def emit_json(document: dict[str, Any]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def emit_sections(sections: list[Section]) -> None:
    sys.stdout.write(terminal.render(sections).lstrip("\n"))


def emit_outline(parts: terminal.Outline) -> None:
    emit_sections(parts.details)
    warn(parts.warnings)
    sys.stdout.write(terminal.render(parts.answer))


def warn(notes: list[str]) -> None:
    sys.stderr.write(terminal.render(terminal.warned(notes)))


def tell(message: str) -> None:
    print(printable(message), file=sys.stderr)


def complain(cause: str) -> None:
    tell(f"monte: {cause}")
