"""A script's or a notebook's functions: sending them to a fresh process, and telling them apart."""

import contextlib
import inspect
import io
import pickle
import random
from collections.abc import Callable
from functools import partial
from typing import Any

from monte.racing.calling import Function


def loader(function: Function) -> Callable[[], Function] | None:
    import cloudpickle
    import numpy

    class Pickler(cloudpickle.Pickler):  # type: ignore[misc]
        def reducer_override(self, value: Any) -> Any:
            """A global generator must stay global. Numba's pickles copy it, and forget caching."""
            for module in (random, numpy.random) if inspect.isroutine(value) else ():
                if vars(module).get(name := getattr(value, "__name__", "")) is value:
                    return getattr, (module, name)
            if hasattr(type(value), "enable_caching"):
                file = value.stats.cache_path and value.py_func.__code__.co_filename
                return _jitted, (type(value), value._reduce_states(), file)
            return super().reducer_override(value)

    with contextlib.suppress(Exception):
        Pickler(buffer := io.BytesIO()).dump(function)
        return partial(pickle.loads, buffer.getvalue())
    return None


def _jitted(kind: Any, states: dict[str, Any], cached_from: str | None) -> Any:
    compiled = kind._rebuild(**states)
    if cached_from:  # cloudpickle drops the file's name, by which Numba finds its cache
        compiled.py_func.__code__ = compiled.py_func.__code__.replace(co_filename=cached_from)
        compiled.enable_caching()
    return compiled


def identity(function: Any) -> str:
    """Its code, and the numbers and functions that it takes from around it."""
    return "".join(_described(function, set()))


def _described(value: Any, seen: set[int]) -> list[str]:
    if isinstance(value, partial):
        inner = [value.func, *value.args, *value.keywords.values()]
        return [text for x in inner for text in _described(x, seen)]
    value = inspect.unwrap(value) if callable(value) else value
    if not inspect.isfunction(value) or id(value) in seen:
        plain = isinstance(value, int | float | str | tuple)
        return [repr(value) if plain else getattr(value, "__name__", type(value).__name__)]
    seen.add(id(value))
    code, around = value.__code__, inspect.getclosurevars(value)
    inner = [*(x for x in code.co_consts), *(value.__defaults__ or ())]
    inner += [*around.nonlocals.values(), *(x for _, x in sorted(around.globals.items()))]
    # A library's function is known by its name, which its next version keeps.
    inner = [
        x.__name__ if inspect.isfunction(x) and x.__module__ != value.__module__ else x
        for x in inner
    ]
    source = ""
    with contextlib.suppress(OSError):
        source = inspect.getsource(value)
    return [source, *code.co_names, *(text for x in inner for text in _described(x, seen))]
