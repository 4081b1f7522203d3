"""`--help`, as a new user reads it."""

import re
import shlex

import pytest
import typer
from running import monte

from monte.cli.app import app_for

COMMANDS = typer.main.get_command(app_for([])).commands


@pytest.fixture(autouse=True)
def _80_columns(monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")


def test_the_main_jobs_come_first_and_no_summary_is_cut_short():
    listing = monte("--help").stdout.partition("Commands:\n")[2].partition("\n\n")[0]
    summaries = dict(line.split(maxsplit=1) for line in listing.splitlines())
    assert list(summaries)[:3] == ["bench", "compare", "check"]
    assert summaries == {
        name: command.help.splitlines()[0] for name, command in COMMANDS.items()
    }


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_examples_that_parse_and_shows_no_python_type(name):
    shown = monte(name, "--help").stdout
    assert not re.search(r"<\w+[\[>]", shown)
    assert max(map(len, shown.splitlines())) <= 80
    examples = shown.partition("Examples:\n")[2].splitlines()
    assert examples
    for example in examples:
        program, command, *arguments = shlex.split(example)
        assert [program, command] == ["monte", name]
        COMMANDS[name].make_context(name, arguments)  # raises on an unknown option
