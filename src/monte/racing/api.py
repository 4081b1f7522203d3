"""`monte.agree` and `monte.race`, and the steps that `monte race` shares with them."""

import numbers
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, cast

from monte.display.progress import progress
from monte.racing.calling import Function
from monte.racing.check import sample_all
from monte.racing.contenders import Field, Params, from_mapping
from monte.racing.judging import judge
from monte.racing.result import Result
from monte.racing.timed import Race, run_race
from monte.reports.write import merged
from monte.schema import Contender, Document, Group, Workload
from monte.system import fresh
from monte.system.arguments import MAX_RUNS, chosen_seed, quoted, whole_number

MAX_SECONDS = 86_400
MAX_UNIT = 30


def agree(
    functions: Mapping[str, Function],
    expected: float | None = None,
    seconds: float = 10,
    seed: int | None = None,
    params: Params | None = None,
) -> Result:
    """Test that versions of one Monte Carlo function agree, within about `seconds` in all.

    Each takes a number of trials, and returns their outcomes or their mean. The first is the
    reference. `expected` is the true mean, if it is known. `params` go to those that have them.
    """
    return run(from_mapping(functions, params or {}), Terms(expected, seconds, seed))


def race(
    functions: Mapping[str, Function],
    expected: float | None = None,
    seconds: float = 10,
    seed: int | None = None,
    runs: int = 5,
    unit: str = "trial",
    params: Params | None = None,
) -> Result:
    """`agree`, and then time the functions that do, in `runs` fresh processes."""
    terms = Terms(expected, seconds, seed, whole_number("runs", runs, 1, MAX_RUNS), unit)
    return run(from_mapping(functions, params or {}), terms)


@dataclass
class Terms:
    expected: Any
    seconds: Any
    seed: Any
    runs: int = 0
    unit: str = "trial"
    label: str = ""
    quick: bool = False

    def __post_init__(self) -> None:
        self.expected = None if self.expected is None else _finite("expected", self.expected)
        self.seconds = _finite("seconds", self.seconds)
        self.seed = chosen_seed("seed", self.seed)
        if not 0 < self.seconds <= MAX_SECONDS:
            raise ValueError(f"seconds must be above 0 and at most a day, not {self.seconds:g}")
        if not (isinstance(self.unit, str) and 0 < len(self.unit.strip()) <= MAX_UNIT):
            raise ValueError(f"unit must be 1 to {MAX_UNIT} characters, not {quoted(self.unit)}")


def _finite(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(f"{name} must be a number, not {quoted(value)}")
    if not -1e100 < cast(float, value) < 1e100:
        raise ValueError(f"{name} must be a finite number, not {quoted(value)}")
    return float(value)


def run(field: Field, terms: Terms, if_stopped: Callable[[Result], object] = id) -> Result:
    """Check, and then time. `if_stopped` gets what was done before a Ctrl-C."""
    if fresh.is_worker():
        guard = 'if __name__ == "__main__":'
        raise ValueError(f"importing this module starts a race; put that call under {guard}")
    expected = field.expected if terms.expected is None else terms.expected
    with progress("Checking", 1, in_logs=True) as tell:
        checked = sample_all(field.contenders, terms.seconds, terms.seed, tell)
    findings = [finding for finding, _ in checked]
    remarks, workload = judge(findings, expected), _described(field, expected, terms.unit.strip())
    for output in (x for each in findings if each.sample for x in each.sample.outputs.values()):
        output.outcomes.clear()  # they are large, and have been tested
    result = Result(terms.seed, workload, expected, findings, remarks, terms.label)
    runners = [x for x in checked if not x[0].faults]
    work = [field.work, *(f"{key}={value!r}" for key, value in sorted(field.params.items()))]
    plan = Race(replace(result._header, quick=terms.quick), runners, work, expected, terms.seed)
    reports: list[Document] = []

    def so_far() -> Result:
        report = merged(reports) if reports else None
        for finding, _ in runners:
            if failure := report and report.header.failures.get(finding.name):
                finding.faults.append(f"while timed, {failure.cause}")
                finding.failure = None if failure.kind == "wrong" else failure.kind
        return replace(result, _timings=report.saved if report else None, _seconds=terms.seconds)

    try:
        with progress("Timing", terms.runs, in_logs=True) as tell:
            reports.extend(run_race(plan, terms.runs if runners else 0, tell))
    except BaseException:
        if_stopped(so_far())
        raise
    return so_far()


def _described(field: Field, expected: float | None, unit: str) -> Workload:
    others = len(field.contenders) > 1
    against = ["the expected mean"] * (expected is not None) + ["each other"] * others
    settings = "".join(f", {name}={quoted(value)}" for name, value in field.params.items())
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
            "throughput": Group(field.title + settings, "throughput"),
            "startup": Group("Start-up, in a fresh process", "startup", "start-up"),
        },
        contenders={contender.name: Contender() for contender in field.contenders},
    )
