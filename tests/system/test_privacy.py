"""Nothing personal is in the reports and pages that people share."""

import pytest
from projects import (
    commit,
    needs_git,
    versus,
    write,
)
from running import python, unwrapped

pytestmark = [pytest.mark.heavy, needs_git]

GATE = "HEAD . --suite bench --fail-slower 20"

LEAKS = """
    import os, pathlib
    import pytest
    import lib

    @pytest.mark.parametrize("path", [os.environ["HOME"] + "/input"])
    def test_path(benchmark, path):
        benchmark.pedantic(lib.work)

    def test_token(benchmark):
        assert os.environ["TOKEN"] == pathlib.Path.home()

    def test_skips(benchmark):
        pytest.skip(f"no {pathlib.Path.home()}/models/large")
"""


def test_nothing_personal_is_in_what_people_share(project, tmp_path):
    home = tmp_path / "someone"
    commit(project, {"bench/test_it.py": LEAKS})
    options = "--markdown --html ../saved/page.html -o ../saved"
    (tmp_path / "saved").mkdir()
    done = versus(project, f"{GATE} {options}", profiles=1, HOME=home, TOKEN="hunter2")
    shared = [path.read_text("utf-8") for path in (tmp_path / "saved").iterdir()]
    assert len(shared) == 3
    for text in [done.stdout, *shared]:
        assert "AssertionError" in text
        assert "hunter2" not in text
        assert "someone" not in text
    assert "hunter2" in done.stderr


def test_nor_in_what_a_race_leaves(tmp_path):
    source = """
        import os, random
        def right(n, seed, table): return random.Random(seed).choices([0, 1], k=n)
        def raises(n, seed): raise KeyError(os.environ["TOKEN"] + os.environ["HOME"])
    """
    write(tmp_path, {"work/ports.py": source})
    home = tmp_path / "someone"
    command = "-m monte race ports.py right raises --expected=0.5 --seconds=1 --runs=1"
    outputs = ["--quick", "-o", "report.json", "--html", "page.html"]
    done = python(
        *command.split(),
        *outputs,
        f"--set=table={home}/t",
        cwd=tmp_path / "work",
        HOME=home,
        TOKEN="hunter2",
    )
    assert "hunter2" in unwrapped(done.stdout)
    for name in ("report.json", "page.html"):
        text = (tmp_path / "work" / name).read_text("utf-8")
        assert "KeyError" in text
        assert "hunter2" not in text
        assert "someone" not in text
