"""The package away from a friendly checkout, and what earlier releases pickled."""

import base64
import json
import pickle
import shutil
from pathlib import Path

import pytest
from made_up import DATA
from running import ROOT, posix_only, python, unwrapped

import monte

pytestmark = pytest.mark.heavy

PACKAGE = Path(monte.__file__).parent


@pytest.mark.parametrize(
    "module", ["monte", "monte.cli.app", "monte.racing.functions.calling"]
)
def test_importing_loads_nothing_heavy(module):
    loaded = python("-c", f"import sys, {module}; print(*sys.modules)").stdout.split()
    assert module in loaded
    assert not {"numpy", "numba", "scipy", "matplotlib", "pytest"} & set(loaded)


def copy_package(folder, *left_out):
    ignore = shutil.ignore_patterns("__pycache__", *left_out)
    shutil.copytree(PACKAGE, folder / "monte", ignore=ignore)


def test_without_compiled_code_the_rest_works(tmp_path):
    copy_package(tmp_path, "*.so", "*.pyd")
    (tmp_path / "numba.py").write_text(
        "raise ImportError('Numba needs an older NumPy')"
    )
    done = python("-m", "monte", "simulate", "--games=1k", "--json", cwd=tmp_path)
    assert json.loads(done.stdout)["backend"] == "numpy-tuned"
    for name, reason in (
        ("cython-tuned", "install a C compiler"),
        ("numba", "older NumPy"),
    ):
        done = python("-m", "monte", "simulate", "--backend", name, cwd=tmp_path)
        assert done.returncode == 2
        assert reason in done.stderr
    done = python("-m", "monte", "check", "--games=100", "--seed=1", cwd=tmp_path)
    assert done.returncode == 0
    assert unwrapped(done.stderr).count("Skipped") == 4


@posix_only
def test_numba_with_nowhere_to_cache(tmp_path, need):
    need("numba")
    copy_package(tmp_path)
    (
        tmp_path / "monte/backends/__pycache__"
    ).touch()  # unlike permissions, this stops root too
    nowhere = dict.fromkeys(
        ("HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"), "/dev/null/home"
    )
    done = python(
        "-m",
        "monte",
        "simulate",
        "--backend=numba",
        "--games=9",
        cwd=tmp_path,
        **nowhere,
    )
    assert done.returncode == 0, done.stderr


@pytest.fixture(scope="module")
def without_extras(tmp_path_factory):
    folder = tmp_path_factory.mktemp("core")
    copy_package(folder, "racing", "versus")
    for extra in ("racing", "versus"):  # or an editable install would still find it
        (folder / f"monte/{extra}.py").write_text("raise ImportError('removed')")
    shutil.copytree(ROOT / "benchmarks", folder / "monte/_suite", dirs_exist_ok=True)
    shutil.copy(ROOT / "docs/data/report.json", folder)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "-m monte solve",
        "-m monte simulate --games=1k --backend=python",
        "-m monte check --games=100 --backend=python --seed=1",
        "-m monte bench --quick --runs=1 --spare-runs=0 -- -k control",
        "-m monte compare report.json report.json --html page.html",
        "-m pytest monte/_suite --quick -k control -p no:hypothesispytest",
    ],
)
def test_the_card_game_needs_neither_extra(without_extras, command):
    done = python(*command.split(), cwd=without_extras)
    assert done.returncode == 0, done.stdout + done.stderr


def test_ascii_locale():
    ascii_only = {
        "LC_ALL": "C",
        "PYTHONUTF8": 0,
        "PYTHONCOERCECLOCALE": 0,
        "PYTHONIOENCODING": "ascii",
    }
    done = python("-m", "monte", "solve", "é=4×A 4×9", "blue", **ascii_only)
    assert done.returncode == 0, done.stderr
    assert done.stdout.isascii()


def test_pickles_of_the_first_release_open():
    game, tally, odds, error = pickle.loads(
        base64.b64decode((DATA / "pickles-1.0.txt").read_text())
    )
    assert game == monte.Game("red", "blue")
    assert tally == monte.Tally([1, 2], [3, 4], 5)
    assert odds == monte.solve(game)
    assert type(error) is monte.BackendError
    assert str(error) == "broken"
