"""The recipes of docs/versus.md work as they are pasted."""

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
    rows_of,
    versus,
    write,
)
from running import ONLY_PYTEST_BENCHMARK, ROOT, posix_only, working_in

pytestmark = [pytest.mark.heavy, needs_git]


MANUAL = (ROOT / "docs/versus.md").read_text("utf-8")


def test_the_manual_never_installs_us_by_name():
    assert 'pip install "git+<REPOSITORY-URL>@<COMMIT>"' in MANUAL
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        assert not re.search(r"install \W?three-deck-monte", page.read_text("utf-8"))


@posix_only
def test_the_manuals_bisection_finds_the_commit(project):
    git(project, "tag", "v1.0")
    commit(project, {"lib/__init__.py": "def work(): typo"})
    commit(project, {"lib/__init__.py": LIBRARY.format(101)})
    guilty = commit(project, {"lib/__init__.py": LIBRARY.format(200)})
    commit(project, {"notes.txt": "later"})
    [recipe] = re.findall(r"```sh\n(git bisect[^`]+)", MANUAL)
    command = f"{shlex.quote(sys.executable)} -P -m monte versus --runs=2 --quick"
    script = recipe.replace(".venv/bin/python", shlex.quote(sys.executable))
    script = script.replace("monte versus", command).replace("benchmarks", "bench")
    with working_in(project, **ONLY_PYTEST_BENCHMARK):
        printed = subprocess.check_output(["sh", "-c", script], text=True)
    assert f"{guilty} is the first bad commit" in printed


def test_the_manuals_plain_command_is_timed(project):
    [code] = re.findall(r"test_command.py`:\n\n```python\n([^`]+)", MANUAL)
    commit(project, {"lib/__main__.py": "", "pytest.ini": ""})
    write(project, {"benchmarks/test_command.py": code})
    done = versus(project, "HEAD . --suite benchmarks --suite-from after --json")
    assert all(rows_of(done)["test_command"]["times"])
