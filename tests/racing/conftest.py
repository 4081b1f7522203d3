import shutil

import pytest
from made_up import DATA


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Small programs in the shape of real ones."""
    copy = shutil.copytree(DATA / "ports", tmp_path / "ports")
    monkeypatch.chdir(copy)
    monkeypatch.setenv("CFLAGS", "-O0")
    return copy
