"""Both sides of `monte versus` are made alike, and nothing else reaches them."""

import contextlib
import sys

import pytest
from projects import (
    LIBRARY,
    commit,
    git,
    needs_git,
    ratio_of,
    usual_files,
    versus,
    write,
)

from monte.system.errors import UsageError
from monte.versus.preparing import prepare

pytestmark = [pytest.mark.heavy, needs_git]


@pytest.fixture
def project(tmp_path):
    commit(
        tmp_path / "project", usual_files() | {".gitignore": "*.csv\n*.so\nbuilt.py"}
    )
    return tmp_path / "project"


@pytest.fixture
def prepared(tmp_path_factory):
    def prepare_in(folder, before="HEAD", after=".", suite=("bench",), data=()):
        scratch = tmp_path_factory.mktemp("scratch")
        with contextlib.chdir(folder):
            return prepare(
                (before, after), list(suite), None, sys.executable, scratch, data
            )

    return prepare_in


def contents(versions, path):
    files = [side.project / path for side in versions.sides]
    return [file.read_text().strip() if file.exists() else None for file in files]


def test_a_folder_has_its_new_files_but_no_build_output(project, prepared):
    built = ["lib/old.so", "lib/old.o", "build/lib/a.py", "lib/fast.c", "lib/built.py"]
    sources = ["lib/new.py", "lib/fast.pyx", "lib/stray.c"]
    write(project, dict.fromkeys(built + sources, "new"))
    (project / "clock.py").unlink()
    versions = prepared(project)
    for path in built:
        assert contents(versions, path) == [None, None]
    for path in sources:
        assert contents(versions, path) == [None, "new"]
    assert contents(versions, "clock.py")[1] is None


def test_ignored_data_reaches_a_side_only_when_named_and_as_a_copy(project, prepared):
    write(project, {"data/large.csv": "1,2"})
    assert contents(prepared(project), "data/large.csv") == [None, None]
    versions = prepared(project, data=["data"])
    (versions.sides[0].project / "data/large.csv").write_text("gone")
    assert contents(versions, "data/large.csv") == ["gone", "1,2"]
    assert (project / "data/large.csv").read_text() == "1,2"


def test_a_submodule_is_at_each_sides_own_commit(project, tmp_path, prepared):
    commit(tmp_path / "vendor", {"core.py": "one"})
    git(project, "submodule", "--quiet", "add", tmp_path / "vendor", "lib/vendor")
    commit(project, {})
    commit(project / "lib/vendor", {"core.py": "two"})
    commit(project, {})
    assert contents(prepared(project, "HEAD~1", "HEAD"), "lib/vendor/core.py") == [
        "one",
        "two",
    ]
    write(project, {"lib/vendor/core.py": "three"})
    assert contents(prepared(project), "lib/vendor/core.py") == ["two", "three"]


def test_a_project_in_a_subfolder(tmp_path):
    commit(tmp_path, usual_files("python/"))
    write(tmp_path, {"python/lib/__init__.py": LIBRARY.format(200)})
    assert ratio_of(versus(tmp_path / "python", "HEAD . --suite bench --json")) == 2


def test_a_shallow_clone(project, tmp_path, prepared):
    git(project, "branch", "base")
    commit(project, {"clock.py": "later"})
    git(tmp_path, "clone", "--quiet", "--depth=1", project.as_uri(), "ci")
    clone = tmp_path / "ci"
    with pytest.raises(UsageError, match="a shallow clone; fetch that revision"):
        prepared(clone, "HEAD~1")
    git(
        clone,
        "fetch",
        "--quiet",
        "--depth=1",
        "origin",
        "base:refs/remotes/origin/base",
    )
    before, after = contents(prepared(clone, "origin/base"), "clock.py")
    assert before.startswith("now = 0.0")
    assert after == "later"


def test_from_a_hook_the_users_repository_is_left_alone(project, prepared, monkeypatch):
    commit(project, {"clock.py": "later"})
    branch = git(project, "symbolic-ref", "HEAD")
    index = (project / ".git/index").read_bytes()
    monkeypatch.setenv("GIT_DIR", str(project / ".git"))
    monkeypatch.setenv("GIT_INDEX_FILE", str(project / ".git/index"))
    versions = prepared(project, "HEAD~1")
    assert git(project, "symbolic-ref", "HEAD") == branch
    assert (project / ".git/index").read_bytes() == index
    assert "GIT_DIR" not in versions.sides[0].environment()


def test_another_project_must_name_its_suite(project, prepared):
    with pytest.raises(UsageError, match="as in --suite benchmarks"):
        prepared(project, suite=())


def test_a_suite_that_one_side_lacks_names_the_flag(project, prepared):
    write(project, {"new/test_it.py": ""})
    with pytest.raises(UsageError, match=r"HEAD has no new; .* --suite-from after"):
        prepared(project, suite=["new"])


@pytest.mark.parametrize(
    ("suite", "edited", "is_the_suite"),
    [
        ("bench", "bench/data.txt", True),
        ("bench", "conftest.py", True),
        ("bench", "lib/__init__.py", False),
        ("bench/test_it.py", "bench/helper.py", True),
        ("bench/test_it.py", "bench/test_other.py", False),
        (".", "bench/helper.py", True),
        (".", "lib/__init__.py", False),
        (".", "clock.py", False),
    ],
)
def test_which_files_are_the_suite(project, prepared, suite, edited, is_the_suite):
    write(project, {edited: "edited = True"})
    changes = prepared(project, suite=[suite]).suite_changes
    assert changes == ([edited] if is_the_suite else [])


def test_other_dependencies_are_noticed(project, prepared):
    commit(project, {"pyproject.toml": "[project]\ndependencies = ['attrs', 'idna<3']"})
    write(project, {"pyproject.toml": "[project]\ndependencies = ['attrs', 'idna>=3']"})
    assert prepared(project).dependency_changes == ["idna<3", "idna>=3"]


PYPROJECT = """
    [build-system]
    requires = []
    build-backend = "backend"
    backend-path = ["."]
"""
BACKEND = """
    import pathlib, subprocess, zipfile

    def build_wheel(folder, config_settings=None, metadata_directory=None):
        tag = subprocess.check_output(["git", "describe", "--tags"], text=True).strip()
        cost = int(pathlib.Path("lib/cost.txt").read_text())
        name = "lib-1-py3-none-any.whl"
        with zipfile.ZipFile(pathlib.Path(folder, name), "w") as wheel:
            wheel.write("lib/__init__.py")
            wheel.writestr("lib/built.py", f"TAG = {tag!r}; COST = {cost}")
            metadata = "Metadata-Version: 2.1\\nName: lib\\nVersion: 1\\n"
            wheel.writestr("lib-1.dist-info/METADATA", metadata)
            wheel.writestr("lib-1.dist-info/WHEEL", "Wheel-Version: 1.0\\n")
            wheel.writestr("lib-1.dist-info/RECORD", "")
        return name
"""
USES_ITS_BUILD = """
    import clock
    from lib.built import COST, TAG

    def work():
        assert TAG == "v1"
        clock.spend(COST)
"""


@pytest.fixture
def with_a_build(project):
    files = {"pyproject.toml": PYPROJECT, "backend.py": BACKEND, "lib/cost.txt": "100"}
    commit(project, files | {"lib/__init__.py": USES_ITS_BUILD, "conftest.py": ""})
    git(project, "tag", "v1")
    return project


def test_each_side_is_built_by_its_own_backend_and_no_stale_build_is_used(with_a_build):
    write(
        with_a_build, {"lib/built.py": "TAG = 'v1'; COST = 100", "lib/cost.txt": "300"}
    )
    done = versus(with_a_build, "HEAD . --suite bench --json")
    assert ratio_of(done) == 3
    assert "Building this folder" in done.stderr


def test_a_failed_build_shows_its_log(with_a_build):
    write(with_a_build, {"lib/cost.txt": "a lot"})
    done = versus(with_a_build, "HEAD . --suite bench")
    assert done.returncode == 2
    assert "invalid literal for int() with base 10: 'a lot'" in done.stderr
    assert "this folder does not build" in done.stderr
