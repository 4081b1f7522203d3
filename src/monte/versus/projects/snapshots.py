"""A copy of a version's source. The original is only read."""

import os
import shutil
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from monte.system.errors import UsageError
from monte.versus.projects import git, links

SUBMODULE_MODE = "160000"
OUTSIDE_SPARSE_CHECKOUT = "S "  # as `git ls-files -t` marks a file

# Settings under which git checks out every file, and writes to one index file only.
_WHOLE_CHECKOUT = (
    *("-c", "core.sparseCheckout=false"),
    *("-c", "index.sparse=false"),
    *("-c", "core.splitIndex=false"),
)
_BUILT_FILES = (".so", ".pyd", ".dylib", ".dll", ".o", ".obj", ".a", ".pyc")
_BUILT_FOLDERS = ("__pycache__", "build", "dist", "node_modules", "target")


@dataclass(frozen=True)
class Snapshot:
    root: Path
    original: Path  # the user's repository or folder
    links_left_out: list[Path]
    in_git: bool = False
    commit: str = ""
    dirty: bool = False

    def counterpart(self, path: Path) -> Path:
        """A path of the user's as the snapshot has it. Any other stays as it is."""
        if path.resolve().is_relative_to(self.original):
            copy = self.root / path.resolve().relative_to(self.original)
            if copy.exists():
                return copy
        return path

    def files(self) -> list[Path]:
        found = []
        for folder, subfolders, names in os.walk(self.root):
            if ".git" in subfolders:
                subfolders.remove(".git")
            found += [Path(folder, name) for name in names]
        return found

    def left_out(self) -> list[Path]:
        """What the original has and the snapshot lacks, apart from build output."""
        ignored = []
        if self.in_git:
            options = ["--others", "--ignored", "--exclude-standard", "--directory"]
            ignored = [Path(path) for path in git.list_files(self.original, *options)]
        return [
            path
            for path in ignored + self.links_left_out
            if not _is_build_output(self.original, path)
        ]


def of_revision(repository: Path, commit: str, root: Path) -> Snapshot:
    """As it was committed."""
    _check_out(repository, commit, root)
    left_out = links.contain(root, repository)
    return Snapshot(root, repository, left_out, in_git=True, commit=commit)


def of_folder(folder: Path, root: Path) -> Snapshot:
    """As it is now, with the rest of its repository if it has one."""
    root.mkdir()
    repository = git.root_of(folder)
    if not repository or not (folder == repository or git.list_files(folder)):
        _copy_plain_folder(folder, root)
        return Snapshot(root, folder, links.contain(root, folder))
    _copy_working_tree(repository, root)
    return Snapshot(
        root,
        repository,
        links.contain(root, repository),
        in_git=True,
        commit=git.commit_named(repository, "HEAD"),
        dirty=bool(git.run(repository, "status", "--porcelain")),
    )


def empty(root: Path) -> Snapshot:
    root.mkdir()
    return Snapshot(root, original=root, links_left_out=[])


def _check_out(repository: Path, commit: str, root: Path) -> None:
    _borrow_history(repository, commit, root)
    _write_files(repository, root, "--all")
    for entry in git.list_files(root, "--stage"):
        details, _, path = entry.partition("\t")
        mode, its_commit, _ = details.split()
        if mode == SUBMODULE_MODE:
            _add_submodule(repository, root, path, its_commit)


def _write_files(repository: Path, root: Path, *options: str, stdin: str = "") -> None:
    """By the snapshot's index, but with the user's own filters and LFS files.

    Git reads .gitattributes from the work tree first, so that must be the snapshot.
    """
    command = [f"--work-tree={root}", *_WHOLE_CHECKOUT, "checkout-index", *options]
    index = str(root / ".git" / "index")
    git.run(repository, *command, stdin=stdin, GIT_INDEX_FILE=index)


def _add_submodule(repository: Path, root: Path, path: str, commit: str) -> None:
    checkout = repository / path
    if checkout.is_dir() and not any(checkout.iterdir()):
        return  # the user does without it
    if (checkout / ".git").exists() and git.commit_named(checkout, commit):
        _check_out(checkout, commit, root / path)
    else:
        git.run(root, "submodule", "update", "--init", "--recursive", "--", path)


def _copy_working_tree(repository: Path, root: Path) -> None:
    """Its tracked files as they are now, and the others that git does not ignore."""
    if commit := git.commit_named(repository, "HEAD"):
        _borrow_history(repository, commit, root)
        absent = "\0".join(_outside_sparse_checkout(repository))
        _write_files(repository, root, "-z", "--stdin", stdin=absent)

    tracked = git.list_files(repository, "--cached")
    untracked = git.list_files(repository, "--others", "--exclude-standard")
    new = [path for path in untracked if not _is_build_output(repository, Path(path))]
    for path in dict.fromkeys(tracked + new):
        source = repository / path
        if links.destination_of(source.parent) != source.parent:
            continue  # a link has taken the place of its folder
        if source.is_file() or source.is_symlink():
            _copy(source, root / path)
        elif (source / ".git").exists():
            _copy_working_tree(source, root / path)


def _outside_sparse_checkout(repository: Path) -> list[str]:
    """These files are absent from the folder, and yet they were not deleted."""
    marked = [
        entry.removeprefix(OUTSIDE_SPARSE_CHECKOUT)
        for entry in git.list_files(repository, "-t")
        if entry.startswith(OUTSIDE_SPARSE_CHECKOUT)
    ]
    return [path for path in marked if not os.path.lexists(repository / path)]


def _copy_plain_folder(folder: Path, root: Path) -> None:
    """For one that git knows nothing of."""
    if Path.home().is_relative_to(folder):
        raise UsageError(
            f"{folder} would be copied whole; use a folder that holds only the project"
        )
    for file in _files_under(folder):
        path = file.relative_to(folder)
        is_ours = file.is_relative_to(root.parents[1])  # as when the folder is /tmp
        if not is_ours and not _is_build_output(folder, path):
            _copy(file, root / path)


def _borrow_history(repository: Path, commit: str, root: Path) -> None:
    """Make the snapshot a repository too, since a build may ask git for its version.

    A clone would not do: that of a shallow repository has only its branches.
    """
    root.mkdir(parents=True, exist_ok=True)
    hashes = git.run(repository, "rev-parse", "--show-object-format")
    git.run(root, "init", "--quiet", "--template=", f"--object-format={hashes}")

    objects = repository / git.run(repository, "rev-parse", "--git-path", "objects")
    (root / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
    shallow = repository / git.run(repository, "rev-parse", "--git-path", "shallow")
    if shallow.exists():
        shutil.copy(shallow, root / ".git")

    as_command = "--format=create %(refname) %(objectname)"
    if tags := git.run(repository, "for-each-ref", as_command, "refs/tags"):
        git.run(root, "update-ref", "--stdin", stdin=f"{tags}\n")
    git.run(root, "update-ref", "--no-deref", "HEAD", commit)
    index = str(root / ".git" / "index")
    git.run(repository, *_WHOLE_CHECKOUT, "read-tree", commit, GIT_INDEX_FILE=index)
    if origin := git.answer(repository, "remote", "get-url", "origin"):
        git.run(root, "remote", "add", "origin", origin)  # submodules may need it


def _files_under(folder: Path) -> Iterator[Path]:
    """Links count as files. Folders of build output are not entered."""
    for entry in folder.iterdir():
        if entry.is_symlink() or entry.is_file():
            yield entry
        elif entry.is_dir() and entry.name != ".git" and not _is_built_folder(entry):
            yield from _files_under(entry)


def _is_build_output(original: Path, path: Path) -> bool:
    """Asked only of what git does not track. A stale build must not reach a side."""
    file = original / path
    is_c = file.suffix in (".c", ".cpp")
    from_cython = is_c and file.with_suffix(".pyx").exists()
    if from_cython or file.suffix in _BUILT_FILES:
        return True
    folders = [path, *path.parents[:-1]]
    return any(_is_built_folder(original / folder) for folder in folders)


def _is_built_folder(folder: Path) -> bool:
    if not folder.is_dir() or (folder / "__init__.py").exists():
        return False  # a package may have any name
    is_environment = any(
        (folder / sign).exists() for sign in ("pyvenv.cfg", "conda-meta")
    )
    has_the_name = folder.name in _BUILT_FOLDERS or folder.suffix == ".egg-info"
    return is_environment or has_the_name


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)
