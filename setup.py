"""Compile the Cython backends. Everything else is declared in pyproject.toml.

MONTE_STRICT_BUILD=1   a warning or a failed build is an error; by default the package installs
                       without the Cython backends when they cannot be built
MONTE_BOUNDS_CHECK=1   keep Cython's bounds checks
"""

import os
import sysconfig

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = "src/monte/backends"
STRICT = os.environ.get("MONTE_STRICT_BUILD") == "1"
CHECKED = os.environ.get("MONTE_BOUNDS_CHECK") == "1"


class Build(build_ext):
    def build_extension(self, ext: Extension) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        flags = ["/O2"] if msvc else ["-O3"]
        # Reports name the flags that shape the code, and none that holds a path.
        inherited = [
            flag
            for flag in getattr(self.compiler, "compiler_so", [])
            if flag.startswith(("-O", "-m", "-f")) and "/" not in flag and "\\" not in flag
        ]
        ext.define_macros = [("MONTE_FLAGS", " ".join(dict.fromkeys(inherited + flags)))]
        if ext.name.endswith("avx2"):  # imported only once the CPU is known to have AVX2
            flags.append("/arch:AVX2" if msvc else "-mavx2")
        if STRICT and not msvc:
            flags += ["-Wall", "-Werror"]
        ext.extra_compile_args = flags
        super().build_extension(ext)


names = ["cython_build", "cython_plain", "cython_lockstep"]
if sysconfig.get_platform().endswith(("x86_64", "amd64")):
    names.append("cython_lockstep_avx2")

extensions = cythonize(
    [
        Extension(
            f"monte.backends.{name}",
            [f"{SOURCE}/{name}.pyx"],
            include_dirs=[SOURCE, numpy.get_include()],
            depends=[f"{SOURCE}/lanes.h"],
        )
        for name in names
    ],
    build_dir="build/checked" if CHECKED else "build/cython",
    compiler_directives={
        "language_level": 3,
        "boundscheck": CHECKED,
        "initializedcheck": CHECKED,
        "wraparound": False,
        "cdivision": True,
    },
)
for extension in extensions:
    extension.optional = not STRICT

setup(ext_modules=extensions, cmdclass={"build_ext": Build}, options={"build_ext": {"force": True}})
