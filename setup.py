"""Compile the Cython backends. Everything else is declared in pyproject.toml.

MONTE_STRICT_BUILD=1   a warning or a failed build is an error; by default the package
                       installs without the Cython backends when they cannot be built
MONTE_BOUNDS_CHECK=1   keep Cython's bounds checks
"""

import os
import re
import sysconfig

import numpy
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

SOURCE = "src/monte/backends"
TUNED = f"{SOURCE}/tuned"
STRICT = os.environ.get("MONTE_STRICT_BUILD") == "1"
CHECKED = os.environ.get("MONTE_BOUNDS_CHECK") == "1"
PLATFORM = sysconfig.get_platform()
X86_FLAGS = {
    # Its short loops slow down where they cross a cache line.
    "avx2": ["-mavx2", "-falign-loops=64"],
    "avx512": ["-mavx512f", "-mavx512bw", "-mbmi"],
}


def x86_flags(path: str) -> list[str]:
    flags = []
    for flag in X86_FLAGS[path]:
        if PLATFORM.startswith("macosx"):  # the same call may build for ARM too
            flags.append("-Xarch_x86_64")
        flags.append(flag)
    return flags


class Build(build_ext):
    def build_extension(self, ext: Extension) -> None:
        msvc = self.compiler.compiler_type == "msvc"
        flags = ["/O2"] if msvc else ["-O3"]
        # Reports name the flags that shape the code, and none that holds a path.
        inherited = [
            flag
            for flag in getattr(self.compiler, "compiler_so", [])
            if re.fullmatch(r"-[Omf][^/\\]*", flag)
        ]
        ext.define_macros = [
            ("MONTE_FLAGS", " ".join(dict.fromkeys(inherited + flags)))
        ]
        path = ext.name.partition("lockstep_")[2]  # imported only on a CPU that runs it
        if path == "neon":
            ext.define_macros.append(("MONTE_NEON", "1"))
        elif path and msvc:
            flags.append(f"/arch:{path.upper()}")
        elif path:
            flags += x86_flags(path)
        if not msvc:
            flags.append("-g0")  # debugging tables would be most of the wheel
        if STRICT and not msvc:
            flags += ["-Wall", "-Werror"]
        ext.extra_compile_args = flags
        super().build_extension(ext)


names = [
    "cython_plain",
    "cython_unchanged",
    "tuned.cython_build",
    "tuned.cython_lockstep",
]
if PLATFORM.endswith(("x86_64", "amd64", "universal2")):
    names += [f"tuned.cython_lockstep_{path}" for path in X86_FLAGS]
if PLATFORM.endswith(("aarch64", "arm64", "universal2")):
    names.append("tuned.cython_lockstep_neon")

kernels = [
    Extension(
        f"monte.backends.{name}",
        [f"{SOURCE}/{name.replace('.', '/')}.pyx"],
        include_dirs=[TUNED, numpy.get_include()],
        depends=[f"{TUNED}/lanes{part}.h" for part in ("", "_strip", "_wide")],
    )
    for name in names
]
# Cython's code for memoryviews is most of each kernel's C. This module holds it once.
shared = Extension("monte.backends.cython_shared", sources=[])

extensions = cythonize(
    [shared, *kernels],
    shared_utility_qualified_name=shared.name,
    build_dir="build/checked" if CHECKED else "build/cython",
    compiler_directives={
        "language_level": 3,
        "boundscheck": CHECKED,
        "initializedcheck": CHECKED,
        "wraparound": False,
        "cdivision": True,
        "freethreading_compatible": True,  # or an import turns the GIL back on
    },
)
for extension in extensions:
    extension.optional = not STRICT

setup(
    ext_modules=extensions,
    cmdclass={"build_ext": Build},
    options={"build_ext": {"force": True, "parallel": os.cpu_count()}},
)
