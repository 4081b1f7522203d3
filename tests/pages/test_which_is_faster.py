"""The answer of `monte compare` with no gate: which is faster, and why."""

import re
from itertools import permutations
from xml.etree import ElementTree

import pytest
from made_up import STEADY, foreign, report, row, save
from running import compared, monte, unwrapped

TIMES = {"python": 1e-5, "numba": 1e-7, "cython-tuned": 4e-9}
ONE_PROCESS = [1]


def machine(clock=1, wobble=STEADY, times=TIMES, more_rows=(), **facts):
    """Everything takes `clock` times as long, and so does the calibration loop."""
    rows = [row(name, clock * time, wobble) for name, time in times.items()]
    loop = facts.pop("loop", [clock * each for each in wobble])
    return report(*rows, *more_rows, loop=loop, **facts)


def shown(*arguments):
    return unwrapped(monte("compare", *arguments).stdout)


def answer(*arguments):
    return shown(*arguments).rpartition("The answer ")[2]


def page(folder, *arguments):
    monte("compare", *arguments, "--html", folder / "page.html")
    return (folder / "page.html").read_text(encoding="utf-8")


def test_the_answer_says_who_wins_where_it_loses_and_why(tmp_path):
    old = machine(cpu="Old", machine={"simd": "avx2", "numpy": "1.26"})
    new = machine(
        times={"python": 2.5e-6, "numba": 1.25e-7, "cython-tuned": 8e-10},
        cpu="New",
        machine={"simd": "avx512", "numpy": "2.4"},
    )
    text = shown(*save(tmp_path, old=old, new=new))
    assert "cython-tuned 4.00 ns 0.800 ns 5.00x faster (4.97-5.03)" in text
    assert re.search(
        r"what differs old new -+ SIMD .* AVX2 AVX-512 NumPy 1.26 2.4 Round", text
    )
    assert "The answer new is 2.52 times as fast as old (" in text
    assert "loss is on numba (the puzzle): 125 ns against 100 ns, 1.25x slower" in text
    assert text.endswith(
        "The likely cause is the CPU: New against Old. For cython-tuned, it is also "
        "SIMD instructions: AVX-512 against AVX2."
    )
    assert "SIMD" not in answer(tmp_path, "-k", "python")


def test_how_a_report_was_sampled_is_no_cause(tmp_path):
    paths = save(tmp_path, a=machine(quick=True), b=machine(2, loop=[], quick=False))
    assert "Quick or full run quick full" in shown(*paths)
    assert "likely cause" not in answer(*paths)


def test_another_interpreter_outweighs_another_cpu(tmp_path):
    def run(time, cpu, interpreter):
        info = {"cpu": cpu, "python_implementation": interpreter}
        return foreign({"t": time}) | {"machine_info": info}

    paths = save(tmp_path, a=run(9, "One", "CPython"), b=run(1, "Two", "PyPy"))
    assert "The likely cause is the interpreter: PyPy against CPython." in answer(
        *paths
    )
    assert "<title>Which interpreter is faster?" in page(tmp_path, *paths)


@pytest.mark.parametrize("wobble", [STEADY, ONE_PROCESS])
def test_a_machine_that_was_itself_slower_leads_the_answer(tmp_path, wobble):
    paths = save(tmp_path, monday=machine(1.17, wobble), tuesday=machine(1, wobble))
    drift = "The machine itself was 17% slower for monday than for tuesday."
    assert answer(*paths).startswith(drift)
    assert answer(*reversed(paths)).startswith(drift)
    assert "same machine and set-up" not in answer(*paths)
    assert '<header class="unsure">' in page(tmp_path, *paths)
    assert drift in answer(*paths, "--fail-slower=50")


@pytest.mark.parametrize(
    "other",
    [
        machine(1.02),
        machine(1.17, cpu="Another"),
        machine(1.17, loop=[0.7, 0.9, 1.17, 1.5, 2]),
    ],
    ids=["small", "another CPU", "within the noise"],
)
def test_not_every_change_in_the_calibration_loop_is_a_drift(tmp_path, other):
    assert answer(*save(tmp_path, a=machine(), b=other)).startswith("a is 1.")


def test_the_headline_covers_every_report_in_any_order(tmp_path):
    paths = save(
        tmp_path,
        monday=machine(1.17, version="1.4.0"),
        tuesday=machine(1, version="1.4.0"),
        server=machine(0.5, version="1.3.0", cpu="Large"),
    )
    for order in permutations(paths):
        said = answer(*order)
        assert said.startswith(
            "server is the fastest of 3 reports. By the geometric mean of 3 "
            "benchmarks, server is 2.00 times as fast as tuesday ("
        )
        assert "The likely cause of its lead over tuesday is the CPU" in said
        assert "The machine itself was 17% slower for monday than for tuesday" in said
    assert "python 5.00 us 10.0 us 11.7 us" in shown(*paths)


def test_two_releases_get_their_ratio_with_one_warning_and_the_remedy(tmp_path):
    old = machine(version="1.0.0")
    new = machine(0.5, version="1.1.0", cpu="Large")
    paths = save(tmp_path, a=old, b=new)
    assert answer(*paths).startswith("b is 2.00 times as fast as a (")
    assert answer(*paths).endswith(
        "The result mixes machine and code: monte's version is 1.0.0 in a; 1.1.0 in b. "
        "To separate them, run one version on each machine."
    )
    assert "may differ" not in shown(*paths)
    assert '<header class="unsure">' in page(tmp_path, *paths)


def test_single_runs_get_a_measurement_and_no_verdict(tmp_path):
    slow = machine(2, ONE_PROCESS, cpu="Small")
    paths = save(tmp_path, a=machine(1, ONE_PROCESS), b=slow)
    assert answer(*paths).startswith("As measured, a is 2.00 times as fast as b [")
    assert "less time on 3 of 3 benchmarks" in answer(*paths)
    assert "geometric mean of 159 ns against 317 ns" in answer(*paths)
    assert not re.search("slower|faster", shown(*paths, "--full"))
    assert not re.search(r'class="(row )?bad"', page(tmp_path, *paths))
    directions = [each["directions"] for each in compared(*paths)["rows"]]
    assert directions == [[None, "no significant difference"]] * 3


def batches(time):
    return [
        row("numba", time, group="scaling", games=games, work=str(games))
        for games in range(1, 31)
    ]


@pytest.mark.parametrize("gate", [[], ["--fail-slower=10"]])
def test_the_plot_shows_the_main_benchmarks(tmp_path, gate):
    fast = machine(more_rows=batches(1e-7))
    slow = machine(2, more_rows=batches(9e-7), cpu="Small")
    plot = tmp_path / "plot.svg"
    monte("compare", *save(tmp_path, a=fast, b=slow), "--plot", plot, *gate)
    text = " ".join(ElementTree.parse(plot).getroot().itertext())
    assert text.count("(the puzzle)") == 3
    assert "batch" not in text


def test_missing_benchmarks_are_counted_by_group(tmp_path):
    full = machine(more_rows=batches(1e-7))
    text = shown(*save(tmp_path, a=full, b=machine(quick=True)), "--full")
    assert "b was a quick run, without 30 benchmarks in batch sizes." in text

    names = [f"test_{name}[{n}]" for name in ("sum", "sort") for n in range(3)]
    a = foreign(dict.fromkeys([*names, "test_max"], 1))
    text = shown(*save(tmp_path, a=a, b=foreign({"test_max": 1})))
    assert "b did not run 6 benchmarks (3 in test_sum and 3 in test_sort)." in text


def test_a_batch_of_one_is_told_apart_from_a_single_game(tmp_path):
    groups = ("scaling", "single-game")
    found = report(*(row("numba", 1e-6, group=group, games=1) for group in groups))
    text = shown(*save(tmp_path, a=found, b=found))
    assert "numba (batch of 1 game)" in text
    assert "numba (one call of play())" in text


def test_a_gate_names_both_reports_and_a_gain(tmp_path):
    before, after = (report(row("numba", time)) for time in (2e-7, 1e-7))
    arguments = [*save(tmp_path, main=before, branch=after), "--fail-slower=10"]
    assert "<title>Is anything slower in branch than in main?" in page(
        tmp_path, *arguments
    )
    assert "Change in time from main to branch" in shown(*arguments)
    assert answer(*arguments).startswith("Passed: numba (the puzzle) is no more than")
    assert "or 2.00 times as fast" in answer(*arguments)


def test_long_labels_leave_the_columns_to_the_figures(tmp_path):
    name = "TestVisualCollisionBenchmarks::test_four_controllers"
    labels = ["nightly-build-first", "nightly-build-second"]
    reports = {label: foreign({name: 1 + index}) for index, label in enumerate(labels)}
    lines = monte("compare", *save(tmp_path, **reports)).stdout.splitlines()
    assert lines[0] == "Time per call, from nightly-build-first to nightly-build-second"
    assert lines[4].endswith("1.00 s  2.00 s  2.00x as long (spread unknown)")
