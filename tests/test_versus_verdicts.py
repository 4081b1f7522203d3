"""`monte versus` passes only what it has judged, and says where a slow-down is."""

import json
import re
import shlex
import subprocess
import sys

import pytest
from projects import (
    LIBRARY,
    commit,
    git,
    needs_git,
    ratio_of,
    rows_of,
    versus,
    write,
)
from running import ROOT, monte, posix_only, python, unwrapped

from monte.display import progress
from monte.measure.worker.messages import FunctionTime, Profile
from monte.reports.render.causes import sentence
from monte.system import files
from monte.system.errors import UsageError
from monte.versus import causes

pytestmark = [pytest.mark.heavy, needs_git]

GATE = "HEAD . --suite bench --fail-slower 20"
NOT_TIMED = """
    import pytest
    import clock

    async def coroutine():
        clock.spend(1)

    def generator():
        yield clock.spend(1)

    def test_coroutine(benchmark):
        benchmark.pedantic(lambda: coroutine())

    def test_dropped(benchmark):
        benchmark.pedantic(lambda: coroutine() and None)

    def test_generator(benchmark):
        benchmark.pedantic(generator)

    @pytest.mark.benchmark
    def test_marked():
        clock.spend(1)

    def test_unused(benchmark):
        clock.spend(1)
"""


def with_defaults(folder, arguments):
    """Without the --runs and --quick of most tests."""
    return python("-P", "-m", "monte", "versus", *arguments.split(), cwd=folder)


def test_work_that_was_not_timed_is_named_and_does_not_pass(project):
    commit(project, {"bench/test_not.py": NOT_TIMED})
    done = versus(project, f"{GATE} -o ../saved")
    assert done.returncode == 2
    assert done.stdout.startswith("No answer: ")
    assert "pytest warns: RuntimeWarning: coroutine 'coroutine'" in done.stderr
    saved = project.parent / "saved"
    untimed = json.loads((saved / "before.json").read_text())["monte"]["untimed"]
    assert {
        name.partition("::")[2]: why.split(";")[0] for name, why in untimed.items()
    } == {
        "test_coroutine": "its coroutine is never awaited",
        "test_dropped": "its coroutine is never awaited",
        "test_generator": "its generator is never iterated",
        "test_marked": "it has only the marker, as for CodSpeed",
        "test_unused": "it never calls the benchmark fixture",
    }
    both = (saved / "before.json", saved / "after.json")
    assert monte("compare", *both, "--fail-slower=20").returncode == 2


@pytest.mark.parametrize("gate", ["--fail-slower=20", ""])
def test_a_suite_that_is_all_skipped_has_no_answer(project, gate):
    suite = "import pytest\n@pytest.mark.skip\ndef test_work(benchmark): ..."
    commit(project, {"bench/test_it.py": suite})
    done = versus(project, f"HEAD . --suite bench {gate}")
    assert done.returncode == 2
    assert "No benchmark was timed on both sides." in done.stdout


TRACED = """
    import sys
    import clock, lib

    def test_work(benchmark):
        sys.settrace(lambda *event: clock.spend(1000))
        benchmark(lib.work)
        assert sys.gettrace()
        sys.settrace(None)
"""


def test_a_tracer_is_paused_as_under_pytest(project):
    commit(project, {"bench/test_it.py": TRACED})
    write(project, {"lib/__init__.py": LIBRARY.format(300)})
    assert ratio_of(versus(project, "HEAD . --suite bench --json")) == 3


STALLS = """
    import itertools
    import clock

    calls = itertools.count(1)

    def work():
        clock.spend(1000 if next(calls) % 600 else 1000 + {})
"""
CALIBRATED = """
    import clock, lib

    def test_work(benchmark):
        benchmark(lib.work)

    def test_other(benchmark):
        benchmark(clock.spend, 1000)
"""


def pairs_in(saved):
    rows = json.loads((saved / "after.json").read_text())["benchmarks"]
    return {row["name"]: len(row["extra_info"]["runs"]) for row in rows}


def test_a_rare_stall_is_met_and_then_measured_further_by_itself(project):
    commit(
        project, {"lib/__init__.py": STALLS.format(0), "bench/test_it.py": CALIBRATED}
    )
    write(project, {"lib/__init__.py": STALLS.format(500_000)})
    done = with_defaults(project, f"{GATE} -o ../saved")
    assert done.returncode == 1
    assert re.match(r"Failed: test_work is .* in total\.", done.stdout)
    pairs = pairs_in(project.parent / "saved")
    assert pairs["test_other"] == 6 < pairs["test_work"]


def test_it_stops_as_soon_as_all_is_clear(project):
    done = with_defaults(project, f"{GATE} -o ../saved")
    assert done.returncode == 0
    assert done.stdout.startswith("Passed: 1 benchmark is no more than 20% slower")
    assert pairs_in(project.parent / "saved") == {"test_work": 6}


WORDS = """
    import copy
    import clock

    def unique(words):
        {}
        return list(dict.fromkeys(words))

    def work():
        clock.spend({})
        return [unique(["a", ["b"][0]]) for _ in range(3)]
"""


def test_the_cause_is_the_projects_function_that_calls_the_slow_library(project):
    commit(project, {"lib/__init__.py": WORDS.format("pass", 100)})
    slow = "copy.deepcopy([[word] * 99 for word in words * 99])"
    write(project, {"lib/__init__.py": WORDS.format(slow, 200)})
    done = versus(project, f"{GATE} --json -o ../saved")
    first = rows_of(done)["test_work"]["causes"][0]
    assert first.pop("share") > 0.5
    assert first == {
        "function": "unique",
        "file": "lib/__init__.py",
        "line": 5,
        "calls": [3, 3],
    }
    both = [project.parent / f"saved/{name}.json" for name in ("before", "after")]
    page = project.parent / "page.html"
    shown = monte("compare", *both, "--markdown", "--html", page).stdout
    assert "Most of it is in `unique` " in shown
    assert "which is called as often and takes" in shown
    assert "| unique | `lib/__init__.py:5` |" in shown
    assert "share of the growth" in page.read_text("utf-8")


CALLS = """
    import clock

    def leaf():
        sorted(range(5000))

    def middle():
        leaf()

    def edited():
        for _ in range({0}):
            middle()

    def work():
        clock.spend(100 * {0})
        edited()
"""


def test_extra_calls_are_traced_to_the_function_that_makes_them(project):
    commit(project, {"lib/__init__.py": CALLS.format(1)})
    write(project, {"lib/__init__.py": CALLS.format(20)})
    shown = unwrapped(versus(project, GATE).stdout)
    assert "in `leaf` (lib/__init__.py:4), which is called 20 times as often" in shown
    assert "The extra calls come from `edited` (lib/__init__.py:10)." in shown


@pytest.fixture
def explained(tmp_path):
    class Side:
        def __init__(self, name):
            self.project = tmp_path / name
            self.code_folders = []
            write(self.project, {"same.py": "same", "edited.py": name})

    def profile(side, functions, elsewhere):
        listed = [
            FunctionTime(str(side.project / file), name, 1, seconds, calls, 0, {})
            for (file, name), (seconds, calls) in functions.items()
        ]
        return Profile(elsewhere + sum(each.seconds for each in listed), listed)

    def explain(before, after, elsewhere=0, timed=1):
        sides = [Side("old"), Side("new")]
        profiles = [profile(sides[0], before, 0), profile(sides[1], after, elsewhere)]
        return sentence(causes.explain(profiles, sides, timed))

    return explain


F, G, H = (("edited.py", name) for name in "fgh")
WRAPPER = ("same.py", "wrapper")


@pytest.mark.parametrize(
    ("before", "after", "more", "said"),
    [
        (
            {F: (1, 1)},
            {F: (9, 1)},
            {},
            "(edited.py:1), which is called as often and takes 9 times",
        ),
        ({WRAPPER: (1, 2)}, {WRAPPER: (3, 6)}, {}, "is called 3 times as often"),
        (
            {F: (1, 1)},
            {F: (1, 1), G: (2, 1)},
            {},
            "`g` (edited.py:1), which was not called",
        ),
        (
            {WRAPPER: (1, 1)},
            {WRAPPER: (3, 1)},
            {},
            "no culprit: most of it is inside compiled",
        ),
        (
            {F: (1, 1)},
            {F: (1.1, 1)},
            {"elsewhere": 2},
            "no culprit: most of it is inside compiled",
        ),
        ({}, dict.fromkeys([F, G, H], (1, 1)), {}, "spread over several functions"),
        ({F: (1, 1)}, {F: (1.1, 1)}, {}, "does not show clearly where"),
    ],
)
def test_a_culprit_is_named_only_on_evidence(explained, before, after, more, said):
    assert said in explained(before, after, **more)


def test_a_log_says_how_long_is_left(monkeypatch, capsys):
    now = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: now[0])
    with progress.progress("Timing", 1, in_logs=True) as advance:
        now[0] = 60
        advance(0.25)
    assert capsys.readouterr().err == "Timing: 25%, about 3 min left\n"


def test_the_answer_is_shown_even_if_it_cannot_be_saved(project, monkeypatch):
    def full(path, content):
        raise UsageError(f"cannot write {path}: no space left on device")

    monkeypatch.setattr(files, "write_whole", full)
    monkeypatch.chdir(project)
    done = monte("versus", *GATE.split(), "--runs=2", "-o", "../saved")
    assert done.stdout.startswith("Passed")
    assert "no space left" in done.stderr
    assert done.returncode == 2


LEAKS = """
    import os, pathlib
    import pytest
    import lib

    @pytest.mark.parametrize("path", [os.environ["HOME"] + "/input"])
    def test_path(benchmark, path):
        benchmark.pedantic(lib.work)

    def test_token(benchmark):
        assert os.environ["TOKEN"] == pathlib.Path.home()

    def test_skips(benchmark):
        pytest.skip(f"no {pathlib.Path.home()}/models/large")
"""


def test_nothing_personal_is_in_what_people_share(project, tmp_path):
    home = tmp_path / "someone"
    commit(project, {"bench/test_it.py": LEAKS})
    options = "--markdown --html ../saved/page.html -o ../saved"
    (tmp_path / "saved").mkdir()
    done = versus(project, f"{GATE} {options}", HOME=home, TOKEN="hunter2")
    shared = [path.read_text("utf-8") for path in (tmp_path / "saved").iterdir()]
    assert len(shared) == 3
    for text in [done.stdout, *shared]:
        assert "AssertionError" in text
        assert "hunter2" not in text
        assert "someone" not in text
    assert "hunter2" in done.stderr


def test_nor_in_what_a_race_leaves(tmp_path):
    source = """
        import os, random
        def right(n, seed, table): return random.Random(seed).choices([0, 1], k=n)
        def raises(n, seed): raise KeyError(os.environ["TOKEN"] + os.environ["HOME"])
    """
    write(tmp_path, {"work/ports.py": source})
    home = tmp_path / "someone"
    command = "-m monte race ports.py right raises --expected=0.5 --seconds=1 --runs=1"
    outputs = ["--quick", "-o", "report.json", "--html", "page.html"]
    done = python(
        *command.split(),
        *outputs,
        f"--set=table={home}/t",
        cwd=tmp_path / "work",
        HOME=home,
        TOKEN="hunter2",
    )
    assert "hunter2" in unwrapped(done.stdout)
    for name in ("report.json", "page.html"):
        text = (tmp_path / "work" / name).read_text("utf-8")
        assert "KeyError" in text
        assert "hunter2" not in text
        assert "someone" not in text


MANUAL = (ROOT / "docs/versus.md").read_text("utf-8")


def test_the_manual_never_installs_us_by_name():
    assert 'pip install "git+<REPOSITORY-URL>@<COMMIT>"' in MANUAL
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        assert not re.search(r"install \W?three-deck-monte", page.read_text("utf-8"))


@posix_only
def test_the_manuals_bisection_finds_the_commit(project, tmp_path, monkeypatch):
    git(project, "tag", "v1.0")
    commit(project, {"notes.txt": "first"})
    commit(project, {"lib/__init__.py": "def work(): typo"})
    commit(project, {"lib/__init__.py": LIBRARY.format(101)})
    guilty = commit(project, {"lib/__init__.py": LIBRARY.format(200)})
    commit(project, {"notes.txt": "later"})
    [recipe] = re.findall(r"```sh\n(git bisect[^`]+)", MANUAL)
    command = f"{shlex.quote(sys.executable)} -P -m monte versus --runs=2"
    script = recipe.replace("monte versus", command).replace("benchmarks", "bench")
    printed = subprocess.check_output(["sh", "-c", script], cwd=project, text=True)
    assert f"{guilty} is the first bad commit" in printed


def test_the_manuals_plain_command_is_timed(project):
    [code] = re.findall(r"test_command.py`:\n\n```python\n([^`]+)", MANUAL)
    commit(project, {"lib/__main__.py": "", "pytest.ini": ""})
    write(project, {"benchmarks/test_command.py": code})
    done = versus(project, "HEAD . --suite benchmarks --suite-from after --json")
    assert all(rows_of(done)["test_command"]["times"])
