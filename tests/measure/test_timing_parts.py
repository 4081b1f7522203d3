"""The order of visits, and what is recorded about the machine."""

import errno
import json
import os
import random
import sys
import time
from importlib import metadata
from itertools import chain
from types import SimpleNamespace

import psutil
import pytest

from monte.measure import flags, machine
from monte.measure.calibration import calibration_loop
from monte.measure.runs import Run
from monte.measure.schedule import Schedule, Visits
from monte.measure.sweeps import Sweeps
from monte.reports.read.parse import parse
from monte.system import isolation, streams, watchdog
from monte.system.errors import ContenderError
from monte.system.privacy import public_sentence


def visited(seconds, weights, counts=(), deadline=0, slow=""):
    """The names in the order of their visits, each of which takes a second."""
    order = []

    def clock():
        return len(order) + 99 * order.count(slow)

    plan = Schedule(weights, dict(counts), seconds, random.Random(1), deadline, clock)
    for test in chain(plan.first_sweep(), plan.later_visits()):
        order.append(test)
    return "".join(order)


def test_every_test_is_visited_all_through_the_run_in_changing_order():
    order = visited(400, {"a": 1, "b": 1, "c": 2}, {"x": 8})
    assert order.startswith("abc")
    sweeps = order[3:].replace("x", "")
    assert len(sweeps) == 400
    assert {"".join(sorted(sweeps[i : i + 4])) for i in range(0, 400, 4)} == {"abcc"}
    assert len({sweeps[i : i + 4] for i in range(0, 400, 4)}) == 12
    assert [order[i : i + 103].count("x") for i in range(0, 412, 103)] == [2] * 4


@pytest.mark.parametrize(("deadline", "sweeps"), [(-5, 41), (45, 41), (100, 90)])
def test_spare_time_goes_to_more_sweeps(deadline, sweeps):
    order = visited(40, {"a": 1}, {"x": 10}, deadline)
    assert order.count("a") == sweeps
    assert 4 <= order[: len(order) // 2].count("x") <= 6


def test_with_no_time_each_test_is_still_visited():
    assert sorted(visited(0, {"a": 1}, {"x": 3})) == [*"aaxxx"]


def test_a_slow_test_does_not_take_all_the_time():
    order = visited(10_000, dict.fromkeys("abcdefghis", 1), slow="s")
    assert 100 * order.count("s") == pytest.approx(3000, rel=0.1)


@pytest.mark.parametrize(
    ("count", "in_each"), [(0.4, [1, 0, 1, 0, 0]), (0.6, [1, 1, 0, 1, 0]), (2, [2] * 5)]
)
def test_a_fraction_of_a_visit_is_one_in_some_processes(count, in_each):
    assert [Visits(count=count).in_run(index) for index in range(5)] == in_each


@pytest.mark.parametrize("plugin", [Run, Sweeps])
def test_plugins_can_be_hashed_as_pytest_8_1_needs(plugin):
    assert plugin.__hash__ is object.__hash__


def test_the_fixed_loop_stays_as_it_is():
    assert calibration_loop() == 3110


@pytest.mark.parametrize(
    ("settings", "cores"),
    [
        ({"cpu.max": "50000 100000\n"}, 0.5),
        ({"cpu.max": "max 100000\n"}, 64),
        (
            {"cpu/cpu.cfs_quota_us": "250000\n", "cpu/cpu.cfs_period_us": "100000\n"},
            2.5,
        ),
        ({"cpu/cpu.cfs_quota_us": "-1\n", "cpu/cpu.cfs_period_us": "100000\n"}, 64),
    ],
)
def test_usable_cores_respect_a_quota(tmp_path, monkeypatch, settings, cores):
    (tmp_path / "cpu").mkdir()
    for name, text in settings.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setattr(machine, "CGROUP", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert machine.usable_cores() == cores


def test_vector_features_numbas_settings_and_the_gil(monkeypatch):
    flags = ["avx512f", "avx512_vnni", "avx512vnni", "aes", "avx2"]
    monkeypatch.setattr(machine, "_full_info", lambda: {"cpu": {"flags": flags}})
    monkeypatch.setattr(sys, "_is_gil_enabled", lambda: False, raising=False)
    monkeypatch.delitem(sys.modules, "numba", raising=False)
    monkeypatch.setattr(
        os,
        "environ",
        {"NUMBA_CPU_NAME": "generic", "NUMBA_X": "/a/b", "NUMBA_CACHE_DIR": "c"},
    )
    found = machine.identity()
    assert found.vector_features == ["avx2", "avx512f", "avx512vnni"]
    assert found.gil is False
    assert found.numba_target == "generic"
    assert found.numba_settings == {"NUMBA_CPU_NAME": "generic", "NUMBA_X": "(a path)"}


def test_the_commit_of_an_install_from_a_git_url(tmp_path, monkeypatch):
    origin = json.dumps(
        {"url": "https://someone@example.org/x", "vcs_info": {"commit_id": "abc123"}}
    )
    monkeypatch.setattr(machine, "CHECKOUT", tmp_path)
    monkeypatch.setattr(
        metadata, "distribution", lambda _: SimpleNamespace(read_text=lambda _: origin)
    )
    assert machine.commit()["id"] == "abc123"
    assert "someone" not in str(machine.commit())


@pytest.mark.parametrize(
    ("prefix", "optimised"), [("/usr", True), ("/opt/python", False)]
)
def test_only_debians_own_python_is_taken_as_optimised(monkeypatch, prefix, optimised):
    monkeypatch.setattr(machine.sysconfig, "get_config_var", lambda name: "")
    monkeypatch.setattr(
        machine.Path, "exists", lambda path: path.name == "debian_version"
    )
    monkeypatch.setattr(sys, "base_prefix", prefix)
    monkeypatch.delattr(sys, "gettotalrefcount", raising=False)
    found = machine._is_optimised()
    monkeypatch.undo()
    assert found == optimised


def test_a_missing_load_average_is_not_recorded(monkeypatch):
    def fail():
        raise RuntimeError("PdhAddEnglishCounterW failed")

    monkeypatch.setattr(psutil, "getloadavg", fail)
    assert machine.conditions().load is None


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("No file: '/data/Client Name/prices.csv'", "No file: 'prices.csv'"),
        (r"C:\Program Files (x86)\O'Neil & Co\a.dll is bad", "a.dll is bad"),
        (r"no 'C:\\My Data\\a.csv'", "no 'a.csv'"),
        ("copy /a b/x.csv to /c/y.csv", "copy x.csv to y.csv"),
        ("1 / 2 / 3 is not 541/1815", "1 / 2 / 3 is not 541/1815"),
    ],
)
def test_no_folder_reaches_a_report(text, left):
    assert public_sentence(text) == left


def test_a_clock_that_ticks_every_16_ms_is_refused(monkeypatch):
    config = SimpleNamespace(option=SimpleNamespace(benchmark_timer="time.time"))
    monkeypatch.setattr(
        time, "get_clock_info", lambda name: SimpleNamespace(resolution=0.0156)
    )
    with pytest.raises(ValueError, match="with a fine tick"):
        flags.apply(config)


def test_on_windows_a_closed_pipe_is_an_invalid_argument(monkeypatch, tmp_path):
    def refuse(text):
        raise OSError(errno.EINVAL, "Invalid argument")

    with (tmp_path / "out").open("w") as file:
        guarded = streams.GuardedStream(
            SimpleNamespace(write=refuse, fileno=file.fileno), vital=True
        )
        monkeypatch.setattr(sys, "platform", "win32")
        assert guarded.write("text") == 4
        monkeypatch.setattr(sys, "platform", "linux")
        with pytest.raises(ValueError, match="cannot write the results"):
            guarded.write("text")


def test_a_crash_on_windows_goes_by_that_name():
    assert str(watchdog.crash(0xC0000005)) == "it crashed (status 0xc0000005)"


@pytest.mark.heavy
def test_work_without_end_is_a_hang_too(monkeypatch):
    def spin():
        while True:
            pass

    monkeypatch.setenv("MONTE_PATIENCE", "1")
    monkeypatch.setattr(watchdog, "BUSY_TIMEOUTS", 2)
    with pytest.raises(ContenderError, match=r"it hung: no answer in [2-9] s"):
        isolation.call(spin)


def test_apple_silicon_has_a_name_and_no_family_or_flags(monkeypatch):
    cpu = {"brand_raw": "Apple M2", "arch": "ARM_8", "count": 8, "hz_actual": [1, 0]}
    monkeypatch.setattr(machine, "_full_info", lambda: {"cpu": cpu, "system": "Darwin"})
    monkeypatch.delattr(os, "sched_getaffinity", raising=False)
    found = parse({"machine_info": machine.anonymous_info(), "benchmarks": []})
    assert found.cpu == "Apple M2"
    assert found.facts["Cores"] == "8"
    assert machine.identity().vector_features is None
    assert machine.usable_cores() > 0
