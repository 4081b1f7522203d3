"""Why a benchmark is slower: the functions whose time grew between two profiles."""

from collections import Counter, defaultdict
from pathlib import Path

from monte.schema import Caller, Cause, Slowdown
from monte.versus.projects.sides import Side
from monte.versus.worker.messages import FunctionTime, Profile

MOST_CAUSES = 5
MOST = 0.5  # of the growth
SAME_CALLS = 1.01  # a benchmark with random input varies in its calls
LEAST_SHARE = 0.05  # of the growth; a smaller one is within a profile's own noise
# Profiling changes the times. If it shows less of the growth than this, it missed it.
LEAST_CONFIRMED = 0.5

Key = tuple[str, str]  # a function's file, as the user knows it, and its name
Functions = dict[Key, FunctionTime]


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
    by_caller: dict[Key, float] = defaultdict(float)
    for key, growth in growths.items():
        if (caller := _source_of_extra_calls(key, before, after, profiles)) != key:
            by_caller[caller] += growth / total
    main_caller = None
    for (file, name), share in by_caller.items():
        if share > MOST:
            main_caller = Caller(name, file, after[file, name].line)
    return Slowdown(causes, 1 - explained / total, main_caller)


def agreed(slowdowns: list[Slowdown]) -> Slowdown:
    """What repeated profiles have in common. Other work can distort any one of them."""
    if len(set(map(_culprit, slowdowns))) > 1:
        return Slowdown()
    first, *others = slowdowns
    causes = [
        cause
        for cause in first.causes
        if all(_key_of(cause) in map(_key_of, other.causes) for other in others)
    ]
    agree_on_the_caller = all(other.caller == first.caller for other in others)
    return Slowdown(
        causes,
        elsewhere=min(slowdown.elsewhere for slowdown in slowdowns),
        caller=first.caller if agree_on_the_caller else None,
    )


def _culprit(slowdown: Slowdown) -> Key | None:
    """The function that has most of the growth, if one has."""
    if slowdown.causes and slowdown.causes[0].share > MOST:
        return _key_of(slowdown.causes[0])
    return None


def _key_of(cause: Cause) -> Key:
    return cause.file, cause.function


def _source_of_extra_calls(
    key: Key, before: Functions, after: Functions, profiles: list[Profile]
) -> Key:
    """Up the chain of callers, to the first that is itself called no more often."""
    seen = set()
    while key not in seen and _is_called_more(before.get(key), after[key]):
        seen.add(key)
        extra = Counter(_callers_of(key, after, profiles[1]))
        extra.subtract(_callers_of(key, before, profiles[0]))
        extra.pop(key, None)  # its calls of itself
        if not +extra:
            break
        key = max(extra, key=extra.__getitem__)
    return key


def _callers_of(key: Key, functions: Functions, profile: Profile) -> dict[Key, float]:
    if key not in functions:
        return {}
    keys = {id(function): key for key, function in functions.items()}
    return {
        keys[id(profile.functions[place])]: calls
        for place, calls in functions[key].callers.items()
    }


def _is_called_more(before: FunctionTime | None, after: FunctionTime) -> bool:
    return before is None or after.calls > SAME_CALLS * before.calls


def _could_be_a_cause(before: FunctionTime | None, after: FunctionTime) -> bool:
    """The same code, called as often, is slower only for what it calls or is given."""
    return (
        before is None
        or before.source != after.source
        or _is_called_more(before, after)
    )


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


def _by_function(profile: Profile, side: Side) -> Functions:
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
