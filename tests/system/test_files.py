"""Output files are written whole, or not at all."""

import pytest
from made_up import FORMAT_1
from running import (
    monte,
    posix_only,
    refused,
)

from monte.system import files
from monte.system.errors import UsageError


@pytest.mark.heavy
def test_a_full_disk_still_shows_the_results(tmp_path, monkeypatch):
    def full(path, content):
        if path.parent != tmp_path:
            return real(path, content)
        path.touch()
        raise OSError(28, "No space left on device")

    real = type(tmp_path).write_bytes
    monkeypatch.setattr(type(tmp_path), "write_bytes", full)
    monkeypatch.chdir(tmp_path)
    options = ("--quick", "--runs=1", "--spare-runs=0", "--backend=python", "--seed=1")
    done = monte("bench", *options)
    assert done.returncode == 2
    assert "The answer" in done.stdout
    assert done.stderr.endswith(".json: no space left on device\n")
    assert not list(tmp_path.iterdir())


def test_default_names_never_collide(tmp_path):
    names = [files.write_new(tmp_path / "run.json", b"x").name for _ in range(3)]
    assert names == ["run.json", "run-2.json", "run-3.json"]


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "run.json").write_text("old")
    with pytest.raises(TypeError):
        files.write_whole(tmp_path / "run.json", "not bytes")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_a_read_only_file_is_not_replaced(tmp_path):
    for name, command in {
        "a.html": ("compare", FORMAT_1, "--html"),
        "a.png": ("solve", "--plot"),
        "a.json": ("bench", "-o"),
    }.items():
        (tmp_path / name).touch(0o444)
        assert "it is read-only" in refused(*command, tmp_path / name)
        assert (tmp_path / name).read_bytes() == b""


@posix_only
def test_a_symlink_loop(tmp_path):
    loop = tmp_path / "loop.png"
    loop.symlink_to(loop)
    for command in (("solve", "--plot"), ("bench", "-o"), ("compare",), ("race",)):
        assert refused(*command, loop).startswith(
            ("monte: cannot write", f"monte: {loop}: ")
        )


def test_a_page_replaces_only_a_page(tmp_path):
    makefile = tmp_path / "Makefile"
    makefile.write_text("all:")
    assert "it is not a page" in refused("compare", FORMAT_1, "--html", makefile)
    assert makefile.read_text() == "all:"
    for _ in range(2):
        assert monte("compare", FORMAT_1, "--html", tmp_path / "page").returncode == 0


@posix_only
def test_a_replaced_file_keeps_its_mode(tmp_path):
    (tmp_path / "run.json").touch(0o600)
    files.write_whole(tmp_path / "run.json", b"new")
    assert (tmp_path / "run.json").stat().st_mode & 0o777 == 0o600


def test_two_files_are_replaced_together_or_not_at_all(tmp_path):
    first = tmp_path / "before.json"
    first.write_text("old")
    (tmp_path / "after.json").mkdir()
    with pytest.raises(UsageError, match=r"after\.json"):
        files.write_together({first: b"new", tmp_path / "after.json": b"new"})
    assert first.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2
