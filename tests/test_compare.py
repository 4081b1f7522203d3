import json

import pytest
from made_up import FORMAT_1, foreign, report, row, save, usual
from running import ROOT, monte, unwrapped

PUBLIC = ROOT.parent / "shared/data/reports"


def compared(*paths):
    return json.loads(monte("compare", *paths, "--json").stdout)


def ratios(*paths):
    return {each["name"]: each["ratios"] for each in compared(*paths)["rows"]}


def test_format_1_opens_whole():
    """Every later release must pass this with the fixture as it is."""
    saved, read = json.loads(FORMAT_1.read_text()), compared(FORMAT_1)
    assert saved["monte"]["format"] == 1
    medians = [x["stats"]["median"] / x["extra_info"]["games"] for x in saved["benchmarks"]]
    assert [each["medians"][0] for each in read["rows"]] == medians
    (facts,) = read["reports"]
    assert (facts["processes"], facts["facts"]["SIMD path"]) == (5, "avx2")
    assert len(facts["backends"]) == 3 * 8 + 4
    shown = monte("compare", FORMAT_1).stdout
    for heading in ("One game a call", "Start-up", "Workers", "Speed goals", "Noise floor"):
        assert heading in shown


@pytest.mark.parametrize("copies", [1, 2, 3, 5, 13])
def test_within_80_columns(copies):
    done = monte("compare", *[FORMAT_1] * copies)
    assert done.returncode == 0
    assert max(map(len, (done.stdout + done.stderr).splitlines())) <= 80


def test_the_order_given_sets_the_reference(tmp_path):
    a, z = save(tmp_path, a=foreign({"t": 1.0}), z=foreign({"t": 4.0}))
    assert ratios(z, a) == {"t": [1, 0.25]}
    assert ratios(a, z) == ratios(tmp_path) == {"t": [1, 4]}


def test_a_row_that_the_first_lacks_gets_no_other_reference(tmp_path):
    paths = save(tmp_path, a=foreign({"t": 1}), b=foreign({"t": 2, "u": 1}), c=foreign({"u": 3}))
    assert ratios(*paths) == {"t": [1, 2, None], "u": [None, None, None]}
    assert "c: It has no row in common with a." in compared(*paths)["warnings"]


def test_only_what_differs_is_tabled(tmp_path):
    a, b = usual(machine={"simd": "avx2"}), usual(cpu="Other", machine={"simd": "baseline"})
    assert compared(*save(tmp_path, a=a, b=b))["differences"] == {
        "CPU": ["Test CPU", "Other"],
        "SIMD path": ["avx2", "baseline"],
    }


def test_times_are_per_game(tmp_path):
    a, b = report(row("numba", 1e-7, games=10)), report(row("numba", 2e-7, games=10**6))
    assert [*ratios(*save(tmp_path, a=a, b=b)).values()] == [[1, pytest.approx(2)]]


def test_changed_work_is_never_compared(tmp_path):
    paths = save(tmp_path, a=report(row("numba", 1e-7)), b=report(row("numba", 7e-7, work="new")))
    assert [*ratios(*paths).values()] == [[1, None], [None, None]]
    shown = unwrapped(monte("compare", *paths).stdout)
    assert "measured other work" in shown
    assert "700 ns" not in shown


def test_names_match_without_an_environments_prefix(tmp_path):
    a = foreign({".tox/a/pkg/x/test.py::C::()::t[a/b]": 1, ".tox/a/pkg/y/test.py::C::t[a/b]": 2})
    b = foreign(
        {"C:\\env\\pkg\\y\\test.py::C::t[a/b]": 6, "C:\\env\\pkg\\x\\test.py::C::t[a/b]": 2}
    )
    found = ratios(*save(tmp_path, a=a, b=b))
    assert found == {"x/test.py::C::t[a/b]": [1, 2], "y/test.py::C::t[a/b]": [1, 3]}


def test_only_real_swaps_are_named(tmp_path):
    a, noise, swapped = save(tmp_path, a=usual(1e-7), b=usual(2.02e-7), c=usual(4e-7))
    assert "The ranking holds everywhere" in monte("compare", a, a).stdout
    assert "numba and cython may swap" in monte("compare", a, noise).stdout
    assert "numba and cython may swap" in monte("compare", noise, a).stdout
    assert compared(a, noise)["swaps"] == []
    (swap,) = compared(a, noise, swapped)["swaps"]
    assert swap["backends"] == ["numba", "cython"]
    assert (swap["first_faster_in"], swap["second_faster_in"]) == ([0], [2])


def test_single_runs_swap_only_tentatively(tmp_path):
    a, b = (report(row("numba", x, [1]), row("cython", 2e-7, [1])) for x in (1e-7, 4e-7))
    ranking = unwrapped(monte("compare", *save(tmp_path, a=a, b=b)).stdout).partition("Ranking")[2]
    assert ranking.startswith(" Tentatively")
    assert "numba is faster in a, and cython in b" in ranking


def test_overall_is_a_geometric_mean(tmp_path):
    other = compared(*save(tmp_path, a=usual(), b=usual(8e-7)))["reports"][1]
    low, high = other["geometric_mean_interval"]
    assert low < other["geometric_mean"] == pytest.approx(2)
    assert 2 < high < 2.5


def test_a_zero_median_is_left_out(tmp_path):
    paths = save(tmp_path, a=foreign({"t": 0, "u": 1}), b=foreign({"t": 1, "u": 0}))
    assert "median of zero" in monte("compare", *paths).stdout


def public(*names):
    if not PUBLIC.is_dir():
        pytest.skip("other projects' reports are not in this repository, and are not beside it")
    return [PUBLIC / f"{name}.json" for name in names]


@pytest.mark.parametrize(
    ("names", "rows", "unmatched", "mean", "differences"),
    [
        (("capnpy-xeon", "capnpy-epyc"), 118, 1, 1.145, {"CPU"}),
        (("capnpy-xeon", "capnpy-pypy"), 94, 25, 0.101, {"Python"}),
        (("lagom-gc-off", "lagom-gc-on"), 3, 0, 1.243, {"CPU", "Commit", "Garbage collection"}),
        (("glitchygames-first", "glitchygames-second"), 18, 0, 1.140, set()),
    ],
)
def test_public_pairs(names, rows, unmatched, mean, differences, tmp_path):
    found = compared(*public(*names))
    assert found["reports"][1]["common_rows"] == rows == len(found["rows"]) - unmatched
    assert found["reports"][1]["geometric_mean"] == pytest.approx(mean, abs=0.0005)
    assert found["reports"][1]["geometric_mean_interval"] is None
    assert differences <= set(found["differences"])
    done = monte("compare", *public(*names), "--fail-slower=10", "--html", tmp_path / "page.html")
    assert done.returncode == 2
    assert max(map(len, done.stdout.splitlines())) <= 80


def test_public_reports_alone():
    oldest, iminuit, inconsistent = public("oldest-format", "iminuit", "inconsistent")
    assert "CPU unknown" in unwrapped(monte("compare", oldest).stdout)
    assert monte("compare", iminuit).stdout.count("test_") >= 70
    assert compared(iminuit)["warnings"] == []
    assert "13 rows: min <= q1 <= median <= q3 <= max" in compared(inconsistent)["warnings"][0]
