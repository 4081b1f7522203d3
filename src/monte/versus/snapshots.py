"""A copy of a version's source, without build output. The original is only read."""

import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from monte.versus import git

SUBMODULE_MODE = "160000"

_BUILT_FILES = (".so", ".pyd", ".dylib", ".dll", ".o", ".obj", ".a", ".pyc")
_SOURCE_FILES = (".py", ".pyi", ".pyx", ".c", ".cpp", ".h")
_BUILT_FOLDERS = ("__pycache__", "build", "dist", "node_modules", "target")


def of_revision(repository: Path, commit: str, snapshot: Path) -> None:
    """As it was committed."""
    _borrow_history(repository, commit, snapshot)
    # The user's repository does the checkout, as it has the filters and the LFS files.
    # It writes only to an index of ours.
    index = {"GIT_INDEX_FILE": str(snapshot / ".git" / "index")}
    whole = ["-c", "core.sparseCheckout=false", "-c", "core.splitIndex=false"]
    git.run(repository, *whole, "read-tree", commit, **index)
    prefix = f"--prefix={snapshot.as_posix()}/"
    git.run(repository, *whole, "checkout-index", "--all", prefix, **index)

    for entry in git.list_files(snapshot, "--stage"):
        details, _, path = entry.partition("\t")
        mode, its_commit, _ = details.split()
        if mode == SUBMODULE_MODE:
            _add_submodule(repository, snapshot, path, its_commit)


def _add_submodule(
    repository: Path,
    snapshot: Path,
    path: str,
    commit: str,
) -> None:
    checkout = repository / path
    if checkout.is_dir() and not any(checkout.iterdir()):
        return  # the user does without it
    if (checkout / ".git").exists() and git.commit_named(checkout, commit):
        of_revision(checkout, commit, snapshot / path)
    else:
        git.run(snapshot, "submodule", "update", "--init", "--recursive", "--", path)


def of_working_tree(repository: Path, snapshot: Path) -> None:
    """Its tracked files as they are now, and the others that git does not ignore."""
    if commit := git.commit_named(repository, "HEAD"):
        _borrow_history(repository, commit, snapshot)
        git.run(snapshot, "read-tree", commit)
    tracked = git.list_files(repository, "--cached")
    untracked = git.list_files(repository, "--others", "--exclude-standard")
    new = []
    for path in untracked:
        if not _is_build_output(repository, Path(path)):
            new.append(path)
    for path in dict.fromkeys(tracked + new):
        source = repository / path
        if source.is_file() or source.is_symlink():
            _copy(source, snapshot / path)
        elif (source / ".git").exists():
            of_working_tree(source, snapshot / path)


def of_plain_folder(folder: Path, snapshot: Path) -> None:
    """For one that git knows nothing of."""
    snapshot.mkdir()
    for file in _files_under(folder):
        path = file.relative_to(folder)
        is_ours = file.is_relative_to(snapshot.parents[1])  # as when the folder is /tmp
        if not is_ours and not _is_build_output(folder, path):
            _copy(file, snapshot / path)


def link_ignored_data(repository: Path, snapshot: Path) -> list[Path]:
    """Make the data that git ignores readable in a snapshot. Returns its paths."""
    linked = []
    for file in _ignored_files(repository):
        path = file.relative_to(repository)
        is_data = file.suffix not in _SOURCE_FILES and not _is_hidden(path)
        target = snapshot / path
        if is_data and not _is_build_output(repository, path) and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            link = shutil.copy2 if sys.platform == "win32" else os.symlink
            link(file, target)
            linked.append(path)
    return linked


def _ignored_files(repository: Path) -> Iterator[Path]:
    options = ["--others", "--ignored", "--exclude-standard", "--directory"]
    for path in git.list_files(repository, *options):
        entry = repository / path
        if entry.is_symlink() or not entry.is_dir():
            yield entry
        elif not _is_hidden(Path(path)) and not _is_built_folder(entry):
            yield from _files_under(entry)


def _borrow_history(repository: Path, commit: str, snapshot: Path) -> None:
    """Make the snapshot a repository too, since a build may ask git for its version.

    A clone would not do: that of a shallow repository has only its branches.
    """
    snapshot.mkdir(parents=True, exist_ok=True)
    hashes = git.run(repository, "rev-parse", "--show-object-format")
    git.run(snapshot, "init", "--quiet", "--template=", f"--object-format={hashes}")

    objects = repository / git.run(repository, "rev-parse", "--git-path", "objects")
    (snapshot / ".git/objects/info/alternates").write_bytes(os.fsencode(objects))
    shallow = repository / git.run(repository, "rev-parse", "--git-path", "shallow")
    if shallow.exists():
        shutil.copy(shallow, snapshot / ".git")

    as_command = "--format=create %(refname) %(objectname)"
    if tags := git.run(repository, "for-each-ref", as_command, "refs/tags"):
        git.run(snapshot, "update-ref", "--stdin", stdin=f"{tags}\n")
    git.run(snapshot, "update-ref", "--no-deref", "HEAD", commit)
    if origin := git.answer(repository, "remote", "get-url", "origin"):
        git.run(snapshot, "remote", "add", "origin", origin)  # submodules may need it


def _files_under(folder: Path) -> Iterator[Path]:
    """Links count as files. Folders of build output are not entered."""
    for entry in folder.iterdir():
        if entry.is_symlink() or entry.is_file():
            yield entry
        elif entry.is_dir() and entry.name != ".git" and not _is_built_folder(entry):
            yield from _files_under(entry)


def _is_build_output(root: Path, path: Path) -> bool:
    file = root / path
    is_c = file.suffix in (".c", ".cpp")
    from_cython = is_c and file.with_suffix(".pyx").exists()
    if from_cython or file.suffix in _BUILT_FILES:
        return True
    folders = path.parents[:-1]
    return any(_is_built_folder(root / folder) for folder in folders)


def _is_built_folder(folder: Path) -> bool:
    if (folder / "__init__.py").exists():  # a package may have any name
        return False
    is_environment = (folder / "pyvenv.cfg").exists() or (
        folder / "conda-meta"
    ).exists()
    return (
        is_environment or folder.name in _BUILT_FOLDERS or folder.suffix == ".egg-info"
    )


def _is_hidden(path: Path) -> bool:
    """As tools' caches are."""
    return any(name.startswith(".") for name in path.parts)


def _copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy2(source, target, follow_symlinks=False)
