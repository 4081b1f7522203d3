"""Comparing our own reports."""

import re

import pytest
from made_up import (
    FAMILY_26,
    FORMAT_1,
    foreign,
    report,
    row,
    save,
    usual,
)
from running import compared, monte, refused, unwrapped


def ratios(*paths):
    return {each["name"]: each["ratios"] for each in compared(*paths)["rows"]}


def answer(*arguments):
    return unwrapped(monte("compare", *arguments).stdout.rpartition("The answer")[2])


def test_every_speedup_is_the_ratio_of_two_times_on_show():
    backends = compared(FORMAT_1)["reports"][0]["backends"]
    python = {
        each["group"]: each["time"]["value"]
        for each in backends
        if each["name"] == "python"
    }
    gains = [each for each in backends if each["speedup"]]
    assert len(gains) == 24
    for each in gains:
        assert each["speedup"]["value"] == pytest.approx(
            python[each["group"]] / each["time"]["value"]
        )


def test_two_real_machines():
    found = compared(FORMAT_1, FAMILY_26)
    assert 1 / found["reports"][1]["time_ratio"]["value"] == pytest.approx(
        1.29, abs=0.005
    )
    assert found["reports"][1]["path"] == str(FAMILY_26)
    assert found["differences"]["CPU"] == [
        f"AMD EPYC (family {model})" for model in ("25, model 1", "26, model 2")
    ]
    said = answer(FORMAT_1, FAMILY_26)
    assert said.startswith('zen5 is 1.29 times as fast as "AMD EPYC, 2 cores" (')
    assert "It took less time on 22 of 24 benchmarks" in said
    assert "a geometric mean of 216 ns against 279 ns" in said
    assert "Its largest gain is on numpy-tuned (the puzzle): 13.2 ns against" in said
    assert "family 26" in said
    assert answer(FAMILY_26, FORMAT_1).startswith("zen5 is 1.29 times as fast as")


def test_the_order_given_sets_the_reference(tmp_path):
    a, z = save(tmp_path, a=foreign({"t": 1.0}), z=foreign({"t": 4.0}))
    assert ratios(z, a) == {"t": [1, 0.25]}
    assert ratios(a, z) == ratios(tmp_path) == {"t": [1, 4]}


def test_ratios_stay_over_the_first_report(tmp_path):
    paths = save(
        tmp_path, a=foreign({"t": 1}), b=foreign({"t": 2, "u": 1}), c=foreign({"u": 3})
    )
    assert ratios(*paths) == {"t": [1, 2, None], "u": [None, None, None]}
    assert (
        "c: None of its benchmarks can be compared with a."
        in compared(*paths)["warnings"]
    )
    assert compared(*paths)["reports"][2]["time_ratio"] is None


def test_only_what_differs_is_tabled(tmp_path):
    a = usual(
        machine={
            "simd": "avx2",
            "gil": True,
            "numba_settings": {},
            "numba_target": "znver3",
        }
    )
    b = usual(
        cpu="Other",
        machine={"simd": "avx2", "gil": False, "numba_settings": {"NUMBA_OPT": "0"}},
    )
    assert compared(*save(tmp_path, a=a, b=b))["differences"] == {
        "CPU": ["Test CPU", "Other"],
        "GIL": ["on", "off"],
        "Numba's target": ["znver3", "not recorded"],
        "Numba's settings": ["default", "NUMBA_OPT=0"],
    }


def test_times_are_per_game(tmp_path):
    a = report(row("numba", 1e-7, games=10))
    b = report(row("numba", 2e-7, games=10**6))
    (found,) = compared(*save(tmp_path, a=a, b=b))["rows"]
    assert found["ratios"] == pytest.approx([1, 2]) == found["time_ratios"]


def test_changed_work_is_never_compared(tmp_path):
    paths = save(
        tmp_path, a=report(row("numba", 1e-7)), b=report(row("numba", 7e-7, work="new"))
    )
    assert [*ratios(*paths).values()] == [[1, None], [None, None]]
    shown = unwrapped(monte("compare", *paths).stdout)
    assert "measured other work" in shown
    assert not re.search("slower|faster", shown)


def test_a_row_whose_code_differs_is_marked_and_left_out_of_the_headline(tmp_path):
    def machine(numba, revision, clock=1):
        same = [
            row(name, clock * time, revision="1")
            for name, time in (("python", 1e-5), ("numpy", 1e-6))
        ]
        return report(*same, row("numba", numba, revision=revision))

    paths = save(tmp_path, a=machine(1e-7, "1"), b=machine(9e-7, "2", 2))
    found = compared(*paths)
    assert found["reports"][1]["time_ratio"]["value"] == pytest.approx(2)
    assert [each["code"][1] for each in found["rows"]] == ["same", "same", "differs"]
    assert re.search(
        r"numba, code differs +100 ns +900 ns +9.00x slower",
        monte("compare", *paths).stdout,
    )
    assert "The code of numba differs, so it is left out of the average" in answer(
        *paths
    )
    assert "is on numba" not in answer(*paths)
    gated = save(tmp_path, a=machine(1e-7, "1"), b=machine(9e-7, "2"))
    assert monte("compare", *gated, "--fail-slower=10").returncode == 1


def test_between_releases_that_record_no_revision_no_machine_is_blamed(tmp_path):
    paths = save(tmp_path, a=usual(version="1.0.0"), b=usual(9e-7, version="1.1.0"))
    assert {each["code"][1] for each in compared(*paths)["rows"]} == {"unknown"}
    assert answer(*paths).endswith(
        "The reports timed different code: monte's version is 1.0.0 in a; 1.1.0 in b."
    )
    assert compared(*paths)["reports"][1]["time_ratio"] is None


def test_only_real_swaps_are_named(tmp_path):
    close = report(
        row("numba", 2.02e-7, [0.96, 0.98, 1, 1.02, 1.04]), row("cython", 2e-7)
    )
    a, noise, swapped = save(tmp_path, a=usual(1e-7), b=close, c=usual(4e-7))
    text = unwrapped(monte("compare", a, noise, "--full").stdout)
    assert "No two backends change places significantly." in text
    assert compared(a, noise)["swaps"] == []
    (swap,) = compared(a, noise, swapped)["swaps"]
    assert swap["backends"] == ["numba", "cython"]
    assert swap["first_faster_in"] == [0]
    assert swap["second_faster_in"] == [2]


def test_single_runs_show_no_change_of_order(tmp_path):
    a, b = (
        report(row("numba", time, [1]), row("cython", 2e-7, [1]))
        for time in (1e-7, 4e-7)
    )
    assert compared(*save(tmp_path, a=a, b=b))["swaps"] == []


def test_the_headline_is_over_throughput_and_the_mean_of_medians_over_all(tmp_path):
    a = usual()
    b = usual(8e-7)
    a["benchmarks"].append(row("numba", 1e-7, group="scaling"))
    b["benchmarks"].append(row("numba", 32e-7, group="scaling"))
    other = compared(*save(tmp_path, a=a, b=b))["reports"][1]
    assert other["time_ratio"]["value"] == pytest.approx(2)
    low, high = other["geometric_mean_interval"]
    assert 3.5 < low < other["geometric_mean"] == pytest.approx(4)
    assert 4 < high < 4.5


def test_our_single_runs_pool_into_processes(tmp_path):
    runs = {
        f"run{i}": report(row("numba", 1e-7, [1 + i / 100], games=10**i))
        for i in range(1, 5)
    }
    save(tmp_path, **runs)
    (found,) = compared(tmp_path, "--pool")["reports"]
    assert found["processes"] == 4
    assert found["backends"][0]["time"]["value"] == pytest.approx(1.025e-7, rel=0.001)


@pytest.mark.parametrize("verdicts", [(True, None), (None, True)])
def test_pooled_runs_are_verified_only_if_each_is(tmp_path, verdicts):
    runs = {
        f"run{i}": report(row("numba", 1e-7, [1 + i / 100], verification={"passed": v}))
        for i, v in enumerate(verdicts)
    }
    save(tmp_path, **runs)
    assert "could not tell whether these are right: numba" in answer(tmp_path, "--pool")


def test_k_keeps_the_rows_whose_name_holds_the_text():
    names = [
        each["name"]
        for each in compared(FORMAT_1, FAMILY_26, "-k", "numba-tuned-p")["rows"]
    ]
    assert sorted(names)[-2:] == [
        f"test_throughput[numba-tuned-{work}]" for work in ("packs", "puzzle")
    ]
    assert all("numba-tuned-p" in name for name in names)
    assert "no benchmark's name holds 'fortran'" in refused(
        "compare", FORMAT_1, "-k", "fortran"
    )
