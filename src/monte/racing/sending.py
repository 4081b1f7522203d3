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


def identity(value: Any, seen: tuple[object, ...] = ()) -> str:
    """A function's code, and the numbers and functions that it takes from around it."""
    if isinstance(value, partial):
        return str([identity(x, seen) for x in (value.func, *value.args, *value.keywords.values())])
    value = inspect.unwrap(value) if callable(value) else value
    if isinstance(value, int | float | str | tuple):
        return repr(value)
    # A library's function is known by its name, which its next version keeps.
    foreign = seen and getattr(value, "__module__", "") != seen[0].__module__
    if foreign or not inspect.isfunction(value) or value in seen:
        return getattr(value, "__name__", type(value).__name__)
    code, around, source = value.__code__, inspect.getclosurevars(value), ""
    inner = [*code.co_consts, *(value.__defaults__ or ()), *around.nonlocals.values()]
    inner += [x for _, x in sorted(around.globals.items())]
    with contextlib.suppress(OSError):
        source = inspect.getsource(value)
    return " ".join([source, *code.co_names, *(identity(x, (*seen, value)) for x in inner)])
