"""The user's Python environment, and the one that we lay over it for each side.

A side's environment holds only what was built from that side. Everything else comes
from the user's, which is only read.
"""

import json
import os
import subprocess
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

from monte.system.errors import UsageError

FIND_SITE_FOLDERS = str(Path(__file__).parents[1] / "programs/find_site_folders.py")
COMMANDS = "Scripts" if os.name == "nt" else "bin"


@dataclass(frozen=True)
class Environment:
    python: str
    site_folders: list[Path]
    python_path: list[Path]  # PYTHONPATH, as that Python sees it

    @classmethod
    def of(cls, python: str) -> "Environment":
        printed = _run(python, "-B", FIND_SITE_FOLDERS)
        site_folders, python_path = json.loads(printed.splitlines()[-1])
        return cls(
            python,
            site_folders=[Path(name) for name in site_folders if Path(name).is_dir()],
            python_path=[Path(name).absolute() for name in python_path if name],
        )

    def distributions(self) -> list[metadata.Distribution]:
        return list(metadata.distributions(path=list(map(str, self.site_folders))))

    def installed_from(
        self, repositories: list[Path]
    ) -> dict[metadata.Distribution, Path]:
        """Each with the folder, within its repository, that it was built from."""
        found = {}
        for distribution in self.distributions():
            origin = _origin_of(distribution)
            for repository in repositories:
                if origin and origin.is_relative_to(repository):
                    found[distribution] = origin.relative_to(repository)
        return found


def create(folder: Path, like: Environment) -> Environment:
    """An empty environment of the same Python."""
    _run(like.python, "-I", "-m", "venv", "--without-pip", folder)
    name = "python.exe" if os.name == "nt" else "python"
    return Environment.of(str(folder / COMMANDS / name))


def lay_over(
    own: Environment, users: Environment, replaced: list[metadata.Distribution]
) -> None:
    """Let it import the user's packages, after its own.

    The .pth files of those that it replaces stay behind. That is how an editable
    install leads to the user's source.
    """
    left_behind = {str(file) for each in replaced for file in each.files or ()}
    lines = []
    for folder in map(str, users.site_folders):
        lines.append(f"import sys; sys.path.append({folder!a})")
        for file in sorted(Path(folder).glob("[!.]*.pth")):
            if file.name not in left_behind:
                arguments = f"{folder!a}, {file.name!a}, None"
                lines.append(f"import site; site.addpackage({arguments})")
    # Python reads these files in the order of their names, and a wheel's come first.
    (own.site_folders[-1] / "~monte.pth").write_text("\n".join(lines) + "\n")


def _origin_of(distribution: metadata.Distribution) -> Path | None:
    """The folder on this machine that it was installed from (PEP 610)."""
    origin = json.loads(distribution.read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme != "file" or "archive_info" in origin:
        return None
    return Path(url2pathname(url.path), origin.get("subdirectory", "")).resolve()


def _run(python: str, *arguments: str | Path) -> str:
    done = subprocess.run(
        [python, *arguments], input=b"", capture_output=True, check=False
    )
    if done.returncode:
        said = (done.stdout + done.stderr).decode(errors="replace").split()
        raise UsageError(f"{python} cannot make an environment: {' '.join(said)}")
    return done.stdout.decode(errors="replace")
