"""Running `monte race`, and reading its JSON."""

import json

from running import monte


def by_name(done):
    assert done.stdout, done.stderr
    return {each["name"]: each for each in json.loads(done.stdout)["functions"]}


def verdicts(done):
    return [function["verdict"] for function in by_name(done).values()]


def race(arguments):
    return monte("race", *arguments.split(), "--seed=1", "--json")


def check(arguments):
    return race(f"{arguments} --check-only --seconds=1")
