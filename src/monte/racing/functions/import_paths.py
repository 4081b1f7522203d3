"""From which folder, and under which name, Python would import a file."""

from pathlib import Path


def import_root(file: Path) -> Path:
    """The folder above any packages that hold it."""
    return next(
        folder for folder in file.parents if not (folder / "__init__.py").exists()
    )


def module_name(file: Path) -> str:
    relative = file.relative_to(import_root(file))
    return ".".join(relative.with_suffix("").parts)
