"""Importing a user's code: a file, a file in a package, a module, or a built .pyx."""

import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import ExtensionFileLoader, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from monte.racing.functions.calling import Function
from monte.racing.functions.import_paths import import_root, module_name
from monte.racing.functions.pyx_imports import PyxFinder


class Source(NamedTuple):
    """Either a module's name or a file."""

    module: str = ""
    file: Path | None = None
    extension: Path | None = None  # what a .pyx was built into
    builds: Path | None = None  # a folder for any .pyx that it imports

    @property
    def title(self) -> str:
        if self.file:
            return self.file.name
        return self.module


def load(source: Source, name: str) -> Function:
    function: Function = getattr(imported(source), name)
    return function


def load_from_its_home(source: Source, name: str, home: str, own_name: str) -> Function:
    """From the module that defines it, without whatever else the source imports."""
    if source.file:
        _make_importable(source)
        with suppress(ImportError):  # only the file makes it so, as with pyximport
            function: Function = getattr(import_module(home), own_name)
            return function
    return load(source, name)


@cache
def imported(source: Source) -> ModuleType:
    _make_importable(source)
    if source.file is None:
        return import_module(source.module)

    name = module_name(source.file)
    if package := name.rpartition(".")[0]:
        import_module(package)
    loaded_from = getattr(sys.modules.get(name), "__file__", None)
    if loaded_from == str(source.file):
        return sys.modules[name]
    if source.extension:
        return _executed(ExtensionFileLoader(name, str(source.extension)))
    if name in sys.modules:  # as for a file named random.py
        name += "_raced"
    return _executed(SourceFileLoader(name, str(source.file)))


def _make_importable(source: Source) -> None:
    """It, and its neighbours too."""
    if source.file:
        folders = [import_root(source.file), source.file.parent]
        sys.path.insert(0, str(folders[0]))
    else:
        folders = [Path.cwd()]
    sys.path.append(str(folders[-1]))
    if source.builds:
        PyxFinder(folders, source.builds).install()


def _executed(loader: ExtensionFileLoader | SourceFileLoader) -> ModuleType:
    spec = spec_from_loader(loader.name, loader)
    assert spec
    module = module_from_spec(spec)
    sys.modules[loader.name] = module
    loader.exec_module(module)
    return module
