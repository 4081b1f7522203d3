import os
import shutil
import sys

import pytest
from hypothesis import settings
from projects import commit, usual_files

import monte
from monte.backends import why_unavailable

# Idle threads would spin in every process that we start.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

STARTS_A_PROCESS = ("subprocess.Popen", "os.fork", "os.posix_spawn")
processes_started = []


def note_any_process(event, arguments):
    if event in STARTS_A_PROCESS and "fc-list" not in str(arguments):  # for fonts, once
        processes_started.append(arguments)


sys.addaudithook(note_any_process)


@pytest.fixture(autouse=True)
def only_heavy_tests_start_processes(request):
    """So that `make quick` stays quick."""
    processes_started.clear()
    yield
    marks = {mark.name for mark in request.node.iter_markers()}
    if not marks & {"heavy", "slow"}:
        assert processes_started == [], "mark this test as heavy"


@pytest.fixture
def need():
    """Skip where a backend cannot load, except in a strict build, where all must."""

    def load(name):
        reason = why_unavailable(name)
        if reason and os.environ.get("MONTE_STRICT_BUILD") != "1":
            pytest.skip(reason)
        return monte.load_backend(name)

    return load


@pytest.fixture
def compiler(need):
    need("cython")
    if not shutil.which("cc") and not shutil.which("cl"):
        pytest.skip("there is no C compiler on the path")


def each_backend():
    for name in [*monte.backend_names(), "cython-tuned on baseline"]:
        compiles = name.startswith("numba")
        yield pytest.param(name, marks=[pytest.mark.heavy] if compiles else [])


@pytest.fixture(params=list(each_backend()))
def backend(request, need, monkeypatch):
    name, _, path = request.param.partition(" on ")
    if path:
        monkeypatch.setenv("MONTE_SIMD", path)
    return need(name)


@pytest.fixture
def by_count():
    """In this test, a race's check is decided by its seed, and not by the clock."""
    from counting import seconds_as_trials

    with seconds_as_trials():
        yield


@pytest.fixture
def project(tmp_path):
    """A git repository for `monte versus`."""
    ignored = {".gitignore": "*.csv\n*.log\n*.so\nbuilt.py\n__pycache__"}
    commit(tmp_path / "project", usual_files() | ignored)
    return tmp_path / "project"
