"""The project in a snapshot: where it is, where its packages are, and what it needs."""

import contextlib
import tomllib
from importlib import metadata
from pathlib import Path
from typing import Any

from monte.system.errors import UsageError

_MARKERS = ("pyproject.toml", "setup.py", "setup.cfg")


def project_around(folder: Path, snapshot: Path) -> Path:
    """The nearest that holds the folder. Failing that, the folder itself."""
    for candidate in (folder, *folder.parents):
        is_project = any((candidate / marker).exists() for marker in _MARKERS)
        if is_project and candidate.is_relative_to(snapshot):
            return candidate
    return folder


def has_build_configuration(project: Path) -> bool:
    return (project / "setup.py").exists() or "build-system" in _pyproject(project)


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


def declared_dependencies(project: Path, build: Path) -> set[str]:
    """In its build, or else in its pyproject.toml; and in any requirements.txt."""
    built = list(metadata.distributions(path=[str(build)]))
    if built:
        declared = [line for package in built for line in package.requires or []]
    else:
        table = _pyproject(project).get("project", {})
        declared = table.get("dependencies", [])
    with contextlib.suppress(FileNotFoundError):
        text = (project / "requirements.txt").read_text("utf-8-sig", errors="replace")
        for line in text.splitlines():
            requirement, _, _comment = line.partition("#")
            declared.append(requirement.strip())
    return {line for line in declared if line and "extra ==" not in line}


def _pyproject(project: Path) -> dict[str, Any]:
    try:
        return tomllib.loads((project / "pyproject.toml").read_text("utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise UsageError(f"pyproject.toml cannot be read: {error}") from None
