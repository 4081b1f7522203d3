"""Reports that the gate must not judge."""

import json

import pytest
from gates import SCATTERED, gate, pooled_gate
from made_up import (
    FAMILY_26,
    FORMAT_1,
    STEADY,
    foreign,
    report,
    row,
    save,
    usual,
)
from running import monte, refused


@pytest.mark.parametrize(
    ("loop", "time", "status"),
    [(1.04, 1, 0), (1.04, 1.3, 1), (1.06, 1, 2), (1.06, 1.3, 2), (1 / 1.06, 1, 2)],
)
def test_a_machine_in_another_state_gives_no_answer(tmp_path, loop, time, status):
    before = report(row("numba", 1), loop=[1] * 5)
    after = report(row("numba", time), loop=[loop] * 5)
    done, _ = gate(tmp_path, before, after)
    assert done.returncode == status
    assert ("the machine itself was 6% slower" in done.stderr) == (status == 2)


def stripped(each):
    del each["stats"]["data"]
    return each


def everywhere(wobble, factor=1, **facts):
    times = {"python": 1e-5, "numba": 1e-7, "cython": 2e-7}
    return report(
        *(row(name, factor * time, wobble) for name, time in times.items()), **facts
    )


def numba_as(*rows):
    return report(row("python", 1e-5), row("cython", 2e-7), *rows)


@pytest.mark.parametrize(
    ("after", "why"),
    [
        (
            usual(9e-7, cpu="Other"),
            "the CPUs differ: Test CPU and Other; run both on one machine",
        ),
        (
            usual(machine={"simd": "baseline"}),
            "the set-ups differ (SIMD instructions in cython-tuned)",
        ),
        (
            usual(machine={"vector_features": ["avx512f"]}),
            "the CPUs differ: SIMD instructions of the CPU",
        ),
        (usual(cpu="unknown"), "the CPU is not recorded in b"),
        (report(row("numpy", 1e-6)), "nothing is in common"),
        (foreign({"t": 1}), "nothing is in common"),
        (report(row("python", 1e-5, [1])), "a single run"),
        (
            numba_as(row("numba", 1e-7, group="scaling")),
            "b did not run numba (the puzzle); run it in both",
        ),
        (numba_as(stripped(row("numba", 1e-7))), "numba (the puzzle) may be on either"),
        (numba_as(row("numba", 1e-7, [1])), "numba (the puzzle) may be on either"),
        (
            numba_as(row("numba", 9.35e-7, [1, 9, None, None, None])),
            "numba (the puzzle) may be on either",
        ),
        (everywhere(SCATTERED, 1.1), "may be on either side of the limit in b"),
        (
            everywhere(STEADY, 1.2, loop=[1.2] * 5),
            "the machine itself was 20% slower for b",
        ),
        (everywhere(STEADY, loop=[0.8] * 5), "the machine itself was 25% slower for a"),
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
    assert (
        "the CPUs differ: AMD EPYC (family 25, model 1) and AMD EPYC (family 26"
        in done.stderr
    )


def test_one_report_is_no_pass(tmp_path):
    assert (
        monte("compare", *save(tmp_path, a=usual()), "--fail-slower=10").returncode == 2
    )


@pytest.mark.parametrize("percent", ["-5", "nan", "ten"])
def test_bad_percentage(tmp_path, percent):
    assert percent in refused(
        "compare", *save(tmp_path, a=usual()), f"--fail-slower={percent}"
    )


@pytest.mark.parametrize(("timer", "status"), [("time", 0), ("process_time", 2)])
def test_only_like_clocks_are_judged(tmp_path, timer, status):
    before, after = ({"row": {"options": {"timer": x}}} for x in ("monotonic", timer))
    done = pooled_gate(tmp_path, before, after, "--json")
    assert done.returncode == status
    ratio = json.loads(done.stdout)["rows"][0]["time_ratios"][1]
    assert (ratio is None) == ("by process_time, not the wall" in done.stderr)
    assert (ratio is None) == bool(status)


def test_32_bit_python_is_not_judged_against_64_bit(tmp_path):
    before, after = (
        {"cpu": {"bits": 64, "python_version": f"3.12.1.final.0 ({bits} bit)"}}
        for bits in (64, 32)
    )
    done = pooled_gate(tmp_path, before, after)
    assert done.returncode == 2
    assert "word size" in done.stderr
