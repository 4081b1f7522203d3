"""Numba's settings that are not at their defaults."""

import os
import sys
from collections.abc import Mapping


def numba_settings() -> dict[str, str]:
    """From the environment and, once Numba is loaded, from .numba_config.yaml too."""
    settings: Mapping[str, object] = os.environ
    if "numba" in sys.modules:
        from monte.compat import numba_internals

        settings = numba_internals.settings()
    return {
        name: str(settings[name])
        for name in sorted(settings)
        if name.startswith("NUMBA_") and name != "NUMBA_CACHE_DIR"
    }
