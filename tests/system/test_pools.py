"""Pools of processes, within the system's limits."""

import os
import sys

import pytest
from running import (
    monte,
    posix_only,
    shell,
)

from monte.system import pools


@posix_only
@pytest.mark.heavy
def test_more_workers_than_can_start():
    command = (
        "monte simulate red blue --backend python-tuned --games 400k --seed 1 --json"
    )
    done = shell(f"ulimit -n 40; {command} --workers 600")
    assert done.returncode == 0
    assert done.stdout == monte(*command.split()[1:]).stdout


def test_windows_pools_stop_at_61(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 128)
    monkeypatch.setattr(sys, "platform", "win32")
    assert pools.most_processes() == 61


@pytest.mark.heavy
def test_one_pool_serves_every_match_up(monkeypatch):
    started = []
    real = pools.process_pool
    monkeypatch.setattr(
        pools, "process_pool", lambda count: started.append(count) or real(count)
    )
    assert (
        monte("simulate", "--backend=python", "--games=9k", "--workers=2").returncode
        == 0
    )
    assert started == [2]
