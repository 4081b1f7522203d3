"""Reports that other projects write. Those in data/cases are made up like them."""

import json
import re

import pytest
from made_up import DATA, foreign, save
from running import ROOT, compared, monte, refused, unwrapped

CASES = DATA / "cases"
PUBLIC = ROOT.parent / "shared/data/reports"


def shown(*arguments):
    done = monte("compare", *arguments)
    assert done.returncode == 0, done.stderr
    return unwrapped(done.stdout)


def ratios(*paths):
    return {each["name"]: each["time_ratios"] for each in compared(*paths)["rows"]}


def test_pooled_runs_get_intervals_and_the_gate():
    folders = CASES / "five-runs/before", CASES / "five-runs/after"
    done = monte("compare", *folders, "--pool", "--fail-slower", 10)
    assert done.returncode == 1
    assert (
        "Failed: test_sum is more than 10% slower than in the baseline, before. Its "
        "time changed by +100% (+97% to +103%), or 2.00 times as long."
    ) in unwrapped(done.stdout)
    before, after = compared(*folders, "--pool")["reports"]
    assert before["label"] == "before"
    assert after["label"] == "after"
    assert after["processes"] == 5
    assert (
        1.8
        < after["time_ratio"]["interval"][0]
        < 2
        < after["time_ratio"]["interval"][1]
        < 2.2
    )
    assert (
        monte(
            "compare", folders[0], folders[0], "--pool", "--fail-slower=10"
        ).returncode
        == 0
    )


def test_advice_to_another_project_is_to_pool():
    done = monte("compare", CASES / "one-round", "--fail-slower=10")
    assert done.returncode == 2
    assert "--pool" in done.stderr
    assert "monte bench" not in unwrapped(done.stdout + done.stderr)


def test_advice_on_noisy_pools_is_to_add_runs(tmp_path):
    runs = {
        str(i): foreign({"t": time}) for i, time in enumerate([1, 1.3, 0.8, 1.2, 0.9])
    }
    save(tmp_path, **{k: x | {"machine_info": {"cpu": "One"}} for k, x in runs.items()})
    done = monte("compare", tmp_path, tmp_path, "--pool", "--fail-slower=10")
    assert done.returncode == 2
    assert "may be on either side of the limit" in unwrapped(done.stderr)
    assert "; add more runs to each folder" in unwrapped(done.stderr)


def test_runs_from_two_cpus_do_not_pool_for_the_gate(tmp_path):
    run = json.loads((CASES / "five-runs/before/1.json").read_text())
    save(tmp_path, a=run, b=run | {"machine_info": {"cpu": {"brand_raw": "Another"}}})
    done = monte("compare", tmp_path, tmp_path, "--pool", "--fail-slower=10")
    assert done.returncode == 2
    assert "The pooled runs differ in CPU" in unwrapped(done.stderr)


def test_a_stray_file_is_skipped_with_a_warning():
    done = monte("compare", CASES / "stray-file")
    assert "0003_cancelled.json: the file is empty" in re.sub(
        r"\n(?=\S)", " ", done.stderr
    )
    assert done.returncode == 0
    assert "is 2.00 times as fast" in done.stdout


def test_autosaved_runs_get_short_labels():
    labels = [each["label"] for each in compared(CASES / "autosave-labels")["reports"]]
    assert labels == ["0001_1a2b3c4d", "0002_5e6f7a8b"]


def test_labels_are_whatever_differs_and_folders_sort_as_people_count(tmp_path):
    for number in (10, 9, 100):
        save(tmp_path / f"py3.{number}/results/latest", out=foreign({"t": 1}))
    labels = [each["label"] for each in compared(tmp_path)["reports"]]
    assert labels == ["out (py3.9)", "out (py3.10)", "out (py3.100)"]
    long = {
        f"benchmark-results-ubuntu-{compiler}-x86_64": foreign({"t": 1})
        for compiler in ("gcc", "clang")
    }
    assert [each["label"] for each in compared(*save(tmp_path, **long))["reports"]] == [
        "gcc",
        "clang",
    ]


def test_one_round_has_no_spread():
    assert "1.00 s 1.30 s 1.30x as long (spread unknown)" in shown(CASES / "one-round")
    assert compared(CASES / "one-round")["rows"][0]["spreads"] == [None, None]


def test_an_unknown_cpu_is_never_in_common():
    text = shown(CASES / "unknown-cpu", "--full")
    assert "The CPU is not recorded" in text
    assert "CPU" not in re.search(r"In common: (.*?)\. ", text)[1].replace(
        "CPython", ""
    )


def test_rows_that_the_first_lacks_compare_among_the_rest():
    done = monte("compare", CASES / "rows-not-in-first")
    assert ratios(CASES / "rows-not-in-first")[
        "test_speed.py::test_new"
    ] == pytest.approx([None, 1, 1.5, 2])
    assert "1.50x as long [" in done.stdout
    assert "2.00x as long [" in done.stdout
    assert not re.search(r"^test_\w+( +-)+$", done.stdout, re.MULTILINE)


def test_groups_are_kept_with_ratios_inside_each():
    text = shown(CASES / "groups/one.json")
    for group in ("sum", "sort"):
        table = text.partition(f"Group: {group} ")[2].partition("Group: ")[0]
        assert re.search(
            rf"{group}\[numba\] .+ 100x .+_{group}\[numpy\] .+ 10.0x .+ reference",
            table,
        )


@pytest.mark.parametrize(
    ("name", "tool"),
    [("pyperf", "pyperf"), ("codspeed", "CodSpeed"), ("google", "Google Benchmark")],
)
def test_another_tools_file_is_named(name, tool):
    assert (
        tool
        in refused("compare", CASES / f"other-formats/{name}.json").partition(
            "written by"
        )[2]
    )


def test_a_tiny_ratio_keeps_its_digits(tmp_path):
    text = shown(CASES / "tiny-ratio", "--html", tmp_path / "page.html")
    assert "333x as fast" in text
    assert "333x as fast" in (
        page := (tmp_path / "page.html").read_text(encoding="utf-8")
    )
    assert "0.00x" not in text + page


def test_the_largest_changes_are_named_and_slow_downs_come_first(tmp_path):
    a = foreign({f"t{i}": 1 for i in range(9)})
    b = foreign({f"t{i}": 1.01 for i in range(9)} | {"t4": 3, "t7": 0.2})
    text = shown(*save(tmp_path, a=a, b=b))
    assert text.index("t4 ") < text.index("t0 ") < text.index("t7 ")
    assert "gain is on t7: 200 ms against 1.00 s, 5.00x as fast" in text
    assert "loss is on t4: 3.00 s against 1.00 s, 3.00x as long" in text


def test_names_match_without_an_environments_prefix(tmp_path):
    a = foreign(
        {".tox/a/pkg/x/test.py::C::()::t[a/b]": 1, ".tox/a/pkg/y/test.py::C::t[a/b]": 2}
    )
    b = foreign(
        {
            "C:\\env\\pkg\\y\\test.py::C::t[a/b]": 6,
            "C:\\env\\pkg\\x\\test.py::C::t[a/b]": 2,
        }
    )
    found = ratios(*save(tmp_path, a=a, b=b))
    assert found == {
        "x/test.py::C::t[a/b]": [1, pytest.approx(2)],
        "y/test.py::C::t[a/b]": [1, pytest.approx(3)],
    }


def test_rows_match_loosely_only_where_there_is_one_way(tmp_path):
    a = foreign(
        {"old.py::test_moved": 1, "old.py::test_boxed[2]": 1, "old.py::test_twice": 1}
    )
    b = foreign(
        {"new.py::test_moved": 2, "old.py::TestBox::test_boxed[2]": 4}
        | {"x.py::test_twice": 3, "y.py::test_twice": 5}
    )
    found = compared(*save(tmp_path, a=a, b=b))
    assert [each["ratios"][1] for each in found["rows"]] == [2, 4, None, None, None]
    assert [warning.partition(",")[0] for warning in found["warnings"]] == [
        "old.py was matched with new.py",
        "old.py::test_boxed[2] was matched with old.py::TestBox::test_boxed[2]",
    ]


@pytest.mark.parametrize(
    "odd", [None, "x", -1, float("nan"), [[]], {"a": []}, True, 1e300]
)
def test_a_field_that_we_do_not_need_never_refuses_a_report(tmp_path, odd):
    stats = dict.fromkeys(("min", "q1", "mean", "stddev", "ops", "rounds", "data"), odd)
    entry = dict.fromkeys(("group", "params", "extra_info", "options"), odd)
    entry |= {"name": "t", "stats": stats | {"median": 2.0}}
    document = dict.fromkeys(
        ("machine_info", "commit_info", "datetime", "version", "more"), odd
    )
    assert "2.00 s" in shown(*save(tmp_path, a=document | {"benchmarks": [entry]}))


def test_a_zero_median_is_left_out(tmp_path):
    paths = save(tmp_path, a=foreign({"t": 0, "u": 1}), b=foreign({"t": 1, "u": 0}))
    assert "time of zero" in shown(*paths, "--html", tmp_path / "page.html")


def public(*names):
    if not PUBLIC.is_dir():
        pytest.skip(
            "other projects' reports are not in this repository, and are not beside it"
        )
    return [PUBLIC / f"{name}.json" for name in names]


@pytest.mark.parametrize(
    ("names", "rows", "unmatched", "mean", "differences"),
    [
        (("capnpy-xeon", "capnpy-epyc"), 118, 1, 1.145, {"CPU"}),
        (("capnpy-xeon", "capnpy-pypy"), 94, 25, 0.101, {"Python"}),
        (
            ("lagom-gc-off", "lagom-gc-on"),
            3,
            0,
            1.243,
            {"CPU", "Commit", "Garbage collection"},
        ),
        (("glitchygames-first", "glitchygames-second"), 18, 0, 1.140, set()),
    ],
)
def test_public_pairs(names, rows, unmatched, mean, differences, tmp_path):
    found = compared(*public(*names))
    assert found["reports"][1]["common_rows"] == rows == len(found["rows"]) - unmatched
    assert found["reports"][1]["geometric_mean"] == pytest.approx(mean, abs=0.0005)
    assert found["reports"][1]["geometric_mean_interval"] is None
    assert differences <= set(found["differences"])
    done = monte(
        "compare", *public(*names), "--fail-slower=10", "--html", tmp_path / "page.html"
    )
    assert done.returncode == 2
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_the_likeliest_cause_comes_first_with_both_values():
    said = shown(*public("capnpy-epyc", "capnpy-pypy"))
    assert (
        "cause is the interpreter: PyPy 5.4.0 (Python 2.7.10) against CPython" in said
    )
    assert re.search(r"test_copy_pointer\[Capnpy\]: .{,30} 33.4x as long \[", said)


@pytest.mark.parametrize("has_rounds", [False, True])
def test_pooled_runs_are_judged_by_their_medians(tmp_path, has_rounds):
    """The quickest calls get slower here, but they may only be the cheap ones."""
    for side, least, median in ("a", 1.0, 3.0), ("b", 1.14, 2.0):
        stats = {"min": least, "median": median}
        if has_rounds:
            stats["data"] = [least] * 20 + [median] * 80
        run = {"benchmarks": [{"name": "t", "stats": stats}]}
        save(tmp_path / side, one=run, two=run | {"datetime": "later"})
    (found,) = compared(tmp_path / "a", tmp_path / "b", "--pool")["rows"]
    assert found["times"] == pytest.approx([3, 2])
    assert found["medians"] == [3, 2]
    assert found["ratios"] == pytest.approx([1, 2 / 3])


def test_public_reports_alone():
    oldest, iminuit, inconsistent = public("oldest-format", "iminuit", "inconsistent")
    assert "on an unknown CPU" in unwrapped(monte("compare", oldest).stdout)
    assert monte("compare", iminuit, "--full").stdout.count("test_") >= 70
    assert compared(iminuit)["warnings"] == []
    assert (
        "13 benchmarks: min <= q1 <= median <= q3 <= max"
        in compared(inconsistent)["warnings"][0]
    )


def test_five_long_reports_fit_a_screen():
    done = monte(
        "compare", *public("capnpy-epyc", "capnpy-xeon") * 2, *public("capnpy-pypy")
    )
    assert len((done.stdout + done.stderr).splitlines()) <= 40
