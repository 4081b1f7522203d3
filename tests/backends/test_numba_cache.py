"""Numba's cache never serves stale or damaged code."""

import shutil

import pytest
from running import (
    ROOT,
    python,
)


@pytest.mark.heavy
def test_numbas_cache_sees_an_edit_to_the_vector_type(tmp_path, need):
    need("numba-tuned")
    shutil.copytree(
        ROOT / "src/monte", tmp_path / "monte", ignore=shutil.ignore_patterns("*.nb?")
    )
    command = (
        "-m",
        "monte",
        "simulate",
        "red",
        "blue",
        "--backend=numba-tuned",
        "--games=99",
    )
    assert python(*command, cwd=tmp_path).returncode == 0
    with (tmp_path / "monte/backends/tuned/numba_lanes.py").open("a") as file:
        file.write("count_of = operation(types.int64)(lambda builder, games: INT(0))\n")
    assert "returned 0 games" in python(*command, cwd=tmp_path).stderr


@pytest.mark.heavy
def test_numbas_cache_is_never_poisoned_nor_fatal(tmp_path, need):
    need("numba")
    command = ("-m", "monte", "simulate", "--backend=numba", "--games=9", "--seed=1")
    first = python(*command, NUMBA_CACHE_DIR=tmp_path, NUMBA_LOOP_VECTORIZE=0)
    assert first.returncode == 0
    assert list(tmp_path.rglob("*.nb?")) == []
    assert python(*command, NUMBA_CACHE_DIR=tmp_path).stdout == first.stdout
    damaged = [*tmp_path.rglob("*play_games*.nbc"), *tmp_path.rglob("*play_game-*.nbi")]
    assert len(damaged) == 2
    for path in damaged:
        path.write_bytes(path.read_bytes()[:100])
    assert python(*command, NUMBA_CACHE_DIR=tmp_path).stdout == first.stdout
    assert min(path.stat().st_size for path in damaged) > 100
