"""A side is one of the two versions: a snapshot of its source, or a Python."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from monte.display.text import distinct
from monte.projects import git, snapshots
from monte.projects.snapshots import Snapshot
from monte.schema import Document
from monte.system.errors import UsageError
from monte.versus import projects


@dataclass(eq=False)
class Side:
    label: str
    python: str
    scratch: Path  # a folder of its own, which is removed at the end
    working_folder: Path  # its counterpart of the current folder
    project: Path
    snapshot: Snapshot | None = None  # None for a Python that is used as it is
    import_path: list[Path] = field(default_factory=list)

    @property
    def build(self) -> Path:
        return self.scratch / "build"

    @property
    def temporary(self) -> Path:
        return self.scratch / "tmp"

    @property
    def commit_info(self) -> Document:
        if self.snapshot and self.snapshot.commit:
            return {"id": self.snapshot.commit, "dirty": self.snapshot.dirty}
        return {}

    def environment(self) -> dict[str, str]:
        """For its workers, and so for any process that a test starts."""
        variables = git.clean_environment()
        variables["TMPDIR"] = str(self.temporary)
        variables["NUMBA_CACHE_DIR"] = str(self.scratch / "numba")
        if self.snapshot is None:  # it runs in the user's own folder
            return variables | {"PYTHONDONTWRITEBYTECODE": "1"}

        inherited = _split(variables.get("PYTHONPATH", ""))
        own = [self.snapshot.counterpart(folder) for folder in inherited]
        variables["PYTHONPATH"] = _joined(self.import_path + own)
        commands = [self.build / "bin", Path(self.python).parent]
        commands += _split(variables.get("PATH", ""))
        variables["PATH"] = _joined(commands)
        return variables


def _split(folders: str) -> list[Path]:
    names = folders.split(os.pathsep)
    return [Path(folder).absolute() for folder in names if folder]


def _joined(folders: list[Path]) -> str:
    return os.pathsep.join(dict.fromkeys(map(str, folders)))


def side_named(
    text: str,
    scratch: Path,
    python: str,
    suite: list[str],
) -> Side:
    """A Python executable, a folder, or a git revision of the current repository."""
    (scratch / "tmp").mkdir(parents=True)
    here = Path.cwd().resolve()
    commit = git.commit_named(here, text)
    if commit and Path(text).exists():
        raise UsageError(
            f"{text} is both a path and a revision; write ./{text} or {commit[:10]}"
        )

    root = scratch / "source"
    if commit:
        repository = Path(git.run(here, "rev-parse", "--show-toplevel")).resolve()
        snapshot = snapshots.of_revision(repository, commit, root)
        folder = root
    elif Path(text).is_dir():
        snapshot = snapshots.of_folder(Path(text).resolve(), root)
        subfolder = Path(text).resolve().relative_to(snapshot.original)
        folder = root / subfolder
    elif executable := find_executable(text):
        return Side(text, executable, scratch, working_folder=here, project=here)
    else:
        raise UsageError(_why_unknown(text, here))

    if folder == root and snapshot.in_git:
        folder = _where_the_user_is(root, here, suite)
    project = projects.project_around(folder, root)
    import_path = [*projects.package_folders(project), root]
    label = "this folder" if text == "." else text
    return Side(label, python, scratch, folder, project, snapshot, import_path)


def find_executable(name: str) -> str:
    """Its whole path, with any link kept: a virtual environment's Python is one."""
    path = shutil.which(name)
    if path:
        return str(Path(path).absolute())
    return ""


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


def public_labels(sides: list[Side]) -> list[str]:
    """For their reports, which hold no whole path."""
    if any(Path(side.label).is_absolute() for side in sides):
        return ["before", "after"]
    return distinct(side.label for side in sides)
