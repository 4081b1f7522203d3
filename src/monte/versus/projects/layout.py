"""The project in a snapshot: where it is, where its packages are, and what it needs."""

import contextlib
from collections.abc import Iterable
from importlib import metadata
from pathlib import Path

import msgspec

from monte.system.errors import UsageError

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg")


class _Project(msgspec.Struct):
    dependencies: list[str] = []


class _Poetry(msgspec.Struct, rename="kebab"):
    package_mode: bool = True


class _Uv(msgspec.Struct):
    package: bool = True


class _Tools(msgspec.Struct):
    poetry: _Poetry = msgspec.field(default_factory=_Poetry)
    uv: _Uv = msgspec.field(default_factory=_Uv)


class _Pyproject(msgspec.Struct, rename="kebab"):
    build_system: dict[str, object] | None = None
    project: _Project = msgspec.field(default_factory=_Project)
    tool: _Tools = msgspec.field(default_factory=_Tools)


def is_project(folder: Path) -> bool:
    return any((folder / marker).exists() for marker in _MARKERS)


def project_around(folder: Path, snapshot: Path) -> Path:
    """The nearest that holds the folder. Failing that, the folder itself."""
    for candidate in (folder, *folder.parents):
        if is_project(candidate) and candidate.is_relative_to(snapshot):
            return candidate
    return folder


def asks_to_be_built(project: Path) -> bool:
    pyproject = _pyproject(project)
    is_package = pyproject.tool.poetry.package_mode and pyproject.tool.uv.package
    has_backend = pyproject.build_system is not None or (project / "setup.py").exists()
    return is_package and has_backend


def package_folders(project: Path) -> list[Path]:
    """Where its packages may be imported from, the likeliest first."""
    holding_a_package = {file.parents[1] for file in project.glob("*/*/__init__.py")}
    inner = [
        folder
        for folder in sorted(holding_a_package | {project / "src"})
        if folder.is_dir() and not (folder / "__init__.py").exists()
    ]
    inner.sort(key=lambda folder: folder.name != "src")
    return [*inner[:1], project, *inner[1:]]


def declared_dependencies(
    project: Path, built: Iterable[metadata.Distribution]
) -> set[str]:
    """In what was built, in its pyproject.toml, and in any requirements.txt."""
    declared = [line for package in built for line in package.requires or []]
    if not declared:
        declared = _pyproject(project).project.dependencies
    with contextlib.suppress(FileNotFoundError):
        text = (project / "requirements.txt").read_text("utf-8-sig", errors="replace")
        for line in text.splitlines():
            requirement, _, _comment = line.partition("#")
            declared.append(requirement.strip())
    return {line for line in declared if line and "extra ==" not in line}


def _pyproject(project: Path) -> _Pyproject:
    try:
        text = (project / "pyproject.toml").read_text("utf-8-sig")
        return msgspec.toml.decode(text, type=_Pyproject)
    except FileNotFoundError:
        return _Pyproject()
    except (msgspec.DecodeError, UnicodeError, OSError) as error:
        raise UsageError(f"pyproject.toml cannot be read: {error}") from None
