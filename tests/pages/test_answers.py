"""What the answer says first, to someone who has read no manual."""

import re
import subprocess
import sys

import pytest
from made_up import STEADY, foreign, report, row, save, usual
from running import monte, unwrapped

NOISY = (0.8, 0.9, 1.3, 1.6, 1.8)


def said(*arguments):
    return unwrapped(monte("compare", *arguments).stdout)


def test_fastest_names_the_work_the_runner_up_and_who_wins_elsewhere(tmp_path):
    found = usual()
    found["benchmarks"] += [
        row("numba", 9e-7, group="throughput-long"),
        row("cython", 8e-7, group="throughput-long"),
    ]
    text = said(*save(tmp_path, a=found))
    assert "numba is fastest on the puzzle. numba takes 100 ns per game" in text
    assert "Next is cython, which takes 2.00 times as long (" in text
    assert "On long games, cython is fastest." in text


def test_the_largest_gain_is_a_benchmark_and_not_an_average(tmp_path):
    def with_long_games(time):
        long = row("numba", time, group="throughput-long")
        return report(row("python", 1e-5), row("numba", 1e-7), long)

    text = said(*save(tmp_path, a=with_long_games(1e-6), b=with_long_games(4e-6)))
    assert (
        "gain is on numba (long games): 1.00 us against 4.00 us, 4.00x faster" in text
    )
    assert "largest loss" not in text


def test_a_change_within_the_noise_gets_no_verdict(tmp_path):
    before = report(row("python", 1e-5), row("numba", 1e-7))
    after = report(row("python", 1e-5), row("numba", 1e-7, NOISY))
    text = said(*save(tmp_path, a=before, b=after))
    assert re.search(r"numba 100 ns 123 ns 1.23x as long \(0.\d+-\d.\d+\)", text)
    assert "Neither a nor b is significantly faster." in text
    assert "largest" not in text


def test_a_commit_is_no_difference_in_set_up(tmp_path):
    before = usual(machine={"numpy": "1.26", "compiler": "gcc -O2"})
    after = usual(2e-7, machine={"numpy": "2.4", "compiler": "gcc -O3"})
    before["commit_info"] = {"id": "1a2b3c4d"}
    after["commit_info"] = {"id": "5e6f7a8b"}
    text = said(*save(tmp_path, a=before, b=after))
    assert re.search(r"what differs a b -+ C compiler gcc -O2 gcc -O3 Round", text)
    assert text.endswith(
        "The likely cause is NumPy: 1.26 against 2.4. The result mixes machine and "
        "code: the commit is 1a2b3c4d in a; 5e6f7a8b in b. To separate them, run one "
        "version on each machine."
    )


def test_a_report_that_we_named_is_called_by_its_date(tmp_path):
    paths = save(
        tmp_path,
        **{"monte-20270105-093000": usual(), "monte-20270106-171559": usual(2e-7)},
    )
    assert 'than "report of 2027-01-06 17:15" on 1 of 3' in said(*paths)


def test_a_gate_that_judged_little_does_not_say_passed(tmp_path):
    def with_time(time):
        steady = [row(f"steady{index}", 1e-7) for index in range(13)]
        unsure = [row(f"unsure{index}", time, STEADY) for index in range(77)]
        return report(*steady, *unsure)

    paths = save(tmp_path, a=with_time(1e-7), b=with_time(1.099e-7))
    done = monte("compare", *paths, "--fail-slower=10")
    assert done.returncode == 2
    assert "Passed" not in done.stdout
    assert (
        "13 benchmarks are within the limit of 10% and 77 could not be judged"
        in unwrapped(done.stdout)
    )


@pytest.mark.heavy
def test_no_answer_is_said_once_where_both_streams_are_seen(tmp_path):
    paths = save(tmp_path, a=usual(), b=report(row("python", 1e-5)))
    done = subprocess.run(
        [sys.executable, "-m", "monte", "compare", *paths, "--fail-slower=10"],
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    assert done.returncode == 2
    assert unwrapped(done.stdout).count("No answer: b did not run") == 1
    assert "monte: " not in done.stdout


def test_the_detectable_bias_stands_beside_the_games_of_one_test(tmp_path):
    verification = {"games_after": 5000, "smallest_bias": 0.09}
    paths = save(tmp_path, a=report(row("python", 1e-5, verification=verification)))
    text = said(*paths, "--markdown")
    assert "| games per test | detectable bias |" in text
    assert "| python | passed | 1.00k | 9.0 pp |" in text


def test_the_table_gives_up_rows_so_that_the_answer_fits_one_screen(tmp_path):
    names = [f"test_{'long_name_' * 6}{index}" for index in range(30)]
    before = foreign(dict.fromkeys(names, 1))
    after = foreign(dict.fromkeys(names, 2) | {names[0]: 0.5})
    shown = monte("compare", *save(tmp_path, a=before, b=after)).stdout
    assert re.search(r"^\.\.\. 2\d more$", shown, re.MULTILINE)
    assert len(shown.splitlines()) <= 40


def test_the_runner_up_is_named_when_the_reference_is_fastest(tmp_path):
    found = report(row("python", 1e-5), row("numpy", 3e-5))
    assert "Next is numpy, which takes 3.00 times" in said(*save(tmp_path, a=found))


def test_two_that_beat_the_fastest_on_other_work_are_both_named(tmp_path):
    found = usual()
    for name, time in {"python": 1e-7, "cython": 1e-7, "numba": 9e-7}.items():
        found["benchmarks"].append(row(name, time, group="throughput-long"))
    text = said(*save(tmp_path, a=found))
    assert "On long games, python and cython are fastest." in text
