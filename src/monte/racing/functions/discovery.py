"""From the command line's files and names to functions. All is imported in a worker."""

import numbers
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from types import ModuleType

from monte.display.text import few
from monte.racing.functions import compiling, loading
from monte.racing.functions.calling import Function
from monte.racing.functions.import_paths import module_name
from monte.racing.functions.lineup import Lineup, UserFunction
from monte.racing.functions.loading import Source
from monte.racing.functions.signatures import (
    WHAT_TO_WRITE,
    Params,
    how_to_call,
    names_in,
    require_a_count,
)
from monte.racing.functions.tracebacks import in_one_line
from monte.system import heartbeat, isolation
from monte.system.arguments import quoted
from monte.system.errors import ContenderError, UsageError

USUAL_PARAMETERS = ["n", "seed"]  # of the functions that are raced when none is named
LONGEST_ABOUT = 500  # characters


@dataclass(frozen=True)
class _Wanted:
    source: Source
    name: str = ""  # of one function; without it, all that have the usual parameters


def from_arguments(
    arguments: list[str], params: Params, trials_args: Sequence[str], scratch: Path
) -> Lineup:
    """FILE [FUNCTION ...], or each as SOURCE:FUNCTION. Builds go in `scratch`."""
    wanted = _parse(arguments)
    try:
        return isolation.call(
            partial(_survey, wanted, params, trials_args, scratch), quiet=True
        )
    except ContenderError as error:
        where = ""
        if error.who:
            where = f"{error.who}: "
        raise UsageError(where + error.cause) from None


def _parse(arguments: list[str]) -> list[_Wanted]:
    wanted: list[_Wanted] = []
    for text in arguments:
        where, _, name = text.rpartition(":")
        if wanted and text.isidentifier():
            wanted.append(_Wanted(wanted[-1].source, text))
        elif where and name.isidentifier():
            source = Source(module=where) if _is_module_name(where) else _file(where)
            wanted.append(_Wanted(source, name))
        else:
            wanted.append(_Wanted(_file(text)))
    with_names = {each.source for each in wanted if each.name}
    return [
        each
        for each in dict.fromkeys(wanted)
        if each.name or each.source not in with_names
    ]


def _is_module_name(text: str) -> bool:
    if text.endswith((".py", ".pyx")):
        return False
    return bool(re.fullmatch(r"[\w.]+", text))


def _file(text: str) -> Source:
    path = Path(text)
    if path.is_dir():
        raise UsageError(f"{path}: it is a folder")
    if not path.is_file():
        raise UsageError(f"{path}: no such file")
    if path.suffix == ".ipynb":
        raise UsageError(
            f'{path}: in a notebook, call monte.race({{"python": f, "numpy": g}})'
        )
    return Source(file=path.resolve())


def _survey(
    wanted: list[_Wanted], params: Params, trials_args: Sequence[str], scratch: Path
) -> Lineup:
    sources = _built({each.source: None for each in wanted}, scratch)
    given_names = [each.name for each in wanted]
    functions = []
    originals = []
    left_out = []
    for each in wanted:
        source = sources[each.source]
        heartbeat.beat(source.title)
        module = _imported(source)
        names = _chosen_names(module, each.name, trials_args)
        if not each.name:
            left_out += _plausible_others(module, names)
        for name in names:
            function = _user_function(source, module, name, params, trials_args)
            if given_names.count(name) > 1:
                function = replace(function, name=f"{source.title}:{name}")
            functions.append(function)
            originals.append(getattr(module, name))
    heartbeat.beat("")
    require_a_count(originals, trials_args)

    title = few(dict.fromkeys(source.title for source in sources))
    first = _imported(sources[wanted[0].source])
    about = _first_paragraph(first.__doc__ or "")
    return Lineup(
        title,
        functions,
        params,
        title,
        about,
        expected=_expected(first),
        left_out=left_out,
    )


def _built(sources: dict[Source, None], scratch: Path) -> dict[Source, Source]:
    built = {}
    for index, source in enumerate(sources):
        built[source] = source._replace(builds=scratch)
        if source.file and source.file.suffix == ".pyx":
            heartbeat.beat(source.title)
            extension = compiling.build(
                source.file, scratch / str(index), module_name(source.file)
            )
            built[source] = built[source]._replace(extension=extension)
    return built


def _imported(source: Source) -> ModuleType:
    try:
        return loading.imported(source)
    except BaseException as error:
        raise ContenderError(f"it cannot be imported: {in_one_line(error)}") from None


def _chosen_names(
    module: ModuleType, name: str, trials_args: Sequence[str]
) -> list[str]:
    public = _public_functions(module)
    if name and not hasattr(module, name):
        has = few(public, 8) or "none"
        raise ContenderError(f"it has no function {quoted(name)}; it has {has}")
    if name:
        return [name]

    usual: dict[int, str] = {}  # a function with two names is raced under the first
    for public_name, function in public.items():
        is_own = getattr(function, "__module__", "") == module.__name__
        takes_a_count = is_own and set(trials_args) & set(names_in(function))
        if takes_a_count or (
            not trials_args and names_in(function) == USUAL_PARAMETERS
        ):
            usual.setdefault(id(function), public_name)
    if usual:
        return list(usual.values())
    remedy = WHAT_TO_WRITE
    if others := _own_signatures(module):
        remedy = f"Name those to race, out of: {few(others.values(), 12)}"
    if trials_args:
        raise ContenderError(f"no function of it takes {few(trials_args)}. {remedy}")
    raise ContenderError(f"it has no function of (n, seed). {remedy}")


def _plausible_others(module: ModuleType, chosen: list[str]) -> list[str]:
    return [
        signature
        for name, signature in _own_signatures(module).items()
        if name not in chosen and re.search(r"\(.*(seed|rng)|\(n\)", signature)
    ]


def _public_functions(module: ModuleType) -> dict[str, Function]:
    functions = {}
    for name, value in vars(module).items():
        is_function = callable(value) and not isinstance(value, type)
        if is_function and not name.startswith("_"):
            functions[name] = value
    return functions


def _own_signatures(module: ModuleType) -> dict[str, str]:
    """Of the functions that it defines, and does not merely import."""
    signatures = {}
    for name, function in _public_functions(module).items():
        if getattr(function, "__module__", "") == module.__name__:
            parameters = ", ".join(names_in(function))
            signatures[name] = f"{name}({parameters})"
    return signatures


def _user_function(
    source: Source,
    module: ModuleType,
    name: str,
    params: Params,
    trials_args: Sequence[str],
) -> UserFunction:
    function = getattr(module, name)
    try:
        call = how_to_call(name, function, params, trials_args)
    except UsageError as error:
        raise ContenderError(str(error)) from None
    load = partial(loading.load, source, name)
    home = getattr(function, "__module__", None) or ""
    own_name = getattr(function, "__name__", "")
    module_there = sys.modules.get(home)
    is_found_there = getattr(module_there, own_name, None) is function
    if is_found_there and home != module.__name__:
        load_alone = partial(loading.load_from_its_home, source, name, home, own_name)
        return UserFunction(name, call, load, load_alone)
    return UserFunction(name, call, load, load)


def _first_paragraph(text: str) -> str:
    paragraph = text.strip().partition("\n\n")[0]
    return " ".join(paragraph.split())[:LONGEST_ABOUT]


def _expected(module: ModuleType) -> float | None:
    expected = getattr(module, "expected", None)
    if isinstance(expected, numbers.Real):
        return float(expected)
    return None
