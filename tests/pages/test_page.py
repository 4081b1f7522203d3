"""The HTML page, as headless Chromium draws it."""

import base64
import math
import os
import re
import shutil

import pytest
from counting import seconds_as_trials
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
from running import SUPPORT, monte, unwrapped

pytestmark = pytest.mark.heavy

TEXT_FAULTS = (SUPPORT / "text_faults.js").read_text(encoding="utf-8")

FIVE_RUNS = DATA / "cases/five-runs"
LONG_NAMES = [
    "TestSerialisingLargeNestedDocumentsToDisk::test_dump_with_sorted_keys[utf8-1000]",
    "TestSerialisingLargeNestedDocumentsToDisk::test_load_with_object_hook[utf8-1000]",
    "test_" + "long_name_" * 12 + "a",
    "t[a-b-c]",
]
WRONG_SECOND_OUTPUT = """
import numpy as np

def plain(n, seed):
    steps = np.random.default_rng(seed).normal(size=(2, n))
    return {"position": steps[0], "energy": steps[1] ** 2}

def port(n, seed):
    steps = np.random.default_rng(seed).normal(size=(2, n))
    return {"position": steps[0], "energy": 1.5 * steps[1] ** 2}
"""
# Each page's title, its colour, and how its verdict begins.
VERDICTS = {
    "passes": (
        "Is anything slower in after than in before?",
        "good",
        "Passed: 3 benchmarks are no more than",
    ),
    "fails": (
        "Is anything slower in after than in before?",
        "bad",
        "Failed: numba (the puzzle) is more than",
    ),
    "no answer": (
        "Is anything slower in after than in before?",
        "unsure",
        "No answer: numba (the puzzle) is",
    ),
    "pooled": ("Is anything slower in after", "bad", "Failed: test_sum is more than"),
    "wide intervals": ("What do NumPy", "plain", "There are too few runs to rank"),
    "failed backend": ("What do NumPy", "bad", "Failed: numba failed verification"),
    "suite": ("What do NumPy", "plain", "cython-tuned is fastest on the puzzle."),
    "versus": ("Did the change", "bad", "Failed: numba (the puzzle) is more than"),
    "race": ("Race: ", "bad", "Not in agreement: port (in output energy)."),
    "two releases": ("Which machine", "unsure", "Neither zen5 nor"),
    "two machines": ("Which machine", "plain", "zen5 is 1.29 times as fast as"),
    "three machines": ("Which machine", "plain", "server is the fastest of 3"),
    "long names": ("Which is faster?", "unsure", "As measured, 0-nightly"),
}


def paired_reports():
    before = usual(pairing="1")
    cause = {"function": "unique", "file": "lib/words.py", "line": 4, "share": 0.9}
    cause |= {"calls": [3, 3], "seconds": [1e-3, 9e-3]}
    slowdowns = {before["benchmarks"][1]["fullname"]: {"causes": [cause]}}
    after = usual(1.3e-7, pairing="1", slowdowns=slowdowns)
    return {"main": before, "my change": after}


def machine(cpu, clock):
    times = {"python": 1e-5, "numba": 1e-7, "cython": 2e-7}
    return report(*(row(name, clock * time) for name, time in times.items()), cpu=cpu)


def arguments_for(page, folder):
    if page == "race":
        file = folder / "particle.py"
        file.write_text(WRONG_SECOND_OUTPUT)
        return ["race", file, "--check-only", "--seconds=1", "--seed=1"]
    real = {
        "suite": [FORMAT_1],
        "wide intervals": [FAMILY_26],
        "pooled": [
            FIVE_RUNS / "before",
            FIVE_RUNS / "after",
            "--pool",
            "--fail-slower=10",
        ],
        "two releases": [FORMAT_2, FAMILY_26],
        "two machines": [FORMAT_1, FAMILY_26],
    }
    if page in real:
        return ["compare", *real[page]]
    ids = [f"tests/test_io.py::{name}" for name in LONG_NAMES]
    made_up = {
        "passes": {"before": usual(), "after": usual()},
        "fails": {"before": usual(), "after": usual(2e-7)},
        "no answer": {"before": usual(), "after": usual(1.098e-7)},
        "versus": paired_reports(),
        "failed backend": {"laptop": usual(failed={"numba": "wrong"})},
        "three machines": {
            "my laptop": machine("Small", 1),
            "server": machine("Large", 0.6),
            "old desktop": machine("Old", 1.8),
        },
        "long names": {
            f"{index}-nightly_build_server_x": foreign(dict.fromkeys(ids, 1 + index))
            for index in range(2)
        },
    }
    is_gated = page in ("passes", "fails", "no answer", "versus")
    return ["compare", *save(folder, **made_up[page]), *["--fail-slower=10"] * is_gated]


class Pages(dict):
    """Each page's path, by its name. It is made when it is first asked for."""

    def __init__(self, folders):
        self.folders = folders

    def __missing__(self, page):
        folder = self.folders.mktemp("page")
        self[page] = folder / "page.html"
        with seconds_as_trials():
            monte(*arguments_for(page, folder), "--html", self[page])
        return self[page]


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    return Pages(tmp_path_factory)


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and os.environ.get("MONTE_STRICT_BUILD") != "1":
        pytest.skip("chromium is not on the path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


def charts_of(path):
    """Each as SVG. In the page they are images, whose text a script cannot reach."""
    encoded = re.findall(r'base64,([^"]+)', path.read_text(encoding="utf-8"))
    return [base64.b64decode(chart).decode() for chart in encoded]


def opened(browser, path, width=1024, **settings):
    page = browser.new_page(viewport={"width": width, "height": 700}, **settings)
    page.goto(path.as_uri())
    return page


def brightness(page, selector, style):
    colour = page.locator(selector).first.evaluate(f"x => getComputedStyle(x).{style}")
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")


def test_the_page_stands_alone(pages):
    page = pages["suite"].read_text(encoding="utf-8")
    assert not re.search(r'(src|srcset|href)="(?!data:)|url\(|@import|<script', page)
    alts = re.findall(r'<img alt="([^"]+)"', page)
    assert len(set(alts)) == page.count("<img") == 2


def test_the_page_shows_the_evidence(pages):
    page = pages["suite"].read_text(encoding="utf-8")
    assert "The exact win rate on the puzzle is 70.193%" in page


@pytest.mark.parametrize("name", VERDICTS)
def test_a_page_opens_with_its_verdict_and_all_its_text_is_whole(browser, pages, name):
    title, tone, beginning = VERDICTS[name]
    page = opened(browser, pages[name], width=375)
    verdict = page.locator(f"header.{tone} .verdict")
    assert page.title().startswith(title)
    assert verdict.inner_text().startswith(beginning)
    assert verdict.evaluate("x => x.getBoundingClientRect().bottom") < 300
    assert page.evaluate("document.documentElement.scrollHeight") < 3000

    unfold(page)
    for width, scheme in (375, "dark"), (1280, "light"):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(TEXT_FAULTS) == [], (width, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width
    page.set_viewport_size({"width": 700, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate(TEXT_FAULTS) == [], "in print"

    page.set_viewport_size({"width": 1280, "height": 800})
    for chart in charts_of(pages[name]):
        page.set_content(chart)
        assert page.evaluate(TEXT_FAULTS) == [], "in a chart"
    page.close()


@pytest.mark.parametrize(
    ("markup", "fault"),
    [
        ('<section style="width: 2em">unbreakable</section>', "cut"),
        ('<p style="width: 2em; overflow-wrap: anywhere">unbreakable</p>', "broken"),
        ("<p>unbreak<wbr>able</p>", "may break"),
        ('<p>one</p><p style="margin-top: -2em">two</p>', "overlap"),
    ],
)
def test_each_kind_of_fault_would_be_seen(browser, markup, fault):
    page = browser.new_page()
    page.set_content(markup)
    assert page.evaluate(TEXT_FAULTS)[0].startswith(fault)


def places(page, selector, attribute):
    """Along the chart, in percent of its width."""
    found = page.locator(f".dots {selector}").evaluate_all(
        f"all => all.map(x => x.getAttribute('{attribute}'))"
    )
    return [float(place.rstrip("%")) for place in found]


def test_the_slow_down_comes_first_and_lies_past_the_limit(browser, pages):
    page = opened(browser, pages["fails"])
    slower, *level = places(page, "circle", "cx")
    no_change = places(page, ".no-change", "x1")[0]
    limit = places(page, ".limit", "x1")[0]
    assert page.locator(".dots .name").first.inner_text() == "numba (the puzzle)"
    assert level == pytest.approx([no_change] * 2, abs=0.1)
    share = (limit - no_change) / (slower - no_change)
    assert share == pytest.approx(math.log(1.1) / math.log(2), abs=0.002)


@pytest.mark.parametrize("width", [375, 1280])
def test_the_suites_charts_are_sorted_and_use_their_width(browser, pages, width):
    page = opened(browser, pages["suite"], width)
    unfold(page)
    dots = places(page, "circle", "cx")
    assert dots == sorted(dots)
    assert dots[0] < 10
    assert dots[-1] > 90
    card = page.locator("main > section").first.bounding_box()["width"]
    assert page.locator("img").first.bounding_box()["width"] > 0.9 * card


def test_versus_shows_its_causes_unfolded(browser, pages):
    page = opened(browser, pages["versus"])
    assert "Most of it is in unique (lib/words.py:4)" in page.inner_text("header")
    assert page.locator("td", has_text="lib/words.py:4").is_visible()


def test_a_chart_keeps_the_whole_of_each_name(browser, pages):
    names = opened(browser, pages["long names"]).locator(".name").all_inner_texts()
    assert sorted(names) == sorted(LONG_NAMES)


def test_a_race_shows_the_output_that_disagrees(browser, pages):
    page = opened(browser, pages["race"])
    [wrong] = page.locator("tr:has(td.bad)").all_inner_texts()
    name, verdict, output, _, mean, *_ = unwrapped(wrong).split()
    assert (name, verdict, output) == ("port", "DISAGREES", "energy")
    assert float(mean) == pytest.approx(1.5, abs=0.05)
    assert "output energy" in page.locator("img").first.get_attribute("alt")


def test_a_phone_shows_no_heading_for_a_cell_with_no_figure(browser, pages):
    page = opened(browser, pages["suite"], width=375)
    unfold(page)
    shown = page.locator("table.wide td:visible").all_inner_texts()
    assert shown != []
    assert {"", "-"}.isdisjoint(shown)


def test_the_dark_theme(browser, pages):
    page = opened(browser, pages["suite"], color_scheme="dark")
    assert brightness(page, "section", "backgroundColor") < 50
    assert brightness(page, "td", "color") > 200


def test_on_paper_all_is_unfolded_and_dark_on_white(browser, pages):
    page = opened(browser, pages["two machines"], color_scheme="dark")
    shown = "all => all.filter(x => x.checkVisibility()).length"
    assert page.locator("table").evaluate_all(shown) == 0
    page.emulate_media(media="print")
    assert page.locator("table").evaluate_all(shown) == page.locator("table").count()
    assert max(brightness(page, tag, "color") for tag in ("h1", "td")) < 50
