"""Short names for reports, which tell them apart by whatever differs in their paths."""

import re
from collections import defaultdict
from pathlib import Path

from monte.display.text import distinct

LONG_NAME = 24  # characters

# As --benchmark-autosave names a file: a counter, a commit, a date and a time.
_AUTOSAVED = re.compile(
    r"(?P<short>\d+_(?:[0-9a-f]{8}|unversioned))[0-9a-f]*_\d{8}_\d{6}(_uncommit.*)?"
)
# As we name a file when the user does not.
_OURS = re.compile(r"monte-(\d{4})(\d\d)(\d\d)-(\d\d)(\d\d)\d\d")
_WORD = re.compile(r"[^-_. ]+[-_. ]*|[-_. ]+")  # with any separators after it


def _name_of(path: Path) -> str:
    if path.is_dir():
        return path.resolve().name
    return path.stem


def default_label(path: Path) -> str:
    """The file's or folder's name, made easier to read if a program chose it."""
    name = _name_of(path)
    autosaved = _AUTOSAVED.fullmatch(name)
    if autosaved:
        return autosaved["short"]
    if ours := _OURS.fullmatch(name):
        return ours.expand(r"report of \1-\2-\3 \4:\5")
    return name


def unique_labels(labels: list[str], paths: list[Path]) -> list[str]:
    """The labels, shortened, with a part of the path added to any that repeat.

    Any that are still alike are numbered.
    """
    labels = _shortened(labels, paths)
    namesakes = defaultdict(list)
    for index, label in enumerate(labels):
        namesakes[label].append(index)
    for label, indices in namesakes.items():
        details = _telling_names([paths[index] for index in indices])
        for index, detail in zip(indices, details, strict=True):
            if detail not in ("", label):
                labels[index] = f"{label} ({detail})"
    return distinct(labels)


def _shortened(labels: list[str], paths: list[Path]) -> list[str]:
    """The labels, with long file names losing the words that all begin or end with."""
    file_names = [_name_of(path) for path in paths]
    used_as_labels = [name for name in file_names if name in labels]
    long_ones = [name for name in used_as_labels if len(name) > LONG_NAME]
    own_words = _without_shared_ends([_WORD.findall(name) for name in long_ones])
    short = {
        name: "".join(words).strip("-_. ")
        for name, words in zip(long_ones, own_words, strict=True)
    }
    return [short.get(label) or label for label in labels]


def _telling_names(paths: list[Path]) -> list[str]:
    """A folder or file name from each path that tells the paths apart.

    If no single name does, it is the whole stretch in which they differ.
    """
    routes = [[*path.resolve().parent.parts, default_label(path)] for path in paths]
    routes = _without_shared_ends(routes)
    names_needed = len({tuple(route) for route in routes})  # a path may be given twice
    shortest = min(len(route) for route in routes)
    for from_the_end in range(1, shortest + 1):
        names = [route[-from_the_end] for route in routes]
        if len(set(names)) == names_needed:
            return names
    return ["/".join(route) for route in routes]


def _without_shared_ends(lists: list[list[str]]) -> list[list[str]]:
    """The lists, less the words that they all begin with or all end with."""
    while _all_share(lists, 0):
        lists = [words[1:] for words in lists]
    while _all_share(lists, -1):
        lists = [words[:-1] for words in lists]
    return lists


def _all_share(lists: list[list[str]], position: int) -> bool:
    if not all(lists):
        return False
    found = {words[position] for words in lists}
    return len(found) == 1
