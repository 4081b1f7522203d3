"""A name for the state of some code, the same on every machine that has that code."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path


def digest(files: Iterable[Path]) -> str:
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"".join(texts)).hexdigest()[:12]


def revision_of(*backends: type) -> str:
    """Of the files that define these classes and their bases, and those they name."""
    files = set()
    for backend in backends:
        for base in backend.__mro__:
            files.update(_files_of(base))
    return digest(file for file in files if file.is_file())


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
