"""Builds the examples' Cython versions in place: python setup.py build_ext --inplace"""

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup

extensions = [
    Extension(
        f"{example}.in_cython",
        [f"{example}/in_cython.pyx"],
        include_dirs=[numpy.get_include()],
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
