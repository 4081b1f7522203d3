"""`monte bench`: bad input, and the merging of several processes."""

import json

import pytest
from card_suite import rows_of, stock_compare
from running import (
    posix_only,
    python,
    refused,
    unwrapped,
)

pytestmark = pytest.mark.heavy


def test_bad_input_to_bench(tmp_path):
    assert "folder does not exist" in refused(
        "bench", "-o", tmp_path / "missing/run.json"
    )
    assert "it is a folder" in refused("bench", "-o", tmp_path)
    assert "not a report" in refused("bench", "-o", __file__)
    assert "--runs" in refused("bench", "--runs=0")
    assert "'fortran'" in refused("bench", "--backend=fortran")


@posix_only
@pytest.mark.parametrize(
    ("script", "cause"),
    [("echo hello", "is not a Python"), ("echo monte CPython 3.8", "3.9 or newer")],
)
def test_a_path_that_is_no_suitable_python(tmp_path, script, cause):
    (tmp_path / "fake").write_text(f"#!/bin/sh\n{script}\n")
    (tmp_path / "fake").chmod(0o755)
    assert cause in refused("bench", "--python", tmp_path / "fake")


def test_bench_merges_processes_whatever_the_folder_holds(tmp_path):
    (tmp_path / "pytest.ini").write_text("[pytest]\naddopts = --no-such-flag")
    (tmp_path / "conftest.py").write_text("raise SystemExit")
    (tmp_path / "mine.py").write_text(
        "from monte.backends.tuned.python_tuned import PythonTuned as Mine"
    )
    arguments = (
        "--quick",
        "--runs=2",
        "--spare-runs=0",
        "--backend=python",
        "--backend=mine:Mine",
        "--label=-é",
    )
    done = python(
        "-m",
        "monte",
        "bench",
        *arguments,
        "--seed=1",
        cwd=tmp_path,
        PYTEST_ADDOPTS="-k nothing",
    )
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Verifying the results") == 1
    assert "95% confidence intervals, from 2 processes" in unwrapped(done.stdout)

    (path,) = tmp_path.glob("monte-*.json")
    report = json.loads(path.read_text())
    assert report["monte"]["runs"] == 2
    assert report["monte"]["label"] == "-é"
    for row in report["benchmarks"]:
        in_runs = [run["run"] for run in row["extra_info"]["runs"]]
        assert in_runs == ([0] if row["group"] == "startup" else [0, 1])
        assert row["stats"]["rounds"] == len(row["stats"]["data"])
    mine = rows_of(path)["test_throughput[mine:Mine-puzzle]"]["extra_info"]
    assert mine["games"] == 2**18 // 32, "from its chunk_games, whatever its speed"
    assert len(set(mine["verification"]["seeds"])) == 2
    (tmp_path / "conftest.py").unlink()  # the stock command would run it
    assert "mine:Mine" in stock_compare(path)
