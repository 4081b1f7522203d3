"""Opening a Result that was pickled before 1.3, when its parts had other names."""

import sys
from types import ModuleType, SimpleNamespace
from typing import Any

from monte import schema
from monte.racing.checks import FunctionCheck, Stage
from monte.racing.terms import Terms
from monte.stats import estimates, samples

# These hold nothing but their attributes, which `migrated` reads.
_FORMER_CLASSES = {
    "monte.checking.functions": ["Finding"],
    "monte.checking.sampling": ["Sample"],
    "monte.racing.judging": ["Finding"],
    "monte.racing.sampling": ["Sample", "Output"],
}


def let_old_pickles_open() -> None:
    """A pickle names Result first, so this has run before it names the others."""
    for name, classes in _FORMER_CLASSES.items():
        module = ModuleType(name)
        vars(module).update(dict.fromkeys(classes, SimpleNamespace))
        sys.modules[name] = module
    sys.modules["monte.checking.sample_tests"] = samples
    sys.modules["monte.reports.analyse.estimates"] = estimates
    vars(schema)["Run"] = schema.RunShare


def migrated(state: dict[str, Any]) -> dict[str, Any]:
    terms = Terms(
        seed=state["seed"],
        expected=state["_expected"],
        seconds=state.get("_seconds", 10),
        unit=state["_workload"].unit,
        label=state["_label"],
    )
    checks = [_check(vars(finding)) for finding in state["_findings"]]
    return {
        "seed": state["seed"],
        "_workload": state["_workload"],
        "_terms": terms,
        "_stages": [Stage(checks, state["_remarks"])],
        "_timings": state.get("_timings"),
    }


def _check(finding: dict[str, Any]) -> FunctionCheck:
    mean = finding.get("mean")
    failure = finding.get("failure")
    if finding["faults"] and not mean:
        failure = failure or "wrong"
    return FunctionCheck(
        finding["name"],
        faults=finding["faults"],
        notes=finding["notes"],
        failure=failure,
        trials=int(mean.trials) if mean else 0,
        means={"1": mean} if mean else {},
        smallest_bias=finding.get("smallest_bias"),
        has_enough_evidence=not finding.get("coarse"),
        shortfall=finding.get("shortfall", 0.0),
    )
