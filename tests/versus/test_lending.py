"""A change that edits the suite too."""

import json

import pytest
from projects import LIBRARY, SUITE, commit, needs_git, ratio_of, rows_of, versus, write
from running import unwrapped

pytestmark = [pytest.mark.heavy, needs_git]

GATE = "HEAD . --suite bench --fail-slower 20 --json"
HALF_THE_WORK = """
    import lib

    def test_work(benchmark):
        benchmark.pedantic(lib.work, (50,), rounds=3)
"""
OTHER = "import clock\ndef test_other(benchmark): benchmark.pedantic(clock.spend, [1])"


@pytest.mark.parametrize(
    ("option", "status", "ratio"),
    [("", 2, 1), ("--suite-from each", 0, 1), ("--suite-from after", 1, 2)],
)
def test_whose_suite_is_run(project, option, status, ratio):
    library = "import clock\ndef work(n=100): clock.spend({} * n)\n"
    commit(project, {"lib/__init__.py": library.format(1)})
    files = {
        "lib/__init__.py": library.format(2) + "not_before = 1",
        "bench/test_it.py": HALF_THE_WORK,
        "bench/test_new.py": "from lib import not_before\n" + OTHER,
    }
    write(project, files)
    done = versus(project, f"{GATE} {option}")
    assert done.returncode == status
    assert ratio_of(done) == ratio
    assert ("--suite-from after" in done.stderr) == (status == 2)


@pytest.mark.parametrize(
    ("suite", "certain", "doubtful"),
    [
        (
            "bench",
            "bench/data/a.json bench/test_other.py conftest.py",
            "bench/beside.json bench/data/tool.sh bench/helper.py",
        ),
        (
            "bench/test_it.py",
            "bench/data/a.json conftest.py",
            "bench/beside.json bench/data/tool.sh bench/helper.py",
        ),
        (
            ".",
            "bench/data/a.json bench/test_other.py conftest.py",
            "bench/beside.json bench/data/tool.sh bench/helper.py",
        ),
    ],
)
def test_which_files_are_lent(project, suite, certain, doubtful):
    edited = f"{certain} {doubtful} bench/test_other.py lib/new.py table.json".split()
    write(project, dict.fromkeys(edited, OTHER))
    done = versus(project, f"HEAD . --suite {suite} --suite-from after -o ../saved")
    header = json.loads((project.parent / "saved/after.json").read_text())["monte"]
    assert header["suite_changes"] == doubtful.split()
    [lent] = [line for line in done.stderr.splitlines() if "take these" in line]
    assert lent.partition(": ")[2].replace(",", "").replace(" and", "") == certain


@pytest.mark.parametrize(("cost", "status"), [(200, 1), (101, 2)])
def test_code_beside_the_tests_stays_with_its_side(project, cost, status):
    suite = SUITE.replace("lib", "beside")
    commit(project, {"bench/beside.py": LIBRARY.format(100), "bench/test_it.py": suite})
    write(project, {"bench/beside.py": LIBRARY.format(cost)})
    done = versus(project, f"{GATE} --suite-from after")
    assert done.returncode == status
    assert ratio_of(done) == cost / 100
    assert "use --suite-from each" in json.loads(done.stdout)["gate"]["answer"]


@pytest.mark.parametrize("file", ["bench/test_it.py", "bench/conftest.py"])
def test_what_the_base_cannot_import_is_taken_from_the_base(project, file):
    commit(project, {"bench/test_other.py": OTHER, "bench/conftest.py": ""})
    write(project, {"lib/__init__.py": LIBRARY.format(200) + "    fresh = work"})
    (project / file).write_text(
        "from lib import fresh\n" + (project / file).read_text()
    )
    done = versus(project, f"{GATE} --suite-from after")
    assert done.returncode == 1
    assert ratio_of(done) == 2


@pytest.mark.parametrize(("test", "status"), [("test_new", 0), ("test_work", 2)])
def test_only_a_new_test_may_fail_on_the_old_code(project, test, status):
    commit(project, {"bench/test_other.py": OTHER})
    write(project, {"lib/__init__.py": LIBRARY.format(100) + "    fresh = work"})
    with (project / "bench/test_it.py").open("a") as suite:
        suite.write(f"def {test}(benchmark): benchmark.pedantic(lib.fresh)")
    done = versus(project, f"{GATE} --suite-from after")
    assert done.returncode == status
    assert rows_of(done)[test]["times"][0] is None
    assert f"{test} failed in HEAD: AttributeError" in unwrapped(done.stderr)


def test_a_suite_that_the_base_lacks_is_lent_whole(project):
    files = {"new/__init__.py": "", "new/test_it.py": SUITE}
    write(project, files | {"lib/__init__.py": LIBRARY.format(200)})
    done = versus(project, "HEAD . --suite new --suite-from after --json")
    assert ratio_of(done) == 2


def test_a_test_that_the_change_removed_is_not_forgotten(project):
    write(project, {"bench/test_it.py": OTHER})
    done = versus(project, f"{GATE} --suite-from after")
    assert done.returncode == 2
    assert "test_work could not be timed in HEAD: the change removed" in done.stderr


READS = """
    import pathlib
    import clock, lib

    def test_work(benchmark):
        benchmark.pedantic(clock.spend, [lib.COST * int({}("samples/size.txt"))])
"""


@pytest.mark.parametrize(
    ("reader", "option", "status", "ratio"),
    [
        ("(lambda name: pathlib.Path(name).read_text())", "", 2, 1),
        ("(lambda name: pathlib.Path(name).read_text())", "--suite-from after", 1, 2),
        ("lib.read", "--suite-from after", 2, 1),
    ],
)
def test_a_changed_input_is_noticed_wherever_it_lies(
    project, reader, option, status, ratio
):
    library = LIBRARY + "    def read(name): return open(name).read()"
    files = {"bench/test_it.py": READS.format(reader), "samples/size.txt": "2"}
    commit(project, files | {"lib/__init__.py": library.format(100)})
    files = {"samples/size.txt": "1", "README.md": "read by nobody"}
    write(project, files | {"lib/__init__.py": library.format(200)})
    done = versus(project, f"{GATE} {option}")
    assert (done.returncode, ratio_of(done)) == (status, ratio)
    assert "samples/size.txt" in done.stderr
    assert "README" not in done.stderr
