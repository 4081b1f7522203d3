"""A comparison as Markdown that fits a GitHub comment."""

from monte.display import markdown
from monte.display.document import Section
from monte.reports.analyse.comparison import Comparison
from monte.reports.analyse.gate import Gate
from monte.reports.render import outline

LIMIT = 65_536  # characters


def render(comparison: Comparison, gate: Gate | None) -> str:
    """The rows with the smallest changes make way, and are counted."""
    most_rows = len(comparison.matches)
    while True:
        text = _with_at_most(most_rows, comparison, gate)
        size = len(text.encode())  # never below its characters, however they count
        if size < LIMIT:
            return text
        if most_rows <= 1:
            return _cut_off(text)
        share_to_keep = min(0.9, LIMIT / size + 0.1)
        most_rows = max(1, int(most_rows * share_to_keep))


def _with_at_most(rows: int, comparison: Comparison, gate: Gate | None) -> str:
    sections = [
        Section("The answer", outline.first_screen(comparison, gate)),
        outline.what_was_measured(comparison),
    ]
    if warnings := outline.warnings(comparison):
        sections.append(Section("Warnings", warnings))
    parts = outline.for_page(comparison, gate, rows)
    if comparison.later:
        parts.pop(outline.FURTHER, None)
    for part in parts.values():
        sections += part
    return markdown.render(sections)


def _cut_off(text: str) -> str:
    room = LIMIT - 200
    fitting = text.encode()[:room].decode(errors="ignore")
    whole_lines = fitting.rpartition("\n")[0]
    lost = text.count("\n") - whole_lines.count("\n")
    note = f"{lost:,} more lines do not fit a comment. --csv and --html have all."
    return f"{whole_lines}\n\n{note}\n"
