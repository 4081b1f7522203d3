"""Where each side's code came from. An editable install can make both run the same."""

from dataclasses import dataclass
from pathlib import Path

from monte.display.text import few
from monte.system.errors import UsageError
from monte.versus.messages import Module
from monte.versus.sides import Side


@dataclass(frozen=True)
class Imports:
    side: Side
    modules: dict[str, Module]

    def version_of(self, name: str) -> str | None:
        if name in self.modules:
            return self.modules[name].version
        return None


def require_own_code(own: Imports, other: Imports) -> None:
    for module in own.modules.values():
        if _belongs_elsewhere(module, own.side, other.side):
            raise UsageError(
                f"{own.side.label} would import {module.name} from {module.file}, "
                "which is not its own. Use --python with an environment in which the "
                "project is not installed"
            )
        theirs = other.modules.get(module.name)
        is_shared = theirs is not None and theirs.file == module.file
        if is_shared and module.hides_another and own.side.python != other.side.python:
            raise UsageError(
                f"both sides would import {module.name} from {module.file}, and not "
                "the one installed in each. Copy the suite to a folder of its own, and "
                "run it from there"
            )


def _belongs_elsewhere(module: Module, side: Side, other: Side) -> bool:
    if side.snapshot is None:
        return False
    file = Path(module.file).resolve()
    if file.is_relative_to(side.scratch):
        return False
    package = module.name.partition(".")[0]
    markers = [folder / package / "__init__.py" for folder in side.import_path]
    if any(marker.exists() for marker in markers):
        return True
    originals = [each.snapshot.original for each in (side, other) if each.snapshot]
    in_the_users_source = any(file.is_relative_to(folder) for folder in originals)
    return in_the_users_source and not module.installed


def in_words(own: Imports, other: Imports) -> str:
    """The packages that are a side's own, or whose version differs from the other's."""
    side = own.side
    packages = []
    for name, module in own.modules.items():
        file = Path(module.file)
        is_own = file.is_relative_to(side.scratch) and file.name == "__init__.py"
        differs = other.version_of(name) not in (None, module.version)
        if "." not in name and (is_own or differs or name == "monte"):
            title = f"{name} {module.version}".strip()
            if is_own:
                packages.append(f"its own {title}")
            else:
                packages.append(f"{title} from {file.parent}")
    runs = f"{side.label} runs {side.python}"
    if packages:
        return f"{runs}, with {few(packages)}"
    return runs
