"""A side is one of the two versions: a snapshot of its source, or a Python."""

import filecmp
import os
from dataclasses import dataclass, field
from pathlib import Path

from monte.display.text import distinct
from monte.measure.interpreters import find_executable
from monte.schema import Document
from monte.system.errors import UsageError
from monte.versus.projects import git, layout, snapshots
from monte.versus.projects.environments import Environment
from monte.versus.projects.snapshots import Snapshot


@dataclass(eq=False)
class Side:
    label: str
    users_python: str
    environment: Environment  # that Python's, until the side gets one of its own
    scratch: Path  # a folder of its own, which is removed at the end
    snapshot: Snapshot
    working_folder: Path  # its counterpart of the current folder
    project: Path
    sources: list[Path]  # the files of its snapshot, before anything was added
    # The version is then what that Python has installed, and only its suite is copied.
    is_a_python: bool = False
    import_path: list[Path] = field(default_factory=list)
    # The folders of the snapshot that hold what was built, by its top-level names.
    built: dict[str, Path] = field(default_factory=dict)

    @property
    def commit_info(self) -> Document:
        if self.snapshot.commit and not self.is_a_python:
            return {"id": self.snapshot.commit, "dirty": self.snapshot.dirty}
        return {}

    @property
    def code_folders(self) -> list[Path]:
        """Where the version's own code is."""
        return [self.snapshot.root, *self.environment.site_folders]

    def in_project(self, path: str | Path) -> Path:
        return Path(os.path.relpath(path, self.project))

    def variables(self) -> dict[str, str]:
        """For its build and its workers, and so for any process that they start."""
        variables = git.clean_environment() | {
            # One side must not find what the other has compiled or computed.
            "CARGO_TARGET_DIR": str(self.scratch / "cargo"),
            "NUMBA_CACHE_DIR": str(self.scratch / "numba"),
        }
        if self.is_a_python:
            return variables
        pythons = (self.environment.python, self.users_python)
        commands = [str(Path(python).parent) for python in pythons]
        return variables | {"PATH": os.pathsep.join(commands + os.get_exec_path())}

    def variables_for_tests(self) -> dict[str, str]:
        inherited = self.environment.python_path
        if not self.is_a_python:
            inherited = [self.snapshot.counterpart(folder) for folder in inherited]
        folders = dict.fromkeys(map(str, self.import_path + inherited))
        return self.variables() | {
            "PYTHONPATH": os.pathsep.join(folders),
            "PWD": str(self.working_folder),
            "XDG_CACHE_HOME": str(self.scratch / "cache"),
        }


def side_named(text: str, scratch: Path, python: str, suite: list[str]) -> Side:
    """A Python executable, a folder, or a git revision of the current repository."""
    if not text.strip():
        raise UsageError("the name of a version is empty; is a variable not set?")
    scratch.mkdir()
    root = scratch / "source"
    here = Path.cwd().resolve()
    commit = git.commit_named(here, text)
    if commit and Path(text).exists():
        raise UsageError(
            f"{text} is both a path and a revision; write ./{text} or {commit[:10]}"
        )

    is_a_python = False
    if commit:
        repository = Path(git.run(here, "rev-parse", "--show-toplevel")).resolve()
        snapshot = snapshots.of_revision(repository, commit, root)
        folder = root
    elif Path(text).is_dir():
        snapshot = snapshots.of_folder(Path(text).resolve(), root)
        folder = snapshot.counterpart(Path(text))
    elif executable := find_executable(text):
        python = executable
        is_a_python = True
        snapshot = snapshots.of_folder(here, root) if suite else snapshots.empty(root)
        folder = root
    else:
        raise UsageError(_why_unknown(text, here))

    if folder == root and snapshot.in_git:
        folder = _where_the_user_is(root, here, suite)
    return Side(
        label="this folder" if text == "." else text,
        users_python=python,
        environment=Environment.of(python),
        scratch=scratch,
        snapshot=snapshot,
        working_folder=folder,
        project=layout.project_around(folder, root),
        sources=snapshot.files(),
        is_a_python=is_a_python,
    )


def _where_the_user_is(root: Path, here: Path, suite: list[str]) -> Path:
    """The same subfolder of this repository, unless only its root has the suite."""
    subfolder = root / git.answer(here, "rev-parse", "--show-prefix")

    def has_suite(folder: Path) -> bool:
        return any((folder / path).exists() for path in suite)

    only_root_has_it = has_suite(root) and not has_suite(subfolder)
    if not subfolder.is_dir() or only_root_has_it:
        return root
    return subfolder


def _why_unknown(text: str, here: Path) -> str:
    message = f"{text} is not a Python, a folder, or a revision of this repository"
    try:
        is_shallow = git.run(here, "rev-parse", "--is-shallow-repository") == "true"
    except git.GitError as error:
        return f"{message}; {error}"
    if is_shallow:
        return f"{message}, which is a shallow clone; fetch that revision first"
    return message


def changed_files(before: Side, after: Side) -> list[Path]:
    """Those that are not the same in both snapshots, relative to the project."""
    paths = {side.in_project(file) for side in (before, after) for file in side.sources}
    return [
        path
        for path in sorted(paths)
        if not have_same_content(before.project / path, after.project / path)
    ]


def have_same_content(first: Path, second: Path) -> bool:
    if first.is_file() and second.is_file():
        return filecmp.cmp(first, second, shallow=False)
    return not first.is_file() and not second.is_file()


def has_content(file: Path) -> bool:
    return file.is_file() and file.stat().st_size > 0


def public_labels(sides: list[Side]) -> list[str]:
    """For their reports, which hold no whole path."""
    if any(Path(side.label).is_absolute() for side in sides):
        return ["before", "after"]
    return distinct(side.label for side in sides)
