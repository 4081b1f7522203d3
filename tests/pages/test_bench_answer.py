"""What is said of our own reports: winners, advice, and the room that it takes."""

import json
import re
from itertools import pairwise, takewhile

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
from running import ROOT, compared, monte, unwrapped

from monte.pages.parts import evidence, startup
from monte.reports.read.load import load

SAMPLE = ROOT / "docs/data/report.json"
COUNT = r"\d[\d.,]*(?: [mb]illion)?"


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
    assert "pick python-tuned, then cython-tuned from about 33,000 games" in text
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
    noisy = report(row("python", 1.03e-5, [0.95, 0.98, 1.01, 1.04, 1.07]))
    shown = monte(
        "compare", *save(tmp_path, a=report(row("python", 1e-5)), b=noisy)
    ).stdout
    assert re.search(r"1.04x as long \(0.\d+-1.\d+\) n\.s\.$", shown, re.MULTILINE)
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
        row("numpy", 1e-6, [1 / 900, 1 / 30, 1, 30, 900]),
        row("numba", 1e-7),
    )
    assert answer(*save(tmp_path, a=report(*rows))).startswith(
        "There are too few runs to rank numba and numpy."
    )


@pytest.mark.parametrize("path", [FORMAT_1, FORMAT_2, FAMILY_26])
def test_the_sentence_the_table_and_the_chart_agree_on_break_even(path):
    found = load(path)
    [section] = startup.which_to_pick(found)
    [sentence] = startup.advice(found)
    in_sentence = re.findall(rf"([\w-]+) from about ({COUNT})", sentence)
    in_table = []
    for pick, sizes, _ in section.blocks[0].rows[1:]:
        in_table.append((pick, re.search(COUNT, sizes)[0]))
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
    rule = next(index for index, line in enumerate(lines) if line.startswith("---"))
    pieces = [line.split()[0] for line in takewhile(bool, lines[rule + 1 :])]
    assert len(pieces) > 1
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


def with_lines(**facts):
    return report(
        row("python", 1e-5, lines_of_code=30),
        row("numba-tuned", 1e-9, lines_of_code=1200),
        row("mine:Mine", 1e-6),
        **facts,
    )


def test_each_backend_has_its_time_its_speed_up_and_its_lines_of_code(tmp_path):
    shown = monte("compare", *save(tmp_path, a=with_lines())).stdout
    assert re.search(r"^python +10\.0 us \(\S+\) +reference +30$", shown, re.M)
    assert re.search(r"^numba-tuned +1\.00 ns \S+ +10,000x \S+ +1,200$", shown, re.M)
    assert re.search(r"^mine:Mine +1\.00 us \S+ +10\.0x \S+ +-$", shown, re.M)
    assert "It has 1,200 lines of code, and python has 30." in unwrapped(shown)
    assert "hand-written SIMD" in unwrapped(shown)


def test_nothing_is_said_of_code_that_a_report_did_not_count():
    shown = unwrapped(monte("compare", FORMAT_1).stdout)
    assert "did not record lines of code" in shown
    assert "SIMD" not in shown


def test_warnings_push_no_backend_out_of_the_table(tmp_path):
    saved = json.loads(SAMPLE.read_text())
    for conditions in saved["monte"]["conditions"]:
        conditions.update(busy=1, traced=True)
    done = monte("compare", *save(tmp_path, a=saved))
    assert done.stderr.count("Warning") == 2
    assert len(re.findall(r"^\S+ +[\d.]+ [nu]s \(", done.stdout, re.M)) == 12


def test_under_the_headline_a_page_says_what_was_timed_where_and_when(tmp_path):
    saved = with_lines() | {"datetime": "2027-01-05T09:30:00"}
    monte("compare", *save(tmp_path, a=saved), "--html", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text("utf-8")
    [byline] = re.findall(r'class="verdict">.*</p>\s*<p>(.*)</p>', page)
    assert byline.startswith("A card game in 3 backends, timed on Test CPU with ")
    assert byline.endswith("3.11.0, on 2027-01-05.")


def test_the_answer_says_how_close_the_win_rates_came(tmp_path):
    def seen(name, rate):
        check = {"games_after": 10**6, "expected": 0.5, "observed": rate}
        return row(name, 1e-6, verification=check)

    paths = save(tmp_path, a=report(seen("python", 0.5005), seen("numba", 0.49878)))
    assert answer(*paths).endswith(
        "Over 2.0 million games in all, each one's win rate is within 2.5 standard "
        "errors of the exact 50.000%."
    )


def test_with_no_backend_timed_none_is_said_to_agree(tmp_path):
    [path] = save(tmp_path, a=report(row("test_mine", 1e-6, group="mine")))
    assert evidence.sentence(load(path)) == ""


def test_evidence_is_from_the_main_game_or_else_under_its_own_games_name(tmp_path):
    shown = unwrapped(monte("compare", SAMPLE, "--full").stdout)
    assert re.search(r"c\+\+-branchless passed 70\.\d+%", shown)

    saved = json.loads(SAMPLE.read_text())
    saved["benchmarks"] = [
        each
        for each in saved["benchmarks"]
        if each["name"] != "test_rival[c++-branchless-puzzle]"
    ]
    shown = unwrapped(monte("compare", *save(tmp_path, a=saved), "--full").stdout)
    on_packs = shown.partition("The exact win rate on full packs is 50.000%.")[2]
    assert re.findall(r"(\S+) passed", on_packs) == ["c++-branchless"]
