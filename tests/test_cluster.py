"""A real Dask cluster on loopback, started with Dask's own commands."""

import json
import subprocess
import sys
from contextlib import ExitStack

import pytest
from cases import PUZZLE
from running import monte

from monte import simulate
from monte.simulation import empty_tally, simulate_in_parts

distributed = pytest.importorskip("distributed")


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dask")
    common = ["--scheduler-file", "scheduler.json", "--host", "127.0.0.1", "--no-dashboard"]
    common += ["--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(*arguments):
            command = [sys.executable, "-m", "dask", *arguments, *common]
            process = subprocess.Popen(command, cwd=folder, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        client = distributed.Client(scheduler_file=str(folder / "scheduler.json"), timeout=60)
        stack.enter_context(client).wait_for_workers(2, timeout=60)
        yield client, workers


def test_the_command_gives_the_local_tally(cluster):
    arguments = ("simulate", "red", "blue", "--games", "50M", "--seed", 1, "--json")
    remote = monte(*arguments, "--scheduler", cluster[0].scheduler.address)
    assert json.loads(remote.stdout) == json.loads(monte(*arguments).stdout)


def test_a_worker_dies_mid_run(cluster):
    client, workers = cluster
    games, total = 10**8, empty_tally(PUZZLE)
    executor = client.get_executor(pure=False)
    for index, part in enumerate(simulate_in_parts(PUZZLE, games, "numpy-tuned", 1, 2, executor)):
        total += part
        if index == 5:
            assert total.games < games / 2
            workers[0].kill()
    assert len(client.nthreads()) == 1
    assert total == simulate(PUZZLE, games, "numpy-tuned", seed=1)
