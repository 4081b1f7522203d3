"""A backend's lines of code are counted from its source."""

import sys
from types import ModuleType

import pytest

import monte
from monte.backends import python_plain
from monte.backends.tuned import python_tuned
from monte.measure.code_size import lines_in, lines_of_code
from monte.measure.revision import source_files

SOURCES = {
    "a.py": '"""A\nb."""\n\n# why\ndef f():\n    """Doc."""\n    return "#"  # x\n',
    "a.pyx": '"""Doc."""\n# why\ncdef int f():\n\n    return 1\n',
    "a.h": "/* Two\n   lines. */\n#define ONE 1\n\n// why\nint f; /* x */\n",
}


@pytest.mark.parametrize("name", SOURCES)
def test_blank_lines_comments_and_docstrings_do_not_count(tmp_path, name):
    (tmp_path / name).write_text(SOURCES[name])
    assert lines_in(tmp_path / name) == 2


def test_a_backends_helper_files_count_and_the_interface_does_not():
    lines = {
        file.name: lines_in(file) for file in source_files(python_tuned.PythonTuned)
    }
    assert lines_of_code(python_tuned.PythonTuned, monte.Simulator) == (
        lines["python_tuned.py"] + lines["python_lockstep.py"] + lines["lockstep.py"]
    )


def test_a_compiled_module_with_no_source_has_no_count(tmp_path, monkeypatch):
    module = ModuleType("in_rust")
    module.__file__ = str(tmp_path / "in_rust.so")
    (tmp_path / "in_rust.so").write_bytes(b"\x7fELF\n")
    monkeypatch.setitem(sys.modules, "in_rust", module)
    for base in (monte.Simulator, python_plain.PythonPlain):
        mine = type("Mine", (base,), {"__module__": "in_rust"})
        assert lines_of_code(mine, monte.Simulator) is None
