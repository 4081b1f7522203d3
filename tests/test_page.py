"""The HTML page, as headless Chromium draws it."""

import base64
import os
import re
import shutil
from itertools import product

import pytest
from counting import seconds_as_trials
from made_up import FAMILY_26, FORMAT_1, FORMAT_2, foreign, save, usual
from running import ROOT, TESTS, monte, unwrapped

pytestmark = pytest.mark.heavy

TEXT_FAULTS = (TESTS / "text_faults.js").read_text(encoding="utf-8")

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
# Each with the exit status of its command, and how its page begins.
GATES = {
    "passes": (0, "Passed: 3 benchmarks are no more than 10% slower"),
    "fails": (1, "Failed: numba (the puzzle) is 2.00x slower"),
    "no answer": (2, "No answer: numba (the puzzle) may be on either side of the"),
}
PAGES = [*GATES, "one", "full", "two", "eight", "long names", "race"]


def arguments_for(page, folder):
    if page in GATES:
        after = {
            "passes": usual(),
            "fails": usual(2e-7),
            "no answer": usual(1.098e-7),
        }
        paths = save(folder, before=usual(), after=after[page])
        return ["compare", *paths, "--fail-slower=10"]
    if page == "long names":
        ids = [f"tests/test_io.py::{name}" for name in LONG_NAMES]
        reports = {}
        for index in range(3):
            label = f"{index}-nightly_build_server_x"
            reports[label] = foreign(dict.fromkeys(ids, 1 + index))
        return ["compare", *save(folder, **reports)]
    if page == "race":
        file = folder / "particle.py"
        file.write_text(WRONG_SECOND_OUTPUT)
        return ["race", file, "--check-only", "--seconds=1", "--seed=1"]
    real = {
        "one": [FORMAT_1],
        "full": [ROOT / "docs/report.json"],
        "two": [FORMAT_2, FAMILY_26],
        "eight": [FORMAT_1, FAMILY_26] * 4,
    }
    return ["compare", *real[page]]


class Pages(dict):
    """Each page's path, by its name. It is made when it is first asked for."""

    def __init__(self, folders):
        self.folders = folders
        self.statuses = {}

    def __missing__(self, page):
        folder = self.folders.mktemp("page")
        self[page] = folder / "page.html"
        with seconds_as_trials():
            done = monte(*arguments_for(page, folder), "--html", self[page])
        self.statuses[page] = done.returncode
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
    page = browser.new_page(viewport={"width": width, "height": 500}, **settings)
    page.goto(path.as_uri())
    return page


def brightness(page, selector, style):
    colour = page.locator(selector).first.evaluate(f"x => getComputedStyle(x).{style}")
    return sum(map(int, re.findall(r"\d+", colour)[:3])) / 3


def test_the_page_stands_alone_and_leads_with_the_answer(pages):
    page = pages["one"].read_text(encoding="utf-8")
    assert not re.search(r'(src|href)="(?!data:|#)|url\(|@import|<script', page)
    assert "cython-tuned is fastest" in page.partition("</header>")[0]
    alts = re.findall(r'<img alt="([^"]+)"', page)
    assert len(set(alts)) == page.count("<img") == 3
    assert "cython-tuned, 1.70 ns" in alts[0]


def test_the_page_shows_the_evidence(pages):
    page = pages["two"].read_text(encoding="utf-8")
    cells = re.findall(
        r'heading="(exact win rate|observed|smallest detectable bias)"><span>([^<]+)',
        page,
    )
    assert cells[0] == ("exact win rate", "70.193%")
    assert re.fullmatch(r"(69|70|71)\.\d+% \d\.\d+%", f"{cells[1][1]} {cells[2][1]}")


@pytest.mark.parametrize("name", PAGES)
def test_no_text_is_cut_overlaps_or_breaks_within_a_word(browser, pages, name):
    page = opened(browser, pages[name])
    for width, scheme in product([375, 1280], ["light", "dark"]):
        page.set_viewport_size({"width": width, "height": 800})
        page.emulate_media(color_scheme=scheme)
        assert page.evaluate(TEXT_FAULTS) == [], (width, scheme)
        assert page.evaluate("document.documentElement.scrollWidth") <= width

    page.set_viewport_size({"width": 700, "height": 800})
    page.emulate_media(media="print")
    assert page.evaluate(TEXT_FAULTS) == [], "in print"

    charts = charts_of(pages[name])
    assert charts != []
    for chart in charts:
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


@pytest.mark.parametrize("name", GATES)
def test_a_gate_s_page_leads_with_what_was_established(browser, pages, name):
    status, beginning = GATES[name]
    header = opened(browser, pages[name]).locator("header p").all_inner_texts()
    assert pages.statuses[name] == status
    assert header[0].startswith(beginning)
    assert "the baseline, before" in " ".join(header)


def test_a_chart_keeps_the_whole_of_each_name(browser, pages):
    page = browser.new_page()
    page.set_content(charts_of(pages["long names"])[0])
    text = "".join(page.locator("text").all_text_contents())
    assert [name for name in LONG_NAMES if name not in text] == []
    assert "Log scale" in text


def test_a_race_shows_the_output_that_disagrees(browser, pages):
    page = opened(browser, pages["race"])
    [wrong] = page.locator("tr", has_text="DISAGREES").all_inner_texts()
    name, _, output, _, mean, *_ = unwrapped(wrong).split()
    assert name == "port"
    assert output == "energy"
    assert float(mean) == pytest.approx(1.5, abs=0.05)
    assert "port (in output energy)" in page.locator("header").inner_text()
    assert "output energy" in page.locator("img").first.get_attribute("alt")


def test_contents_lead_somewhere_and_headings_stay_in_view(browser, pages):
    page = opened(browser, pages["one"])
    targets = page.locator("nav a").evaluate_all("links => links.map(x => x.hash)")
    assert [page.locator(target).count() for target in targets] == [1] * 5
    table = page.locator("table", has_text="rank").first
    table.evaluate("x => scrollTo(0, x.getBoundingClientRect().top + 100)")
    assert table.bounding_box()["y"] < -90
    assert table.locator("th").first.bounding_box()["y"] == pytest.approx(0, abs=1)


def test_a_phone_shows_no_heading_for_a_cell_with_no_figure(browser, pages):
    page = opened(browser, pages["full"], width=375)
    shown = page.locator("table.wide td:visible").all_inner_texts()
    assert shown != []
    assert {"", "-"}.isdisjoint(shown)


def test_the_dark_theme(browser, pages):
    page = opened(browser, pages["one"], color_scheme="dark")
    assert (
        brightness(page, "section", "backgroundColor")
        < 50
        < 200
        < brightness(page, "td", "color")
    )


def test_on_paper(browser, pages):
    page = opened(browser, pages["one"], color_scheme="dark")
    page.emulate_media(media="print")
    assert max(brightness(page, tag, "color") for tag in ("h1", "header p", "td")) < 50
    styles = "all => [...new Set(all.map(x => getComputedStyle({}).{}))]"
    assert page.locator("thead").evaluate_all(styles.format("x", "display")) == [
        "table-header-group"
    ]
    with_charts = page.locator("h3 + figure")
    assert with_charts.evaluate_all(styles.format("x.parentNode", "breakInside")) == [
        "avoid"
    ]
