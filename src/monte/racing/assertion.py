"""`monte.testing.assert_agree`."""

import math
import random
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

import numpy as np

from monte.display.text import capitalised, distinct
from monte.racing.checking import agreement, drawing
from monte.racing.checking.samples import Sample
from monte.racing.checking.verdicts import TOO_COARSE, CheckVerdict, FunctionCheck
from monte.racing.functions.calling import Function
from monte.racing.functions.lineup import UserFunction, from_mapping
from monte.racing.functions.signatures import Params
from monte.racing.qualifying import confirm_seeding
from monte.racing.terms import Terms, checked_terms
from monte.simulation import derive_seed
from monte.system.arguments import MAX_GAMES, whole_number
from monte.system.errors import ContenderError

LEAST_TRIALS = 100


def assert_agree(
    reference: Function,
    *ports: Function,
    trials: int = 100_000,
    seed: int = 0,
    expected: float | None = None,
    params: Params | None = None,
    estimators: bool = False,
    trials_arg: str | Sequence[str] | None = None,
) -> None:
    """Raise AssertionError unless there is evidence that all the functions agree.

    They are written as for `monte.agree`. Each runs `trials` trials, in this process.
    No clock is read, so one seed gives one result on any machine. The global
    generators are left as they were.
    """
    __tracebackhide__ = True  # pytest then points at the caller's line
    trials = whole_number("trials", trials, LEAST_TRIALS, MAX_GAMES)
    terms = checked_terms(
        seed=seed, expected=expected, estimators=estimators, trials_arg=trials_arg
    )
    given = [reference, *ports]
    names = distinct(map(_name_of, given))
    by_name = dict(zip(names, given, strict=True))
    lineup = from_mapping(
        by_name,
        terms.starting_params(params or {}),
        terms.trials_args,
        for_workers=False,
    )

    checks = [FunctionCheck(name) for name in by_name]
    samples = {}
    with _generators_restored():
        for function, check in zip(lineup.functions, checks, strict=True):
            try:
                samples[check.name] = _sample(function, check, terms, trials)
            except ContenderError as error:
                check.fail(error)
                raise AssertionError(_message([check], [], terms, trials)) from (
                    error.__cause__
                )
    remarks = agreement.judge(checks, samples, terms.expected, estimators)
    if any(check.verdict is not CheckVerdict.AGREES for check in checks):
        raise AssertionError(_message(checks, remarks, terms, trials))


def _name_of(function: object) -> str:
    inner = getattr(function, "func", function)  # of a partial
    return getattr(inner, "__name__", type(inner).__name__)


def _sample(
    function: UserFunction,
    check: FunctionCheck,
    terms: Terms,
    trials: int,
) -> Sample:
    seed = derive_seed(terms.seed, function.name)
    sample = drawing.draw_trials(function.seeded(), seed, trials, terms.estimators)
    confirm_seeding(function, check, sample)
    return sample


@contextmanager
def _generators_restored() -> Iterator[None]:
    with ExitStack() as stack:
        stack.callback(random.setstate, random.getstate())
        stack.callback(np.random.set_state, np.random.get_state())
        if "numba" in sys.modules:
            from monte.compat import numba_internals

            stack.enter_context(numba_internals.generators_restored())
        yield


def _message(
    checks: list[FunctionCheck],
    remarks: list[str],
    terms: Terms,
    trials: int,
) -> str:
    is_wrong = any(not check.may_be_right for check in checks)
    headline = "Not in agreement" if is_wrong else "Cannot tell whether they agree"
    first_line = f"{headline}, with trials={trials:_} and seed={terms.seed}"
    lines = ["", first_line, ""]
    for check in checks:
        lines += _lines_about(check)
    lines += remarks
    unsure = [check for check in checks if check.verdict is CheckVerdict.CANNOT_TELL]
    if shortfall := max((check.shortfall for check in unsure), default=0):
        enough = _rounded_up(trials * shortfall)
        lines.append(f"About trials={enough:_} would tell.")
    elif any(check.is_too_coarse for check in unsure):
        lines.append(f"{capitalised(TOO_COARSE)}.")
    elif not is_wrong:
        lines.append("Give a second function, or the expected mean, to compare with.")
    return "\n".join(lines)


def _lines_about(check: FunctionCheck) -> list[str]:
    lines = [f"{check.name}: {check.verdict}"]
    for reason in check.faults + check.notes:
        lines.append(f"    {reason}")
    for output, mean in check.means.items():
        if mean:
            lines.append(f"    mean of output {output}: {mean}")
    return lines


def _rounded_up(count: float) -> int:
    """To one significant digit."""
    step = 10 ** math.floor(math.log10(count))
    return int(math.ceil(count / step) * step)
