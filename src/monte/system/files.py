"""Output files: checked before the work starts, and written whole or not at all."""

import itertools
import os
import secrets
import shutil
import stat
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from monte.system import signals
from monte.system.errors import UsageError

PICTURES = (".png", ".svg", ".pdf")
_OTHER_PICTURES = (".jpg", ".jpeg", ".gif", ".webp")
_DOCUMENTS = (".csv", ".md", ".py", ".xlsx", ".docx")
_BEFORE_TEXT = b"\xef\xbb\xbf\xff\xfe\0 \t\r\n"  # byte-order marks and white space


def check_writable(path: Path) -> None:
    with _writing(path):
        with suppress(FileNotFoundError):
            _check_replaceable(path)
        # Not tempfile: on Windows it retries for hours in a folder it may not write.
        draft = _draft_for(path)
        draft.touch(exist_ok=False)
        draft.unlink()


def check_picture(path: Path) -> None:
    if path.suffix.lower() not in PICTURES:
        raise UsageError(f"--plot must end in .png, .svg or .pdf, not {path.name!r}")
    _check_not_a_report(path)


def picture_format(path: Path) -> str:
    return path.suffix.lower().removeprefix(".")


def check_page(path: Path) -> None:
    if path.suffix.lower() in PICTURES + _OTHER_PICTURES + _DOCUMENTS:
        raise UsageError(
            f"--html must end in .html, not {path.name!r}; --plot draws a chart"
        )
    _check_not_a_report(path)
    start = _first_bytes(path).lstrip(_BEFORE_TEXT).lower()
    if start and not start.startswith((b"<!doctype html", b"<html")):
        raise UsageError(f"will not write over {path}: it is not a page")


def check_report(path: Path) -> None:
    check_writable(path)
    start = _first_bytes(path)
    if start and b'"machine_info"' not in start:
        raise UsageError(f"will not write over {path}: it is not a report")


def make_folder(folder: Path) -> None:
    with _writing(folder):
        folder.mkdir(parents=True, exist_ok=True)


def holds_timings(report: Path) -> bool:
    return report.is_file() and b'"stats"' in report.read_bytes()


def write_whole(path: Path, content: bytes) -> Path:
    write_together({path: content})
    return path


def write_together(contents: dict[Path, bytes]) -> None:
    """Replace all of the files or none. Each keeps its mode.

    What can fail, such as finding room on the disk, is over before any is replaced.
    """
    drafts = {path: _draft_for(path) for path in contents}
    with ExitStack() as stack:
        for path, draft in drafts.items():
            stack.callback(draft.unlink, missing_ok=True)
            with _writing(path):
                draft.touch()
                with suppress(FileNotFoundError):
                    _check_replaceable(path)
                    shutil.copymode(path, draft)
                draft.write_bytes(contents[path])
        with signals.postponed():
            for path, draft in drafts.items():
                with _writing(path):
                    draft.replace(os.path.realpath(path))


def write_new(path: Path, content: bytes) -> Path:
    """Write a file of this name, or of a numbered one if that is taken."""
    claimed = _claim_name(path)
    try:
        return write_whole(claimed, content)
    except BaseException:
        claimed.unlink()
        raise


@contextmanager
def short_temporary_folder() -> Iterator[Path]:
    """To be a child's TMPDIR. A socket's whole path must fit in about 100 bytes.

    The usual folder takes half of those on macOS, so /tmp stands in for it wherever
    both are on one disk.
    """
    parent = Path(tempfile.gettempdir())
    short = Path("/tmp")
    if os.access(short, os.W_OK) and short.stat().st_dev == parent.stat().st_dev:
        parent = short
    with tempfile.TemporaryDirectory(
        "", "", parent, ignore_cleanup_errors=True
    ) as name:
        yield Path(name)


def _claim_name(wanted: Path) -> Path:
    path = wanted
    numbers = itertools.count(2)
    while True:
        with _writing(path), suppress(FileExistsError):
            path.touch(exist_ok=False)
            return path
        stem = f"{wanted.stem}-{next(numbers)}"
        path = wanted.with_stem(stem)


def _check_replaceable(path: Path) -> None:
    mode = path.stat().st_mode
    if not stat.S_ISREG(mode):
        raise UsageError(f"cannot write {path}: it is a folder or a device, not a file")
    marked_writable = mode & 0o222  # which root too should respect
    if not (marked_writable and os.access(path, os.W_OK)):
        raise UsageError(f"cannot write {path}: it is read-only")


def _check_not_a_report(path: Path) -> None:
    check_writable(path)
    start = _first_bytes(path).lstrip(_BEFORE_TEXT)
    if path.suffix.lower() == ".json" or start.startswith(b"{"):
        raise UsageError(
            f"will not write over {path}: that is a report, or a report's name"
        )


def _first_bytes(path: Path) -> bytes:
    with _writing(path), suppress(FileNotFoundError), path.open("rb") as file:
        return file.read(4096)
    return b""


def _draft_for(path: Path) -> Path:
    real = Path(os.path.realpath(path))
    return real.with_name(f".{secrets.token_hex(8)}.tmp")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise UsageError(f"cannot write {path}: its folder does not exist") from None
    except OSError as error:
        cause = error.strerror or str(error)
        raise UsageError(f"cannot write {path}: {cause.lower()}") from None
