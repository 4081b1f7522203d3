"""What we need of Numba's private parts. Importing this imports Numba."""

import contextlib
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import Any

from numba.core import config
from numba.core.caching import FunctionCache
from numba.core.cgutils import alloca_once, get_or_insert_function
from numba.core.registry import cpu_target
from numba.core.sigutils import normalize_signature

__all__ = ["alloca_once", "get_or_insert_function"]

# Numba has no type annotations.
Dispatcher = Any  # what @njit makes of a function
Signature = Any

# For a function that only other compiled code calls, and that allocates nothing.
BARE_FUNCTION = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}


def settings() -> Mapping[str, object]:
    """The environment, together with what Numba read from .numba_config.yaml."""
    found: Mapping[str, object] = config._env_reloader.old_environ
    return found


def cpu_features() -> list[str]:
    """What Numba compiles for, such as "+avx2"."""
    features: str = cpu_target.target_context.codegen().magic_tuple()[2]
    return features.split(",")


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A file that was cut short, or a full disk, only costs a compilation."""

    def __init__(self, function: object, extra_key: str) -> None:
        super().__init__(function)
        self.extra_key = extra_key

    def _index_key(self, signature: Signature, codegen: object) -> tuple[object, ...]:
        return *super()._index_key(signature, codegen), self.extra_key

    def load_overload(self, signature: Signature, context: object) -> object:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Signature, code: object) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, code)


def enable_forgiving_cache(compiled: Dispatcher, extra_key: str) -> None:
    """Like `cache=True`. Code that was kept under another `extra_key` is not used."""
    compiled._cache = _ForgivingCache(compiled.py_func, extra_key)


def reduce_with_cache(compiled: Dispatcher) -> tuple[object, ...]:
    """How to pickle a compiled function. Numba's own way forgets `cache=True`."""
    cached_file = None
    if compiled.stats.cache_path:
        cached_file = compiled.py_func.__code__.co_filename
    return _rebuild, (type(compiled), compiled._reduce_states(), cached_file)


def _rebuild(
    kind: Dispatcher,
    state: dict[str, Any],
    cached_file: str | None,
) -> Dispatcher:
    if not cached_file:
        return kind._rebuild(**state)
    # Declared signatures are compiled at once, so they must wait for the cache.
    compiled = kind._rebuild(**state | {"sigs": [], "can_compile": True})
    # cloudpickle drops the name of the file, by which Numba finds its cache.
    function = compiled.py_func
    function.__code__ = function.__code__.replace(co_filename=cached_file)
    compiled.enable_caching()
    if not state["can_compile"] and not compiled.signatures:
        for signature in state["sigs"]:
            compiled.compile(_as_cached(compiled, signature))
        compiled.disable_compile()
    return compiled


def _as_cached(compiled: Dispatcher, signature: Signature) -> Signature:
    """The cache knows a signature as its author spelt it, which may be as a string."""
    for spelling, *_ in compiled._cache._cache_file._load_index():
        arguments, result = normalize_signature(spelling)
        if arguments == signature.args and result in (None, signature.return_type):
            return spelling
    return signature


@contextlib.contextmanager
def generators_restored() -> Iterator[None]:
    """Put Numba's own two global generators back as they were."""
    _helperlib = import_module("numba._helperlib")
    pointers = [_helperlib.rnd_get_py_state_ptr(), _helperlib.rnd_get_np_state_ptr()]
    states = {pointer: _helperlib.rnd_get_state(pointer) for pointer in pointers}
    try:
        yield
    finally:
        for pointer, state in states.items():
            _helperlib.rnd_set_state(pointer, state)
