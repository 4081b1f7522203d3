"""A race with too small a budget, a sweep, or several sizes."""

import re

import pytest
from races import by_name, race, verdicts
from running import compared, monte, unwrapped

pytestmark = [pytest.mark.heavy, pytest.mark.usefixtures("by_count")]


def test_cannot_tell_is_timed_and_never_called_verified(folder):
    done = race("too_slow.py --quick --runs=1 --seconds=0.001 -o saved.json")
    assert done.returncode == 2
    assert verdicts(done) == ["cannot tell"] * 2
    assert all(function["time"] for function in by_name(done).values())
    shown = unwrapped(monte("compare", "saved.json", "--markdown").stdout)
    assert "one (not verified)" in shown
    assert not re.search("was verified|passed|agree", shown)


SWEPT = """
import numpy as np

def right(n, seed, sides=6):
    return np.random.default_rng(seed).integers(sides, size=n)

def in_a_byte(n, seed, sides=6):
    return right(n, seed, sides).astype(np.uint8)
"""


def test_a_sweep_checks_and_times_each_value(folder):
    (folder / "dice.py").write_text(SWEPT)
    options = "--sweep sides=6,1000 --seconds=0.2 --quick --runs=1 -o saved.json"
    done = race(f"dice.py right in_a_byte {options} --html page.html")
    assert done.returncode == 1
    functions = by_name(done)
    small, large = functions["in_a_byte"]["sweep"]
    assert small["value"] == 6
    assert small["verdict"] == "agrees"
    assert small["time"]["low"] <= small["time"]["value"] <= small["time"]["high"]
    assert large == {"value": 1000, "time": None, "verdict": "disagrees"}
    assert functions["in_a_byte"]["faults"][0].startswith("with sides=1000, ")
    saved = compared("saved.json")["reports"][0]
    assert [row["name"] for row in saved["backends"]] == ["right", "right"]
    assert "Line chart. Time per trial, by sides" in (folder / "page.html").read_text(
        "utf-8"
    )


def test_sizes_are_timed(folder):
    (folder / "dice.py").write_text(SWEPT)
    done = race("dice.py right --expected=2.5 --sizes 10,1k --quick --runs=1")
    assert done.returncode == 0
    sizes = by_name(done)["right"]["sizes"]
    assert [entry["n"] for entry in sizes] == [10, 1000]
    assert set(sizes[0]["time"]) == {"value", "low", "high"}


def test_agreement_is_claimed_only_up_to_the_size_that_was_compared(folder):
    (folder / "dice.py").write_text(SWEPT)
    arguments = "dice.py right in_a_byte --sizes 100,100M --check-only --seconds=1"
    done = monte("race", *arguments.split(), "--seed=1")
    assert done.returncode == 0
    assert re.search(
        r"compared in calls of up to n=[\d,]+\. Cannot tell at n=100,000,000",
        unwrapped(done.stdout),
    )
