"""`monte.agree` and `monte.race`."""

from collections.abc import Iterable, Mapping, Sequence

from monte.racing.functions.calling import Function
from monte.racing.functions.lineup import from_mapping
from monte.racing.functions.signatures import Params
from monte.racing.race import check_and_time
from monte.racing.result import Result
from monte.racing.terms import checked_terms
from monte.system.arguments import MAX_RUNS, whole_number


def agree(
    functions: Mapping[str, Function],
    expected: float | None = None,
    seconds: float = 10,
    seed: int | None = None,
    params: Params | None = None,
    estimators: bool = False,
    trials_arg: str | Sequence[str] | None = None,
) -> Result:
    """Test that versions of one Monte Carlo function agree, in about `seconds`.

    Each takes a number of trials, and returns their outcomes or their mean. The first
    is the reference. `expected` is the true mean, if it is known. `params` go to the
    functions that have them. With `estimators`, only the means must agree.
    `trials_arg` names the parameter that takes the number of trials, wherever it
    stands. A function without it then runs one trial a call.

    The result is true only if all agree. Print it to see why.
    """
    terms = checked_terms(
        seed=seed,
        expected=expected,
        seconds=seconds,
        estimators=estimators,
        trials_arg=trials_arg,
    )
    lineup = from_mapping(
        functions, terms.starting_params(params or {}), terms.trials_args
    )
    return Result(check_and_time(lineup, terms))


def race(
    functions: Mapping[str, Function],
    expected: float | None = None,
    seconds: float = 10,
    seed: int | None = None,
    runs: int = 5,
    unit: str = "trial",
    params: Params | None = None,
    sizes: Iterable[int] | None = None,
    sweep: Mapping[str, Iterable[object]] | None = None,
    estimators: bool = False,
    trials_arg: str | Sequence[str] | None = None,
) -> Result:
    """`agree`, and then time the functions that may be right, in `runs` processes.

    With `sizes`, each is also timed at those numbers of trials. With `sweep`, such as
    {"N": [10, 100]}, each is checked and timed at those values of a parameter. With
    `estimators`, they are ranked by the time to reach the same standard error.
    """
    terms = checked_terms(
        seed=seed,
        expected=expected,
        seconds=seconds,
        estimators=estimators,
        trials_arg=trials_arg,
        runs=whole_number("runs", runs, 1, MAX_RUNS),
        sizes=sizes,
        sweep=sweep,
        unit=unit,
    )
    lineup = from_mapping(
        functions, terms.starting_params(params or {}), terms.trials_args
    )
    return Result(check_and_time(lineup, terms))
