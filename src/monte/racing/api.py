"""`monte.agree` and `monte.race`, and the steps that `monte race` shares with them."""

import numbers
import secrets
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING, Any, cast

from monte import schema
from monte.display.progress import progress
from monte.racing.calling import Function
from monte.racing.contenders import Contender, Field, Params, from_mapping, needs
from monte.schema import Group, Workload
from monte.system import fresh
from monte.system.arguments import MAX_RUNS, MAX_SEED, quoted, whole_number

if TYPE_CHECKING:
    from monte.racing.judging import Finding
    from monte.racing.result import Result

MAX_SECONDS = 86_400
MAX_UNIT = 30


def agree(
    functions: Mapping[str, Function],
    expected: float | None = None,
    seconds: float = 10,
    seed: int | None = None,
    params: Params | None = None,
) -> "Result":
    """Test that versions of one Monte Carlo function agree, within about `seconds` in all.

    Each takes a number of trials, and returns their outcomes or their mean. The first is the
    reference. `expected` is the true mean, if it is known. `params` go to those that have them.
    """
    return run(from_mapping(functions, params or {}), expected, seconds, seed, runs=0)


def race(
    functions: Mapping[str, Function],
    expected: float | None = None,
    seconds: float = 10,
    seed: int | None = None,
    runs: int = 5,
    unit: str = "trial",
    params: Params | None = None,
) -> "Result":
    """`agree`, and then time the functions that do, in `runs` fresh processes."""
    whole_number("runs", runs, 1, MAX_RUNS)
    return run(from_mapping(functions, params or {}), expected, seconds, seed, runs, unit)


def check_settings(expected: Any, seconds: Any, unit: Any) -> None:
    for name, value in (("expected", 0 if expected is None else expected), ("seconds", seconds)):
        if isinstance(value, bool) or not isinstance(value, numbers.Real):
            raise TypeError(f"{name} must be a number, not {quoted(value)}")
        if not -1e100 < cast(float, value) < 1e100:
            raise ValueError(f"{name} must be a finite number, not {quoted(value)}")
    if not 0 < seconds <= MAX_SECONDS:
        raise ValueError(
            f"seconds must be above 0 and at most {MAX_SECONDS:,}, not {quoted(seconds)}"
        )
    if not (isinstance(unit, str) and 0 < len(unit.strip()) <= MAX_UNIT):
        raise ValueError(f"unit must be a word of 1 to {MAX_UNIT} characters, not {quoted(unit)}")


def run(
    field: Field,
    expected: float | None,
    seconds: float,
    seed: int | None,
    runs: int,
    unit: str = "trial",
    label: str = "",
    quick: bool = False,
    if_stopped: Callable[["Result"], object] = lambda result: None,
) -> "Result":
    """Check, then time in so many processes. `if_stopped` gets what was done before a Ctrl-C."""
    check_settings(expected, seconds, unit)
    seed = secrets.randbits(48) if seed is None else whole_number("seed", seed, 0, MAX_SEED)
    expected = None if expected is None else float(expected)
    if fresh.is_worker():
        raise ValueError(
            "a race was started by importing a module of functions to race; put that call under "
            'if __name__ == "__main__":'
        )
    from monte.racing.check import sample_all

    with progress("Checking", 1, in_logs=True) as tell:
        checked = sample_all(field.contenders, float(seconds), seed, tell)

    from monte.racing.judging import judge
    from monte.racing.result import Result

    findings = [finding for finding, _ in checked]
    remarks = judge(findings, expected)
    for finding, contender in checked:
        _note_how_it_ran(finding, contender)
    workload = _described(field, expected, unit.strip())
    result = Result(seed, workload, expected, findings, remarks, label, None, seconds)
    if not runs:
        return result

    from monte.racing.timed import Race, run_race
    from monte.reports.write import merged

    runners = [x for x in checked if not x[0].faults]
    reports: list[schema.Document] = []
    work: list[object] = [
        field.work,
        *(f"{key}={value!r}" for key, value in sorted(field.params.items())),
    ]
    plan = Race(replace(result._header, quick=quick), runners, work, expected, seed)

    def so_far() -> "Result":
        report = merged(reports) if reports else None
        for finding, _ in runners:
            if failure := report and report.header.failures.get(finding.name):
                finding.faults.append(f"while timed, {failure.cause}")
                finding.failure = None if failure.kind == "wrong" else failure.kind
        return replace(result, _timings=report.saved if report else None)

    try:
        with progress("Timing", runs, in_logs=True) as tell:
            reports.extend(run_race(plan, runs if runners else 0, tell))
    except BaseException:
        if_stopped(so_far())
        raise
    return so_far()


def _note_how_it_ran(finding: "Finding", contender: Contender) -> None:
    if not contender.load:
        finding.notes.append(
            "it could not be sent to a fresh process, so it ran in this process; any interval "
            "on its time is too narrow, and its start-up is not timed"
        )
    if finding.sample and not finding.sample.repeats:
        if contender.call.seeding == "guess":
            raise ValueError(needs(contender.name, contender.call.guessed))
        finding.notes.append("it does not repeat for a seed, as with threads or its own generator")
    for output in finding.sample.outputs.values() if finding.sample else ():
        output.outcomes.clear()  # they are large, and have been tested


def _described(field: Field, expected: float | None, unit: str) -> Workload:
    others = len(field.contenders) > 1
    against = ["the expected mean"] * (expected is not None) + ["each other"] * others
    return Workload(
        title=field.title,
        about=f"{field.about} Each function is one version of the same Monte Carlo code.".strip(),
        unit=unit,
        noun="function",
        command="race",
        reference=field.contenders[0].name,
        checked_against=" and ".join(against) or "its own earlier results",
        startup_assumes="anything compiled ahead of time is already built",
        groups={
            "throughput": Group(
                field.title + "".join(f", {k}={quoted(x)}" for k, x in field.params.items()),
                "throughput",
            ),
            "startup": Group("Start-up, in a fresh process", "startup", "start-up"),
        },
        contenders={contender.name: schema.Contender() for contender in field.contenders},
    )
