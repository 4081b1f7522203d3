"""A user's functions, each with a way to get it in a fresh process, and a way to call it."""

import contextlib
import inspect
import numbers
import re
import sys
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any, cast

from monte.display.text import few
from monte.racing import loading, sending
from monte.racing.calling import Call, Function
from monte.system import fresh
from monte.system.arguments import quoted
from monte.system.faults import Fault, fault_of

MAX_CONTENDERS = 16
UNNAMED = ["n", "seed"]  # the parameters of the functions that are raced when none is named
WHAT_TO_WRITE = "Each version takes the number of trials first, as in def name(n, seed)"

Params = Mapping[str, Any]


@dataclass(frozen=True)
class Contender:
    name: str
    call: Call
    load: Callable[[], Function] | None  # None if it cannot travel
    load_alone: Callable[[], Function] | None = None  # without the others, to time its import
    here: Function | None = None  # the function itself, where the caller has it

    def function(self) -> Function:
        return self.load() if self.load else cast(Function, self.here)


@dataclass(frozen=True)
class Field:
    """Everything that is to be raced."""

    title: str
    contenders: list[Contender]
    params: Params
    work: str  # what tells it from another race
    about: str = ""
    expected: float | None = None
    left_out: list[str] = field(default_factory=list)  # functions that may have been meant

    def __post_init__(self) -> None:
        if not 1 <= len(self.contenders) <= MAX_CONTENDERS:
            raise Fault(f"give 1 to {MAX_CONTENDERS} functions, not {len(self.contenders)}")
        for name in self.params:
            if not any(name in contender.call.params for contender in self.contenders):
                raise Fault(f"no function has a parameter {quoted(name)} to set")


def from_mapping(functions: Mapping[str, Function], params: Params) -> Field:
    if not isinstance(functions, Mapping):
        raise TypeError(f"functions must be a dict of them by name, not {quoted(functions)}")
    if not isinstance(params, Mapping):
        raise TypeError(f"params must be a dict of names and values, not {quoted(params)}")
    contenders = []
    for name, function in functions.items():
        if not (isinstance(name, str) and name.strip()):
            raise TypeError(f"each function's name must be some text, not {quoted(name)}")
        try:
            call, load = _how_to_call(name, function, params), sending.loader(function)
        except Fault as fault:
            raise TypeError(fault.cause) from None
        contenders.append(Contender(name, call, load, load, function))
    work = "".join(map(sending.identity, [*functions.values()][:1]))
    return Field("A race of Monte Carlo functions", contenders, params, work)


def from_arguments(arguments: list[str], params: Params) -> Field:
    """FILE [FUNCTION ...], or each as SOURCE:FUNCTION. All is imported in a fresh process."""
    wanted: list[tuple[Path | str, str]] = []
    for text in arguments:
        where, _, name = text.rpartition(":")
        if wanted and text.isidentifier():
            wanted.append((wanted[-1][0], text))
        elif where and name.isidentifier():
            dotted = re.fullmatch(r"[\w.]+", where) and not where.endswith((".py", ".pyx"))
            wanted.append((where if dotted else _file(where), name))
        else:
            wanted.append((_file(text), ""))
    named = {source for source, name in wanted if name}
    wanted = [x for x in dict.fromkeys(wanted) if x[1] or x[0] not in named]
    try:
        return fresh.call(partial(_survey, wanted, params))
    except Fault as fault:
        raise ValueError(f"{fault.who}: " * bool(fault.who) + fault.cause) from None


def _file(text: str) -> Path:
    path = Path(text)
    if not path.is_file():
        raise ValueError(f"{path}: {'it is a folder' if path.is_dir() else 'no such file'}")
    if path.suffix == ".ipynb":
        raise ValueError(f'{path}: in a notebook, call monte.race({{"python": f, "numpy": g}})')
    return path.resolve()


def _survey(wanted: list[tuple[Path | str, str]], params: Params) -> Field:
    contenders, left_out, modules = [], [], {}
    for source, named in wanted:
        fresh.pulse(title := getattr(source, "name", str(source)))
        module = modules[title] = _imported(source)
        public = {k: x for k, x in vars(module).items() if callable(x) and not k.startswith("_")}
        public = {k: x for k, x in public.items() if not isinstance(x, type)}
        first_names = {id(x): k for k, x in reversed(public.items())}.values()
        fitting = [k for k in public if k in first_names and [*_parameters(public[k])] == UNNAMED]
        names = [named] if named else fitting
        own = [k for k, x in public.items() if getattr(x, "__module__", "") == module.__name__]
        others = [f"{x}({', '.join(_parameters(public[x]))})" for x in own if x not in names]
        if not names:
            remedy = f"Name those to race, out of: {few(others, 12)}" if others else WHAT_TO_WRITE
            raise Fault(f"it has no function of (n, seed). {remedy}")
        if named and not hasattr(module, named):
            raise Fault(f"it has no function {quoted(named)}; it has {few([*public], 8) or 'none'}")
        left_out += [x for x in others if not named and re.search(r"\(.*(seed|rng)|\(n\)", x)]
        for name in names:
            shown = f"{title}:{name}" if [x[1] for x in wanted].count(name) > 1 else name
            call = _how_to_call(name, function := getattr(module, name), params)
            load = partial(loading.load, source, name)
            contenders.append(Contender(shown, call, load, partial(load, _home(function, module))))
    fresh.pulse("")
    title, first = few([*modules]), next(iter(modules.values()))
    about = " ".join((first.__doc__ or "").strip().partition("\n\n")[0].split())[:500]
    expected = getattr(first, "expected", None)
    expected = float(expected) if isinstance(expected, numbers.Real) else None
    return Field(title, contenders, params, title, about, expected, left_out)


def _imported(source: Path | str) -> ModuleType:
    try:
        return loading.imported(source)
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [f" (line {x.lineno})" for x in frames if x.filename == str(source)]
        raise Fault(f"it cannot be imported: {fault_of(error)}{''.join(lines[-1:])}") from None


def _home(function: Function, module: ModuleType) -> tuple[str, str] | None:
    home, name = getattr(function, "__module__", None) or "", getattr(function, "__name__", "")
    there = getattr(sys.modules.get(home), name, None) is function
    return (home, name) if there and home != module.__name__ else None


def _parameters(function: Any) -> Mapping[str, inspect.Parameter]:
    with contextlib.suppress(TypeError, ValueError):  # compiled functions need not tell
        return inspect.signature(function).parameters
    return {"args": inspect.Parameter("args", inspect.Parameter.VAR_POSITIONAL)}


def _how_to_call(name: str, function: Any, params: Params) -> Call:
    if not callable(function):
        raise Fault(f"{name} is {quoted(function)}, not a function. {WHAT_TO_WRITE}")
    every = [*_parameters(function).values()]
    if not every or every[0].name in ("seed", "rng"):
        raise Fault(f"{name} takes ({', '.join(x.name for x in every)}). {WHAT_TO_WRITE}")
    rest = {x.name: x for x in every[1:] if x.kind not in (x.VAR_POSITIONAL, x.VAR_KEYWORD)}
    given = {key: value for key, value in params.items() if key in rest.keys() - {"seed", "rng"}}
    unset = [key for key, x in rest.items() if x.default is x.empty and key not in given]
    second = every[1].name if every[1:] and every[1].kind < every[1].VAR_POSITIONAL else ""
    second = "" if second in given else second
    untold = not rest and any(x.kind == x.VAR_POSITIONAL for x in every)
    seed = next((x for x in ("seed", "rng") if x in rest), "")
    call = Call(seed or "global", given)
    if untold or re.search("seed|^random_state$|^s$", second):
        call, seed = Call("second", given), second
    elif not seed and unset == [second]:
        call, seed = Call("second", given, guessed=second), second
    if unset := [key for key in unset if key != seed]:
        raise Fault(needs(name, unset[0]))
    return call


def needs(name: str, parameter: str) -> str:
    return f"{name} needs {parameter}; give --set {parameter}=VALUE, or in Python, params="
