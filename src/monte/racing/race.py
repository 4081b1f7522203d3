"""A race from start to end: check at each value of any sweep, and then time."""

from collections.abc import Callable
from dataclasses import replace

from monte.display.progress import progress
from monte.measure import machine
from monte.racing.checking.verdicts import Stage
from monte.racing.functions.lineup import Lineup
from monte.racing.heats import SIZES_GROUP, STARTUP_GROUP, Heat, Race, time_each_run
from monte.racing.outcome import Outcome
from monte.racing.qualifying import check_all
from monte.racing.terms import Terms, setting
from monte.reports.read.parse import parse
from monte.reports.write import merged
from monte.schema import Contender, Document, Group, Header, Workload
from monte.system import isolation
from monte.system.errors import UsageError


def check_and_time(
    lineup: Lineup,
    terms: Terms,
    if_stopped: Callable[[Outcome], None] | None = None,
) -> Outcome:
    """`if_stopped` gets what was done before a Ctrl-C, or an error, in the timing."""
    if isolation.is_worker():
        raise UsageError(
            "importing this module starts a race; put that call under "
            'if __name__ == "__main__":'
        )
    if terms.expected is None and not terms.sweep:  # a file's holds for one value only
        terms = replace(terms, expected=lineup.expected)

    if terms.runs:
        machine.start_gathering()
    lineups = _for_each_value(lineup, terms)
    stages, heats = _check(lineups, terms)
    workload = _described(lineups, stages, terms)
    untimed = Outcome(workload, terms, stages, report=parse({"benchmarks": []}))
    header = Header(label=terms.label, quick=terms.quick, workload=workload)
    race = Race(header, heats, terms)
    if not terms.runs or not race.has_functions:
        return untimed

    runs: list[Document] = []
    try:
        with progress("Timing", terms.runs, in_logs=True, is_steady=False) as report:
            for document in time_each_run(race, report):
                runs.append(document)
    except BaseException:
        if if_stopped:
            if_stopped(_with_timings(untimed, runs))
        raise
    return _with_timings(untimed, runs)


def _for_each_value(lineup: Lineup, terms: Terms) -> dict[str, Lineup]:
    """By the group that its rows will be in."""
    if terms.sweep is None:
        return {"throughput": lineup}
    name, values = terms.sweep
    return {
        f"throughput-{place}": lineup.with_value(name, value)
        for place, value in enumerate(values, 1)
    }


def _check(lineups: dict[str, Lineup], terms: Terms) -> tuple[list[Stage], list[Heat]]:
    stages: list[Stage] = []
    heats = []
    with progress("Checking", len(lineups), in_logs=True, is_steady=False) as report:
        for group, lineup in lineups.items():
            results = check_all(
                lineup.functions,
                terms,
                lambda share: report(len(stages) + share),
            )
            value = None
            if terms.sweep:
                value = lineup.params[terms.sweep.name]
            stages.append(
                Stage(
                    checks=results.checks,
                    remarks=results.remarks,
                    group=group,
                    value=value,
                )
            )
            right = [each for each in results.functions if each.check.may_be_right]
            settings = [
                f"{name}={lineup.params[name]!r}" for name in sorted(lineup.params)
            ]
            heats.append(
                Heat(
                    group,
                    right,
                    work=lineup.work,
                    settings=settings,
                )
            )
    return stages, heats


def _with_timings(untimed: Outcome, runs: list[Document]) -> Outcome:
    if not runs:
        return untimed
    report = merged(runs)
    for stage in untimed.stages:
        for check in stage.checks:
            failure = report.header.failures.get(check.name)
            if failure and check.may_be_right:
                check.faults.append(f"while timed, {failure.cause}")
                check.failure = None if failure.kind == "wrong" else failure.kind
    return replace(untimed, report=report)


def _described(
    lineups: dict[str, Lineup],
    stages: list[Stage],
    terms: Terms,
) -> Workload:
    lineup = next(iter(lineups.values()))
    checked_against = []
    if len(lineup.functions) > 1:
        checked_against.append("the reference")
    if terms.expected is not None:
        checked_against.append("the expected mean")

    groups = {group: _group(each, terms) for group, each in lineups.items()}
    groups[STARTUP_GROUP] = Group(
        "Start-up, in a fresh process",
        "startup",
        short="start-up",
    )
    if terms.sizes:
        groups[SIZES_GROUP] = Group(f"Time for each {terms.unit}, by n", "scaling")

    checks = [check for stage in stages for check in stage.checks]
    spreads_differ = {check.varies_less for check in checks if check.may_be_right}
    about = "Each function is one version of the same Monte Carlo code."
    return Workload(
        title=lineup.title,
        about=f"{lineup.about} {about}".strip(),
        unit=terms.unit,
        noun="function",
        command="race",
        reference=lineup.functions[0].name,
        checked_against=" and ".join(checked_against) or "its own earlier results",
        startup_assumes="anything compiled ahead of time is already built",
        groups=groups,
        contenders={function.name: Contender() for function in lineup.functions},
        estimators=terms.estimators or len(spreads_differ) > 1,
    )


def _group(lineup: Lineup, terms: Terms) -> Group:
    settings = [setting(name, value) for name, value in lineup.params.items()]
    short = ""
    if terms.sweep:
        short = terms.sweep.label(lineup.params[terms.sweep.name])
    title = ", ".join([lineup.title, *settings])
    return Group(title, "throughput", short)
