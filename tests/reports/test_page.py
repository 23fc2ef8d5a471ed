"""The report in a real browser."""

import re
import shutil
from pathlib import Path
from urllib.request import urlopen

import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_hex
from playwright.sync_api import sync_playwright

import sim
from sim.reports.plots import figure_of
from sim.reports.plots.grids import edge_grid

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
# Columns break by the same rules as printed sheets do, and unlike sheets they can be measured.
PARTED_BY_SHEETS = """height => {
    document.body.style = `columns: 720px; gap: 80px; column-fill: auto; width: 720px; height: ${height}mm`;
    const sheetsOf = each => [...each.getClientRects()].map(box => Math.floor(box.left / 800));
    const parted = [...document.querySelectorAll("p, dd, tbody tr")]
        .filter(each => sheetsOf(each).length > 1);
    const stranded = [...document.querySelectorAll("h2, h3")].filter(heading => {
        const first = heading.closest("section")?.querySelector("img, td");
        return sheetsOf(first ?? heading.nextElementSibling)[0] != sheetsOf(heading)[0];
    });
    return [...parted, ...stranded].map(each => each.textContent);
}"""
# A colour in a plot, after whatever the page's theme does to pictures.
AS_SHOWN = """colour => {
    const pen = document.createElement("canvas").getContext("2d");
    pen.filter = getComputedStyle(document.querySelector("img")).filter, pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data.slice(0, 3)];
}"""


def student(number):
    def strategy(total):
        return total < 3 + number

    strategy.__name__ = f"a_student_with_a_rather_long_name_{number}"
    return strategy


REPORTS = {
    "ten students": {"strategy": [*map(student, range(10))], "rules": "lab", "set": {"target": 12}},
    "a counted shoe": {"rules": "casino", "set": {"copies": 4, "split_hands": 1, "penetration": 0.5}},
}


@pytest.fixture(scope="module", params=REPORTS)
def folder(request, tmp_path_factory):
    out = tmp_path_factory.mktemp("report")
    return sim.report(**REPORTS[request.param], games=1000, seed=1, out=out).parent


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture
def page(browser, folder, tmp_path):
    """On a phone, and without its folder, as if it had been sent alone."""
    alone = Path(shutil.copy(folder / "index.html", tmp_path)).as_uri()
    page, fetched = browser.new_page(viewport={"width": 375, "height": 667}), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(alone)
    assert [url for url in fetched if not url.startswith("data:")] == [alone]
    yield page
    page.close()


def each(page, selector, expression):
    return page.eval_on_selector_all(selector, f"all => all.map(each => {expression})")


def test_the_page_fits_a_phone(page):
    for font in WIDE, NARROW:
        page.add_style_tag(content=f"body {{ font-family: {font} }}")
        for width in 1100, 700, 375:
            page.set_viewport_size({"width": width, "height": 667})
            assert page.evaluate(OVERFLOWING) == []
            assert page.evaluate(BROKEN_WORDS) == []
        answer = page.locator(".finding").bounding_box()
        assert answer["y"] + answer["height"] < 667
    # Plots are 4.2 inches wide, and none has text below 10 points.
    assert min(each(page, "img", "each.clientWidth")) / 4.2 * 10 / 72 > 11


@pytest.mark.parametrize("media", ["screen", "print"])
def test_where_there_is_room_a_plot_is_beside_its_table(page, media):
    page.set_viewport_size({"width": 1100, "height": 667})
    page.emulate_media(media=media)
    assert all(each(page, "img", "each.nextElementSibling.offsetLeft >= each.offsetLeft + each.offsetWidth"))


def test_every_file_downloads_from_the_page_alone(page, folder):
    files = {path.name: path.read_bytes() for path in folder.glob("*/*")}
    links = each(page, "a:not([href^='#'])", "[each.download, each.href]")
    assert {name: urlopen(address).read() for name, address in links} == files
    with page.expect_download() as download:
        page.locator("a[download$='.png']").first.click()
    assert download.value.path().read_bytes() == files[download.value.suggested_filename]
    # Base 64 adds a third, and no file is in the page twice.
    assert (folder / "index.html").stat().st_size < 1.5 * sum(map(len, files.values()))


def test_names_link_to_what_they_do(page):
    assert set(each(page, "a[href^='#']", "each.hash.slice(1)")) <= set(each(page, "[id]", "each.id"))
    target = "document.getElementById(each.hash.slice(1)).cells[0].textContent"
    linked = each(page, "a[href*='-strategy-']", f"[each.textContent, {target}]")
    assert all(name == row for name, row in linked)
    dealers = page.locator("section:has(h3[id$='-dealers']) tbody")
    assert dealers.locator("tr").count() == dealers.locator("a").count() > 3


def test_each_heading_and_table_names_its_game(page):
    game = page.locator("h2 code").first.text_content().split()[0]
    titles = each(page, "h3, caption", "each.textContent")
    assert [title for title in titles if game not in title] == []
    assert page.locator("h3").count() == page.locator("nav li").count()


def test_each_grid_of_moves_labels_its_columns_and_has_a_key(page):
    grids = page.locator("table.moves").all()
    assert grids
    for grid in grids:
        assert grid.locator(".across").text_content() == "the dealer's upcard"
        cells = grid.locator("[data-move]").all_text_contents()
        key = grid.locator("xpath=following-sibling::*[1]").locator("b").all_text_contents()
        assert set(key) == {part for cell in cells for part in re.findall(r"[^*]+|\*", cell)}


def test_print_parts_no_sentence_and_strands_no_heading(page):
    page.emulate_media(media="print", color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") == "rgb(255, 255, 255)"
    for height in 250, 259, 277:  # millimetres of a sheet, within its margins
        assert page.evaluate(PARTED_BY_SHEETS, height) == []


def test_a_heat_maps_figures_are_clear_in_the_light_and_in_the_dark(page):
    edges = pd.DataFrame([np.linspace(-0.5, 0.5, 11)])
    axes = figure_of([edge_grid("title", edges, "caption")]).axes[0]
    shades = axes.images[0].to_rgba(edges.to_numpy())[0]
    pairs = [
        [to_hex(text.get_color()), to_hex(shade)] for text, shade in zip(axes.texts, shades, strict=True)
    ]
    papers = set()
    for scheme in "light", "dark":
        page.emulate_media(color_scheme=scheme)
        papers.add(page.evaluate("getComputedStyle(document.body).backgroundColor"))
        assert min(contrast(*(page.evaluate(AS_SHOWN, colour) for colour in pair)) for pair in pairs) > 4.5
    assert len(papers) == 2


def contrast(*colours):
    """As the Web Content Accessibility Guidelines define it."""
    shares = np.array(colours) / 255
    linear = np.where(shares < 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    darker, lighter = sorted(linear @ [0.2126, 0.7152, 0.0722])
    return (lighter + 0.05) / (darker + 0.05)


def test_each_csv_file_names_its_game(folder):
    for path in folder.glob("tables/*"):
        table = pd.read_csv(path)
        assert table.filter(["rules", "game"]).iloc[:, 0].str.match("lab|casino").all(), path.name
        assert ("in_words" in table) == path.stem.endswith(("-rules", "-bias", "-fair"))


@pytest.mark.parametrize("folder", ["a counted shoe"], indirect=True)
def test_a_counter_who_does_as_the_page_says_wins_what_it_says(page, folder):
    """The count and the bets are read off the page, and dealt again."""

    def table(title):
        rows = page.locator(f"table:has(caption:has-text('{title}')) tbody tr").all()
        return dict(row.locator("td").all_text_contents() for row in rows)

    steps, index_plays = table("The steps"), table("The index plays")
    assert "+1 for 2 3 4 5 6; 0 for 7 8 9; -1 for 10 A" in steps["Tags"]
    assert "+3 or more" in steps["Insurance"]
    assert steps["Bankroll"].startswith("Too few games")  # as the verdict says of a thousand
    assert index_plays["hard 16 against 10"] == "stand at 0 or more, or else hit"
    twelve = page.locator(
        "section:has(h3[id$='-card']) table.moves tr:has-text('hard 12') td"
    ).all_text_contents()
    assert twelve[1:7] == ["H*", "H*", "S*", "S*", "S*", "H"]  # basic strategy, against 2 to 7
    stars = page.locator("section:has(h3[id$='-card']) td[data-move]:has-text('*')")
    assert stars.count() == len(index_plays) >= 15

    bets = {level: bet for bet, level in re.findall(r"(\d+) (?:at|from)[a-z ]* ([-+]?\d+)", steps["Bet"])}
    again = sim.count(
        **REPORTS["a counted shoe"], bet=",".join(map(":".join, bets.items())), games=1000, seed=1
    )
    said = table("result in")["the average win in 100 games"]
    assert float(said.split()[0]) == pytest.approx(again.win_per_100[0], abs=0.005)
