"""How the Numba backends are compiled, and when their machine code is kept."""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numpy.typing import NDArray

from monte.compat import numba_internals
from monte.compat.numba_internals import Dispatcher
from monte.system.errors import ContenderError
from monte.system.numba_settings import numba_settings

Array = NDArray[Any]
Function = TypeVar("Function", bound=Callable[..., Any])

if numba.config.DISABLE_JIT:
    raise ContenderError(
        "NUMBA_DISABLE_JIT is set, so Numba would compile nothing; unset it"
    )

# Numba's cache does not know the settings that its code was compiled with. Under any
# that could change the code, it is neither read nor written.
_HARMLESS_SETTINGS = (
    "NUMBA_CUDA",
    "NUMBA_DEBUG_CACHE",
    "NUMBA_NUM_THREADS",
    "NUMBA_THREADING_LAYER",
)
CACHING = all(name.startswith(_HARMLESS_SETTINGS) for name in numba_settings())

# Nor would it see an edit to a file that a kernel imports.
_IMPORTED_FILES = ("tuned/numba_lanes.py", "tuned/llvm_vectors.py", "tuned/strips.py")
_IMPORTED = hashlib.sha256(
    b"".join((Path(__file__).parent / name).read_bytes() for name in _IMPORTED_FILES)
).hexdigest()


def cached(compiled: Dispatcher) -> Dispatcher:
    """What `cache=True` does, but only where it is safe and possible."""
    if CACHING:
        with contextlib.suppress(RuntimeError):  # nowhere to write one
            numba_internals.enable_forgiving_cache(compiled, extra_key=_IMPORTED)
    return compiled


def jit(function: Function) -> Function:
    # No test for division by zero, as in our Cython builds.
    compiled = numba.njit(function, nogil=True, error_model="numpy")
    return cast(Function, cached(compiled))


def inlined(function: Function) -> Function:
    """For a part of a kernel that takes vectors, which Python itself cannot pass."""
    compiled = numba.njit(function, forceinline=True, **numba_internals.BARE_FUNCTION)
    return cast(Function, compiled)
