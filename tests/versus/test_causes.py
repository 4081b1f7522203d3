"""`monte versus` says where a slow-down is, if the profile shows it."""

import pytest
from projects import (
    commit,
    needs_git,
    rows_of,
    versus,
    write,
)
from running import monte, unwrapped

from monte.display.text import as_code
from monte.schema import Cause, Slowdown
from monte.versus import causes
from monte.versus.pages.causes import sentence
from monte.versus.sampling import PROFILES
from monte.versus.worker.messages import FunctionTime, Profile

pytestmark = [pytest.mark.heavy, needs_git]

GATE = "HEAD . --suite bench --fail-slower 20"

WORDS = """
    import copy
    import clock

    def unique(words):
        {}
        return list(dict.fromkeys(words))

    def work():
        clock.spend({})
        return [unique(["a", ["b"][0]]) for _ in range(3)]
"""


def test_the_cause_is_the_projects_function_that_calls_the_slow_library(project):
    commit(project, {"lib/__init__.py": WORDS.format("pass", 100)})
    slow = "copy.deepcopy([[word] * 99 for word in words * 99])"
    write(project, {"lib/__init__.py": WORDS.format(slow, 200)})
    done = versus(project, f"{GATE} --json -o ../saved", profiles=PROFILES)
    first = rows_of(done)["test_work"]["causes"][0]
    assert first.pop("share") > 0.5
    assert first == {
        "function": "unique",
        "file": "lib/__init__.py",
        "line": 5,
        "calls": [3, 3],
    }
    both = [project.parent / f"saved/{name}.json" for name in ("before", "after")]
    page = project.parent / "page.html"
    shown = monte("compare", *both, "--markdown", "--html", page).stdout
    assert "Most of it is in `unique` " in shown
    assert "which is called as often and takes" in shown
    assert "| unique | `lib/__init__.py:5` |" in shown
    assert "share of the growth" in page.read_text("utf-8")


CALLS = """
    import clock

    def leaf():
        sorted(range(5000))

    def middle():
        leaf()

    def edited():
        for _ in range({0}):
            middle()

    def work():
        clock.spend({0})  # far less than the real work, on any machine
        edited()
"""


def test_extra_calls_are_traced_to_the_function_that_makes_them(project):
    commit(project, {"lib/__init__.py": CALLS.format(1)})
    write(project, {"lib/__init__.py": CALLS.format(20)})
    shown = unwrapped(versus(project, GATE, profiles=PROFILES).stdout)
    assert "in `leaf` (lib/__init__.py:4), which is called 20 times as often" in shown
    assert "The extra calls come from `edited` (lib/__init__.py:10)." in shown


@pytest.fixture
def explained(tmp_path):
    class Side:
        def __init__(self, name):
            self.project = tmp_path / name
            self.code_folders = []
            self.sources = {"same.py": "same", "edited.py": name}

    def profile(side, functions, elsewhere):
        listed = [
            FunctionTime(
                str(side.project / file),
                name,
                1,
                side.sources[file],
                seconds,
                calls,
                {},
            )
            for (file, name), (seconds, calls) in functions.items()
        ]
        return Profile(elsewhere + sum(each.seconds for each in listed), listed)

    def explain(before, after, elsewhere=0, timed=1):
        sides = [Side("old"), Side("new")]
        profiles = [profile(sides[0], before, 0), profile(sides[1], after, elsewhere)]
        return sentence(causes.explain(profiles, sides, timed))

    return explain


F, G, H = (("edited.py", name) for name in "fgh")
WRAPPER = ("same.py", "wrapper")


@pytest.mark.parametrize(
    ("before", "after", "more", "said"),
    [
        (
            {F: (1, 1)},
            {F: (9, 1)},
            {},
            "(edited.py:1), which is called as often and takes 9 times",
        ),
        ({WRAPPER: (1, 2)}, {WRAPPER: (3, 6)}, {}, "is called 3 times as often"),
        (
            {F: (1, 1)},
            {F: (1, 1), G: (2, 1)},
            {},
            f"{as_code('g')} (edited.py:1), which was not called",
        ),
        (
            {WRAPPER: (1, 1)},
            {WRAPPER: (3, 1)},
            {},
            "no culprit: most of it is inside compiled",
        ),
        (
            {F: (1, 1)},
            {F: (1.1, 1)},
            {"elsewhere": 2},
            "no culprit: most of it is inside compiled",
        ),
        ({}, dict.fromkeys([F, G, H], (1, 1)), {}, "spread over several functions"),
        ({F: (1, 1)}, {F: (1.1, 1)}, {}, "does not show where"),
    ],
)
def test_a_culprit_is_named_only_on_evidence(explained, before, after, more, said):
    assert said in explained(before, after, **more)


BESIDE_AN_EDIT = """
    import clock

    SIZE = {}

    def work():
        clock.spend(SIZE / 1000)
        return sum(number for number in range(SIZE))
"""


def test_an_unedited_function_in_an_edited_file_is_not_blamed(project):
    commit(project, {"lib/__init__.py": BESIDE_AN_EDIT.format(1000)})
    write(project, {"lib/__init__.py": BESIDE_AN_EDIT.format(20_000)})
    row = rows_of(versus(project, f"{GATE} --json", profiles=PROFILES))["test_work"]
    assert (row["verdicts"][1], row["causes"]) == ("slower", [])


@pytest.mark.parametrize(
    ("profiles", "named"),
    [
        ([{"f": 0.9, "g": 0.1}, {"f": 0.8, "h": 0.2}], ["f"]),
        ([{"f": 0.9, "g": 0.1}, {"g": 0.6, "f": 0.4}], []),
        ([{"f": 0.9}, {}], []),
    ],
)
def test_repeated_profiles_must_agree(profiles, named):
    slowdowns = [
        Slowdown(
            [Cause(name, "a.py", 1, share, [], []) for name, share in each.items()]
        )
        for each in profiles
    ]
    assert [cause.function for cause in causes.agreed(slowdowns).causes] == named
