"""Monte Carlo code as people write it. data/ports has small programs in the shape of real ones."""

import base64
import json
import pickle
import random
import runpy
import shutil
import sys
import threading
import zlib
from functools import partial

import numpy
import ports
import psutil
import pytest
from made_up import DATA
from running import compared, python, unwrapped

import monte
from monte.racing.contenders import from_mapping
from monte.racing.sending import loader

A, U, D = "agrees", "cannot tell", "disagrees"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(DATA / "ports", tmp_path / "ports")


def race(folder, arguments, **settings):
    command = ("-P", "-m", "monte", "race", *arguments.split(), "--seed=1", "--json")
    done = python(*command, cwd=folder, XDG_CACHE_HOME=folder / "cache", CFLAGS="-O0", **settings)
    assert done.stdout, done.stderr
    return done.returncode, json.loads(done.stdout)["functions"]


@pytest.mark.parametrize(
    ("arguments", "verdicts"),
    [
        ("darts.py plain threads skips_one", [A, A, D]),
        ("option.py stepwise one_jump too_calm --set volatility=0.1", [A, A, D]),
        ("sims/ports.py:plain sims.ports:jitted", [A, A]),
    ],
)
def test_each_gives_its_right_result(need, folder, arguments, verdicts):
    need("numba"), need("cython")
    status, found = race(folder, f"{arguments} --check-only --seconds=2")
    assert ([x["verdict"] for x in found], status) == (verdicts, int(D in verdicts))
    if "sims" in arguments:  # the cache that it left must suit the user's own import
        assert python("-c", "import sims.ports as x; x.jitted(4, 1)", cwd=folder).stderr == ""


def test_chains_from_a_pyx_file(need, folder):
    need("cython")
    if not any(map(shutil.which, ("cc", "cl"))):
        pytest.skip("there is no C compiler on the path")
    names = "chain_ports.pyx:compiled chain_ports.pyx:too_hot chain.py:walk"
    status, (right, wrong, slow) = race(folder, f"{names} --check-only --seconds=3")
    assert (status, right["faults"], wrong["verdict"]) == (1, [], D)
    assert slow["verdict"] in (A, U)  # by how many trials this machine gave it


def test_cannot_tell_is_timed_and_never_called_verified(folder):
    status, found = race(folder, "too_slow.py --quick --runs=1 --seconds=1 -o saved.json")
    assert status == 2
    assert [(x["verdict"], x["agrees"], bool(x["time"])) for x in found] == [
        ("cannot tell", None, True)
    ] * 2
    shown = python("-m", "monte", "compare", "saved.json", "--markdown", cwd=folder).stdout
    assert "one (not verified)" in shown
    assert not any(word in unwrapped(shown) for word in ("was verified", "passed", "agree"))


def test_a_pool_and_a_long_compile_are_waited_for_and_nothing_is_left(folder):
    source = (folder / "awkward.py").read_text()
    (folder / "awkward.py").write_text(source.replace("< 40", "< 2.5"))
    status, found = race(folder, "awkward.py --quick --runs=1 --seconds=2", MONTE_PATIENCE=1.5)
    assert status in (0, 2)  # by how many trials this machine gave them
    assert [(x["faults"], bool(x["time"])) for x in found] == [([], True)] * 3
    left = [x for x in psutil.process_iter(["cwd", "status"]) if x.info["cwd"] == str(folder)]
    assert [x for x in left if x.info["status"] != psutil.STATUS_ZOMBIE] == []


def test_from_python_with_params_and_a_seed_by_another_name():
    option = runpy.run_path(str(DATA / "ports/option.py"))
    functions = {x: option[x] for x in ("one_jump", "too_calm")}
    functions["third"] = lambda n, start: option["one_jump"](
        n, ports.np.random.default_rng(start), 0.1
    )
    result = monte.agree(functions, seconds=1, seed=1, params={"volatility": 0.1})
    assert [*result.verdicts.values()] == [A, D, A]


def test_different_work_is_told_apart():
    def coin(chance):
        return lambda n, seed: ports.uniform(n, seed) < chance

    versions = [coin(0.5), coin(0.5), coin(0.51), ports.uniform, partial(ports.chain)]
    first, again, *others = (from_mapping({"python": x}, {}).work for x in versions)
    assert first == again
    assert len({first, *others}) == 4


def test_other_settings_are_other_work(folder):
    def work(n, seed, scale, lock=threading.Lock()):  # noqa: B008 (so that it stays in this process)
        return scale * ports.uniform(n, seed)

    for scale in (1, 2):
        result = monte.race({"f": work}, seconds=0.1, seed=1, runs=1, params={"scale": scale})
        result.save(folder / f"{scale}.json")
    first, other = compared(folder / "1.json", folder / "2.json")["reports"]
    assert (first["common_rows"], other["common_rows"]) == (1, 0)


@pytest.mark.skipif(sys.byteorder != "little", reason="holds NumPy arrays")
def test_pickles_of_the_second_release_open(need):
    need("numba-tuned")
    result, simulator = pickle.loads(
        zlib.decompress(base64.b64decode((DATA / "pickles-1.1.txt").read_text()))
    )
    assert (result.verdicts, [*result.times]) == ({"a": U, "b": U, "c": D}, ["a", "b"])
    assert "Not in agreement, and so not timed: c." in str(result)
    assert simulator.run(1000).games == 1000


def test_a_global_generator_is_still_the_global_one_in_a_fresh_process():
    for draw in (random.random, random.gauss, numpy.random.normal):
        assert loader(lambda draw=draw: draw)()() is draw


def test_a_cached_numba_function_is_sent_with_its_cache(need, folder):
    need("numba")
    script = (
        "import subprocess, sys, sims.ports as x, monte.racing.sending as s; x.jitted(4, 1)\n"
        "there = 'import pickle, sys; f = pickle.load(sys.stdin.buffer); f(4, 1); '\n"
        "there += 'print(sum(f.stats.cache_hits.values()))'\n"
        "subprocess.run([sys.executable, '-c', there], input=s.loader(x.jitted).args[0])"
    )
    assert python("-c", script, cwd=folder).stdout == "1\n"


def test_numba_functions_that_use_it_can_be_sent_too(need, folder):
    need("numba")
    script = "import monte, darts; print(monte.agree({'f': darts.skips_one}, seconds=0.5).verdicts)"
    assert python("-c", script, cwd=folder).stdout == "{'f': 'cannot tell'}\n"
