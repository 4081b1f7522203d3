"""Reports that earlier releases saved. Every later one must open them as they are."""

import json
from statistics import fmean

import numpy as np
import pytest
from made_up import DATA, FORMAT_1, FORMAT_2
from running import compared, monte, unwrapped
from scipy import stats

from monte.reports.read.load import load

RACE = DATA / "report-1.3-race.json"
BEFORE = DATA / "report-1.3-versus-before.json"
AFTER = DATA / "report-1.3-versus-after.json"


def test_format_1_opens_whole():
    saved = json.loads(FORMAT_1.read_text())
    read = compared(FORMAT_1)
    assert saved["monte"]["format"] == 1
    medians = [
        each["stats"]["median"] / each["extra_info"]["games"]
        for each in saved["benchmarks"]
    ]
    assert [each["medians"][0] for each in read["rows"]] == medians
    (facts,) = read["reports"]
    assert facts["processes"] == 5
    assert facts["facts"]["SIMD path"] == "avx2"
    assert len(facts["backends"]) == 3 * 8 + 4
    assert "more easily disturbed" in read["warnings"][0]
    shown = monte("compare", FORMAT_1, "--full").stdout
    for heading in (
        "One game a call",
        "Start-up",
        "Workers",
        "Against C++",
        "Rcpp",
        "As a control",
    ):
        assert heading in shown


def test_format_2_opens_whole():
    saved = json.loads(FORMAT_2.read_text())
    read = compared(FORMAT_2)
    assert saved["monte"]["format"] == 2
    for row_saved, row_read in zip(saved["benchmarks"], read["rows"], strict=True):
        info = row_saved["extra_info"]
        ends = np.cumsum([share["rounds"] for share in info["runs"]])
        processes = np.split(row_saved["stats"]["data"], ends[:-1])
        logs = np.log([np.quantile(rounds, 0.1) for rounds in processes])
        expected = np.exp(stats.trim_mean(logs, 0.2)) / info["games"]
        assert row_read["times"][0] == pytest.approx(expected)
    (facts,) = read["reports"]
    assert facts["facts"]["Numba's target"] == "znver3"
    assert {"throughput-puzzle", "single-game", "unchanged"} <= {
        each["group"] for each in facts["backends"]
    }


@pytest.mark.parametrize("path", [DATA / "report-1.3-bench.json", RACE, BEFORE, AFTER])
def test_no_benchmark_or_round_is_lost(path):
    saved = {
        each["fullname"]: sorted(each["stats"]["data"])
        for each in json.loads(path.read_bytes())["benchmarks"]
    }
    read = {
        row.fullname: sorted(time for run in row.rounds.values() for time in run)
        for row in load(path).rows
    }
    assert read == saved
    assert len(compared(path)["rows"]) == len(saved)


def test_a_race_is_read_by_the_mean():
    [saved] = [
        each
        for each in json.loads(RACE.read_bytes())["benchmarks"]
        if each["extra_info"]["games"] == 1_000_000
    ]
    [read] = [row for row in load(RACE).rows if row.fullname == saved["fullname"]]
    mean = fmean(saved["stats"]["data"]) / 1_000_000
    assert read.time.value == pytest.approx(mean, rel=0.05)
    shown = monte("compare", RACE, "--full").stdout
    for heading in ("numpy is fastest", "Start-up", "Time for each trial, by n"):
        assert heading in shown


def test_a_pair_from_versus_gives_the_ratios_that_it_gave_then():
    ratios = [row["time_ratios"][1] for row in compared(BEFORE, AFTER)["rows"]]
    assert ratios == pytest.approx([1.008482530685614, 1.9198148088141194])
    done = monte("compare", BEFORE, AFTER, "--fail-slower=5")
    assert done.returncode == 1
    assert "test_unique slower: +92% (+33% to +177%)" in unwrapped(done.stdout)
