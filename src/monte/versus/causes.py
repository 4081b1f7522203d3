"""Why a benchmark is slower: the functions whose time grew between two profiles."""

from collections import defaultdict
from pathlib import Path

from monte.measure.worker.messages import FunctionTime, Profile
from monte.projects.sides import Side, have_same_content
from monte.schema import Cause, Slowdown

MOST_CAUSES = 5
LEAST_SHARE = 0.05  # of the growth; a smaller one is within a profile's own noise
# Profiling changes the times. If it shows less of the growth than this, it missed it.
LEAST_CONFIRMED = 0.5

Key = tuple[str, str]  # a function's file, as the user knows it, and its name


def explain(
    profiles: list[Profile], sides: list[Side], timed_growth: float
) -> Slowdown:
    """`timed_growth` is in seconds a call, without the profiler."""
    before, after = map(_by_function, profiles, sides)
    growths = {}
    for key, function in after.items():
        earlier = before.get(key)
        if _could_be_a_cause(earlier, function):
            growths[key] = function.seconds - (earlier.seconds if earlier else 0.0)

    net_growth = profiles[1].seconds - profiles[0].seconds
    if net_growth < LEAST_CONFIRMED * timed_growth:
        return Slowdown()
    # Where work has moved, one function can grow by more than the whole.
    explained = sum(growth for growth in growths.values() if growth > 0)
    total = max(net_growth, explained)
    largest = sorted(growths, key=growths.__getitem__, reverse=True)[:MOST_CAUSES]
    causes = [
        _cause(key, before.get(key), after[key], growths[key] / total)
        for key in largest
        if growths[key] / total >= LEAST_SHARE
    ]
    return Slowdown(causes, elsewhere=1 - explained / total)


def _could_be_a_cause(before: FunctionTime | None, after: FunctionTime) -> bool:
    """The same code, called as often, is slower only for what it calls or is given."""
    if before is None or not have_same_content(Path(before.file), Path(after.file)):
        return True
    return after.calls > before.calls or after.inner_calls > before.inner_calls


def _cause(
    key: Key, before: FunctionTime | None, after: FunctionTime, share: float
) -> Cause:
    file, function = key
    return Cause(
        function,
        file,
        after.line,
        share,
        calls=[before.calls if before else 0, after.calls],
        seconds=[before.seconds if before else 0, after.seconds],
    )


def _by_function(profile: Profile, side: Side) -> dict[Key, FunctionTime]:
    """Namesakes, such as a property's getter and setter, are numbered in order."""
    namesakes = defaultdict(list)
    for function in sorted(profile.functions, key=lambda each: each.line):
        namesakes[_public_path(function.file, side), function.function].append(function)
    found = {}
    for (file, name), functions in namesakes.items():
        for index, function in enumerate(functions):
            found[file, f"{name} ({index + 1})" if index else name] = function
    return found


def _public_path(file: str, side: Side) -> str:
    folders = [side.project, *side.code_folders]
    holder = next(folder for folder in folders if Path(file).is_relative_to(folder))
    return Path(file).relative_to(holder).as_posix()
