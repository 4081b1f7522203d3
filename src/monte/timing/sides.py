"""The two sides of `monte versus`: finding each, and making sure that it runs its own code."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass, field
from itertools import permutations
from pathlib import Path

from monte.display.text import distinct, few, printable

Modules = dict[str, tuple[str, str, bool]]  # its file and version; whether it hides an install
_REMEDY = "Install each side in an environment of its own, and name the two Pythons"


@dataclass(eq=False)
class Side:
    label: str
    python: str
    root: Path  # its checkout, or the current folder for an install
    scratch: Path
    homes: list[Path] = field(default_factory=list)  # the checkout's folders that hold packages
    modules: Modules = field(default_factory=dict)


def side_named(text: str, scratch: Path) -> Side:
    """A Python executable, a folder, or a git revision of the current repository."""
    scratch.mkdir()
    path, python = Path(text), shutil.which(text)
    commit = _git("rev-parse", "--verify", "--quiet", "--end-of-options", f"{text}^{{commit}}")
    if commit and path.exists():
        raise ValueError(f"{text} is both a path and a revision; write ./{text} or {commit[:10]}")
    if not (commit or path.is_dir()):
        if not python:
            raise ValueError(f"{text} is not a Python, a folder, or a revision of this repository")
        return Side(text, os.path.abspath(python), Path.cwd(), scratch)  # noqa: PTH100 (keeps links)
    root = (scratch / "checkout" if commit else path).resolve()
    if commit:  # a clone, since a worktree would be noted in the user's repository
        _git("clone", "--shared", "--no-checkout", _git("rev-parse", "--show-toplevel"), str(root))
        _git("-C", str(root), "checkout", "--detach", commit)
    inner = sorted({x.parents[1] for x in root.glob("*/*/__init__.py")} | {root / "src"})
    homes = [x for x in inner if x.is_dir() and not (x / "__init__.py").exists()]
    homes = [*sorted(homes, key=lambda x: x.name != "src")[:1], root, *homes]
    if commit and _lacks_extensions(homes):
        print(f"Building the extensions of {printable(text)}", file=sys.stderr)
        build = [sys.executable, "setup.py", "build_ext", "--inplace"]
        subprocess.run(build, cwd=root, capture_output=True, check=False)
    if _lacks_extensions(homes):
        raise ValueError(f"the extensions of {text} are not built. {_REMEDY}")
    return Side("this folder" if text == "." else text, sys.executable, root, scratch, homes)


def labels(sides: list[Side]) -> list[str]:
    """For their reports, which hold no whole path."""
    private = any(Path(side.label).is_absolute() for side in sides)
    return ["before", "after"] if private else distinct([side.label for side in sides])


def require_own_code(sides: list[Side]) -> None:
    """An editable install, or the current folder, can make both sides import the same files."""
    prefix, top = Path(sys.prefix).resolve(), _git("rev-parse", "--show-toplevel")
    for side, other in permutations(sides):
        elsewhere = [other.root] * bool(other.homes) + [Path(top)] * bool(side.homes and top)
        for name, (text, _, hides) in side.modules.items():
            file, package = Path(text).resolve(), name.partition(".")[0]
            own = any((home / package / "__init__.py").exists() for home in side.homes)
            theirs = any(map(file.is_relative_to, elsewhere)) and not file.is_relative_to(prefix)
            if (own or theirs) and not file.is_relative_to(side.root):
                raise ValueError(
                    f"{side.label} would import {name} from {file}, which is not its own. {_REMEDY}"
                )
            if hides and other.modules.get(name, [""])[0] == text and side.python != other.python:
                raise ValueError(
                    f"both sides would import {name} from {file}, and not the one installed in "
                    "each. Copy the suite to a folder of its own, and run it from there"
                )


def origin(side: Side, other: Side) -> str:
    """Where the packages come from that are the checkout's own, or differ between the sides."""
    found = []
    for name, (file, version, _) in side.modules.items():
        theirs = other.modules.get(name, (file, version))
        own = not Path(file).is_relative_to(sys.prefix) and Path(file).is_relative_to(side.root)
        if "." not in name and ((own and side.homes) or version != theirs[1] or name == "monte"):
            found.append(f"{name} {version}".strip() + f" from {Path(file).parent}")
    return f"{side.label} runs {side.python}" + f", with {few(found)}" * bool(found)


def _lacks_extensions(homes: list[Path]) -> bool:
    packages = [x.parent for home in homes for x in home.glob("*/__init__.py")]
    kinds = {file.suffix for package in packages for file in package.rglob("*")}
    return bool(kinds & {".pyx", ".c", ".cpp"}) and not kinds & {".so", ".pyd"}


def _git(*arguments: str) -> str:
    if not shutil.which("git"):
        return ""
    done = subprocess.run(["git", *arguments], capture_output=True, check=False)
    return os.fsdecode(done.stdout).strip() if done.returncode == 0 else ""
