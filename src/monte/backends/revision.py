"""A name for the state of some code, the same on every machine that has that code."""

import hashlib
import sys
from collections.abc import Iterable
from pathlib import Path


def digest(files: Iterable[Path]) -> str:
    texts = sorted(file.read_bytes().replace(b"\r\n", b"\n") for file in files)
    return hashlib.sha256(b"".join(texts)).hexdigest()[:12]


def revision_of(*backends: type) -> str:
    """Of the files that define these classes and their bases, and of those that they name."""
    files = set()
    for base in {base for backend in backends for base in backend.__mro__}:
        if name := getattr(sys.modules.get(base.__module__), "__file__", None):
            module = Path(name)
            source = module.with_name(module.name.partition(".")[0] + ".pyx")
            files.add(source if source.exists() else module)
            files.update(*map(module.parent.glob, vars(base).get("_sources", ())))
    return digest(file for file in files if file.is_file())
