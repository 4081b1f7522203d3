"""Builds the examples' Cython versions in place: python setup.py build_ext --inplace"""

from pathlib import Path

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

NUMPY = Path(numpy.__file__).parent
HEADERS = Path(numpy.get_include())

extensions = [
    Extension(
        f"{example}.in_cython",
        [f"{example}/in_cython.pyx"],
        include_dirs=[str(HEADERS)],
        # These hold NumPy's C distributions, such as its normal.
        library_dirs=[str(NUMPY / "random/lib"), str(HEADERS.parent / "lib")],
        libraries=["npyrandom", "npymath"],
        # gcc 12 warns, wrongly, about code that Cython writes.
        extra_compile_args=["-w"],
        define_macros=[("NPY_NO_DEPRECATED_API", "NPY_1_7_API_VERSION")],
    )
    for example in ("asian", "walks")
]

if __name__ == "__main__":
    setup(
        packages=[],
        ext_modules=cythonize(extensions, build_dir="build", language_level=3),
    )
