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
from made_up import FAMILY_26, FORMAT_1
from running import ROOT, python, unwrapped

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


@pages_with("```console")
@pytest.mark.heavy
def test_commands_print_what_is_shown(page, tmp_path):
    text = page.read_text(encoding="utf-8")
    for name, code in re.findall(r"Save this as `(.+)`:\n\n```python\n([^`]+)", text):
        (tmp_path / name).write_text(code)
    for name in ("laptop", "server", "before", "after"):
        report = json.loads((FAMILY_26 if name == "server" else FORMAT_1).read_bytes())
        report["monte"]["label"] = name
        (tmp_path / f"{name}.json").write_text(json.dumps(report))
    examples = re.findall(r"^\$ (.+)\n(.+)", text, re.MULTILINE)
    assert examples
    for command, shown in examples:
        done = run(command, tmp_path)
        status = 1 if shown.startswith("Not in agreement") else 0
        assert done.returncode == status, done.stderr
        assert shown in unwrapped(done.stdout)


def run(command, folder):
    program, *arguments = shlex.split(command)
    if arguments[0] != "race":
        return python("-P", "-m", program, *arguments, cwd=folder)
    with contextlib.chdir(folder), seconds_as_trials():
        return running.monte(*arguments)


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
