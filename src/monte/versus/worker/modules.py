"""The modules that the suite has imported, and from where."""

from __future__ import annotations

import os
import site
import sys
from importlib.machinery import PathFinder
from pathlib import Path

from .messages import Module

_OUR_PACKAGE = __name__.partition(".")[0]


class ImportedModules:
    def __init__(self) -> None:
        self._path_before_pytest = list(sys.path)  # pytest adds the suite's folders
        folders = [sys.prefix, sys.base_prefix, site.getusersitepackages()]
        self._environment = tuple(os.path.realpath(each) + os.sep for each in folders)

    def listed(self) -> list[Module]:
        """Every imported module that has a file, except the worker's own.

        One that is not installed also names the file of any other that it hides.
        """
        modules = []
        for name, module in list(sys.modules.items()):
            attributes = _attributes_of(module)
            file = attributes.get("__file__")
            package = name.partition(".")[0]
            if isinstance(file, str) and package != _OUR_PACKAGE:
                version = attributes.get("__version__")
                version = version if isinstance(version, str) else ""
                installed = self._is_installed(file)
                hides = "" if installed else self._file_shadowed_by(name, file)
                modules.append(Module(name, file, version, installed, hides))
        return modules

    def any_own_source_has(self, text: bytes) -> bool:
        """Whether `text` is in the source of any imported, uninstalled module."""
        own = [Path(module.file) for module in self.listed() if not module.installed]
        sources = [file for file in own if file.suffix == ".py" and file.is_file()]
        return any(text in file.read_bytes() for file in sources)

    def _is_installed(self, file: str) -> bool:
        return "site-packages" in file or file.startswith(self._environment)

    def _file_shadowed_by(self, name: str, file: str) -> str:
        """The other file that `name` would import without pytest's folders, or ""."""
        is_submodule = "." in name
        if is_submodule:  # it is looked for in its package, not on the path
            return ""
        first_found = PathFinder.find_spec(name, self._path_before_pytest)
        if first_found and first_found.origin and first_found.origin != file:
            return first_found.origin
        return ""


def _attributes_of(module: object) -> dict[str, object]:
    """Read past its own class, since a lazy module loads when asked for anything."""
    try:
        return dict(object.__getattribute__(module, "__dict__"))
    except AttributeError:  # sys.modules may hold any object, such as None
        return {}
