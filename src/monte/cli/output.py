"""Results go to stdout; progress and warnings go to stderr."""

import json
import sys
from collections.abc import Mapping

from monte.display import terminal
from monte.display.document import Section
from monte.display.progress import tell


def emit_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def emit_sections(sections: list[Section]) -> None:
    sys.stdout.write(terminal.render(sections).lstrip("\n"))


def emit_outline(outline: terminal.Outline) -> None:
    emit_sections(outline.details)
    warn(outline.warnings)
    sys.stdout.write(terminal.render(outline.answer))


def warn(warnings: list[str]) -> None:
    sys.stderr.write(terminal.render(terminal.warning_sections(warnings)))


def complain(cause: str) -> None:
    tell(f"monte: {cause}")
