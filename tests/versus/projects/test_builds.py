"""What `monte versus` builds is what each side imports."""

import os
import site
import subprocess
import sys
from pathlib import Path

import pytest
from projects import LIBRARY, commit, git, needs_git, ratio_of, versus, write
from running import posix_only

pytestmark = [pytest.mark.heavy, needs_git]

PYPROJECT = """
    [build-system]
    requires = []
    build-backend = "backend"
    backend-path = ["."]
"""
# It "compiles" cost.txt into built.py, and needs no network.
BACKEND = """
    import pathlib, subprocess, zipfile

    def build_wheel(folder, config_settings=None, metadata_directory=None):
        tag = subprocess.check_output(["git", "describe", "--tags"], text=True).strip()
        [source] = pathlib.Path().rglob("cost.txt")
        package = source.parent.as_posix()
        cost = int(source.read_text())
        name = "lib-1-py3-none-any.whl"
        with zipfile.ZipFile(pathlib.Path(folder, name), "w") as wheel:
            wheel.write(f"{package}/__init__.py")
            wheel.writestr(f"{package}/built.py", f"TAG = {tag!r}; COST = {cost}")
            wheel.writestr("lib.pth", f"import sys; sys.cost_by_pth = {cost}")
            metadata = "Metadata-Version: 2.1\\nName: lib\\nVersion: 1\\n"
            wheel.writestr("lib-1.dist-info/METADATA", metadata)
            wheel.writestr("lib-1.dist-info/WHEEL", "Wheel-Version: 1.0\\n")
            wheel.writestr("lib-1.dist-info/RECORD", "")
        return name
"""
USES_ITS_BUILD = """
    import sys
    import clock
    try:
        from .built import COST, TAG
    except ImportError:  # as many have a fallback in pure Python
        COST, TAG = 1, "v1"

    def work():
        assert TAG.startswith("v1")
        assert sys.cost_by_pth == COST
        clock.spend(COST)
"""


def add_a_build(project, folder, package):
    files = {
        f"{folder}pyproject.toml": PYPROJECT,
        f"{folder}backend.py": BACKEND,
        f"{folder}{package}/cost.txt": "100",
        f"{folder}{package}/__init__.py": USES_ITS_BUILD,
        "lib/__init__.py": f"from {package.replace('/', '.')} import work",
        "conftest.py": "",  # so pytest puts the source first on the path
    }
    commit(project, files)
    git(project, "tag", "v1")


def environment_with(folder, files):
    """It has our packages, after these files of its own."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    [packages] = folder.glob("lib/*/site-packages")
    write(packages, files | {"ours.pth": "\n".join(site.getsitepackages())})
    return folder / "bin/python"


def test_a_namespace_package_is_built_whatever_pips_settings(project, tmp_path):
    add_a_build(project, "", "acme/core")
    stale = {"acme/core/built.py": "TAG = 'v1'; COST = 100"}
    write(project, stale | {"acme/core/cost.txt": "300", "pins.csv": "idna>=3"})
    settings = {"PIP_USER": "1", "PIP_CONSTRAINT": "pins.csv", "PIP_TARGET": "target"}
    # A pip other than that Python's own may be too new or too old for it.
    write(tmp_path, {"other/pip/__init__.py": "raise SystemExit('wrong Python')"})
    settings["PYTHONPATH"] = tmp_path / "other"
    done = versus(project, "HEAD . --suite bench --json", **settings)
    assert ratio_of(done) == 3
    assert "Building this folder" in done.stderr
    assert not (project / "target").exists()


def test_a_failed_build_shows_its_log(project):
    add_a_build(project, "", "core")
    write(project, {"core/cost.txt": "a lot"})
    done = versus(project, "HEAD . --suite bench")
    assert done.returncode == 2
    assert "invalid literal for int() with base 10: 'a lot'" in done.stderr
    assert "this folder does not build" in done.stderr


@posix_only
def test_a_sibling_that_was_installed_from_this_repository_is_built(project, tmp_path):
    add_a_build(project, "sibling/", "core")
    write(project, {"sibling/core/cost.txt": "200"})
    url = (project / "sibling").as_uri()
    editable = {
        "lib-1.dist-info/direct_url.json": f'{{"url": "{url}", "dir_info": {{}}}}',
        "lib-1.dist-info/RECORD": "editable.pth,,",
        "editable.pth": f"import sys; sys.path.insert(0, {str(project / 'sibling')!r})",
    }
    python = environment_with(tmp_path / "env", editable)
    assert (
        ratio_of(versus(project, "HEAD . --suite bench --json --python", python)) == 2
    )


@posix_only
def test_a_changed_package_that_comes_from_elsewhere_is_refused(project, tmp_path):
    files = {
        "sibling/deep/core/__init__.py": "",
        "lib/__init__.py": "from core import *",
    }
    commit(project, files)
    write(project, {"sibling/deep/core/__init__.py": LIBRARY.format(200)})
    python = environment_with(tmp_path / "env", {"core/__init__.py": LIBRARY.format(1)})
    done = versus(project, "HEAD . --suite bench --python", python)
    assert done.returncode == 2
    assert "HEAD would import core from" in done.stderr


@pytest.mark.parametrize("setting", ["poetry]\npackage-mode", "uv]\npackage"])
def test_an_application_is_not_built(project, setting):
    pyproject = f'[build-system]\nrequires = ["missing"]\n[tool.{setting} = false'
    commit(project, {"pyproject.toml": pyproject})
    write(project, {"lib/__init__.py": LIBRARY.format(200)})
    assert ratio_of(versus(project, "HEAD . --suite bench --json")) == 2


@pytest.mark.skipif(
    "MONTE_OTHER_PYTHON" not in os.environ,
    reason="MONTE_OTHER_PYTHON names no Python with pytest-benchmark, such as 3.9",
)
def test_a_build_under_another_python(project):
    add_a_build(project, "", "core")
    write(project, {"core/cost.txt": "200"})
    python = Path(os.environ["MONTE_OTHER_PYTHON"])
    assert (
        ratio_of(versus(project, "HEAD . --suite bench --json --python", python)) == 2
    )
