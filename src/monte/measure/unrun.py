"""Noticing a benchmark whose work never runs.

To call a coroutine function or a generator function only makes an object. That is all
that pytest-benchmark would time.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from pytest_benchmark.fixture import BenchmarkFixture

NEVER_AWAITED = "its coroutine is never awaited; time a function that runs it"
NEVER_ITERATED = "its generator is never iterated; time a function that consumes it"
NEVER_AWAITED_WARNING = "was never awaited"  # Python's own, for one that is dropped

Function = Callable[..., object]


@dataclass
class Usage:
    """How a test used pytest-benchmark."""

    fixture: BenchmarkFixture | None = None  # that it called
    why_unrun: str = ""


@contextmanager
def watching_the_fixture() -> Iterator[Usage]:
    """Yield a record that fills in when a test calls `benchmark`, or its `pedantic`."""
    usage = Usage()
    stock_call = BenchmarkFixture.__call__
    stock_pedantic = BenchmarkFixture.pedantic

    def note(fixture: BenchmarkFixture, function: Function, result: object) -> object:
        usage.fixture = fixture
        usage.why_unrun = _why_unrun(function, result)
        return result

    # These have pytest-benchmark's names for their parameters, which a test may use.
    def call(
        self: BenchmarkFixture,
        function_to_benchmark: Function,
        *args: object,
        **kwargs: object,
    ) -> object:
        result = stock_call(self, function_to_benchmark, *args, **kwargs)
        return note(self, function_to_benchmark, result)

    def pedantic(
        self: BenchmarkFixture, target: Function, *args: object, **kwargs: object
    ) -> object:
        result = stock_pedantic(self, target, *args, **kwargs)
        return note(self, target, result)

    BenchmarkFixture.__call__ = call
    BenchmarkFixture.pedantic = pedantic
    try:
        yield usage
    finally:
        BenchmarkFixture.__call__ = stock_call
        BenchmarkFixture.pedantic = stock_pedantic


def _why_unrun(function: Function, result: object) -> str:
    if inspect.iscoroutine(result) or inspect.isasyncgenfunction(function):
        return NEVER_AWAITED
    if inspect.isgeneratorfunction(function):
        return NEVER_ITERATED
    return ""
