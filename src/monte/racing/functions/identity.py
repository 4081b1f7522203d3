"""Telling the work of one function from another's, where there is no file to name."""

import contextlib
import inspect
from functools import partial
from types import FunctionType


def identity(value: object, callers: tuple[FunctionType, ...] = ()) -> str:
    """A function's code, and the numbers and functions that it takes from around it."""
    if isinstance(value, partial):
        parts = [value.func, *value.args, *value.keywords.values()]
        return str([identity(part, callers) for part in parts])
    if callable(value):
        value = inspect.unwrap(value)
    if isinstance(value, int | float | str | tuple):
        return repr(value)
    if inspect.isfunction(value) and _is_new_and_own(value, callers):
        return _of_function(value, callers)
    # A library's function is known by its name, which its next version keeps.
    return getattr(value, "__name__", type(value).__name__)


def _is_new_and_own(function: FunctionType, callers: tuple[FunctionType, ...]) -> bool:
    if not callers:
        return True
    return function not in callers and function.__module__ == callers[0].__module__


def _of_function(function: FunctionType, callers: tuple[FunctionType, ...]) -> str:
    source = ""
    with contextlib.suppress(OSError):
        source = inspect.getsource(function)
    around = inspect.getclosurevars(function)
    used = [
        *function.__code__.co_consts,
        *(function.__defaults__ or ()),
        *around.nonlocals.values(),
        *(around.globals[name] for name in sorted(around.globals)),
    ]
    identities = [identity(value, (*callers, function)) for value in used]
    return " ".join([source, *function.__code__.co_names, *identities])
