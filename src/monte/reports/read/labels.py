"""Short names for reports, which tell them apart by whatever differs in their paths."""

import re
from collections import defaultdict
from pathlib import Path

from monte.display.text import distinct

LONG = 24  # characters

_AUTOSAVED = re.compile(r"(\d+_(?:[0-9a-f]{8}|unversioned))[0-9a-f]*_\d{8}_\d{6}(_uncommit.*)?")


def default_label(path: Path) -> str:
    name = path.resolve().name if path.is_dir() else path.stem
    return found[1] if (found := _AUTOSAVED.fullmatch(name)) else name


def unique_labels(labels: list[str], paths: list[Path]) -> list[str]:
    long = [x for x in map(default_label, paths) if len(x) > LONG and x in labels]
    words = [re.findall(r"[^-_. ]+[-_. ]*|[-_. ]+", label) for label in long]
    short = {x: "".join(rest).strip("-_. ") for x, rest in zip(long, _unshared(words), strict=True)}
    labels = [short.get(label) or label for label in labels]

    namesakes = defaultdict(list)
    for index, label in enumerate(labels):
        namesakes[label].append(index)
    for label, indices in namesakes.items():
        places = [[*paths[i].resolve().parent.parts, default_label(paths[i])] for i in indices]
        for index, detail in zip(indices, _telling(places), strict=True):
            labels[index] = f"{label} ({detail})" if detail not in ("", label) else label
    return distinct(labels)


def _unshared(lists: list[list[str]]) -> list[list[str]]:
    """The lists without the start and the end that all of them have."""
    for end, rest in ((0, slice(1, None)), (-1, slice(-1))):
        while all(lists) and len({each[end] for each in lists}) == 1:
            lists = [each[rest] for each in lists]
    return lists


def _telling(paths: list[list[str]]) -> list[str]:
    """One name from each path that is enough to tell them apart, or else all that differs."""
    paths = _unshared(paths)
    for depth in range(1, min(map(len, paths)) + 1):
        names = [path[-depth] for path in paths]
        if len(set(names)) == len(set(map(tuple, paths))):
            return names
    return ["/".join(path) for path in paths]
