"""A real Dask cluster on loopback, started with Dask's own commands."""

import json
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest
from cases import PUZZLE
from running import in_background, monte, refused

from monte import __version__, simulate
from monte.simulation import empty_tally, simulate_in_parts

pytestmark = pytest.mark.heavy

distributed = pytest.importorskip("distributed")


@contextmanager
def started(folder, count):
    common = [
        "--scheduler-file",
        "scheduler.json",
        "--host",
        "127.0.0.1",
        "--no-dashboard",
    ]
    common += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *common]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        scheduler = start("scheduler", "--port", "0")
        workers = [
            start("worker", "--nthreads", "1", "--no-nanny") for _ in range(count)
        ]
        client = distributed.Client(
            scheduler_file=str(folder / "scheduler.json"), timeout=60
        )
        stack.enter_context(client).wait_for_workers(count, timeout=60)
        yield client, workers, scheduler


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with started(tmp_path_factory.mktemp("dask"), 2) as (client, workers, _):
        yield client, workers


def test_the_command_gives_the_local_tally(cluster):
    arguments = ("simulate", "red", "blue", "--games", "50M", "--seed", 1, "--json")
    remote = monte(*arguments, "--scheduler", cluster[0].scheduler.address)
    assert json.loads(remote.stdout) == json.loads(monte(*arguments).stdout)


def test_a_worker_dies_mid_run(cluster):
    client, workers = cluster
    games = 10**8
    total = empty_tally(PUZZLE)
    executor = client.get_executor(pure=False)
    for index, part in enumerate(
        simulate_in_parts(PUZZLE, games, "numpy-tuned", 1, 2, executor)
    ):
        total += part
        if index == 5:
            assert total.games < games / 2
            workers[0].kill()
    assert len(client.nthreads()) == 1
    assert total == simulate(PUZZLE, games, "numpy-tuned", seed=1)


def test_a_backend_missing_on_the_workers_is_said_to_be(cluster):
    arguments = (
        "--games=9",
        "--backend=faults:FromOdds",
        "--scheduler",
        cluster[0].scheduler.address,
    )
    assert "on a worker, though not here, backend faults:FromOdds" in refused(
        "simulate", *arguments
    )


def test_a_worker_of_another_release(cluster):
    client = cluster[0]
    client.run(lambda: setattr(__import__("monte"), "__version__", "0.9"))
    line = refused("simulate", "--games=9", "--scheduler", client.scheduler.address)
    client.run(
        lambda version=__version__: setattr(__import__("monte"), "__version__", version)
    )
    assert f"a worker has three-deck-monte 0.9, not {__version__}" in line


def test_tls_without_certificates(cluster):
    address = cluster[0].scheduler.address.replace("tcp", "tls")
    assert "needs certificates" in refused("simulate", "--scheduler", address)


@pytest.mark.parametrize(
    ("victim", "cause"),
    [
        ("worker", "lost its last worker"),
        pytest.param("scheduler", "still up", marks=pytest.mark.slow),
    ],
)
def test_losing_the_cluster_ends_the_command(tmp_path, victim, cause):
    with started(tmp_path, 1) as (client, workers, scheduler):
        script = (
            "import monte.cli.cluster; monte.cli.cluster.WAIT_SECONDS = 2; "
            "monte.cli.main()"
        )
        arguments = (
            "simulate",
            "--games=1e15",
            "--scheduler",
            client.scheduler.address,
        )
        with in_background("-c", script, *arguments) as process:
            while process.poll() is None and not any(client.processing().values()):
                time.sleep(0.1)
            client.close()
            (scheduler if victim == "scheduler" else workers[0]).kill()
            shown, errors = process.communicate(timeout=90)
    (line,) = errors.splitlines()
    assert process.returncode == 2
    assert shown == ""
    assert cause in line
