import json

import pytest
from made_up import STEADY, foreign, report, row, save, usual
from running import monte, refused

NOISY = (0.6, 1.5, 1.0, 0.7, 1.4)


def gate(folder, before, after):
    done = monte("compare", *save(folder, a=before, b=after), "--fail-slower", "10%", "--json")
    return done, [each["verdicts"][1] for each in json.loads(done.stdout)["rows"]]


@pytest.mark.parametrize(
    ("after", "verdict", "status"),
    [
        (row("numba", 1.5e-7), "slower", 1),
        (row("numba", 0.5e-7), "faster", 0),
        (row("numba", 1.01e-7), "unchanged", 0),
        (row("numba", 1.09e-7), "inconclusive", 0),
        (row("numba", 1.2e-7, NOISY), "inconclusive", 0),
        (row("numba", 1e-7, speeds=[2] * 5), "unchanged", 0),  # the whole machine was slower
    ],
)
def test_verdicts(tmp_path, after, verdict, status):
    done, verdicts = gate(tmp_path, report(row("numba", 1e-7)), report(after))
    assert (verdicts, done.returncode) == ([verdict], status)


def test_a_process_with_a_stray_yardstick_hides_nothing(tmp_path):
    def rows(numba, wobble):
        others = (row(f"other{i}", 1e-6, wobble) for i in range(12))
        return report(row("numba", numba, wobble), *others)

    done, verdicts = gate(tmp_path, rows(1e-7, STEADY), rows(1.5e-7, (*STEADY[:4], 0.6)))
    assert (verdicts, done.returncode) == (["slower"] + ["unchanged"] * 12, 1)


def test_more_rows_need_stronger_evidence(tmp_path):
    for others, status in ((0, 1), (200, 0)):
        padding = [row(f"other{i}", 1e-6) for i in range(others)]
        slower = row("numba", 1.35e-7, (0.9, 1.1, 1, 0.93, 1.07))
        done, _ = gate(tmp_path, report(row("numba", 1e-7), *padding), report(slower, *padding))
        assert done.returncode == status


@pytest.mark.parametrize(
    ("after", "why"),
    [
        (usual(9e-7, cpu="Other"), "the machines differ (CPU)"),
        (usual(machine={"simd": "baseline"}), "the machines differ (SIMD path)"),
        (report(row("numpy", 1e-6)), "nothing is in common"),
        (foreign({"t": 1}), "nothing is in common"),
        (report(row("python", 1e-5, [1])), "a single run"),
        (report(row("python", 1e-5), row("numba", 1e-7)), "cython vanished"),
    ],
)
def test_no_answer(tmp_path, after, why):
    done, _ = gate(tmp_path, usual(), after)
    assert done.returncode == 2
    assert why in done.stderr


def test_a_failed_backend_fails_the_gate(tmp_path):
    after = report(row("python", 1e-5), row("cython", 2e-7), failed={"numba": "wrong answer"})
    done = monte("compare", *save(tmp_path, a=usual(), b=after), "--fail-slower=10")
    assert done.returncode == 1
    assert "Failed: numba failed verification in b." in done.stdout


def test_one_report_is_no_pass(tmp_path):
    assert monte("compare", *save(tmp_path, a=usual()), "--fail-slower=10").returncode == 2


@pytest.mark.parametrize("percent", ["-5", "nan", "ten"])
def test_bad_percentage(tmp_path, percent):
    assert percent in refused("compare", *save(tmp_path, a=usual()), f"--fail-slower={percent}")
