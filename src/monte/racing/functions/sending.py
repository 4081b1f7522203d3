"""Sending a script's or a notebook's function to a worker."""

import inspect
import io
import pickle
import random
from collections.abc import Callable
from functools import partial
from operator import attrgetter

import cloudpickle
import numpy

from monte.racing.functions.calling import Function


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> object:
        # A global generator must stay the global one, or our seeding would miss it.
        for module in (random, numpy.random):
            if value is module.random.__self__:
                return attrgetter("random.__self__"), (module,)
            name = ""
            if inspect.isroutine(value):
                name = getattr(value, "__name__", "")
            if name and vars(module).get(name) is value:
                return getattr, (module, name)
        if hasattr(type(value), "enable_caching"):
            from monte.compat import numba_internals

            return numba_internals.reduce_with_cache(value)
        return super().reducer_override(value)


def loader(function: Function) -> Callable[[], Function] | None:
    """What makes a copy of it in any process. None if it cannot be pickled."""
    buffer = io.BytesIO()
    try:
        _Pickler(buffer).dump(function)
    except Exception:
        return None
    return partial(pickle.loads, buffer.getvalue())
