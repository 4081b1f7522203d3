"""`monte.agree` and `monte.race`."""

import shutil
import threading

import ports
import pytest
from made_up import FORMAT_1
from running import SUPPORT, compared, python, unwrapped

import monte as package

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("by_count")]


SCRIPT = """
import threading, numba, numpy as np, monte
from counting import seconds_as_trials
from scipy.stats import uniform

@numba.njit("float64[:](int64, int64)", cache=True)
def jitted(n, seed):
    np.random.seed(seed)
    return np.random.random(n)

lock = threading.Lock()

def stuck(n, seed):
    with lock:
        return np.random.default_rng(seed).random(n)

functions = {"<b>": lambda n: uniform.rvs(size=n), "jitted": jitted, "stuck": stuck}
with seconds_as_trials():
    result = monte.race(functions, 0.5, seconds=0.5, seed=1, runs=1)
assert result
assert list(result.times) == list(functions)
assert "<b>" not in result.speedups
assert "<table" in result._repr_html_()
assert "<b>" not in result._repr_html_()
result.save("saved.json")
print(result)
"""


def test_from_a_script_with_no_guard(tmp_path, need):
    need("numba")
    (tmp_path / "script.py").write_text(SCRIPT)
    done = python("script.py", cwd=tmp_path, PYTHONPATH=SUPPORT)
    assert done.returncode == 0, done.stderr
    shown = unwrapped(done.stdout)
    assert "stuck: it could not be sent to a fresh process" in shown
    assert "jitted: it could not" not in shown
    assert "does not repeat" not in shown
    assert len(compared(tmp_path / "saved.json")["rows"]) == 5


def staying(function):
    """It cannot be pickled, and so runs in this process."""
    lock = threading.Lock()

    def wrapper(n, seed, scale=1):
        with lock:
            return scale * function(n, seed)

    return wrapper


def test_a_result_is_true_only_if_all_agree(tmp_path):
    right = staying(ports.uniform)
    wrong = staying(lambda n, seed: 1 + ports.uniform(n, seed))
    assert package.agree({"a": right, "b": right}, seconds=0.5, seed=1)
    assert not package.agree({"a": right}, seconds=0.5, seed=1)

    result = package.agree({"a": right, "b": wrong}, seconds=0.5, seed=1)
    assert not result
    assert result.agrees == {"a": None, "b": False}
    assert result.times == {}
    assert result.means == pytest.approx({"a": 0.5, "b": 1.5}, abs=0.01)
    assert result.std_errors["a"] == result.functions["a"]["std_error"]
    assert "differs from a's" in result.faults["b"][0]
    assert "Not in agreement: b." in str(result)
    result.save(tmp_path / "check.json")
    assert list(compared(tmp_path / "check.json")["reports"][0]["failed"]) == ["b"]


def test_a_result_with_no_timings_replaces_none(tmp_path):
    saved = shutil.copy(FORMAT_1, tmp_path / "race.json")
    result = package.agree({"a": staying(ports.uniform)}, seconds=0.01, seed=1)
    with pytest.raises(ValueError, match="holds timings"):
        result.save(saved)
    assert saved.read_bytes() == FORMAT_1.read_bytes()


def test_other_settings_are_other_work(tmp_path):
    for scale in (1, 2):
        functions = {"f": staying(ports.uniform)}
        result = package.race(
            functions, seconds=0.1, seed=1, runs=1, params={"scale": scale}
        )
        result.save(tmp_path / f"{scale}.json")
    first, other = compared(tmp_path / "1.json", tmp_path / "2.json")["reports"]
    assert first["common_rows"] == 1
    assert other["common_rows"] == 0
