"""One tally on every path of cython-tuned, including those that this CPU cannot run."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import kernel_checks
import pytest
from cases import PUZZLE
from running import ROOT, SUPPORT, posix_only

SOURCE = ROOT / "src/monte/backends/tuned"


@pytest.fixture
def kernels(need):
    need("cython-tuned")
    from monte.backends.tuned.cython_tuned import KERNELS

    return KERNELS


def build(folder, path, compiler, include, *flags, shared=()):
    name = f"cython_lockstep_{path}"
    directives = (
        "boundscheck=True,wraparound=False,cdivision=True,freethreading_compatible=True"
    )
    cython = [
        sys.executable,
        "-m",
        "cython",
        "-3",
        "-X",
        directives,
        SOURCE / f"{name}.pyx",
    ]
    subprocess.run(
        [*cython, *shared, "--module-name", name, "-o", folder / "kernel.c"], check=True
    )
    options = [
        "-O1",
        "-Wall",
        "-Werror",
        "-shared",
        "-fPIC",
        *flags,
        f"-I{SOURCE}",
        f"-I{include}",
    ]
    subprocess.run(
        [compiler, *options, folder / "kernel.c", "-o", folder / f"{name}.so"],
        check=True,
    )
    return folder / f"{name}.so"


def test_every_path_of_this_cpu_gives_the_same_tally(kernels):
    if len(kernels) < 2:
        pytest.skip("this CPU has one path")
    first, *others = map(kernel_checks.histories, kernels.values())
    assert others == [first] * len(others)


def test_the_setting_chooses_the_path(kernels, need, monkeypatch):
    tuned = need("cython-tuned")
    monkeypatch.delenv("MONTE_SIMD", raising=False)
    assert tuned(PUZZLE, 1).kernel is [*kernels.values()][-1]
    for path, kernel in kernels.items():
        monkeypatch.setenv("MONTE_SIMD", path)
        assert tuned(PUZZLE, 1).kernel is kernel
    for path in {"avx3", "avx512", "neon"} - kernels.keys():
        monkeypatch.setenv("MONTE_SIMD", path)
        with pytest.raises(
            ValueError, match=f"MONTE_SIMD must be baseline.* here, not '{path}'"
        ):
            tuned(PUZZLE, 1)


@pytest.mark.skipif(
    sysconfig.get_platform() != "linux-x86_64", reason="built as on x86 Linux"
)
@pytest.mark.heavy
def test_avx512_through_a_model_of_its_instructions(kernels, tmp_path):
    if "avx512" in kernels:
        pytest.skip("this CPU runs the real instructions, which the other tests cover")
    flags = "-D__AVX512BW__", f"-I{SUPPORT / 'avx512_model'}"
    built = build(
        tmp_path,
        "avx512",
        "cc",
        sysconfig.get_path("include"),
        *flags,
        shared=["--shared=monte.backends.cython_shared"],
    )
    spec = importlib.util.spec_from_file_location(built.stem, built)
    kernel = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(kernel)
    assert kernel.GAMES_AT_ONCE == 128
    assert kernel_checks.histories(kernel) == kernel_checks.histories(
        kernels["baseline"]
    )
    kernel_checks.assert_generators_are_sfc64(kernel)
    for bounds in kernel_checks.BOUNDS:
        kernel_checks.assert_every_word_is_fair(kernel, *bounds)


@posix_only
@pytest.mark.slow
def test_neon_under_emulation(kernels, tmp_path):
    if not (os.environ.get("MONTE_ARM_PYTHON") and shutil.which("qemu-aarch64")):
        pytest.skip("needs qemu and MONTE_ARM_PYTHON; see docs/contributing.md")
    prefix = Path(os.environ["MONTE_ARM_PYTHON"])
    include = next(prefix.glob("include/python3*"))
    build(tmp_path, "neon", "aarch64-linux-gnu-gcc", include, "-O3", "-DMONTE_NEON")
    script = (
        "import json, cython_lockstep_neon as kernel; from kernel_checks import *\n"
        "assert_generators_are_sfc64(kernel)\n"
        "for bounds in BOUNDS: assert_every_word_is_fair(kernel, *bounds)\n"
        "print(json.dumps(histories(kernel)))"
    )
    output = subprocess.check_output(
        [
            "qemu-aarch64",
            "-L",
            "/usr/aarch64-linux-gnu",
            prefix / "bin/python3",
            "-B",
            "-c",
            script,
        ],
        env=os.environ
        | {"PYTHONPATH": os.pathsep.join(map(str, (tmp_path, SUPPORT, ROOT / "src")))},
    )
    assert json.loads(output) == kernel_checks.histories(kernels["baseline"])
