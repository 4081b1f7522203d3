"""Output files: checked before the work starts, and written whole or not at all."""

import itertools
import secrets
import tempfile
from pathlib import Path


def check_writable(path: Path) -> None:
    if path.exists() and not path.is_file():
        raise ValueError(f"cannot write {path}: it is a folder or a device, not a file")
    try:
        tempfile.TemporaryFile(dir=path.resolve().parent).close()
    except OSError as error:
        missing = isinstance(error, FileNotFoundError)
        cause = "its folder does not exist" if missing else error.strerror
        raise ValueError(f"cannot write {path}: {cause}") from None


def check_not_a_report(path: Path) -> None:
    start = _start(path).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if path.suffix.lower() == ".json" or start.startswith(b"{"):
        raise ValueError(f"will not write over {path}: that is a report, or a report's name")


def check_only_a_report(path: Path) -> None:
    start = _start(path)
    if start and b'"machine_info"' not in start:
        raise ValueError(f"will not write over {path}: it is not a report")


def _start(path: Path) -> bytes:
    if not path.is_file():
        return b""
    with path.open("rb") as file:
        return file.read(4096)


def write_whole(path: Path, content: bytes) -> None:
    path = path.resolve()
    draft = path.with_name(f".{secrets.token_hex(8)}.tmp")
    try:
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def claim_new(path: Path) -> Path:
    """Create an empty file of this name, or of a numbered one if that is taken."""
    name, copies = path, itertools.count(2)
    while True:
        try:
            name.touch(exist_ok=False)
        except FileExistsError:
            name = path.with_stem(f"{path.stem}-{next(copies)}")
        else:
            return name
