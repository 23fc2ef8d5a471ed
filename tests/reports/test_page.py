"""The report in a real browser."""

import shutil
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import pytest
from playwright.sync_api import sync_playwright

import sim

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
WIDE, NARROW = '"DejaVu Sans", Verdana', '"Liberation Sans Narrow", "Arial Narrow", "Liberation Sans", Arial'

pytestmark = pytest.mark.skipif(not BROWSER, reason="needs Chromium or Chrome")

OVERFLOWING = """() => [...document.querySelectorAll("body *")]
    .filter(each => each.getBoundingClientRect().right > innerWidth
                 || (each.clientWidth && each.scrollWidth > each.clientWidth + 1))
    .map(each => each.outerHTML.slice(0, 80))"""
# A word that starts on one line and ends on another.
BROKEN_WORDS = """() => {
    const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), broken = [];
    for (let text; text = texts.nextNode();) {
        for (const word of text.parentElement.closest("pre") ? [] : text.data.matchAll(/\\w+/g)) {
            const range = new Range();
            range.setStart(text, word.index), range.setEnd(text, word.index + word[0].length);
            if (range.getClientRects().length > 1) broken.push(word[0]);
        }
    }
    return broken;
}"""


def student(number):
    def strategy(total):
        return total < 3 + number

    strategy.__name__ = f"a_student_with_a_rather_long_name_{number}"
    return strategy


REPORTS = {
    "ten students": lambda: sim.report([*map(student, range(10))], "lab", set={"target": 12}, games=1000),
    "a counted shoe": lambda: sim.report(
        rules="casino", set={"copies": 1, "split_hands": 1, "penetration": 0.5}, games=1000
    ),
}


@pytest.mark.parametrize("report", REPORTS)
def test_the_page_on_a_phone_in_the_dark_and_in_print(report):
    path = REPORTS[report]().resolve()
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=BROWSER).new_page(
            viewport={"width": 375, "height": 667}
        )
        fetched = []
        page.on("request", lambda request: fetched.append(request.url))
        page.goto(path.as_uri())
        assert [url for url in fetched if not url.startswith("data:")] == [path.as_uri()]

        for font in WIDE, NARROW:
            page.add_style_tag(content=f"body {{ font-family: {font} }}")
            for width in 1100, 700, 375:
                page.set_viewport_size({"width": width, "height": 667})
                assert page.evaluate(OVERFLOWING) == []
                assert page.evaluate(BROKEN_WORDS) == []
            answer = page.locator(".finding").bounding_box()
            assert answer["y"] + answer["height"] < 667
        # Plots are 4.2 inches wide, and none has text below 10 points.
        widths = page.eval_on_selector_all("img", "all => all.map(each => each.clientWidth)")
        assert min(widths) / 4.2 * 10 / 72 > 11

        links = page.eval_on_selector_all("a", "all => all.map(each => each.href)")
        anchors = set(page.eval_on_selector_all("[id]", "all => all.map(each => each.id)"))
        assert {urlparse(link).fragment for link in links} - {""} <= anchors
        linked = {Path(url2pathname(urlparse(link).path)) for link in links}
        assert linked == {path, *path.parent.glob("charts/*"), *path.parent.glob("tables/*")}
        assert (
            page.locator("h3").count()
            == page.locator("h3:has(code)").count()
            == page.locator("nav li").count()
        )

        def paper():
            return page.evaluate("getComputedStyle(document.body).backgroundColor")

        light = paper()
        page.emulate_media(color_scheme="dark")
        assert paper() != light == "rgb(255, 255, 255)"
        page.emulate_media(media="print")
        assert paper() == light
        kept_together = "all => all.map(each => getComputedStyle(each.parentElement).breakInside)"
        assert set(page.eval_on_selector_all("table + .note", kept_together)) == {"avoid"}
