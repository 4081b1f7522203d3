"""Importing a .pyx file that lies among the user's modules, by building it."""

import contextlib
import sys
from collections.abc import Sequence
from importlib.machinery import EXTENSION_SUFFIXES, ExtensionFileLoader, ModuleSpec
from importlib.util import spec_from_file_location
from pathlib import Path


class PyxFinder:
    def __init__(self, folders: list[Path], builds: Path) -> None:
        """`builds` is shared by a race's processes, so each file is built once."""
        self._folders = folders
        self._builds = builds

    def install(self) -> None:
        sys.meta_path.insert(0, self)

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: object = None
    ) -> ModuleSpec | None:
        for folder in self._folders if path is None else map(Path, path):
            source = folder / f"{name.rpartition('.')[2]}.pyx"
            if self._needs_building(source):
                extension = str(self._built(source, name))
                loader = ExtensionFileLoader(name, extension)
                return spec_from_file_location(name, extension, loader=loader)
        return None

    def _needs_building(self, source: Path) -> bool:
        """A build of the user's own may have flags of its own, so it wins while new."""
        is_theirs = any(source.is_relative_to(folder) for folder in self._folders)
        if not is_theirs or "site-packages" in source.parts or not source.is_file():
            return False
        own_builds = [source.with_name(source.stem + end) for end in EXTENSION_SUFFIXES]
        dates = [build.stat().st_mtime for build in own_builds if build.exists()]
        if dates:
            return max(dates) < source.stat().st_mtime
        return not source.with_suffix(".py").exists()

    def _built(self, source: Path, name: str) -> Path:
        import tempfile  # here, as start-up is timed

        from monte.racing.functions import compiling

        extension = self._builds / (name + EXTENSION_SUFFIXES[0])
        if not extension.exists():
            folder = Path(tempfile.mkdtemp(dir=self._builds), "build")
            with contextlib.suppress(PermissionError):  # another process has it open
                compiling.build(source, folder, name).replace(extension)
        return extension
