"""Where each side's code came from. If it is from one place, no change can show."""

import sys
from dataclasses import dataclass
from pathlib import Path

from monte.display.text import few
from monte.system.errors import UsageError
from monte.versus.projects.sides import Side
from monte.versus.worker.messages import Module


@dataclass(frozen=True)
class Imports:
    side: Side
    modules: dict[str, Module]

    def version_of(self, name: str) -> str | None:
        if name in self.modules:
            return self.modules[name].version
        return None


def changed_packages(sides: list[Side], changed: list[Path]) -> set[str]:
    """The names of the top-level packages that hold those files."""
    names = set()
    for side in sides:
        for path in changed:
            folder = (side.project / path).resolve().parent
            name = ""
            while (folder / "__init__.py").exists() and folder != side.snapshot.root:
                name = folder.name
                folder = folder.parent
            names.add(name)
    return names - sys.stdlib_module_names - {""}


def require_own_code(own: Imports, other: Imports, changed: set[str]) -> None:
    """`changed` has the packages that differ between the sides."""
    side = own.side
    for module in own.modules.values():
        if side.is_a_python:
            if _hides_the_version(module, side, other.side):
                raise UsageError(
                    f"{side.label} would import {module.name} from the current folder, "
                    "and not the one installed in it. Copy the suite to a folder of "
                    "its own, and run it from there"
                )
        elif _belongs_elsewhere(module, side, other.side, changed):
            raise UsageError(
                f"{side.label} would import {module.name} from {module.file}, which is "
                "not its own. Use --python with an environment in which that package "
                "is installed from this repository, or not at all"
            )


def _hides_the_version(module: Module, side: Side, other: Side) -> bool:
    is_a_copy = Path(module.file).is_relative_to(side.scratch)
    if not (is_a_copy and module.hides) or side.users_python == other.users_python:
        return False
    return side.snapshot.counterpart(Path(module.hides)) != Path(module.file)


def _belongs_elsewhere(
    module: Module, side: Side, other: Side, changed: set[str]
) -> bool:
    file = Path(module.file).resolve()
    if file.is_relative_to(side.scratch):
        return False
    package = module.name.partition(".")[0]
    markers = [folder / package / "__init__.py" for folder in side.import_path]
    if package in changed or any(marker.exists() for marker in markers):
        return True
    originals = [side.snapshot.original, other.snapshot.original]
    in_the_users_source = any(file.is_relative_to(folder) for folder in originals)
    return in_the_users_source and not module.installed


def in_words(own: Imports, other: Imports) -> str:
    """The packages that are a side's own, or whose version differs from the other's."""
    side = own.side
    packages = []
    for name, module in own.modules.items():
        file = Path(module.file)
        is_a_package = file.name == "__init__.py" or name in side.built
        is_own = file.is_relative_to(side.scratch) and (
            is_a_package or module.installed
        )
        differs = other.version_of(name) not in (None, module.version)
        if "." not in name and (is_own or differs or name == "monte"):
            title = f"{name} {module.version}".strip()
            if is_own:
                packages.append(f"its own {title}")
            else:
                packages.append(f"{title} from {file.parent}")
    runs = f"{side.label} runs {side.users_python}"
    if packages:
        return f"{runs}, with {few(packages)}"
    return runs
