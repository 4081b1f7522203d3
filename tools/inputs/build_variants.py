"""Builds each .pyx file in the current folder, for claims.py."""

from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

extensions = [
    Extension(file.stem, [file.name], [numpy.get_include()])
    for file in Path().glob("*.pyx")
]
directives = dict.fromkeys(("boundscheck", "initializedcheck", "wraparound"), False)
directives["cdivision"] = True
setup(packages=[], ext_modules=cythonize(extensions, compiler_directives=directives))
