"""Other libraries' private names that we use. A failure names the one that moved."""

import inspect
import pickle
import re
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor

import pytest
from pytest_benchmark.fixture import BenchmarkFixture
from running import ROOT

from monte.compat import benchmark_internals, pool_internals, pytest_internals

PRIVATE = re.compile(
    r"\b_pytest\b|numba\.(core|_)|_benchmarksession|_rawentry|\._processes\b"
    r"|\._(make_runner|make_stats|calibrate_timer|raw|reduce_states|rebuild|cache)\b"
)


def test_no_other_module_uses_them():
    files = [*(ROOT / "src/monte").rglob("*.py"), *(ROOT / "benchmarks").rglob("*.py")]
    outside = [file for file in files if file.parent.name != "compat"]
    assert [
        file.name for file in outside if PRIVATE.search(file.read_text("utf-8"))
    ] == []


@pytest.mark.filterwarnings("ignore:Benchmark fixture was not used")
def test_pytest_benchmarks_fixture(benchmark):
    fixture = benchmark
    internals = benchmark_internals.FixtureInternals(fixture)
    assert internals.saved_options()["timer"] == "perf_counter"

    calls = []
    runner = internals.runner(calls.append, ("call",), {})
    runner(range(3))
    assert calls == ["call"] * 3
    _, iterations = internals.calibrate(lambda loops: 1e-3 * len(loops))
    assert iterations == 1

    internals.start_stats(iterations=4).update(2.0)
    assert fixture.stats["median"] == 0.5
    fixture.stats.stats.data.clear()  # so that no table shows it


def test_pytest_benchmarks_calls_go_through_the_methods_that_we_replace():
    assert "self._raw(" in inspect.getsource(BenchmarkFixture.__call__)
    assert "self._make_stats(" in inspect.getsource(BenchmarkFixture._raw_pedantic)


def test_pytests_protocol_and_tracebacks():
    parameters = inspect.signature(pytest_internals.runtestprotocol).parameters
    assert list(parameters) == ["item", "log", "nextitem"]
    with pytest.raises(ValueError, match="literal") as caught:
        int("text")
    pytest_internals.drop_frames_without_a_line(caught)
    assert len(caught.traceback) == 1


@pytest.mark.heavy
def test_the_pools_processes():
    with ProcessPoolExecutor(1) as pool:
        task = pool.submit(__import__("time").sleep, 1000)
        pool_internals.kill_workers(pool)
        with pytest.raises(BrokenExecutor):
            task.result()


def add_one(number):
    return number + 1


@pytest.mark.heavy
def test_numbas_settings_features_cache_and_pickles(need):
    need("numba")
    import numba

    from monte.compat import numba_internals

    assert all(name.startswith("NUMBA_") for name in numba_internals.settings())
    assert all(name[:1] in "+-" for name in numba_internals.cpu_features())

    compiled = numba.njit(add_one)
    numba_internals.enable_forgiving_cache(compiled, extra_key="key")
    assert compiled(1) == 2
    assert compiled.stats.cache_path
    rebuild, arguments = numba_internals.reduce_with_cache(compiled)
    assert pickle.loads(pickle.dumps(rebuild))(*arguments)(2) == 3
