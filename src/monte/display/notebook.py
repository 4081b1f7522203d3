"""Sections as a fragment of HTML, which takes its looks from the notebook that shows it."""

from html import escape

from monte.display.document import Section, Table
from monte.display.text import printable


def render(sections: list[Section]) -> str:
    parts = []
    for section in sections:
        parts += [f"<h4>{_text(section.title)}</h4>"] * bool(section.title)
        parts += [
            _table(x) if isinstance(x, Table) else f"<p>{_text(x)}</p>" for x in section.blocks
        ]
    # The classes keep MathJax away from names with dollar signs in them.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def _table(table: Table) -> str:
    def line(tag: str, cells: list[str]) -> str:
        sides = ("left" if i < table.text_columns else "right" for i in range(len(cells)))
        drawn = (
            f'<{tag} style="text-align:{side}">{_text(x)}</{tag}>'
            for x, side in zip(cells, sides, strict=True)
        )
        return f"<tr>{''.join(drawn)}</tr>"

    body = "".join(line("td", row) for row in table.rows)
    return f"<table><thead>{line('th', table.headers)}</thead><tbody>{body}</tbody></table>"


def _text(text: str) -> str:
    return escape(printable(text))
