"""How much code a backend is: what its speed costs to write and to maintain."""

from functools import cache
from pathlib import Path

from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, String

from monte.measure.revision import source_files

_LANGUAGES = {".py": "python", ".pyx": "cython", ".h": "c"}


def lines_of_code(backend: type, interface: type) -> int | None:
    """In the files that its revision covers, less the `interface` that all share.

    It is None if any part has no source here, as a module compiled from Rust has not.
    """
    files = source_files(backend) - source_files(interface)
    if not files or any(file.suffix not in _LANGUAGES for file in files):
        return None
    return sum(map(lines_in, files))


@cache
def lines_in(file: Path) -> int:
    """The lines that hold more than white space, comments and docstrings."""
    lexer = get_lexer_by_name(_LANGUAGES[file.suffix])
    code = ""
    for kind, text in lexer.get_tokens(file.read_bytes()):
        is_comment = kind in Comment and kind not in Comment.Preproc  # as #define is
        if is_comment or kind in String.Doc:
            text = "\n" * text.count("\n")
        code += text
    return sum(1 for line in code.splitlines() if line.strip())
