"""A name for the state of some code, which comments and layout do not change."""

import ast
import hashlib
import io
import re
import sys
import tokenize
from collections.abc import Iterator
from pathlib import Path

_C_COMMENT_OR_SPACE = re.compile(r"/\*.*?\*/|//[^\n]*|\\\n|\s", re.DOTALL)
_DIRECTIVE = re.compile(r"#\s*(cython|distutils)\s*:")

# Moving a file changes the imports that name it, and so a digest, but no timed code.
# Such a backend keeps its released digest, so that its reports stay comparable.
RELEASED_AS = {
    "d0b416cc00c85163": "2cd13618cdf050c1",  # python-tuned
    "43711a3b7eff89ff": "e205e7be24a31b72",  # numpy-tuned
    "a30a78ac7cb5622d": "79797c518b6399ef",  # numba
    "da641ad87b0d33f4": "3df0184a9fdb59e0",  # numba-tuned
    "8e4beff902921956": "92904ac45b02d886",  # cython-tuned
}


def revision_of(*backends: type) -> str:
    code = sorted(map(code_in, source_files(*backends)))
    digest = hashlib.sha256(b"".join(code)).hexdigest()[:16]
    return RELEASED_AS.get(digest, digest)


def source_files(*backends: type) -> set[Path]:
    """The files that define these classes and their bases, and those they name."""
    return {
        file
        for backend in backends
        for base in backend.__mro__
        for file in _files_of(base)
        if file.is_file()
    }


def _files_of(kind: type) -> list[Path]:
    path = getattr(sys.modules.get(kind.__module__), "__file__", None)
    if not path:
        return []
    module = Path(path)
    # A compiled module differs from machine to machine, and its source does not.
    cython_source = module.with_name(module.name.partition(".")[0] + ".pyx")
    files = [cython_source if cython_source.exists() else module]
    for pattern in vars(kind).get("_sources", ()):
        files += module.parent.glob(pattern)
    return files


def code_in(file: Path) -> bytes:
    content = file.read_bytes()
    if file.suffix == ".py":
        return " ".join(_python_syntax(ast.parse(content))).encode()
    if file.suffix == ".pyx":
        return " ".join(_cython_tokens(content)).encode()
    if file.suffix == ".h":
        return _C_COMMENT_OR_SPACE.sub("", file.read_text("utf-8")).encode()
    return content


def _python_syntax(node: object) -> Iterator[str]:
    """Like ast.dump, less docstrings and the empty fields that new Pythons add."""
    if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant):
        return
    if isinstance(node, list):
        for each in node:
            yield from _python_syntax(each)
    elif isinstance(node, ast.AST):
        yield f"{type(node).__name__}("
        for name, value in ast.iter_fields(node):
            if inner := list(_python_syntax(value)):
                yield from [name, *inner]
        yield ")"
    elif node is not None:
        yield ascii(node)


def _cython_tokens(source: bytes) -> Iterator[str]:
    """Python's parser refuses Cython, but its tokenizer does not."""
    for token in tokenize.tokenize(io.BytesIO(source).readline):
        is_comment = token.type == tokenize.COMMENT and not _DIRECTIVE.match(
            token.string
        )
        if token.type in (tokenize.INDENT, tokenize.DEDENT):
            yield tokenize.tok_name[token.type]
        elif token.string.strip() and not is_comment and token.string[:3] != '"""':
            yield token.string.strip()
