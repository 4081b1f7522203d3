import multiprocessing
import tracemalloc
from concurrent.futures import Executor, Future, ProcessPoolExecutor, ThreadPoolExecutor

import faults
import pytest
from cases import PUZZLE, assert_fits
from running import has_two_workers, in_background, posix_only, press_ctrl_c, wait_until

import monte
from monte import simulate
from monte.simulation import EXECUTOR_TASKS, simulate_in_parts


@pytest.mark.heavy
def test_any_number_of_workers_gives_one_tally(backend):
    games = 3 * backend.chunk_games + 17
    alone = simulate(PUZZLE, games, backend, seed=4)
    assert alone.games == games
    assert_fits(alone, PUZZLE)
    assert simulate(PUZZLE, games, backend, seed=4, workers=3) == alone
    with ThreadPoolExecutor(2) as pool:
        assert simulate(PUZZLE, games, backend, seed=4, executor=pool) == alone


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.heavy
def test_every_start_method(method, need):
    with ProcessPoolExecutor(2, multiprocessing.get_context(method)) as pool:
        for name in ("numba-tuned", "cython-tuned"):
            games = 2 * need(name).chunk_games
            alone = simulate(PUZZLE, games, name, seed=1)
            assert simulate(PUZZLE, games, name, seed=1, executor=pool) == alone


def test_exact_counts_around_a_chunk(backend):
    for games in (0, 1, backend.chunk_games - 1, backend.chunk_games + 1):
        assert simulate(PUZZLE, games, backend, seed=1).games == games


def test_no_chunk_repeats_within_or_between_seeds():
    runs = [
        simulate_in_parts(PUZZLE, 20 * 4096, faults.FromOdds, s, 1, None)
        for s in range(5)
    ]
    assert len({part for parts in runs for part in parts}) == 100


def test_without_a_seed_runs_differ():
    assert simulate(PUZZLE, 10**5) != simulate(PUZZLE, 10**5)


def test_a_huge_run_starts_with_bounded_tasks_and_memory():
    class Counting(Executor):
        submitted = 0

        def submit(self, call, *arguments):
            self.submitted += 1
            future = Future()
            if self.submitted == 1:
                future.set_result(call(*arguments))
            return future

    executor = Counting()
    tracemalloc.start()
    parts = simulate_in_parts(PUZZLE, 10**18, faults.FromOdds, 1, 1, executor)
    next(parts)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert executor.submitted == EXECUTOR_TASKS
    assert peak < 10**7


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize(
    ("name", "cause"), [("Raises", "no cards"), ("DropsLastBlock", "returned")]
)
@pytest.mark.heavy
def test_a_broken_backend_is_named(name, cause, workers):
    with pytest.raises(monte.BackendError, match=f"faults:{name} failed.*{cause}"):
        simulate(PUZZLE, 10_001, f"faults:{name}", workers=workers)


@pytest.mark.heavy
def test_a_crashed_worker_is_reported():
    with pytest.raises(monte.BackendError, match=r"faults:Crashes failed.*crashed"):
        simulate(PUZZLE, 10_001, "faults:Crashes", workers=2)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"games": -1}, "games.*-1"),
        ({"games": 1e6}, "games.*1000000.0"),
        ({"seed": 2**64}, "seed"),
        ({"workers": 0}, "workers.*0"),
        ({"backend": "rust"}, "backend.*rust"),
        ({"backend": 3}, "backend 3"),
        ({"executor": "pool"}, "executor.*pool"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        simulate(PUZZLE, **arguments)


@posix_only
@pytest.mark.parametrize("name", ["python", "cython-tuned"])
@pytest.mark.heavy
def test_ctrl_c_ends_the_workers_too(need, name):
    need(name)
    arguments = [
        "monte",
        "simulate",
        "--games=1e15",
        "--workers=2",
        f"--backend={name}",
    ]
    script = (
        f"import sys, monte.cli; sys.argv = {arguments}; "
        "print(flush=True); monte.cli.main()"
    )
    with in_background("-c", script) as process:
        process.stdout.readline()
        wait_until(process, has_two_workers)
        _, errors = press_ctrl_c(process)
    assert process.returncode == 130
    assert "Traceback" not in errors
