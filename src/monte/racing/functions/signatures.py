"""Working out from a function's signature how to call it."""

import inspect
import re
from collections.abc import Mapping, Sequence
from inspect import Parameter

from monte.display.text import few
from monte.racing.functions.calling import Call, Counting, Function, Seeding
from monte.system.arguments import quoted
from monte.system.errors import UsageError

Params = Mapping[str, object]

NO_COUNT = "none"  # for --trials-arg, where every function runs one trial a call

WHAT_TO_WRITE = (
    "Each version takes the number of trials first, as in def name(n, seed). If yours "
    "take it elsewhere, or run one trial a call, use --trials-arg"
)

_LOOKS_LIKE_A_SEED = re.compile("seed|^random_state$|^s$")
_SEED_NAME = re.compile("(^|_)seed$|^random_state$")  # where it may stand anywhere
_OURS = {"seed", "rng"}
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)


def parameters_of(function: Function) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # compiled functions need not tell
        return [Parameter("args", Parameter.VAR_POSITIONAL)]


def names_in(function: Function) -> list[str]:
    return [parameter.name for parameter in parameters_of(function)]


def how_to_call(
    name: str, function: object, params: Params, trials_args: Sequence[str] = ()
) -> Call:
    if not callable(function):
        raise UsageError(
            f"{name} is {quoted(function)}, not a function. {WHAT_TO_WRITE}"
        )
    parameters = parameters_of(function)
    count_comes_first = bool(parameters) and parameters[0].name in trials_args
    if trials_args and not count_comes_first:
        return _by_names(name, parameters, params, trials_args)
    if not parameters or parameters[0].name in ("seed", "rng"):
        takes = ", ".join(names_in(function))
        raise UsageError(f"{name} takes ({takes}). {WHAT_TO_WRITE}")

    after_n = parameters[1:]
    named = {each.name: each for each in after_n if each.kind not in _VARIADIC}
    settable = named.keys() - _OURS
    given = {key: value for key, value in params.items() if key in settable}
    required = [
        key
        for key in named
        if named[key].default is Parameter.empty and key not in given
    ]
    second = _second_positional(parameters, given)
    # Compiled functions often hide their signature, and show only *args.
    takes_any = any(each.kind is Parameter.VAR_POSITIONAL for each in parameters)

    if (takes_any and not named) or _LOOKS_LIKE_A_SEED.search(second):
        call, seed_name = Call(Seeding.POSITIONAL, given), second
    elif "seed" in named:
        call, seed_name = Call(Seeding.SEED, given), "seed"
    elif second == "rng":
        call, seed_name = Call(Seeding.POSITIONAL_RNG, given), "rng"
    elif "rng" in named:
        call, seed_name = Call(Seeding.RNG, given), "rng"
    elif required == [second]:
        # A guess, which the check confirms by seeing the function repeat itself.
        call, seed_name = Call(Seeding.POSITIONAL, given, guessed=second), second
    else:
        call, seed_name = Call(Seeding.GLOBAL, given), ""

    if unset := [key for key in required if key != seed_name]:
        raise missing_parameter(name, unset[0])
    return call


def _by_names(
    name: str, parameters: list[Parameter], params: Params, trials_args: Sequence[str]
) -> Call:
    """For a function whose count stands anywhere, or which runs one trial a call."""
    named = {each.name: each for each in parameters if each.kind not in _VARIADIC}
    if parameters and not named:
        raise UsageError(
            f"{name} does not show its parameters, which --trials-arg needs; wrap it "
            "in a function that does"
        )
    count_name = next((key for key in trials_args if key in named), "")
    others = [key for key in named if key != count_name]
    given = {key: params[key] for key in others if key in params and key not in _OURS}
    seed_names = [key for key in others if key not in given and _SEED_NAME.search(key)]

    counting = Counting.NAMED if count_name else Counting.ONE_A_CALL
    call = Call(Seeding.GLOBAL, given, counting=counting, count_name=count_name)
    supplied = set(given)
    if seed_names:
        call = call._replace(seeding=Seeding.SEED, seed_name=seed_names[0])
        supplied.add(seed_names[0])
    elif "rng" in others:
        call = call._replace(seeding=Seeding.RNG)
        supplied.add("rng")
    for key in others:
        if named[key].default is Parameter.empty and key not in supplied:
            raise missing_parameter(name, key)
    return call


def require_a_count(functions: Sequence[Function], trials_args: Sequence[str]) -> None:
    """A misspelt name would make every function seem to run one trial a call."""
    names = dict.fromkeys(name for each in functions for name in names_in(each))
    if trials_args and NO_COUNT not in trials_args and not names.keys() & trials_args:
        raise UsageError(
            f"no function has a parameter {few(trials_args)}; they have "
            f"{few(names, 12) or 'none'}. If each runs one trial a call, give "
            f"--trials-arg {NO_COUNT}"
        )


def missing_parameter(function: str, parameter: str) -> UsageError:
    return UsageError(
        f"{function} needs {parameter}; give --set {parameter}=VALUE, or in Python, "
        f"params={{{parameter!r}: VALUE}}. If it is the number of trials, give "
        f"--trials-arg {parameter}"
    )


def _second_positional(parameters: list[Parameter], given: Params) -> str:
    """Its name, or "" if there is none that is still free."""
    if len(parameters) < 2 or parameters[1].kind not in _POSITIONAL:
        return ""
    name = parameters[1].name
    if name in given:
        return ""
    return name
