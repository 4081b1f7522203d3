import os

import pytest
from hypothesis import settings

import monte
from monte.backends import why_unavailable

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # idle ones spin in every process that we start
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def need():
    """Skip where a backend cannot load, except in a strict build, where all must."""

    def load(name):
        if (reason := why_unavailable(name)) and os.environ.get("MONTE_STRICT_BUILD") != "1":
            pytest.skip(reason)
        return monte.load_backend(name)

    return load


@pytest.fixture(params=[*monte.backend_names(), "cython-tuned on baseline"])
def backend(request, need, monkeypatch):
    name, _, path = request.param.partition(" on ")
    if path:
        monkeypatch.setenv("MONTE_SIMD", path)
    return need(name)
