"""Numba and Cython do the same work, so that one seed gives both the same results."""

import json
import shutil

import pytest
from cases import GAMES
from kernel_checks import AROUND_THE_TABLE
from running import ROOT, python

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
