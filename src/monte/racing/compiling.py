"""Building a .pyx file. It is built anew for each race, so no build can be stale."""

import re
import subprocess
import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

from monte.racing.loading import import_root
from monte.system.errors import ContenderError

_SETUP = """
import sys
from pathlib import Path

import numpy
from Cython.Build import cythonize
from Cython.Build.Dependencies import default_create_extension
from setuptools import Extension, setup

name, source, *folders = sys.argv[1:]
PATH_OPTIONS = ("sources", "include_dirs", "library_dirs", "extra_objects", "depends")


def found(path):
    candidates = [Path(folder, path) for folder in folders]
    return next((str(each) for each in candidates if each.exists()), path)


def with_whole_paths(template, options):
    for key in PATH_OPTIONS:
        options[key] = [found(path) for path in options.get(key, [])]
    # NumPy's C distributions are in static libraries, which cost nothing if unused.
    headers = Path(numpy.get_include())
    options["include_dirs"] += [str(headers), *folders]
    options["library_dirs"] += [str(headers.parents[1] / "random/lib")]
    options["library_dirs"] += [str(headers.parent / "lib")]
    options["libraries"] = [*options.get("libraries", []), "npyrandom", "npymath"]
    return default_create_extension(template, options)


extensions = cythonize(
    Extension(name, [source]),
    build_dir=".",
    include_path=folders,
    create_extension=with_whole_paths,
    quiet=True,
)
arguments = ["--quiet", "build_ext", "--build-lib=."]
setup(packages=[], ext_modules=extensions, script_args=arguments)
"""

# Cython's errors start with their place. Its hints and warnings start with that word.
_CYTHON_ERROR = re.compile(
    r"^(?!performance hint:|warning:).*\.p(yx|xd|xi):\d+:\d+: .*"
)
_C_ERROR = re.compile(r"\berror\b|undefined reference|cannot find", re.IGNORECASE)


def build(source: Path, folder: Path, name: str) -> Path:
    """Returns the extension."""
    folder.mkdir()
    # A path in a `# distutils:` line may be relative to any of these.
    bases = [source.parent, import_root(source), Path.cwd()]
    process = subprocess.run(
        [sys.executable, "-c", _SETUP, name, source, *bases],
        cwd=folder,
        capture_output=True,
        check=False,
    )
    if process.returncode != 0:
        log = process.stderr.decode(errors="replace")
        raise ContenderError(f"it does not build: {first_error(log)}")
    return folder / (name.replace(".", "/") + EXTENSION_SUFFIXES[0])


def first_error(log: str) -> str:
    lines = log.strip().splitlines() or ["the compiler gave no reason"]
    errors = [line for line in lines if _CYTHON_ERROR.match(line)]
    unquoted = []
    for line in lines:
        if not line.startswith((" ", "\t")):
            unquoted.append(line)
    for line in unquoted:
        if _C_ERROR.search(line) and ": " in line:
            errors.append(line)
    if errors:
        return errors[0]
    return lines[-1]
