"""From the names on a command line to reports, whichever editor or shell saved them."""

import json
import os
import re
from dataclasses import replace
from pathlib import Path

from monte.reports.findings import Caution, Finding
from monte.reports.model import Report
from monte.reports.read.labels import default_label, unique_labels
from monte.reports.read.parse import NewerFormatError, parse
from monte.reports.read.pool import pooled
from monte.system.errors import UsageError

MAX_BYTES = 256_000_000
MAX_REASONS_SHOWN = 3  # for a folder in which no file is a report


def load_reports(
    paths: list[Path],
    pool: bool = False,
) -> tuple[list[Report], list[Finding]]:
    """The reports, each with a label of its own, and the files that were skipped.

    A folder gives a report for each file in it or, with `pool`, one for them all.
    """
    reports: list[Report] = []
    strays: list[Finding] = []
    for path in paths:
        if not path.is_dir():
            reports.append(load(path))
            continue
        runs, skipped = _load_folder(path)
        if pool:
            runs, copies = _without_copies(runs)
            skipped += copies
            reports.append(_pool_folder(path, runs))
        else:
            reports += runs
        strays += [Finding(Caution.STRAY_FILE, detail=why) for why in skipped]
    return _with_unique_labels(reports), strays


def load(file: Path) -> Report:
    """The report in a file, or else a UsageError that names the file."""
    try:
        report = parse(_read_json(file), default_label(file))
    except OSError as error:
        # Windows has words of its own for the same causes.
        cause = os.strerror(error.errno) if error.errno else str(error)
        raise UsageError(f"{file}: {cause.lower()}") from None
    except UsageError as error:
        same_kind = type(error)  # so that a NewerFormatError stays one
        raise same_kind(f"{file}: {error}") from None
    return replace(report, path=str(file))


def _load_folder(folder: Path) -> tuple[list[Report], list[str]]:
    """A folder's reports, and why each other JSON file in it is not one.

    A report in a newer format is an error, and so is a folder with no report.
    """
    reports = []
    skipped = []
    for file in sorted(folder.rglob("*"), key=_natural_order):
        if file.suffix.lower() != ".json" or not file.is_file():
            continue
        try:
            reports.append(load(file))
        except NewerFormatError:
            raise
        except UsageError as error:
            skipped.append(str(error))
    if reports:
        return reports, skipped
    if skipped:
        raise UsageError("; ".join(skipped[:MAX_REASONS_SHOWN]))
    raise UsageError(f"{folder}: the folder holds no .json file")


def _without_copies(runs: list[Report]) -> tuple[list[Report], list[str]]:
    """Each run once, and why the others are left out. A copy would hide the noise."""
    originals: dict[str, Report] = {}
    copies = []
    for run in runs:
        content = json.dumps(run.saved, sort_keys=True)
        original = originals.setdefault(content, run)
        if original is not run:
            copies.append(f"{run.path}: it is the same run as {original.path}")
    return list(originals.values()), copies


def _pool_folder(folder: Path, runs: list[Report]) -> Report:
    if len({run.workload.title for run in runs}) > 1:
        raise UsageError(
            f"{folder}: its files measure different work, so cannot be pooled"
        )
    return replace(pooled(runs), label=default_label(folder), path=str(folder))


def _with_unique_labels(reports: list[Report]) -> list[Report]:
    paths = [Path(report.path) for report in reports]
    labels = unique_labels([report.label for report in reports], paths)
    return [
        replace(report, label=label)
        for report, label in zip(reports, labels, strict=True)
    ]


def _natural_order(file: Path) -> list[list[str | int]]:
    """A key by which run2 comes before run10."""
    key = []
    for name in (*file.parent.parts, file.stem):
        pieces: list[str | int] = []
        for piece in re.split("([0-9]+)", name.casefold()):
            is_number = re.match("[0-9]", piece)
            pieces.append(int(piece) if is_number else piece)
        key.append(pieces)
    return key


def _read_json(file: Path) -> object:
    content = _read_within_limit(file)
    try:
        return json.loads(content)
    except UnicodeDecodeError:
        raise UsageError("not a report: it is not whole UTF-8 or UTF-16 text") from None
    except RecursionError:
        raise UsageError("not a report: it is nested too deeply") from None
    except json.JSONDecodeError as error:
        raise UsageError(_why_not_json(error)) from None
    except ValueError as error:  # such as a number with thousands of digits
        raise UsageError(str(error)) from None


def _read_within_limit(file: Path) -> bytes:
    if file.stat().st_size <= MAX_BYTES:
        with file.open("rb") as stream:  # a pipe does not tell its size
            content = stream.read(MAX_BYTES + 1)
        if len(content) <= MAX_BYTES:
            return content
    raise UsageError(f"larger than the limit of {MAX_BYTES // 10**6} MB")


def _why_not_json(error: json.JSONDecodeError) -> str:
    text = error.doc.strip()
    where = f"line {error.lineno}, column {error.colno}"
    if not text:
        return "the file is empty"
    if text.startswith("{"):
        return f"truncated or damaged JSON ({where})"
    return f"not a JSON report ({where})"
