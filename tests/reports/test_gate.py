"""The verdict of --fail-slower on each benchmark, and its exit status."""

import json
import math

import pytest
from gates import ONE_CPU, QUIET, SCATTERED, gate, pooled_gate, with_numba
from made_up import (
    DATA,
    FORMAT_2,
    STEADY,
    foreign,
    report,
    row,
    save,
    usual,
)
from running import compared, monte, unwrapped
from scipy import stats


@pytest.mark.parametrize(
    ("after", "verdict", "status"),
    [
        (row("numba", 1.12e-7), "slower", 1),
        (row("numba", 0.88e-7), "faster", 0),
        (row("numba", 1.08e-7), "unchanged", 0),
        (row("numba", 0.93e-7), "unchanged", 0),
        (row("numba", 1.098e-7), "inconclusive", 2),
        (row("numba", 1.2e-7, SCATTERED), "inconclusive", 2),
        (
            row("numba", 1e-7, [1, 1.5, 1, 1, 1]),
            "unchanged",
            0,
        ),  # one process was disturbed
    ],
)
def test_verdicts(tmp_path, after, verdict, status):
    done, verdicts = gate(tmp_path, with_numba(row("numba", 1e-7)), with_numba(after))
    assert verdicts == [verdict, "unchanged"]
    assert done.returncode == status


@pytest.mark.parametrize("rows", [1, 2, 10, 100])
def test_only_a_failure_needs_an_interval_that_is_widened(tmp_path, rows):
    """Five runs a side. By Yuen's test, a ratio has 4 degrees of freedom."""
    logs = [-0.02, -0.01, 0, 0.01, 0.02]
    error = math.sqrt(2 * 4 * 0.01**2 / 6)
    half = stats.t.ppf(0.975, 4) * error
    widened = stats.t.ppf(1 - 0.025 / rows, 4) * error

    def judged(ratio):
        for side, time in ("a", 1), ("b", ratio):
            runs = [
                foreign({f"t{i}": time * math.exp(log) for i in range(rows)})
                for log in logs
            ]
            save(tmp_path / side, **{str(i): x | ONE_CPU for i, x in enumerate(runs)})
        first = compared(tmp_path / "a", tmp_path / "b", "--pool", "--fail-slower=10")[
            "rows"
        ][0]
        expected = ratio / math.exp(half), ratio * math.exp(half)
        assert first["time_ratio_intervals"][1] == pytest.approx(expected, rel=1e-4)
        return first["verdicts"][1]

    for edge, verdicts in {
        1.1 * math.exp(widened): ["inconclusive", "slower"],
        1.1 / math.exp(half): ["unchanged", "inconclusive"],
        1 / 1.1 / math.exp(widened): ["faster", "unchanged"],
    }.items():
        assert [judged(edge * 0.999), judged(edge * 1.001)] == verdicts


def test_two_start_ups_a_side_that_happen_to_agree_do_not_fail_the_gate(tmp_path):
    """These are the times that once failed it on unchanged code, among 90 rows."""

    def with_start_up(first, second):
        others = [row(f"other{index}", 1e-7) for index in range(89)]
        wobble = [1, second / first]
        return report(row("cython", first, wobble, "startup", games=1), *others)

    before = with_start_up(0.1196, 0.1179)
    after = with_start_up(0.1525, 0.1552)
    done, verdicts = gate(tmp_path, before, after)
    assert verdicts.count("inconclusive") == 1
    assert done.returncode == 2


def test_every_output_has_the_limit_and_the_counts(tmp_path):
    before = usual()
    before["benchmarks"].append(row("numba", 1e-7, group="scaling"))
    arguments = (
        "compare",
        *save(tmp_path, a=before, b=usual(1.098e-7)),
        "--fail-slower=10",
    )
    for output in (
        ["--html", tmp_path / "page.html"],
        ["--markdown"],
        ["--json"],
        ["--csv"],
    ):
        done = monte(*arguments, *output)
        for text in (
            done.stdout + done.stderr,
            (tmp_path / "page.html").read_text("utf-8"),
        ):
            assert (
                "2 benchmarks are within the limit of 10%, 1 could not be judged "
                "because of noise and 1 is missing." in unwrapped(text)
            )


def test_start_up_that_takes_nearly_twice_as_long_does_not_pass(tmp_path):
    before, after = (
        json.loads((DATA / "report-1.3-bench.json").read_bytes()) for _ in range(2)
    )
    for each in (each for each in after["benchmarks"] if each["group"] == "startup"):
        each["stats"]["data"] = [1.9 * time for time in each["stats"]["data"]]
    done = monte(
        "compare",
        *save(tmp_path, a=before, b=after),
        "--fail-slower=10",
        "-k",
        "startup",
    )
    assert done.returncode == 1


def test_a_row_that_took_no_time_has_no_ratio():
    folders = [DATA / "cases/zero-baseline" / side for side in ("before", "after")]
    done = monte("compare", *folders, "--pool", "--fail-slower=10", "--json")
    assert done.returncode == 2
    assert "test_noop took a time of zero" in done.stderr
    assert json.loads(done.stdout)["rows"][0]["time_ratios"] == [None, pytest.approx(1)]


@pytest.mark.parametrize(
    ("path", "factor", "status"),
    [(QUIET, 1, 0), (QUIET, 1.25, 1), (FORMAT_2, 1, 2), (FORMAT_2, 10, 1)],
    ids=["quiet", "quiet and slower", "disturbed", "disturbed and slower"],
)
def test_a_real_report_against_itself(tmp_path, path, factor, status):
    before, after = (json.loads(path.read_text()) for _ in range(2))
    for each in after["benchmarks"]:
        if each["extra_info"]["backend"] == "cython":
            each["stats"]["data"] = [factor * time for time in each["stats"]["data"]]
    done, _ = gate(tmp_path, before, after, percent="15")
    assert done.returncode == status


def test_a_failed_backend_fails_the_gate(tmp_path):
    after = report(
        row("python", 1e-5), row("cython", 2e-7), failed={"numba": "wrong answer"}
    )
    done = monte("compare", *save(tmp_path, a=usual(), b=after), "--fail-slower=10")
    assert done.returncode == 1
    assert "The answer Failed: numba failed verification in b." in unwrapped(
        done.stdout
    )


@pytest.mark.parametrize(("time", "status"), [(1.1, 0), (1.15, 2), (2, 1)])
def test_a_minor_benchmark_matters_only_if_it_is_past_the_limit(tmp_path, time, status):
    def with_scaling(time, wobble):
        main = [row(f"main{index}", 1.0) for index in range(20)]
        minor = [row(f"minor{index}", 1.0, group="scaling") for index in range(20)]
        return report(*main, *minor, row("numba", time, wobble, group="scaling"))

    after = with_scaling(time, (0.98, 1, 1.02, 1.01, 1.03))
    done, _ = gate(tmp_path, with_scaling(1.0, STEADY), after)
    assert done.returncode == status


def test_what_failed_in_the_baseline_was_not_judged(tmp_path):
    before = report(row("python", 1e-5), failed={"numba": "wrong answer"})
    done, _ = gate(tmp_path, before, usual())
    assert done.returncode == 2
    assert "numba could not be timed in a: it failed" in done.stderr


def test_the_rows_that_are_likeliest_to_be_slower_come_first(tmp_path):
    after = {
        "steady": (1.0, STEADY),
        "wild": (1.0, (0.5, 2, None, None, None)),
        "nearly": (1.2, SCATTERED),
        "surely": (1.3, STEADY),
    }
    before = report(*(row(name, 1.0) for name in after))
    paths = save(
        tmp_path, a=before, b=report(*(row(name, *how) for name, how in after.items()))
    )
    table = monte("compare", *paths, "--fail-slower=10").stdout.split(
        "Change in time from a to b"
    )[1]
    assert sorted(after, key=table.index) == ["surely", "nearly", "wild", "steady"]


def test_a_cost_that_the_median_hides_fails_the_gate(tmp_path):
    before, after = ({"row": {"stats": {"median": 1, "mean": x}}} for x in (1.1, 3))
    done = pooled_gate(tmp_path, before, after)
    assert done.returncode == 1
    assert "in total" in done.stdout


@pytest.mark.parametrize(("others", "expected"), [(0, "slower"), (30, None)])
def test_every_form_of_the_answer_has_one_verdict(tmp_path, others, expected):
    """A change that is significant alone, but not as one of thirty."""
    rest = [row(f"other{index}", 1) for index in range(others)]
    slower = row("mine", 1.08, (0.98, 0.99, 1, 1.01, 1.02))
    before = report(row("mine", 1, [1] * 5), *rest, pairing="one")
    after = report(slower, *rest, pairing="one")
    paths = save(tmp_path, a=before, b=after)
    shown = monte("compare", *paths).stdout
    headline = shown.splitlines()[0]
    [line] = [line for line in shown.splitlines() if line.startswith("mine")]
    in_json = compared(*paths)["rows"][0]["directions"][1]
    assert ["slower" in headline, "slower" in line] == [bool(expected)] * 2
    assert in_json == (expected or "no significant difference")
