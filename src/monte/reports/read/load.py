"""From the names on a command line to reports, whatever editor or shell saved the files."""

import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from monte.reports.model import Finding, Report
from monte.reports.read.labels import default_label, unique_labels
from monte.reports.read.parse import NewerFormat, parse
from monte.reports.read.pool import pooled

MAX_BYTES = 256_000_000


def load_reports(paths: list[Path], pool: bool = False) -> tuple[list[Report], list[Finding]]:
    """The reports, each with a label that no other has, and why any stray file was skipped."""
    reports: list[Report] = []
    strays: list[Finding] = []
    for path in paths:
        if not path.is_dir():
            reports.append(load(path))
        elif pool:
            runs = _load_folder(path, strays)
            if len({run.workload.title for run in runs}) > 1:
                raise ValueError(f"{path}: its files measure different work, so cannot be pooled")
            reports.append(replace(pooled(runs), label=default_label(path), path=str(path)))
        else:
            reports += _load_folder(path, strays)
    labels = unique_labels([r.label for r in reports], [Path(r.path) for r in reports])
    return [replace(r, label=label) for r, label in zip(reports, labels, strict=True)], strays


def load(file: Path) -> Report:
    try:
        return replace(parse(_document(file), default_label(file)), path=str(file))
    except OSError as error:
        raise ValueError(f"{file}: {(error.strerror or str(error)).lower()}") from None
    except ValueError as error:
        error.args = (f"{file}: {error}",)
        raise


def _load_folder(folder: Path, strays: list[Finding]) -> list[Report]:
    files = [x for x in folder.rglob("*") if x.suffix.lower() == ".json" and x.is_file()]
    reports, skipped = [], []
    for file in sorted(files, key=_as_people_count):
        try:
            reports.append(load(file))
        except NewerFormat:
            raise
        except ValueError as error:
            skipped.append(str(error))
    if not reports:
        raise ValueError("; ".join(skipped[:3]) or f"{folder}: the folder holds no .json file")
    strays += [Finding("stray", detail=why) for why in skipped]
    return reports


def _as_people_count(file: Path) -> list[list[Any]]:
    """So that run2 comes before run10."""
    parts = (re.split("([0-9]+)", part.casefold()) for part in file.with_suffix("").parts)
    return [[int(x) if i % 2 else x for i, x in enumerate(part)] for part in parts]


def _document(file: Path) -> Any:
    with file.open("rb") as stream:  # a pipe does not tell its size
        content = stream.read(MAX_BYTES + 1) if file.stat().st_size <= MAX_BYTES else None
    if content is None or len(content) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        return json.loads(content)
    except UnicodeDecodeError:
        raise ValueError("not a report: it is not whole UTF-8 or UTF-16 text") from None
    except RecursionError:
        raise ValueError("not a report: it is nested too deeply") from None
    except json.JSONDecodeError as error:
        if not (text := error.doc.strip()):
            raise ValueError("the file is empty") from None
        cause = "truncated or damaged JSON" if text[0] == "{" else "not a JSON report"
        raise ValueError(f"{cause} (line {error.lineno}, column {error.colno})") from None
