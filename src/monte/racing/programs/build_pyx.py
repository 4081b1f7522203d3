"""Builds one extension in the current folder.

build_pyx NAME SOURCE FOLDER...    a path in the source may be relative to any FOLDER
"""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import numpy
from Cython.Build import cythonize
from Cython.Build.Dependencies import default_create_extension
from setuptools import Extension, setup

PATH_OPTIONS = ("sources", "include_dirs", "library_dirs", "extra_objects", "depends")


def found(path: str, folders: list[str]) -> str:
    candidates = [Path(folder, path) for folder in folders]
    return next((str(each) for each in candidates if each.exists()), path)


def with_whole_paths(
    folders: list[str], template: object, options: dict[str, Any]
) -> object:
    for key in PATH_OPTIONS:
        options[key] = [found(path, folders) for path in options.get(key, [])]
    # NumPy's C distributions are in static libraries, which cost nothing if unused.
    headers = Path(numpy.get_include())
    options["include_dirs"] += [str(headers), *folders]
    options["library_dirs"] += [str(headers.parents[1] / "random/lib")]
    options["library_dirs"] += [str(headers.parent / "lib")]
    options["libraries"] = [*options.get("libraries", []), "npyrandom", "npymath"]
    return default_create_extension(template, options)


if __name__ == "__main__":
    name, source, *folders = sys.argv[1:]
    extensions = cythonize(
        Extension(name, [source]),
        build_dir=".",
        include_path=folders,
        create_extension=partial(with_whole_paths, folders),
        quiet=True,
    )
    arguments = ["--quiet", "build_ext", "--build-lib=."]
    setup(packages=[], ext_modules=extensions, script_args=arguments)
