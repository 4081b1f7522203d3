"""How the Numba backends are compiled, and when their machine code is kept for later runs."""

import contextlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache
from numpy.typing import NDArray

from monte.backends.revision import digest
from monte.system.faults import Fault
from monte.system.numba_settings import numba_settings

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise Fault("NUMBA_DISABLE_JIT is set, so Numba would compile nothing; unset it")

# Numba's cache does not know the settings that its code was compiled with. Under any that could
# change the code, it is neither read nor written.
_HARMLESS = ("NUMBA_NUM_THREADS", "NUMBA_THREADING_LAYER", "NUMBA_DEBUG_CACHE", "NUMBA_CUDA")
CACHING = all(name.startswith(_HARMLESS) for name in numba_settings())

_IMPORTED = digest(Path(__file__).with_name(name) for name in ("numba_lanes.py", "strips.py"))


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """A file that was cut short, or a full disk, costs a compilation and nothing more."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        """Numba's own key has the CPU, but would miss an edit to a file that a kernel imports."""
        return *super()._index_key(signature, codegen), _IMPORTED

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)
        except Exception:
            with contextlib.suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with contextlib.suppress(Exception):
            super().save_overload(signature, code)


def cached(compiled: Any) -> Any:
    """What `cache=True` does, but with our cache, and only where it is safe and possible."""
    if CACHING:
        with contextlib.suppress(RuntimeError):  # nowhere to write one
            compiled._cache = _ForgivingCache(compiled.py_func)
    return compiled


def jit(function: Function) -> Function:
    # No test for division by zero, as in our Cython builds.
    return cast(Function, cached(numba.njit(function, nogil=True, error_model="numpy")))


def inlined(function: Function) -> Function:
    """For a part of a kernel that takes vectors, which Python itself cannot pass."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "_nrt": False}
    return cast(Function, numba.njit(function, forceinline=True, **options))
