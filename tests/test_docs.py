"""The manual's examples run, and its generated tables match the committed report."""

import contextlib
import doctest
import json
import re
import runpy
import shlex
import shutil

import pytest
import running
from counting import seconds_as_trials
from made_up import DATA
from running import ROOT, python, unwrapped, working_in

import monte

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def pages_with(text):
    pages = [page for page in PAGES if text in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", pages, ids=lambda page: page.name)


@pages_with(">>> ")
def test_python_examples(page):
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


LISTING = re.compile(r"Save this as\s`([^`/]+)`:\n\n```\w+\n(.*?)```", re.DOTALL)
# A command, and the lines that follow it. The test of generated text covers the rest.
EXAMPLE = re.compile(
    r"(?<!-->\n```console\n)^\$ (.+)\n((?:[^$`].*\n|\n)*)", re.MULTILINE
)
# These take a minute. Shorter runs of them are tested elsewhere.
LONG = ("pytest benchmarks/", "monte check")
SHORTENED = {"monte bench": "--runs=1", "monte race": "--runs=1"}


def save_listings(page, folder):
    for name, code in LISTING.findall(page.read_text(encoding="utf-8")):
        (folder / name).write_text(code)


def without_figures(line):
    return re.sub(r"\d[\d,.]*", "0", unwrapped(line))


def run(command, folder):
    program, *arguments = shlex.split(command)
    if shortened := SHORTENED.get(f"{program} {arguments[0]}"):
        arguments.insert(1, shortened)
    if arguments[0] in ("race", "compare"):
        with working_in(folder, CFLAGS="-O0"), seconds_as_trials():
            return running.monte(*arguments)
    module = {"cythonize": "Cython.Build.Cythonize"}.get(program, program)
    start = [] if program == "python" else ["-P", "-m", module]
    return python(*start, *arguments, cwd=folder, CFLAGS="-O0")


def run_examples(page, folder):
    """Each exits as its output says, and prints the first line that is shown."""
    for command, shown in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if command in LONG:
            continue
        done = run(command, folder)
        status = 1 if "Not in agreement" in shown else 0
        assert done.returncode == status, done.stdout + done.stderr
        lines = [line for line in shown.splitlines() if line not in ("", "...")]
        for first in lines[:1]:
            assert without_figures(first.strip("=")) in without_figures(done.stdout)


@pytest.mark.parametrize("name", ["check", "comparing", "race", "reference"])
@pytest.mark.heavy
def test_commands_print_what_is_shown(name, tmp_path):
    page = ROOT / f"docs/{name}.md"
    save_listings(page, tmp_path)
    for label in ("before", "after"):
        report = json.loads((DATA / "report-1.3-bench.json").read_bytes())
        report["monte"]["label"] = label
        (tmp_path / f"{label}.json").write_text(json.dumps(report))
    run_examples(page, tmp_path)


SAME_TALLIES = """
import importlib, monte
from monte.checking.significance import against_odds

game = monte.Game("red", "blue")

def played_by(name):
    return monte.tally_of(importlib.import_module(name).play_games(5000, 1))

for name in ("python", "numpy", "numba", "cython"):
    assert played_by(f"in_{name}") == monte.load_backend(name)(game, 1).run(5000), name
assert against_odds(played_by("in_numba_first"), monte.solve(game)).p_value > 0.001
"""


@pytest.mark.heavy
def test_the_lessons_listings_run_and_play_the_backends_own_games(
    tmp_path, need, compiler
):
    need("numba")
    save_listings(ROOT / "docs/lesson.md", tmp_path)
    run_examples(ROOT / "docs/lesson.md", tmp_path)
    done = python("-c", SAME_TALLIES, cwd=tmp_path)
    assert done.returncode == 0, done.stderr


@pages_with("](")
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(
        r"\]\(([^)#]+)#?([^)]*)\)", page.read_text(encoding="utf-8")
    ):
        headings = re.findall(
            "^#+ (.+)", (page.parent / path).read_text("utf-8"), re.MULTILINE
        )
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")
            for heading in headings
        ]


def test_generated_text_is_current():
    for path, text in runpy.run_path(str(ROOT / "tools/generate_docs.py"))[
        "pages"
    ]().items():
        assert path.read_text(encoding="utf-8") == text, "run: make docs"


def test_the_goals_of_the_saved_report_can_be_listed():
    tool = runpy.run_path(str(ROOT / "tools/goals.py"))
    table = tool["goals_table"](tool["load"](ROOT / "docs/data/report.json"))
    goals = {(timed, rival): goal for timed, rival, _, goal in table.rows}
    assert goals["cython-tuned", "c++-branchless"].startswith("100x ")


def test_the_example_of_reading_a_report_runs(tmp_path, capsys):
    text = (ROOT / "docs/report-format.md").read_text(encoding="utf-8")
    [code] = re.findall(r"```python\n([^`]+)", text)
    shutil.copy(ROOT / "docs/data/report.json", tmp_path / "laptop.json")
    with contextlib.chdir(tmp_path):
        exec(code, {})
    printed = dict(line.split() for line in capsys.readouterr().out.splitlines())
    assert sorted(printed) == sorted(monte.backend_names())


def test_the_reference_names_the_whole_interface():
    reference = (ROOT / "docs/reference.md").read_text(encoding="utf-8")
    assert [name for name in monte.__all__ if f"`{name}" not in reference] == []
