"""Importing users' code: a file, a file in a package, a module's name, or a .pyx."""

import hashlib
import os
import subprocess
import sys
from contextlib import suppress
from functools import cache
from importlib import import_module
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, SourceFileLoader
from importlib.util import module_from_spec, spec_from_loader
from pathlib import Path
from types import ModuleType
from typing import Any

from monte.system.faults import Fault

_INCLUDED = (".pxd", ".pxi", ".h")
_BUILD = """
import sys, numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

name, source, folder = sys.argv[1:]
extension = Extension(name, [source], [numpy.get_include(), folder])
found = cythonize(extension, build_dir=".", quiet=True)
setup(packages=[], ext_modules=found, script_args=["-q", "build_ext", "--build-lib=."])
"""


def load(source: Path | str, name: str, home: tuple[str, str] | None = None) -> Any:
    """With `home`, from the module that defines it, without whatever else the source imports."""
    if home and isinstance(source, Path):
        _on_the_path(source)
        with suppress(ImportError):  # the file itself makes it importable, as with pyximport
            return getattr(import_module(home[0]), home[1])
    return getattr(imported(source), name)


@cache
def imported(source: Path | str) -> ModuleType:
    if isinstance(source, str):
        sys.path.append(str(Path.cwd()))
        return import_module(source)
    name = _on_the_path(source)
    if "." in name:
        import_module(name.rpartition(".")[0])
    if getattr(sys.modules.get(name), "__file__", None) == str(source):
        return sys.modules[name]
    if source.suffix == ".pyx":
        loader: Any = ExtensionFileLoader(name, str(_built(source, name)))
    else:
        loader = SourceFileLoader(name + "_raced" * (name in sys.modules), str(source))
    module = sys.modules[loader.name] = module_from_spec(spec_from_loader(loader.name, loader))  # type: ignore[arg-type]
    loader.exec_module(module)
    return module


def _on_the_path(file: Path) -> str:
    """Make it and its neighbours importable, and return its own full name."""
    root = next(folder for folder in file.parents if not (folder / "__init__.py").exists())
    sys.path[:] = [str(root), *sys.path, str(file.parent)]
    return ".".join(file.relative_to(root).with_suffix("").parts)


def _built(source: Path, name: str) -> Path:
    parts = [source, *sorted(x for x in source.parent.iterdir() if x.suffix in _INCLUDED)]
    key = hashlib.sha256(b"".join([sys.prefix.encode(), *map(Path.read_bytes, parts)])).hexdigest()
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "monte", key[:16])
    built = folder / (name.replace(".", "/") + EXTENSION_SUFFIXES[0])
    if not built.exists():
        folder.mkdir(parents=True, exist_ok=True)
        command = [sys.executable, "-c", _BUILD, name, str(source), str(source.parent)]
        done = subprocess.run(command, cwd=folder, capture_output=True, check=False)
        if done.returncode:
            lines = done.stderr.decode(errors="replace").strip().splitlines()
            raise Fault("it does not build: " + next((x for x in lines if ".pyx:" in x), lines[-1]))
    return built
