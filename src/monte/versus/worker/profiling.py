"""Where a benchmark's time goes, by the functions of the project.

A maintainer can change only their own code. So a function's time includes that of the
libraries and compiled code that it calls, and of its own lambdas and comprehensions.
"""

from __future__ import annotations

import ast
import cProfile
import functools
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from types import CodeType
from typing import NamedTuple

from .messages import FunctionTime, Profile

# How many callers up a library's seconds are passed. With recursion it would never end.
MOST_LEVELS = 200

Seconds = dict[CodeType, float]


class _Definition(NamedTuple):
    name: str  # with those of any classes and functions around it
    line: int
    lines: range  # from its first decorator on
    source: str = ""


class Profiler:
    def __init__(self, project_folders: list[str]) -> None:
        self._folders = project_folders
        self._profile = cProfile.Profile()
        self._own_seconds: Seconds = defaultdict(float)
        self._calls: dict[CodeType, int] = defaultdict(int)
        # For each function, its seconds when it was called by each other one.
        self._seconds_by_caller: dict[CodeType, Seconds] = defaultdict(
            lambda: defaultdict(float)
        )
        self._calls_between: Counter[tuple[CodeType, CodeType]] = Counter()

    def profiled(self, function: Callable[..., object]) -> Callable[..., object]:
        return functools.partial(self._run, function)

    def _run(
        self, function: Callable[..., object], /, *args: object, **kwargs: object
    ) -> object:
        """Like `Profile.runcall`, which in newer Pythons lets builtins back in."""
        self._profile.enable(builtins=False)
        try:
            return _benchmark_call(function, *args, **kwargs)
        finally:
            self._profile.disable()

    def begin_turn(self) -> None:
        self._profile.clear()

    def end_turn(self, fraction_running: float) -> None:
        """Add the profile of a turn, a short stretch of calls, to the totals.

        Its times are scaled to the fraction that was not spent waiting for a core.
        """
        for entry in self._profile.getstats():
            assert isinstance(entry.code, CodeType)  # as builtins are left out
            self._own_seconds[entry.code] += fraction_running * entry.inlinetime
            self._calls[entry.code] += entry.callcount
            for callee in entry.calls or ():
                assert isinstance(callee.code, CodeType)
                seconds = fraction_running * callee.totaltime
                self._seconds_by_caller[callee.code][entry.code] += seconds
                self._calls_between[entry.code, callee.code] += callee.callcount

    def result(self) -> Profile:
        """The time and calls of each function, for one call of the benchmark."""
        # We divide by this, and a test may never have called its benchmark.
        benchmark_calls = max(1, self._calls[_benchmark_call.__code__])
        seconds = self._charged_to_the_project()
        # A function's lambdas and comprehensions have code objects of their own.
        codes_by_function = defaultdict(list)
        for code in seconds:
            codes_by_function[code.co_filename, _definition_around(code)].append(code)

        # A profile refers to a caller by its index in `functions`.
        index_of = {
            code: index
            for index, codes in enumerate(codes_by_function.values())
            for code in codes
        }
        callers = self._calls_by_caller(index_of, benchmark_calls)

        functions = []
        for (file, definition), codes in codes_by_function.items():
            outermost = min(codes, key=_outermost_first)
            function = FunctionTime(
                file,
                definition.name,
                definition.line,
                definition.source,
                seconds=sum(seconds[code] for code in codes) / benchmark_calls,
                calls=self._calls[outermost] / benchmark_calls,
                callers=callers[outermost],
            )
            functions.append(function)
        return Profile(sum(self._own_seconds.values()) / benchmark_calls, functions)

    def _calls_by_caller(
        self, index_of: dict[CodeType, int], benchmark_calls: int
    ) -> dict[CodeType, dict[int, float]]:
        """Each function's calls for one call of the benchmark, by the caller's index.

        Only the project's functions have an index, so other callers are left out.
        """
        callers: dict[CodeType, dict[int, float]] = defaultdict(
            lambda: defaultdict(float)
        )
        for (caller, callee), calls in self._calls_between.items():
            if caller in index_of:
                callers[callee][index_of[caller]] += calls / benchmark_calls
        return callers

    def _charged_to_the_project(self) -> Seconds:
        """The seconds of each project function, with those of the libraries it calls.

        A library's time is passed up, one level of callers at a time, until it reaches
        the project. As in gprof, callers share it by how much of it each caused.
        """
        charged: Seconds = defaultdict(float)
        to_charge = self._own_seconds
        for _ in range(MOST_LEVELS):
            passed_up: Seconds = defaultdict(float)
            for code, seconds in to_charge.items():
                if self._is_the_projects(code.co_filename):
                    charged[code] += seconds
                    continue
                callers = self._seconds_by_caller[code]
                total = sum(callers.values()) or 1.0  # never divide by 0
                for caller, caused in callers.items():
                    passed_up[caller] += seconds * caused / total
            to_charge = passed_up
        return charged

    def _is_the_projects(self, file: str) -> bool:
        return file.endswith(".py") and file.startswith(tuple(self._folders))


def _benchmark_call(
    function: Callable[..., object], /, *args: object, **kwargs: object
) -> object:
    """Call from Python, so that a compiled function's time shows in the profile."""
    return function(*args, **kwargs)


def _outermost_first(code: CodeType) -> tuple[bool, int]:
    is_anonymous = code.co_name.startswith("<")
    return is_anonymous, code.co_firstlineno


def _definition_around(code: CodeType) -> _Definition:
    """The innermost `def` that holds the code, or else a stand-in for one."""
    line = code.co_firstlineno
    around = [each for each in _definitions_in(code.co_filename) if line in each.lines]
    if around:
        return around[-1]
    return _Definition(code.co_name, line, range(line, line + 1))


@functools.cache
def _definitions_in(file: str) -> list[_Definition]:
    """The functions that the file defines, each before those inside it."""
    if not Path(file).is_file():  # code that was made by exec() may claim any file
        return []
    return list(_definitions_under(ast.parse(Path(file).read_bytes()), prefix=""))


def _definitions_under(parent: ast.AST, prefix: str) -> Iterator[_Definition]:
    """Every `def` at any depth, with a dotted name such as "Class.method"."""
    for node in ast.iter_child_nodes(parent):
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            first_line = min(part.lineno for part in [node, *node.decorator_list])
            lines = range(first_line, (node.end_lineno or first_line) + 1)
            yield _Definition(prefix + node.name, node.lineno, lines, ast.unparse(node))
        if isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)):
            yield from _definitions_under(node, f"{prefix}{node.name}.")
        else:
            yield from _definitions_under(node, prefix)
