"""What we keep out of anything that people share: reports, pages and Markdown."""

from __future__ import annotations

import contextlib
import getpass
import platform
import re
import tempfile
from pathlib import Path
from typing import Any

_FOLDERS = re.compile(
    r"(?<![\w.])(?:[A-Za-z]:)?[\\/]+(?!\s)"  # the root of a whole path
    r"""(?:[^\\/\n]*[^\\/\s'"(][\\/]+)+"""  # a name does not end in a space
)
_QUOTED = re.compile(r"""(?<!\w)b?(['"]).*?\1(?!\w)""")


def public_cause(kind: str | None, cause: str) -> str:
    """Why some code failed. An exception's message may hold any value, so it goes."""
    if kind in ("raised", "crashed"):
        cause = cause.partition(": ")[0]
    return public_sentence(_QUOTED.sub("'...'", cause))


def public_sentence(text: str) -> str:
    """Free text, without any folder, the user's name or the host's."""
    text = _FOLDERS.sub("", text)
    private_names = [platform.node()]
    with contextlib.suppress(KeyError, OSError):
        private_names.append(getpass.getuser())
    for name in filter(None, private_names):
        text = re.sub(rf"(?<![\w-]){re.escape(name)}(?![\w-])", "...", text)
    return text


def public_name(text: str) -> str:
    """A test's id or a label must stay apart from others, so only our folders go."""
    if "/" not in text and "\\" not in text:
        return text
    stand_ins = {Path.cwd(): ".", Path.home(): "~", Path(tempfile.gettempdir()): "..."}
    for folder, stand_in in stand_ins.items():
        if folder.name:  # it is not the root
            pattern = r"[\\/]+".join(map(re.escape, re.split(r"[\\/]", str(folder))))
            text = re.sub(rf"(?<![\w.]){pattern}(?![\w.-])", stand_in, text)
    return text


def public_document(document: dict[str, Any]) -> dict[str, Any]:
    """A report of ours, as JSON."""
    header = dict(document["monte"])
    failures = header.get("failures", {})
    header["failures"] = {
        name: _public_failure(failure, header["workload"]["noun"])
        for name, failure in failures.items()
    }
    header["failed"] = {
        name: words.removesuffix(failures[name]["cause"])
        + header["failures"][name]["cause"]
        for name, words in header.get("failed", {}).items()
    }
    header["skipped"] = {
        name: public_sentence(reason) for name, reason in header["skipped"].items()
    }
    public: dict[str, Any] = _with_public_names(document | {"monte": header})
    return public


def _public_failure(failure: dict[str, str], noun: str) -> dict[str, str]:
    if noun == "backend":  # it is given only cards, so it has no value to give away
        return failure | {"cause": public_sentence(failure["cause"])}
    return failure | {"cause": public_cause(failure["kind"], failure["cause"])}


def _with_public_names(value: object) -> Any:  # noqa: ANN401
    if isinstance(value, str):
        return public_name(value)
    if isinstance(value, list):
        return [_with_public_names(each) for each in value]
    if isinstance(value, dict):
        return {
            _with_public_names(key): _with_public_names(each)
            for key, each in value.items()
        }
    return value
