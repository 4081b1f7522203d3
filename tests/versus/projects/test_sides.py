"""Both sides of `monte versus` are made alike, and nothing else reaches them."""

import contextlib
import os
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
from running import posix_only

from monte.system.errors import UsageError
from monte.system.files import short_temporary_folder
from monte.versus.preparing import Request, prepare
from monte.versus.suites import PairedSuite

pytestmark = [pytest.mark.heavy, needs_git]


@pytest.fixture
def prepared(tmp_path_factory):
    def prepare_in(folder, before="HEAD", after=".", suite=("bench",), data=()):
        scratch = tmp_path_factory.mktemp("scratch")
        with contextlib.chdir(folder):
            tests = PairedSuite(list(suite), [])
            request = Request((before, after), tests, sys.executable, None, data)
            return prepare(request, scratch)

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
    assert "GIT_DIR" not in versions.sides[0].variables_for_tests()


def test_another_project_must_name_its_suite(project, prepared):
    with pytest.raises(UsageError, match="as in --suite benchmarks"):
        prepared(project, suite=())


def test_a_suite_that_one_side_lacks_names_the_flag(project, prepared):
    write(project, {"new/test_it.py": ""})
    with pytest.raises(UsageError, match=r"HEAD has no new; .* --suite-from after"):
        prepared(project, suite=["new"])


def test_other_dependencies_are_noticed(project, prepared):
    commit(project, {"pyproject.toml": "[project]\ndependencies = ['attrs', 'idna<3']"})
    write(project, {"pyproject.toml": "[project]\ndependencies = ['attrs', 'idna>=3']"})
    assert prepared(project).dependency_changes == ["idna<3", "idna>=3"]


def test_data_never_brings_a_tracked_file_of_one_side_to_the_other(project, prepared):
    commit(project, {"lib/new.py": "new", "lib/table.csv": "1,2"})
    versions = prepared(project, "HEAD~1", data=["lib"])
    assert contents(versions, "lib/new.py") == [None, "new"]
    assert contents(versions, "lib/table.csv") == ["1,2", "1,2"]


WRITES = """
    import glob, os
    import lib

    def test_work(benchmark):
        benchmark.pedantic(lib.work)
        names = ["results.csv", os.environ["PWD"] + "/results.csv", *glob.glob("to_*")]
        for name in names:
            open(name + "/kept.txt" if os.path.isdir(name) else name, "w").close()
"""


@posix_only
@pytest.mark.parametrize("sides", ["HEAD .", f"{sys.executable} {sys.executable}"])
def test_nothing_of_the_users_is_written_to(project, tmp_path, sides):
    precious = [project / "results.csv", project / "run.log", project / "notes.txt"]
    precious += [tmp_path / "file.txt", tmp_path / "folder/kept.txt"]
    write(tmp_path, dict.fromkeys(precious, "weeks of work"))
    for name, target in {
        "to_ignored": project / "results.csv",
        "to_tracked": project / "notes.txt",
        "to_outside": "../file.txt",
        "to_folder": tmp_path / "folder",
        "to_nothing": tmp_path / "new.txt",
    }.items():
        (project / name).symlink_to(target)
    commit(project, {"bench/test_it.py": WRITES})
    done = versus(
        project,
        f"{sides} --suite bench --data to_folder -- --log-file=run.log",
        PWD=project,
        PYTHONPATH="" if sides == "HEAD ." else project,
    )
    assert done.returncode == 0, done.stderr
    assert {path.read_text() for path in precious} == {"weeks of work"}
    assert not (tmp_path / "new.txt").exists()


@posix_only
def test_we_lend_no_file_through_a_link(project, tmp_path):
    write(tmp_path, {"elsewhere/input.txt": "mine"})
    (project / "bench/data").symlink_to(tmp_path / "elsewhere")
    commit(project, {})
    (project / "bench/data").unlink()
    write(project, {"bench/data/input.txt": "lent"})
    assert versus(project, "HEAD . --suite bench --suite-from after").returncode == 0
    assert (tmp_path / "elsewhere/input.txt").read_text() == "mine"


@pytest.mark.parametrize("indent", ["", "    "], ids=["on import", "in a test"])
def test_the_want_of_an_ignored_file_names_the_flag(project, indent):
    with (project / "bench/test_it.py").open("a") as suite:
        suite.write(f"{indent}open('data/input.csv').close()\n")
    commit(project, {"data/input.csv": "1,2", "other.log": ""})
    done = versus(project, "HEAD . --suite bench")
    assert done.returncode == (1 if indent else 2)
    assert "such as data" in done.stderr
    assert "name it with --data PATH" in done.stderr


CACHES = """
    import os, pathlib, tempfile
    import clock, lib

    def test_work(benchmark):
        folders = [".", tempfile.gettempdir()]
        folders += [os.environ["XDG_CACHE_HOME"], os.environ["CARGO_TARGET_DIR"]]
        costs = []
        for folder in map(pathlib.Path, folders):
            folder.mkdir(exist_ok=True)
            if not (folder / "cache.csv").exists():
                (folder / "cache.csv").write_text(str(lib.COST))
            costs.append(int((folder / "cache.csv").read_text()))
        assert costs == [lib.COST] * 4
        benchmark.pedantic(lib.work)
"""


def test_the_sides_share_no_cache(project, tmp_path):
    commit(project, {"bench/test_it.py": CACHES})
    write(project, {"lib/__init__.py": LIBRARY.format(200), "cache.csv": "200"})
    shared = {"XDG_CACHE_HOME": tmp_path, "CARGO_TARGET_DIR": tmp_path}
    assert ratio_of(versus(project, "HEAD . --suite bench --json", **shared)) == 2


@pytest.mark.parametrize("name", ["", " "])
def test_an_empty_name_is_no_side(project, prepared, name):
    with pytest.raises(UsageError, match="is empty"):
        prepared(project, before=name)


@pytest.mark.parametrize("index", ["--sparse-index", "--no-sparse-index"])
def test_a_sparse_checkout_has_all_its_files_on_both_sides(project, prepared, index):
    commit(project, {"hidden/core.py": "whole"})
    git(project, "sparse-checkout", "set", "--cone", index, "bench", "lib")
    assert contents(prepared(project), "hidden/core.py") == ["whole", "whole"]
    assert not (project / "hidden").exists()


@pytest.mark.parametrize(
    "settings",
    [
        {"COUNT": "1", "KEY_0": "filter.up.smudge", "VALUE_0": "sed s/quiet/LOUD/"},
        {"PARAMETERS": "'filter.up.smudge=sed s/quiet/LOUD/'"},
    ],
)
def test_settings_in_the_environment_reach_git(
    project, prepared, monkeypatch, settings
):
    commit(project, {".gitattributes": "*.txt filter=up", "word.txt": "quiet"})
    for name, value in settings.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert contents(prepared(project), "word.txt")[0] == "LOUD"


SOCKET = """
    import socket, tempfile
    import lib

    def test_work(benchmark):
        with socket.socket(socket.AF_UNIX) as server:
            server.bind(tempfile.gettempdir() + "/" + "s" * 40)
        benchmark.pedantic(lib.work)
"""


@posix_only
def test_a_socket_that_fits_under_pytest_fits_here(project):
    commit(project, {"bench/test_it.py": SOCKET})
    with short_temporary_folder() as parent:
        temporary = parent / ("t" * (62 - len(os.fspath(parent))))
        temporary.mkdir()
        done = versus(project, "HEAD . --suite bench", TMPDIR=temporary)
    assert done.returncode == 0, done.stderr


def test_a_revision_is_checked_out_by_its_own_attributes(project, prepared):
    commit(project, {"data.txt": "line\n"})
    commit(project, {".gitattributes": "data.txt text eol=crlf"})
    before, after = prepared(project, "HEAD~1", "HEAD").sides
    assert (before.project / "data.txt").read_bytes() == b"line\n"
    assert (after.project / "data.txt").read_bytes() == b"line\r\n"


def test_data_brings_no_stale_build_of_a_sides_source(project, prepared):
    commit(project, {"lib/core.py": "source", ".gitignore": "*.so\n*.csv"})
    stale = "lib/core.cpython-311-x86_64-linux-gnu.so"
    write(project, {stale: "stale", "lib/vendored.so": "kept", "lib/a.csv": "kept"})
    versions = prepared(project, data=["lib"])
    assert contents(versions, stale) == [None, None]
    for path in ("lib/vendored.so", "lib/a.csv"):
        assert contents(versions, path) == ["kept", "kept"]
