import json
import math

import pytest
from made_up import FAMILY_26, FORMAT_1, FORMAT_2, STEADY, foreign, report, row, save, usual
from running import monte, refused, unwrapped
from scipy import stats

from monte.reports.read.parse import parse
from monte.reports.read.pool import pooled

SCATTERED = (0.93, 1.1, 1.0, 1.05, 1.15)


def gate(folder, before, after, percent="10%"):
    done = monte("compare", *save(folder, a=before, b=after), "--fail-slower", percent, "--json")
    return done, [each["verdicts"][1] for each in json.loads(done.stdout)["rows"]]


def with_numba(numba, python=1e-5, **facts):
    return report(numba, row("python", python), **facts)


@pytest.mark.parametrize(
    ("after", "verdict", "status"),
    [
        (row("numba", 1.12e-7), "slower", 1),
        (row("numba", 0.88e-7), "faster", 0),
        (row("numba", 1.08e-7), "unchanged", 0),
        (row("numba", 0.93e-7), "unchanged", 0),
        (row("numba", 1.098e-7), "inconclusive", 0),
        (row("numba", 0.911e-7), "inconclusive", 0),
        (row("numba", 1.2e-7, SCATTERED), "inconclusive", 0),
        (row("numba", 1e-7, [1, 1.5, 1, 1.5, 1]), "unchanged", 0),  # two processes were disturbed
    ],
)
def test_verdicts(tmp_path, after, verdict, status):
    done, verdicts = gate(tmp_path, with_numba(row("numba", 1e-7)), with_numba(after))
    assert (verdicts, done.returncode) == ([verdict, "unchanged"], status)


@pytest.mark.parametrize(
    ("limit", "level", "sign", "verdicts"),
    [
        (1.01, 0.05 / 2 / 3, 1, ("inconclusive", "slower")),
        (1.01, 0.05 / 2 / 3, -1, ("inconclusive", "faster")),
        (1.9, 0.05, 1, ("unchanged", "inconclusive")),
    ],
)
def test_each_verdict_turns_at_its_stated_level(tmp_path, limit, level, sign, verdicts):
    """Three throughput rows share half of the 5%. Only the later report has any noise."""
    others = [row("python", 1e-5), row("cython", 2e-7), row("numba", 1e-7, group="scaling")]
    before = report(row("numba", 1e-7, [1] * 5), *others)
    noisy = parse(report(row("numba", 1e-7, SCATTERED)), "").rows[0].time
    margin = stats.t.isf(level, 4) * noisy.estimate().error
    edge = math.log(limit) - margin if verdicts[0] == "unchanged" else sign * margin
    for nudge, verdict in zip((-0.004, 0.004), verdicts, strict=True):
        time = 1e-14 / noisy.value * math.exp(edge + sign * nudge)
        after = report(row("numba", time, SCATTERED), *others)
        assert gate(tmp_path, before, after, round(100 * limit - 100))[1][0] == verdict


@pytest.mark.parametrize(
    ("factor", "disturbed", "verdicts"),
    [
        (1.5, [1, 1.5, 1, 1.5, 1], ("inconclusive", "inconclusive")),
        (1.8, [1, 1.5, 1, 1.5, 1], ("inconclusive", "inconclusive")),  # 1.71 is the disturbance
        (2.1, [1, 1.5, 1, 1.5, 1], ("slower", "faster")),
        (1.5, STEADY, ("slower", "faster")),
    ],
)
def test_a_row_of_few_rounds_must_move_by_more_than_the_disturbance(
    tmp_path, factor, disturbed, verdicts
):
    calm = with_numba(row("numba", 1e-7, group="scaling"))
    others = row("python", 1e-5, disturbed), row("cython", 2e-7)
    busy = report(row("numba", factor * 1e-7, group="scaling"), *others)
    assert (gate(tmp_path, calm, busy)[1][0], gate(tmp_path, busy, calm)[1][0]) == verdicts
    alone = monte("compare", *save(tmp_path, a=calm, b=busy), "--fail-slower=10", "-k", "scaling")
    assert (alone.returncode == 1) == (verdicts[0] == "slower")


def test_a_pool_is_disturbed_if_one_of_its_runs_is_slow_throughout():
    runs = [parse(report(row("python", time)), "") for time in (1e-5, 1.5e-5)]
    assert max(run.disturbance for run in runs) < 1.25 < 1.6 < pooled(runs).disturbance


def test_ordinary_noise_is_no_obstacle(tmp_path):
    after = everywhere([1, 1.7, 1, 1.7, 1], 1.08, loop=[1.08] * 5)
    assert gate(tmp_path, usual(loop=STEADY), after)[0].returncode == 0


@pytest.mark.parametrize(
    ("numba", "clock", "verdict"),
    [
        (1.12, 1.12, "inconclusive"),  # only the clock moved
        (1.12, 1.04, "inconclusive"),
        (1.08, 0.95, "inconclusive"),  # the clock may be hiding a slow-down
        (1.25, 1.12, "slower"),
        (1.098, 1.05, "unchanged"),
    ],
)
def test_a_verdict_must_hold_net_of_the_clock_too(tmp_path, numba, clock, verdict):
    before = with_numba(row("numba", 1e-7), loop=STEADY)
    after = with_numba(row("numba", numba * 1e-7), loop=[clock * x for x in STEADY])
    assert gate(tmp_path, before, after)[1][0] == verdict


@pytest.mark.parametrize(("numba", "status"), [(1.65, 2), (2.1, 2), (2.2, 1)])
def test_a_machine_that_was_never_idle_blames_no_row_lightly(tmp_path, numba, status):
    before = with_numba(row("numba", 1e-7), loop=STEADY)
    after = with_numba(row("numba", numba * 1e-7), 1.4e-5, loop=[1.4 * x for x in STEADY])
    assert gate(tmp_path, before, after)[0].returncode == status


def test_processes_are_paired_with_their_own_fixed_loop(tmp_path):
    before = with_numba(row("numba", 1e-7), loop=STEADY)
    after = with_numba(row("numba", 1.25e-7, SCATTERED), loop=SCATTERED)
    assert gate(tmp_path, before, after)[1][0] == "slower"


@pytest.mark.parametrize(
    ("others", "group", "status"),
    [(0, "scaling", 1), (100, "scaling", 1), (100, "throughput-long", 0)],
)
def test_only_more_throughput_rows_need_stronger_evidence(tmp_path, others, group, status):
    padding = [row(f"other{i}", 1e-6, group=group) for i in range(others)]
    slower = row("numba", 1.35e-7, SCATTERED)
    done, _ = gate(tmp_path, report(row("numba", 1e-7), *padding), report(slower, *padding))
    assert done.returncode == status


def stripped(each):
    del each["stats"]["data"]
    return each


def everywhere(wobble, factor=1, **facts):
    times = {"python": 1e-5, "numba": 1e-7, "cython": 2e-7}
    return report(*(row(name, factor * time, wobble) for name, time in times.items()), **facts)


def numba_as(*rows):
    return report(row("python", 1e-5), row("cython", 2e-7), *rows)


@pytest.mark.parametrize(
    ("after", "why"),
    [
        (usual(9e-7, cpu="Other"), "the CPUs differ: Test CPU and Other; run both on one machine"),
        (usual(machine={"simd": "baseline"}), "the machines differ (SIMD path)"),
        (usual(machine={"vector_features": ["avx512f"]}), "the CPUs differ: Vector features"),
        (usual(cpu="unknown"), "the CPU is not recorded in b"),
        (report(row("numpy", 1e-6)), "nothing is in common"),
        (foreign({"t": 1}), "nothing is in common"),
        (report(row("python", 1e-5, [1])), "a single run"),
        (numba_as(row("numba", 1e-7, group="scaling")), "[numba] vanished from b"),
        (numba_as(stripped(row("numba", 1e-7))), "[numba] cannot be judged"),
        (numba_as(row("numba", 1e-7, [1])), "[numba] cannot be judged"),
        (numba_as(row("numba", 9.35e-7, [1, 9, None, None, None])), "got twice as slow"),
        (numba_as(row("numba", 1e-7), row("numba", 9e-7, [1], "scaling")), "got twice as slow"),
        (everywhere([1, 3, 1, 3, 1]), "got twice as slow"),
        (everywhere(SCATTERED, 1.1), "every throughput row of b is inconclusive"),
        (everywhere(STEADY, 1.2, loop=[1.2] * 5), "the machine as a whole was slower"),
        (everywhere(STEADY, loop=[0.8] * 5), "the machine as a whole was faster"),
    ],
)
def test_no_answer(tmp_path, after, why):
    before = usual(machine={"simd": "avx2", "vector_features": ["avx2"]}, loop=STEADY)
    before["benchmarks"].append(row("numba", 1e-7, group="scaling"))
    done = monte("compare", *save(tmp_path, a=before, b=after), "--fail-slower=10")
    assert done.returncode == 2
    assert why in done.stderr
    assert "No answer: " in done.stdout
    assert "Passed" not in done.stdout


def test_two_real_cpus_of_one_name():
    done = monte("compare", FORMAT_1, FAMILY_26, "--fail-slower=10")
    assert done.returncode == 2
    assert "the CPUs differ: AMD EPYC (family 25, model 1) and AMD EPYC (family 26" in done.stderr


@pytest.mark.parametrize(("factor", "status"), [(1, 0), (1.3, 1)])
def test_a_real_report_against_itself_made_slower(tmp_path, factor, status):
    after = json.loads(FORMAT_2.read_text())
    for each in after["benchmarks"]:
        if each["extra_info"]["backend"] == "cython":
            each["stats"]["data"] = [factor * time for time in each["stats"]["data"]]
    assert gate(tmp_path, json.loads(FORMAT_2.read_text()), after)[0].returncode == status


def test_a_failed_backend_fails_the_gate(tmp_path):
    after = report(row("python", 1e-5), row("cython", 2e-7), failed={"numba": "wrong answer"})
    done = monte("compare", *save(tmp_path, a=usual(), b=after), "--fail-slower=10")
    assert done.returncode == 1
    assert unwrapped(done.stdout).endswith("Failed: numba failed verification in b.")


def test_k_narrows_the_gate(tmp_path):
    paths = save(tmp_path, a=usual(), b=usual(2e-7))
    assert [
        monte("compare", *paths, "--fail-slower=10", "-k", x).returncode for x in ("numba", "thon")
    ] == [1, 0]


def test_one_report_is_no_pass(tmp_path):
    assert monte("compare", *save(tmp_path, a=usual()), "--fail-slower=10").returncode == 2


@pytest.mark.parametrize("percent", ["-5", "nan", "ten"])
def test_bad_percentage(tmp_path, percent):
    assert percent in refused("compare", *save(tmp_path, a=usual()), f"--fail-slower={percent}")
