"""Running git on the repository that we name, and never on one that a hook names."""

import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

from monte.system.errors import UsageError

# Git counts these as a repository's own, but CI sets safe.directory and tokens by them.
_SETTINGS = {"GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS"}


class GitError(UsageError):
    """With git's own message."""


def clean_environment() -> dict[str, str]:
    """Ours, without GIT_DIR and the others by which git points at a repository."""
    local = set(_local_variables()) - _SETTINGS
    return {name: value for name, value in os.environ.items() if name not in local}


@cache
def _local_variables() -> list[str]:
    if not shutil.which("git"):
        return []
    command = ["git", "rev-parse", "--local-env-vars"]
    return subprocess.check_output(command, text=True).split()


def run(folder: Path, *arguments: str | Path, stdin: str = "", **variables: str) -> str:
    """What git prints."""
    if not shutil.which("git"):
        raise GitError("git is not installed")
    process = subprocess.run(
        ["git", *arguments],
        cwd=folder,
        env=clean_environment() | {"GIT_OPTIONAL_LOCKS": "0"} | variables,
        input=os.fsencode(stdin),
        capture_output=True,
        check=False,
    )
    if process.returncode:
        message = " ".join(process.stderr.decode(errors="replace").split())
        raise GitError(f"git says: {message}")
    return os.fsdecode(process.stdout).removesuffix("\n")


def answer(folder: Path, *arguments: str | Path) -> str:
    """The same for a question, to which a failure means "no" and gives ""."""
    try:
        return run(folder, *arguments)
    except GitError:
        return ""


def list_files(folder: Path, *options: str, **variables: str) -> list[str]:
    listing = run(folder, "ls-files", "-z", *options, **variables)
    return [entry for entry in listing.split("\0") if entry]


def root_of(folder: Path) -> Path | None:
    """That of the repository which the folder is in."""
    root = answer(folder, "rev-parse", "--show-toplevel")
    if root:
        return Path(root).resolve()
    return None


def commit_named(folder: Path, revision: str) -> str:
    options = ["--verify", "--quiet", "--end-of-options"]
    return answer(folder, "rev-parse", *options, f"{revision}^{{commit}}")
