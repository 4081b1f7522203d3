"""Numba's settings that are not at their defaults."""

import os
import sys


def numba_settings() -> dict[str, str]:
    """From the environment and, once Numba is loaded, from .numba_config.yaml too."""
    reloader = getattr(sys.modules.get("numba.core.config"), "_env_reloader", None)
    settings = getattr(reloader, "old_environ", os.environ)
    names = (x for x in sorted(settings) if x.startswith("NUMBA_") and x != "NUMBA_CACHE_DIR")
    return {name: str(settings[name]) for name in names}
