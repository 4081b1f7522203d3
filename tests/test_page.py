"""The HTML page, as headless Chromium draws it."""

import os
import re
import shutil

import pytest
from made_up import FAMILY_26, FORMAT_1, FORMAT_2, foreign, save
from running import monte

pytestmark = pytest.mark.heavy

OVERFLOWING = """() => [...document.querySelectorAll("body *")].filter(element => {
    const box = element.getBoundingClientRect(), card = element.closest("section");
    const edge = card
        ? card.getBoundingClientRect().right
        : document.documentElement.clientWidth;
    const clipped = element.clientWidth
        && element.scrollWidth > element.clientWidth + 1;
    return box.width && (box.right > edge + 0.5 || box.left < 0 || clipped);
}).map(element => element.outerHTML.slice(0, 120))"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")
    names = ["test_" + "long_name_" * 12 + letter for letter in "ab"] + ["t[a-b-c]"]
    labels = [f"{i}-nightly_build_server_x" for i in range(5)]
    others = save(
        folder,
        **{x: foreign(dict.fromkeys(names, 1 + i)) for i, x in enumerate(labels)},
    )
    sets = {
        "one": [FORMAT_1],
        "two": [FORMAT_2, FAMILY_26],
        "eight": [FORMAT_1, FAMILY_26] * 4,
        "others": others,
    }
    for name, reports in sets.items():
        assert (
            monte("compare", *reports, "--html", folder / f"{name}.html").returncode
            == 0
        )
    return {name: folder / f"{name}.html" for name in sets}


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium and os.environ.get("MONTE_STRICT_BUILD") != "1":
        pytest.skip("chromium is not on the path")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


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


@pytest.mark.parametrize("width", [375, 1024])
def test_nothing_is_clipped_or_scrolls_sideways(browser, pages, width):
    for name, path in pages.items():
        page = opened(browser, path, width)
        assert page.evaluate(OVERFLOWING) == [], name
        assert page.evaluate("document.documentElement.scrollWidth") <= width, name


def test_contents_lead_somewhere_and_headings_stay_in_view(browser, pages):
    page = opened(browser, pages["one"])
    targets = page.locator("nav a").evaluate_all("links => links.map(x => x.hash)")
    assert [page.locator(target).count() for target in targets] == [1] * 4
    table = page.locator("table").first
    table.evaluate("x => scrollTo(0, x.getBoundingClientRect().top + 100)")
    assert table.bounding_box()["y"] < -90
    assert table.locator("th").first.bounding_box()["y"] == pytest.approx(0, abs=1)


def test_the_dark_theme(browser, pages):
    page = opened(browser, pages["one"], color_scheme="dark")
    assert (
        brightness(page, "section", "backgroundColor")
        < 50
        < 200
        < brightness(page, "td", "color")
    )


def test_on_paper(browser, pages):
    for name, path in pages.items():
        page = opened(browser, path, 700, color_scheme="dark")
        page.emulate_media(media="print")
        assert page.evaluate(OVERFLOWING) == [], name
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
