"""The Makefile, on a machine whose Python is too old."""

import os
import shutil
import sys

import pytest
from running import (
    ROOT,
    shell,
)


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_checks_its_python_first(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    for folder in ("bin", ".venv/bin"):  # an old python3, and what it once left behind
        (tmp_path / folder).mkdir(parents=True)
        for name in ("python3", "python", "pip"):
            (tmp_path / folder / name).write_text("#!/bin/sh\nexit 1\n")
            (tmp_path / folder / name).chmod(0o755)
    make = "unset PYTHON MAKEFLAGS; PATH=$PWD/bin:$PATH make .venv/made"
    assert (
        "needs Python 3.11 or newer" in shell(f"{make} PYTHON=python3", tmp_path).stderr
    )
    (tmp_path / "bin/python3.14").symlink_to(os.path.realpath(sys.executable))
    assert shell(make, tmp_path).returncode == 0
    assert shell(".venv/bin/python -m pip --version", tmp_path).returncode == 0
