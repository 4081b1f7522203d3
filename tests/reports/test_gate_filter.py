"""The gate, narrowed with -k."""

import pytest
from made_up import (
    report,
    row,
    save,
    usual,
)
from running import monte


def test_k_narrows_the_gate(tmp_path):
    paths = save(tmp_path, a=usual(), b=usual(2e-7))
    assert [
        monte("compare", *paths, "--fail-slower=10", "-k", name).returncode
        for name in ("numba", "thon")
    ] == [1, 0]


@pytest.mark.parametrize(("keyword", "status"), [("good", 0), ("bad", 1), ("idle", 2)])
def test_k_leaves_out_failed_and_untimed_tests_too(tmp_path, keyword, status):
    good = row("t.py::test_good", 1)
    untimed = {"t.py::test_idle": "it never calls the benchmark fixture"}
    failures = {"t.py::test_bad": {"kind": "raised", "cause": "ValueError"}}
    before = report(good, untimed=untimed)
    after = report(good, untimed=untimed, failures=failures)
    paths = save(tmp_path, a=before, b=after)
    done = monte("compare", *paths, "--fail-slower=10", "-k", keyword)
    assert done.returncode == status


@pytest.mark.parametrize(("keyword", "status"), [("puzzle", 1), ("cython", 0)])
def test_k_keeps_the_failure_of_a_backend_that_it_selects(tmp_path, keyword, status):
    after = report(row("python", 1e-5), row("cython", 2e-7), failed={"numba": "wrong"})
    paths = save(tmp_path, a=usual(), b=after)
    done = monte("compare", *paths, "--fail-slower=10", "-k", keyword)
    assert done.returncode == status
