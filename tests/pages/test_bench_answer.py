"""What is said of our own reports: winners, advice, and the room that it takes."""

import json
import re
from itertools import pairwise

import numpy as np
import pytest
from made_up import (
    DATA,
    FAMILY_26,
    FORMAT_1,
    FORMAT_2,
    foreign,
    report,
    row,
    save,
    usual,
)
from running import compared, monte, unwrapped

from monte.pages.parts import startup
from monte.reports.read.load import load


def answer(*arguments):
    return unwrapped(monte("compare", *arguments).stdout.rpartition("The answer")[2])


def test_one_report_ends_on_its_answer():
    said = answer(FORMAT_2)
    assert re.match(
        r"cython-tuned is fastest on the puzzle\. .* times as fast as python \(", said
    )
    for words in ("start-up counts too: pick python", "agree with the exact odds"):
        assert words in said


@pytest.mark.parametrize("paths", [[FORMAT_1], [FORMAT_2], [FORMAT_1, FAMILY_26]])
def test_plain_words(paths):
    done = monte("compare", *paths, "--full")
    text = unwrapped(done.stdout + done.stderr)
    assert not re.search(
        "yardstick|rows range|On long|bias seen|R post|test_|"
        "goal|unsure|Any others|to beat",
        text,
    )
    for words in ("card game", '"tuned" one also changes', "Measured on 2026-12-25"):
        assert words in text


def test_advice_says_what_it_assumes():
    text = unwrapped(monte("compare", FORMAT_1, "--full").stdout)
    assert re.search(r"python-tuned \S+ ms \d+ MB", text)
    assert "pick python-tuned, then cython-tuned from about 34k games" in text
    assert (
        "Numba's cache is already warm and that the Cython backends are already built"
        in text
    )


def test_a_failed_backend_leads_the_answer(tmp_path):
    a, b = save(tmp_path, a=usual(), b=usual(failed={"numba": "wrong"}))
    assert answer(b).startswith("Failed: numba failed verification")
    assert answer(a, b).startswith("Failed: numba failed verification in b")


@pytest.mark.parametrize("count", [4, 8, 13])
def test_no_report_is_dropped(tmp_path, count):
    paths = save(tmp_path, **{f"host{i}x": usual(1e-7 * (1 + i)) for i in range(count)})
    text = monte("compare", *paths, "--markdown").stdout
    headline, _, verification = text.partition("### Were the answers right?")
    for path in paths:
        assert path.stem in headline
        assert path.stem in verification


def test_a_warning_is_given_once(tmp_path):
    busy = {
        name: usual(conditions=[{"busy": share}])
        for name, share in (("a", 0.5), ("b", 0.6))
    }
    (warning,) = compared(*save(tmp_path, **busy))["warnings"]
    assert warning.startswith(
        "a and b: The machine was busy before timing, with 50% and 60% of"
    )


@pytest.mark.parametrize("more", [[], [FAMILY_26], [FORMAT_1, "--fail-slower=5"]])
def test_the_answer_fits_one_screen(more):
    done = monte("compare", FORMAT_1, *more)
    assert len((done.stdout + done.stderr).splitlines()) <= 40
    assert done.stdout.count("\n---") == 1
    assert "--full shows the rest" in unwrapped(done.stdout)


def test_no_direction_is_claimed_within_the_noise(tmp_path):
    noisy = report(row("python", 1.03e-5, [0.96, 0.98, 1, 1.02, 1.04]))
    shown = monte(
        "compare", *save(tmp_path, a=report(row("python", 1e-5)), b=noisy)
    ).stdout
    assert re.search(r"1.03x as long \(0.\d+-1.\d+\)$", shown, re.MULTILINE)
    assert "Neither a nor b is significantly faster" in shown
    assert "largest" not in shown


def test_the_largest_of_many_changes_must_be_clear_of_the_noise_of_so_many(tmp_path):
    def with_others(count):
        others = [row(f"other{i}", 1e-6) for i in range(count)]
        after = report(row("python", 1.025e-5, [1] * 5), *others)
        return answer(*save(tmp_path, a=report(row("python", 1e-5), *others), b=after))

    assert "largest gain" in with_others(1)
    assert "largest gain" not in with_others(40)


def test_a_noisy_row_between_them_does_not_make_the_slowest_one_of_the_fastest(
    tmp_path,
):
    rows = (
        row("python", 1e-5),
        row("numpy", 1e-6, [1, 300, 300, 300, 300]),
        row("numba", 1e-7),
    )
    assert answer(*save(tmp_path, a=report(*rows))).startswith(
        "numba and numpy are fastest"
    )


@pytest.mark.parametrize("path", [FORMAT_1, FORMAT_2, FAMILY_26])
def test_the_sentence_the_table_and_the_chart_agree_on_break_even(path):
    found = load(path)
    [section] = startup.which_to_pick(found)
    [sentence] = startup.advice(found)
    in_sentence = re.findall(r"([\w-]+) from about (\S+)", sentence)
    in_table = []
    for pick, sizes, _ in section.blocks[0].rows[1:]:
        in_table.append((pick, re.search(r"\d\S*", sizes)[0]))
    in_chart = [tuple(label.split(" from ")) for label in section.chart.marks]
    assert in_sentence != []
    assert in_table == in_sentence
    assert in_chart == in_sentence


def test_each_mark_on_the_chart_is_where_two_advised_lines_cross():
    found = load(FORMAT_1)
    [section] = startup.which_to_pick(found)
    picks = [line[0] for line in section.blocks[0].rows]
    marks = section.chart.marks.values()
    assert len(picks) > 1
    for names, games in zip(pairwise(picks), marks, strict=True):
        curves = [section.chart.curves[name] for name in names]
        earlier, later = (np.interp(games, curve.x, curve.y) for curve in curves)
        assert earlier == pytest.approx(later)


@pytest.mark.parametrize("copies", [1, 3, 13])
def test_within_80_columns(copies):
    done = monte("compare", *[FORMAT_1] * copies, "--full")
    assert done.returncode == 0
    assert max(map(len, (done.stdout + done.stderr).splitlines())) <= 80


def test_a_long_name_breaks_between_its_words(tmp_path):
    name = "test_" + "a_very_long_name_" * 6
    paths = save(tmp_path, a=foreign({name: 1}), b=foreign({name: 2}))
    lines = monte("compare", *paths).stdout.splitlines()
    pieces = [line.split()[0] for line in lines[4:8]]
    assert "".join(pieces) == name
    assert all(piece.endswith("_") for piece in pieces)
    assert max(map(len, lines)) <= 80


@pytest.mark.parametrize(
    "text", ["scaling", "startup", "control", "single", "two_workers", "[cython-long"]
)
@pytest.mark.parametrize(
    "paths", [[FORMAT_1], [FORMAT_1, FAMILY_26]], ids=["one", "two"]
)
def test_any_subset_of_rows_shows_figures(paths, text):
    done = monte("compare", *paths, "-k", text)
    assert done.returncode == 0, done.stderr
    assert re.search(r"\d( ?[num]?s\b|%)", done.stdout)


def test_rivals_name_their_work_where_no_main_table_implies_it(tmp_path):
    saved = json.loads((DATA / "report-1.3-bench.json").read_text())
    saved["benchmarks"] = [
        each for each in saved["benchmarks"] if each["extra_info"].get("rival")
    ]
    shown = monte("compare", *save(tmp_path, a=saved), "--full").stdout
    assert "numba-tuned, packs" in shown
    assert "numba-tuned, puzzle" in shown
