"""What may be compared, and what may be concluded from it."""

import re

import pytest
from made_up import (
    DATA,
    FAMILY_26,
    FORMAT_1,
    FORMAT_2,
    foreign,
    report,
    row,
    save,
    usual,
)
from running import compared, monte, unwrapped

CASES = DATA / "cases"
ONE_PROCESS = [1]


def answer(*arguments):
    return unwrapped(monte("compare", *arguments).stdout.rpartition("The answer")[2])


def with_params(params, name="t.py::test_a"):
    return {
        "benchmarks": [{"fullname": name, "params": params, "stats": {"median": 1}}]
    }


def test_the_gate_does_not_judge_one_name_with_other_params():
    folders = [CASES / "same-id-other-params" / side for side in ("before", "after")]
    done = monte("compare", *folders, "--pool", "--fail-slower=10")
    assert done.returncode == 2
    assert "with other params" in done.stderr


@pytest.mark.parametrize(
    ("ours", "theirs", "rows"),
    [
        ({"n": 4, "m": [1]}, {"m": [1.0], "n": 4.0}, 1),
        (
            {"f": "UNSERIALIZABLE[<f at 0x7f01>]"},
            {"f": "UNSERIALIZABLE[<f at 0x2>]"},
            1,
        ),
        ({"n": float("nan")}, {"n": float("nan")}, 1),
        ({"s": "UNSERIALIZABLE[{'a', 'b'}]"}, {"s": "UNSERIALIZABLE[{'b', 'a'}]"}, 1),
        ({"s": "UNSERIALIZABLE[F(1, 2)]"}, {"s": "UNSERIALIZABLE[F(2, 1)]"}, 2),
        ({"s": [1, 2, 3, 4]}, {"s": [1, 3, 2, 4]}, 2),
        ({"n": 4}, None, 1),
        ({"n": 4}, {"n": 5}, 2),
    ],
)
@pytest.mark.parametrize("name", ["t.py::test_a", "moved.py::test_a"])
def test_params_are_compared_by_their_values(tmp_path, ours, theirs, rows, name):
    paths = save(tmp_path, a=with_params(ours), b=with_params(theirs, name))
    assert len(compared(*paths)["rows"]) == rows


def test_runs_with_other_params_are_not_pooled(tmp_path):
    save(tmp_path, a=with_params({"n": 4}), b=with_params({"n": 5}))
    assert len(compared(tmp_path, "--pool")["rows"]) == 2


def test_two_pypys_are_two_pythons():
    folders = CASES / "two-pypys/p39", CASES / "two-pypys/p310"
    done = monte("compare", *folders, "--pool", "--fail-slower=10")
    assert done.returncode == 2
    assert re.search(r"3.9.19\) in p39; .*3.10.14\) in p310", unwrapped(done.stdout))


def test_a_repeated_name_has_no_ratio():
    found = compared(CASES / "duplicate-names")
    with_a_ratio = [each["name"] for each in found["rows"] if all(each["time_ratios"])]
    assert with_a_ratio == ["test_m.py::test_other"]
    [warning] = found["warnings"]
    assert "ambiguous" in warning
    assert "test_map" in warning


def test_a_match_across_folders_is_told():
    [warning] = compared(CASES / "other-folder-same-file")["warnings"]
    assert warning.startswith("csv/test_io.py was matched with json/test_io.py")


def test_a_path_that_only_starts_further_up_is_the_same(tmp_path):
    a = foreign({"a/site-packages/pkg/t.py::t": 1, "bench/u.py::u": 1})
    b = foreign({"b/site-packages/pkg/t.py::t": 1, "src/bench/u.py::u": 1})
    assert compared(*save(tmp_path, a=a, b=b))["warnings"] == []


def test_one_architecture_under_two_names():
    differences = compared(CASES / "windows-and-linux")["differences"]
    assert differences["OS"] == ["Linux", "Windows"]
    assert "Architecture" not in differences


def test_four_cores_are_four_cores(tmp_path):
    a, b = (
        foreign({"t": 1}) | {"machine_info": {"cpu": {"count": n}}} for n in (4, 4.0)
    )
    assert compared(*save(tmp_path, a=a, b=b))["differences"] == {}


def test_one_benchmark_does_not_carry_the_answer():
    said = answer(CASES / "one-outlier")
    assert said.startswith(
        "b took more time than a on 7 of 8 benchmarks, and less time on 1."
    )
    assert "The median of its 7 losses is 1.05x as long" in said
    assert re.findall(r"[\d.]+(?:x| times) as fast", said) == ["500x as fast"]


def single_run(*medians):
    """Each benchmark's quartiles lie 2% from its median."""
    rows = [
        {"name": f"t{i}", "stats": {"median": t, "q1": 0.98 * t, "q3": 1.02 * t}}
        for i, t in enumerate(medians)
    ]
    return {"benchmarks": rows}


@pytest.mark.parametrize(
    ("times", "verdict"),
    [
        ([1.02, 1.02, 1.02, 1.02], "As measured, a is 1.02 times as fast as b"),
        ([1.01, 1.01, 1.5, 0.85], "a took less time than b on 3 of 4 benchmarks, and"),
        ([1.2, 1.2, 1.2, 1.2], "As measured, a is 1.20 times as fast"),
    ],
)
def test_single_runs_win_only_by_most_of_their_benchmarks(tmp_path, times, verdict):
    paths = save(tmp_path, a=single_run(1, 1, 1, 1), b=single_run(*times))
    assert answer(*paths).startswith(verdict)


def test_no_figure_that_one_benchmark_carries_is_shown(tmp_path):
    same, outlier = single_run(1, 1, 1, 1), single_run(0.9, 0.9, 0.9, 0.001)
    paths = save(tmp_path, a=same, b=outlier, c=same)
    assert "The median of its 4 gains is 1.11x as fast" in answer(*paths[:2])
    assert answer(*paths).startswith("None of the 3 reports is the fastest overall.")
    shown = unwrapped(monte("compare", *paths, paths[0]).stdout)
    assert "c 1.00 s mixed, median 1.11x as long [" in shown


def test_reports_that_share_benchmarks_only_in_pairs(tmp_path):
    a, b, c = (foreign(dict.fromkeys(names, 1)) for names in ("xy", "x", "y"))
    assert answer(*save(tmp_path, a=a, b=b, c=c)) == (
        "No answer: no benchmark can be compared across a, b and c."
    )


def test_a_copy_of_a_run_is_not_another_run(tmp_path):
    save(tmp_path, a=single_run(1), b=single_run(1.1), copy=single_run(1))
    found = compared(tmp_path, "--pool")
    assert found["reports"][0]["processes"] == 2
    [warning] = found["warnings"]
    assert re.search("copy.json: it is the same run as .*a.json", warning)


def test_digests_of_two_kinds_say_nothing_of_the_code(tmp_path):
    old, new = (report(row("python", 1e-5, revision="a" * size)) for size in (12, 16))
    [found] = compared(*save(tmp_path, a=old, b=new))["rows"]
    assert found["code"] == ["same", "unknown"]


@pytest.mark.parametrize(("cython", "who"), [(1.2, "numba is"), (1.03, "numba and")])
def test_one_process_names_its_fastest_only_as_measured(tmp_path, cython, who):
    rows = [row("numba", 1e-7, ONE_PROCESS), row("cython", cython * 1e-7, ONE_PROCESS)]
    said = answer(*save(tmp_path, a=report(*rows)))
    assert said.startswith(f"As measured, {who}")


@pytest.mark.parametrize(
    ("params", "is_a_contest"),
    [
        ([{"tool": "a", "n": 1}, {"tool": "b", "n": 1}], True),
        ([{"tool": "a", "n": 1}, {"tool": "b", "n": 2}], False),
    ],
)
def test_speed_ups_are_only_among_alternatives(tmp_path, params, is_a_contest):
    rows = [
        {"name": f"t[{time}]", "group": "g", "params": its, "stats": {"median": time}}
        for time, its in enumerate(params, start=1)
    ]
    [path] = save(tmp_path, a={"benchmarks": rows})
    assert ("over the slowest" in monte("compare", path).stdout) == is_a_contest
    assert "over the slowest" not in monte("compare", path, path, "--full").stdout


def test_three_machines_have_one_winner(tmp_path):
    def machine(clock):
        return report(row("python", clock * 1e-5), row("numba", clock * 1e-7))

    paths = save(tmp_path, a=machine(2), b=machine(1), c=machine(1.5), d=machine(1))
    assert answer(*paths[:3]).startswith(
        "b is the fastest of 3 reports. By the geometric mean of 2 benchmarks, b is "
        "1.50 times as fast as c (1.49-1.51) and 2.00 times as fast as a ("
    )
    assert answer(*paths).startswith("Of 4 reports, b and d are tied for fastest.")


@pytest.mark.parametrize("gate", [[], ["--fail-slower=10"]])
@pytest.mark.parametrize("copies", [1, 2, 5])
def test_any_number_of_reports_fits_a_screen(copies, gate):
    done = monte("compare", *[FORMAT_1, FAMILY_26, FORMAT_2] * copies, *gate)
    assert len(done.stdout.splitlines()) <= 40


def test_what_is_missing_is_listed(tmp_path):
    a = foreign({f"t{index}": 1 for index in range(9)})
    shown = monte(
        "compare", *save(tmp_path, a=a, b=foreign({"t0": 1})), "--full"
    ).stdout
    assert "b did not run t1, t2, t3, t4, t5, t6, t7 and t8." in shown
    shown = unwrapped(monte("compare", FORMAT_1, FAMILY_26, "--full").stdout)
    assert "zen5 has no comparisons with R or C++. Add them with --peers." in shown


def with_start_ups(starts, **per_game):
    rows = [row(name, time) for name, time in per_game.items()]
    rows += [
        row(name, start, [1, 1.1, 1, 1, 1], "startup", games=1)
        for name, start in zip(per_game, starts, strict=True)
    ]
    return report(*rows)


def test_the_fastest_is_the_pick_for_long_scripts(tmp_path):
    found = with_start_ups([0.1, 0.5], python=1.015e-7, numba=1e-7)
    said = answer(*save(tmp_path, a=found))
    assert said.startswith("numba is fastest")
    assert "pick python, then numba from about" in said


def test_a_line_that_is_lowest_only_within_the_noise_is_called_tied(tmp_path):
    found = with_start_ups([0.1, 0.105], python=1e-5, numba=1e-7)
    shown = unwrapped(monte("compare", *save(tmp_path, a=found), "--full").stdout)
    assert "pick numba, whatever the size" in shown
    assert "Up to 510 games, python is tied with the pick." in shown


def test_twins_are_picked_together(tmp_path):
    found = with_start_ups([0.1, 0.1], python=1e-7, numba=1e-7)
    assert re.search(r"pick \w+ or \w+, whatever", answer(*save(tmp_path, a=found)))


def test_a_time_that_is_mostly_the_cost_of_calling_gets_no_speed_up(tmp_path):
    found = usual()
    found["benchmarks"][1]["extra_info"]["still_falling"] = True
    found["benchmarks"][0]["extra_info"]["games"] *= 2
    shown = monte("compare", *save(tmp_path, a=found)).stdout
    assert "25.0x" in shown
    assert "50.0x" not in shown
