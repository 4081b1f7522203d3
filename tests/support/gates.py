"""Running the gate on made-up reports."""

import json

from made_up import (
    DATA,
    report,
    row,
    save,
)
from running import monte

QUIET = DATA / "report-1.3-bench.json"
ONE_CPU = {"machine_info": {"cpu": "One"}}
SCATTERED = (0.93, 1.1, 1.0, 1.05, 1.15)


def gate(folder, before, after, percent="10%"):
    done = monte(
        "compare", *save(folder, a=before, b=after), "--fail-slower", percent, "--json"
    )
    return done, [each["verdicts"][1] for each in json.loads(done.stdout)["rows"]]


def with_numba(numba, python=1e-5, **facts):
    return report(numba, row("python", python), **facts)


def pooled_gate(folder, before, after, *more):
    """Each side is five runs of a file with this one benchmark."""
    for side, fields in {"a": before, "b": after}.items():
        runs = {}
        for index in range(5):
            benchmark = {"fullname": "t.py::test_a", "stats": {"median": 1}}
            document = {"benchmarks": [benchmark | fields.get("row", {})]}
            machine = {"cpu": {"brand": "One", **fields.get("cpu", {})}}
            runs[str(index)] = document | {"machine_info": machine, "datetime": index}
        save(folder / side, **runs)
    sides = (folder / "a", folder / "b")
    return monte("compare", *sides, "--pool", "--fail-slower=10", *more)
