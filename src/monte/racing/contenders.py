"""A user's functions, each with a way to get it in a fresh process."""

import contextlib
import importlib
import inspect
import numbers
import pickle
import sys
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, partial
from importlib.machinery import SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from monte.display.text import few
from monte.system import fresh
from monte.system.arguments import quoted
from monte.system.faults import Fault, fault_of

Function = Callable[[int, int], object]

MAX_CONTENDERS = 16
WHAT_TO_WRITE = (
    "Write each version as def name(n, seed): it runs n trials from that seed, and returns their "
    "n outcomes or their mean"
)


@dataclass(frozen=True)
class Contender:
    name: str
    load: Callable[[], Function] | None  # None if it cannot travel
    load_alone: Callable[[], Function] | None = None  # without the others, to time its import
    here: Function | None = None  # the function itself, where the caller has it


@dataclass(frozen=True)
class Field:
    """Everything that is to be raced."""

    title: str
    contenders: list[Contender]
    about: str = ""
    expected: float | None = None
    warnings: list[str] = field(default_factory=list)


def from_mapping(functions: Mapping[str, Function]) -> Field:
    import cloudpickle

    if not isinstance(functions, Mapping):
        raise TypeError(
            f'functions must be a dict such as {{"python": f, "numpy": g}}, not {quoted(functions)}'
        )
    contenders = []
    for name, function in functions.items():
        if not (isinstance(name, str) and name.strip()):
            raise TypeError(f"each function's name must be some text, not {quoted(name)}")
        _require_callable(name, function, TypeError)
        load = None
        with contextlib.suppress(Exception):
            load = partial(pickle.loads, cloudpickle.dumps(function))
        contenders.append(Contender(name, load, load, function))
    return Field("A race of Monte Carlo functions", _counted(contenders))


def from_file(path: Path, names: list[str]) -> Field:
    """The file is imported in a fresh process, where it can do us no harm."""
    if not path.is_file():
        raise ValueError(f"{path}: {'it is a folder' if path.is_dir() else 'no such file'}")
    if path.suffix == ".ipynb":
        raise ValueError(f'{path}: in a notebook, call monte.race({{"python": f, "numpy": g}})')
    try:
        found = fresh.call(partial(_survey, path.resolve(), names))
    except Fault as lost:
        found = f"it cannot be imported: {lost}"
    if isinstance(found, str):
        raise ValueError(f"{path}: {found}")
    return found


def _survey(path: Path, names: list[str]) -> Field | str:
    fresh.pulse(path.name)
    try:
        module = _import_file(path)
    except BaseException as error:
        return (
            f"it cannot be imported: {_with_line(error, path)}. Mend that, so that python "
            f"{path.name} runs. {WHAT_TO_WRITE}"
        )
    public = {
        name: value
        for name, value in vars(module).items()
        if callable(value) and not isinstance(value, type) and not name.startswith("_")
    }
    fitting = {
        id(x): name for name, x in reversed(public.items()) if _parameters(x) == ["n", "seed"]
    }
    chosen = [*dict.fromkeys(names)] or [name for name in public if name in fitting.values()]
    own = [name for name, x in public.items() if getattr(x, "__module__", "") == module.__name__]
    others = [f"{x}({', '.join(_parameters(public[x]) or [])})" for x in own if x not in chosen]
    try:
        for name in chosen:
            if not hasattr(module, name):
                raise ValueError(
                    f"it has no function {quoted(name)}; it has {few([*public], 8) or 'none'}"
                )
            _require_callable(name, getattr(module, name), ValueError)
        if not chosen:
            has = f", only {few(others)}" * bool(others)
            raise ValueError(
                f"it has no function whose parameters are (n, seed){has}. {WHAT_TO_WRITE}"
            )
        contenders = _counted([_in_file(path, module, name) for name in chosen])
    except ValueError as error:
        return str(error)
    near = [x for x in others if not names and ("seed" in x.partition("(")[2] or "(n)" in x)]
    expected = getattr(module, "expected", None)
    return Field(
        path.name,
        contenders,
        " ".join((module.__doc__ or "").strip().partition("\n\n")[0].split())[:500],
        float(expected) if isinstance(expected, numbers.Real) else None,
        [f"Not raced, as the parameters are not (n, seed): {few(near)}."] * bool(near),
    )


def _in_file(path: Path, module: ModuleType, name: str) -> Contender:
    function = getattr(module, name)
    home, own_name = getattr(function, "__module__", None), getattr(function, "__name__", "")
    load = partial(_load, path, name)
    if home != module.__name__ and getattr(sys.modules.get(home or ""), own_name, None) is function:
        return Contender(name, load, partial(_load_from_home, path, name, str(home), own_name))
    return Contender(name, load, load)


def _load(path: Path, name: str) -> Any:
    return getattr(_import_file(path), name)


def _load_from_home(path: Path, name: str, home: str, own_name: str) -> Any:
    sys.path.insert(0, str(path.parent))
    try:
        return getattr(importlib.import_module(home), own_name)
    except ImportError:  # the file itself makes it importable, as with pyximport
        return _load(path, name)


@cache
def _import_file(path: Path) -> ModuleType:
    sys.path.insert(0, str(path.parent))
    name = path.stem if path.stem not in sys.modules else f"{path.stem}_raced"
    loader = SourceFileLoader(name, str(path))
    module = sys.modules[name] = module_from_spec(spec_from_loader(name, loader))  # type: ignore[arg-type]
    loader.exec_module(module)
    return module


def _with_line(error: BaseException, path: Path) -> str:
    trace, line = error.__traceback__, 0
    while trace:
        line = trace.tb_lineno if trace.tb_frame.f_code.co_filename == str(path) else line
        trace = trace.tb_next
    return fault_of(error).cause + f" (line {line})" * bool(line)


def _parameters(function: Any) -> list[str] | None:
    try:
        return list(inspect.signature(function).parameters)
    except (TypeError, ValueError):  # compiled functions need not tell
        return None


def _require_callable(name: str, function: Any, kind: type[Exception]) -> None:
    if not callable(function):
        raise kind(f"{name} is {quoted(function)}, not a function. {WHAT_TO_WRITE}")
    if (parameters := _parameters(function)) is not None:
        try:
            inspect.signature(function).bind(1, 1)
            fits = parameters[:1] != ["seed"]
        except TypeError:
            fits = False
        if not fits:
            raise kind(f"{name} takes ({', '.join(parameters)}), not (n, seed). {WHAT_TO_WRITE}")


def _counted(contenders: list[Contender]) -> list[Contender]:
    if not 1 <= len(contenders) <= MAX_CONTENDERS:
        raise ValueError(f"give 1 to {MAX_CONTENDERS} functions, not {len(contenders)}")
    return contenders
