"""Output files: checked before the work starts, and written whole or not at all."""

import itertools
import os
import secrets
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PICTURES = (".png", ".svg", ".pdf")
_NOT_PAGES = (*PICTURES, ".jpg", ".jpeg", ".gif", ".webp", ".csv", ".md", ".py", ".xlsx", ".docx")


def check_writable(path: Path) -> None:
    with _writing(path):
        with suppress(FileNotFoundError):
            mode = path.stat().st_mode
            if not stat.S_ISREG(mode):
                raise ValueError(f"cannot write {path}: it is a folder or a device, not a file")
            if not (mode & 0o222 and os.access(path, os.W_OK)):  # root too respects the mark
                raise ValueError(f"cannot write {path}: it is read-only")
        # Not tempfile, which on Windows retries for hours in a folder that it may not write.
        (draft := _draft_for(path)).touch(exist_ok=False)
        draft.unlink()


def check_picture(path: Path) -> str:
    """The kind of picture that the name asks for."""
    if path.suffix.lower() not in PICTURES:
        raise ValueError(f"--plot must end in .png, .svg or .pdf, not {path.name!r}")
    _check_not_a_report(path)
    return path.suffix.lower()[1:]


def check_page(path: Path) -> None:
    if path.suffix.lower() in _NOT_PAGES:
        raise ValueError(f"--html must end in .html, not {path.name!r}; --plot draws a chart")
    _check_not_a_report(path)


def check_report(path: Path) -> None:
    if (start := _start(path)) and b'"machine_info"' not in start:
        raise ValueError(f"will not write over {path}: it is not a report")


def _check_not_a_report(path: Path) -> None:
    start = _start(path).lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")
    if path.suffix.lower() == ".json" or start.startswith(b"{"):
        raise ValueError(f"will not write over {path}: that is a report, or a report's name")


def _start(path: Path) -> bytes:
    """Of the file that would be replaced."""
    check_writable(path)
    with _writing(path), suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(4096)
    return b""


def write_whole(path: Path, content: bytes) -> Path:
    with _writing(path):
        draft = _draft_for(path)
        try:
            draft.write_bytes(content)
            draft.replace(os.path.realpath(path))
        finally:
            draft.unlink(missing_ok=True)
    return path


def write_new(path: Path, content: bytes) -> Path:
    """Write a file of this name, or of a numbered one if that is taken."""
    for copy in itertools.count(1):
        name = path.with_stem(f"{path.stem}-{copy}") if copy > 1 else path
        with _writing(name), suppress(FileExistsError):
            name.touch(exist_ok=False)
            break
    try:
        return write_whole(name, content)
    except BaseException:
        name.unlink()
        raise


def _draft_for(path: Path) -> Path:
    return Path(os.path.realpath(path)).with_name(f".{secrets.token_hex(8)}.tmp")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise ValueError(f"cannot write {path}: its folder does not exist") from None
    except OSError as error:
        raise ValueError(f"cannot write {path}: {(error.strerror or str(error)).lower()}") from None
