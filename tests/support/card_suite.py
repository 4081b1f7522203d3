"""Running our own benchmarks/, and reading its report."""

import json

from running import (
    ROOT,
    SUPPORT,
    python,
)


def suite(folder, *arguments, before=(), **environment):
    command = (
        *before,
        "-m",
        "pytest",
        ROOT / "benchmarks",
        "-p",
        "no:cacheprovider",
        "--seed=1",
    )
    others = ("-p", "no:hypothesispytest")  # which is slow to load
    return python(
        *command,
        *others,
        "--quick",
        *arguments,
        cwd=folder,
        PYTHONPATH=SUPPORT,
        **environment,
    )


def stock_compare(path):
    done = python("-m", "pytest_benchmark", "compare", path, cwd=path.parent)
    assert done.returncode == 0, done.stderr
    return done.stdout


def rows_of(path):
    return {row["name"]: row for row in json.loads(path.read_text())["benchmarks"]}
