"""A backend's revision names its code, whatever its layout or place."""

import shutil

import pytest
from running import ROOT, python

import monte
from monte.measure.revision import code_in, revision_of
from monte.reports.read.load import load


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("tuned/lanes_wide.h", {"cython-tuned"}),
        ("cython_plain.pyx", {"cython", "cython-tuned"}),
        ("tuned/strips.py", {"numba-tuned", "cython-tuned"}),
        ("tuned/python_tuned.py", {"python-tuned"}),
        ("tuned/python_lockstep.py", {"python-tuned"}),
    ],
)
@pytest.mark.heavy
def test_a_revision_follows_the_code_and_not_its_layout(need, tmp_path, file, changed):
    ours = {name: revision_of(need(name)) for name in monte.backend_names()}
    folder = shutil.copytree(ROOT / "src/monte", tmp_path / "monte") / "backends"
    (folder / file).write_bytes((folder / file).read_bytes() + b"\nadded = 1\n")
    base = folder / "base.py"
    commented = "# A comment.\n" + base.read_text(encoding="utf-8")
    base.write_text(commented, encoding="utf-8", newline="\r\n")
    script = (
        "import monte, monte.measure.revision as r\n"
        "print(*(r.revision_of(monte.load_backend(x)) for x in monte.backend_names()))"
    )
    theirs = python("-c", script, cwd=tmp_path).stdout.split()
    assert {
        name for name, x in zip(ours, theirs, strict=True) if ours[name] != x
    } == changed


@pytest.mark.parametrize(
    ("suffix", "code", "relaid", "changed"),
    [
        (
            ".py",
            "for x in f(a, b):\n    g('x')\nh()",
            '"""Why."""\nfor x in (f(\n a,  # one\n b,\n)):\n\n  g("x")\nh()',
            "for x in f(a, b):\n    g('x')\n    h()",
        ),
        (
            ".pyx",
            "cdef int f(int a) except? -1:\n    return a\n",
            'cdef int f(\n  int a\n) except? -1:  # why\n  """What."""\n  return a\n',
            "# cython: cdivision=True\ncdef int f(int a) except? -1:\n    return a\n",
        ),
        (".h", "int a = 1;", "/* Why.\n */\nint a =\n  1; // one", "int a = 2;"),
    ],
)
def test_only_a_change_of_meaning_changes_a_files_code(
    tmp_path, suffix, code, relaid, changed
):
    def code_of(text):
        file = tmp_path / f"backend{suffix}"
        file.write_text(text)
        return code_in(file)

    assert code_of(relaid) == code_of(code) != code_of(changed)


@pytest.mark.heavy
@pytest.mark.parametrize("name", monte.backend_names())
def test_a_backend_is_still_ranked_against_the_reports_of_release_1_4(need, name):
    """Delete a backend's case here, and its entry in RELEASED_AS, when it changes."""
    released = load(ROOT / "docs/data/zen-1.json").by_contender("throughput-puzzle")
    assert revision_of(need(name)) == released[name].info.revision
