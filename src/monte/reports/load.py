"""From the names on a command line to reports, whatever editor or shell saved the files."""

import json
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

from monte.reports.model import Report
from monte.reports.read import parse
from monte.text import distinct

MAX_BYTES = 256_000_000
MAX_DEPTH = 64
_TOO_DEEP = f"nested more than {MAX_DEPTH} deep"


def report_files(paths: list[Path]) -> list[Path]:
    """The paths in the order given, with each folder replaced by its JSON files, by name."""
    files = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
        elif found := sorted(p for p in path.rglob("*") if p.suffix.lower() == ".json"):
            files += filter(Path.is_file, found)
        else:
            raise ValueError(f"{path}: the folder holds no .json file")
    return files


def load_reports(files: list[Path]) -> list[Report]:
    """Read the files, and give each report a label that no other has."""
    reports = [load(file) for file in files]
    labels = [report.label for report in reports]
    for details in ([file.stem for file in files], [file.resolve().parent.name for file in files]):
        kinds = Counter(label for label, _ in set(zip(labels, details, strict=True)))
        labels = [
            f"{label} ({extra})" if kinds[label] > 1 and extra != label else label
            for label, extra in zip(labels, details, strict=True)
        ]
    return [replace(r, label=label) for r, label in zip(reports, distinct(labels), strict=True)]


def load(file: Path) -> Report:
    try:
        return parse(_document(file), file.stem)
    except OSError as error:
        raise ValueError(f"{file}: {(error.strerror or str(error)).lower()}") from None
    except ValueError as error:
        raise ValueError(f"{file}: {error}") from None


def _document(file: Path) -> Any:
    content = b""
    if file.stat().st_size <= MAX_BYTES:
        with file.open("rb") as stream:
            content = stream.read(MAX_BYTES + 1)  # a pipe does not tell its size
    if max(file.stat().st_size, len(content)) > MAX_BYTES:
        raise ValueError(f"larger than the limit of {MAX_BYTES // 10**6} MB")
    try:
        text = content.decode(json.detect_encoding(content))
        if not text.strip():
            raise ValueError("the file is empty")
        document = json.loads(text)
    except UnicodeDecodeError:
        raise ValueError("not a report: it is not whole UTF-8 or UTF-16 text") from None
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        cause = "truncated or damaged JSON" if text.lstrip()[0] == "{" else "not a JSON report"
        raise ValueError(f"{cause} (line {error.lineno}, column {error.colno})") from None
    _check_depth(document)
    return document


def _check_depth(document: Any) -> None:
    level = [document] if isinstance(document, dict | list) else []
    for _ in range(MAX_DEPTH):
        contents = (item.values() if type(item) is dict else item for item in level)
        level = [x for values in contents for x in values if type(x) is dict or type(x) is list]
    if level:
        raise ValueError(_TOO_DEEP)
