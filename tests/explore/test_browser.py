"""The page in real Chromium, opened from disk. With LAKELINT_NEEDS_BROWSER, none is skipped."""

import os
from itertools import combinations, count

import pytest

from lakelint.report.explore import render
from tests.explore.pages import MARKUP, SHOP, browser_path, hub, launched
from tests.explore.test_lineage import lineage_of
from tests.logic.edits import replaced, shop

if not os.environ.get("LAKELINT_NEEDS_BROWSER"):
    pytest.importorskip("playwright", reason="Playwright is not installed")
    if not browser_path():
        pytest.skip("Chromium is neither on the PATH nor in CHROMIUM", allow_module_level=True)

from playwright.sync_api import expect, sync_playwright

PATIENCE = 30_000  # Milliseconds. Only a failing test waits so long.
AMOUNT = "#table=stg_orders&column=amount"


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield launched(playwright)


@pytest.fixture
def opened(browser, tmp_path):
    """Opens a project's page. Any error, message or request of the page fails the test."""
    pages, noise, numbers = [], [], count()

    def open_page(head=SHOP, address="", base=None, **options):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_text(render(lineage_of(head, base), "shop"), "utf-8")
        pages.append(page := browser.new_page(**options))
        page.on("console", lambda message: noise.append(message.text))
        page.on("pageerror", noise.append)
        page.on("request", lambda asked: asked.url.startswith(path.as_uri()) or noise.append(asked))
        page.goto(path.as_uri() + address)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert noise == []


def labels(page):
    return page.locator(".card .label")


def card(page, label):
    return page.locator(".card", has=page.get_by_text(label, exact=True))


def test_a_search_by_keyboard_leads_to_a_column_and_back_returns(opened):
    page = opened()
    page.keyboard.press("/")
    page.keyboard.type("amou")
    expect(page.locator("#results .name")).to_have_text(["stg_orders.amount", "paid.amount"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_title("paid.amount · shop")
    expect(labels(page)).to_have_text(["raw.a", "stg_orders", "paid", "revenue", "exposure board"])

    page.keyboard.press("/")
    page.keyboard.type("stg amou")
    expect(page.locator("#results .name")).to_have_text(["stg_orders.amount"])
    page.keyboard.type("zzz")
    expect(page.locator("#results")).to_have_text("No table or column matches.")
    page.go_back()
    expect(page.locator("h1")).to_have_text("shop")


def test_a_link_opens_a_column_with_its_details(opened):
    page = opened(address=AMOUNT)
    for detail in (
        "In euros.",
        "not_null",
        "cents / 100",
        "models/stg_orders.sql:1",
        "raw.a.cents",
    ):
        expect(page.locator("#panel")).to_contain_text(detail)
    page.evaluate("location.hash = 'table=stg_orders&column=email'")
    expect(page.locator("#panel")).to_contain_text("Tagged as personal")
    page.evaluate("location.hash = 'table=stg_orders&column=gone&open=x&up=%&down=3.y'")
    expect(page.locator("#panel")).to_contain_text("This page has no stg_orders.gone.")


def test_each_kind_of_line_looks_different_even_without_colour(opened):
    page = opened(address=AMOUNT)
    looks = """() => [...document.querySelectorAll('#lines .line')].map((line) => {
        const { strokeWidth, strokeDasharray } = getComputedStyle(line);
        return [line.classList[1], strokeWidth + strokeDasharray];
    })"""
    found = dict(page.evaluate(looks))
    page.evaluate("location.hash = 'table=stg_orders&column=status'")
    expect(page.locator("#legend")).to_contain_text("filter")
    found |= dict(page.evaluate(looks))
    assert set(found) == {"copy", "derive", "filter", "doubt"} and len(set(found.values())) == 4


def test_expanding_and_folding_are_in_the_address(opened):
    page = opened(address=AMOUNT)
    page.get_by_label("Show all columns of paid").click()
    expect(card(page, "paid").locator(".row")).to_have_count(4)
    page.get_by_label("Hide the readers of paid").press("Enter")
    expect(labels(page)).to_have_text(["raw.a", "stg_orders", "paid"])
    expect(page.get_by_label("Show more readers of paid")).to_be_focused()
    page.reload()
    expect(card(page, "paid").locator(".row")).to_have_count(4)
    expect(labels(page)).to_have_count(3)
    page.get_by_label("Show more readers of paid").click()
    expect(labels(page)).to_have_count(5)


def test_the_diagram_pans_zooms_and_is_walked_by_keyboard(opened):
    page = opened(address=AMOUNT)
    row = card(page, "paid").locator(".row")
    start = row.bounding_box()
    page.mouse.move(start["x"] + 20, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(start["x"] + 20, start["y"] + 105, steps=4)
    page.mouse.up()
    assert row.bounding_box()["y"] == pytest.approx(start["y"] + 100, abs=1)
    assert page.url.endswith(AMOUNT)  # A drag picks nothing.
    page.keyboard.press("+")
    assert row.bounding_box()["width"] == pytest.approx(start["width"] * 1.25, abs=1)

    page.locator(".row[aria-current]").focus()
    page.keyboard.press("ArrowRight")
    expect(row).to_be_focused()
    page.keyboard.press("Enter")
    expect(page).to_have_title("paid.amount · shop")


def test_with_a_base_it_opens_on_the_change(opened):
    head = replaced(SHOP, ", cast(cents / 100 as int) as amount", "")
    page = opened(replaced(head, "= 'paid'", "= 'sent'"), base=SHOP)
    expect(page.locator(".entry .badge").first).to_have_text("Breaking")
    expect(page.locator(".entry ins")).to_contain_text("'sent'")
    expect(page.locator(".row[aria-current]")).to_have_text("amountRemoved")
    expect(card(page, "revenue").locator(".row")).to_contain_text("Breaks")
    expect(card(page, "raw.a")).to_have_count(0)
    page.locator(".entry").first.click()
    expect(page.locator("#panel")).to_contain_text("not_null test of stg_orders.amount")
    expect(opened(base=SHOP).locator("h1")).to_have_text("No table changes")


def test_markup_in_names_and_descriptions_stays_text(opened, browser):
    page = opened(address="#table=odd")
    expect(page.locator(".description")).to_have_text(MARKUP)
    page.locator("#panel .column").click()
    expect(page.locator("h1")).to_have_text("</script><i>&x")
    page.reload()
    expect(page).to_have_title("odd.</script><i>&x · shop")
    assert page.locator("img, i").count() == 0
    with browser.new_page() as other, pytest.raises(Exception, match="TrustedHTML"):
        other.goto(page.url)  # The policy would stop a script that went wrong.
        other.evaluate("document.body.innerHTML = '<i>'")


def test_a_table_with_500_readers_stays_readable(opened):
    page = opened(hub(500), "#table=hub")
    expect(labels(page)).to_have_count(9)
    for each in page.locator(".card").all():
        expect(each).to_be_in_viewport(ratio=0.99)
    assert labels(page).first.bounding_box()["height"] >= 13
    expect(page.get_by_label("Show more readers of hub")).to_have_text("+492")
    page.get_by_label("Show more readers of hub").click()
    expect(labels(page)).to_have_count(19)
    places = "(cards) => cards.map((each) => each.getBoundingClientRect().toJSON())"
    for a, b in combinations(page.locator(".card").evaluate_all(places), 2):
        assert a["right"] <= b["left"] or a["bottom"] <= b["top"]
    page.get_by_label("Filter: Read by").fill("499")
    page.locator("#panel .item", has_text="reader_499").click()
    expect(labels(page)).to_have_text(["hub", "reader_499"])


def test_a_cycle_and_an_empty_checkout_are_shown(opened):
    cycle = {"x": "select id from @z", "y": "select id from @x", "z": "select id from @y"}
    expect(labels(opened(shop(cycle), "#table=x&column=id"))).to_have_count(3)
    expect(opened({"a.txt": ""}).locator("#panel")).to_contain_text("No table was found")


def test_a_dark_and_narrow_window(opened):
    page = opened(address=AMOUNT, color_scheme="dark", viewport={"width": 360, "height": 700})
    for part in ("#search", "h1", ".picked", "#zoom"):
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("#panel")).to_have_css("background-color", "rgb(22, 28, 38)")
    page.locator("#theme").click()
    expect(page.locator("#panel")).to_have_css("background-color", "rgb(255, 255, 255)")
