"""Results go to stdout; progress and warnings go to stderr."""

import json
import sys
from collections.abc import Mapping

from monte.display.content import Answer, Section
from monte.display.progress import tell
from monte.display.text import plain


def emit_json(document: Mapping[str, object]) -> None:
    print(json.dumps(document, indent=2, allow_nan=False))


def emit_sections(sections: list[Section]) -> None:
    sys.stdout.write(_for_stdout(sections).lstrip("\n"))


def emit_answer(answer: Answer, full: bool, full_option: str = "--full") -> None:
    from monte.display import terminal

    before, warnings, after = terminal.outline(answer, full, full_option)
    emit_sections(before)
    warn(warnings)
    sys.stdout.write(_for_stdout(after))


def _for_stdout(sections: list[Section]) -> str:
    from monte.display import terminal

    return terminal.render(sections, styled=sys.stdout.isatty())


def warn(warnings: list[str]) -> None:
    from monte.display import terminal

    sys.stderr.write(terminal.render(terminal.warning_sections(warnings)))


def complain(cause: str) -> None:
    tell(f"monte: {plain(cause)}")
