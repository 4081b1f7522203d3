"""Numba and Cython do the same work, so that one seed gives both the same results."""

import json
import shutil

import pytest
from cases import GAMES
from kernel_checks import AROUND_THE_TABLE
from running import ROOT, python

import monte
from monte.backends.revision import code_in, revision_of

HISTORY = """
import json, sys, monte
from kernel_checks import AROUND_THE_TABLE, GAMES

backend = monte.load_backend(sys.argv[1])
simulators = [backend(game, 7) for game in (GAMES | AROUND_THE_TABLE).values()]
counts = 3001, 1, 33, 0, 129
print(json.dumps([repr(each.run(games)) for each in simulators for games in counts]))
"""


@pytest.mark.heavy
@pytest.mark.parametrize("step", ["", "-tuned"])
def test_one_seed_gives_both_tools_one_tally(need, step):
    for seed, game in enumerate((GAMES | AROUND_THE_TABLE).values()):
        pair = [need(tool + step)(game, seed) for tool in ("numba", "cython")]
        numba, cython = (
            [each.run(2001), each.play(), each.run(33), each.run(1), each.run(200)]
            for each in pair
        )
        assert numba == cython


@pytest.mark.parametrize(
    "features", ["", pytest.param("+avx2", marks=pytest.mark.slow)]
)
@pytest.mark.heavy
def test_numba_tuned_gives_that_tally_on_other_cpus(need, features):
    need("numba-tuned")
    need("cython-tuned")
    from monte.compat.numba_internals import cpu_features

    if features and features not in cpu_features():
        pytest.skip(f"this CPU lacks {features}")
    cpu = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": features}
    numba, cython = (
        python("-c", HISTORY, name, **cpu) for name in ("numba-tuned", "cython-tuned")
    )
    assert json.loads(numba.stdout) == json.loads(cython.stdout)


@pytest.mark.slow
def test_the_examples_ports_give_the_same_outcomes(need, tmp_path):
    need("numba")
    need("cython")
    folder = shutil.copytree(ROOT / "examples", tmp_path / "examples")
    built = python(
        "setup.py", "build_ext", "--inplace", "-j2", cwd=folder, CFLAGS="-O0"
    )
    assert built.returncode == 0, built.stderr
    script = (
        "import numpy, asian_option, random_walks\n"
        "for x in asian_option, random_walks:\n"
        "    numpy.testing.assert_allclose(x.numba(500, 3), x.cython(500, 3), "
        "atol=1e-9)"
    )
    done = python("-c", script, cwd=folder)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize(
    ("file", "changed"),
    [
        ("lanes_wide.h", {"cython-tuned"}),
        ("cython_plain.pyx", {"cython", "cython-tuned"}),
        ("strips.py", {"numba-tuned", "cython-tuned"}),
        ("python_tuned.py", {"python-tuned"}),
        ("python_lockstep.py", {"python-tuned"}),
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
        "import monte, monte.backends.revision as r\n"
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
