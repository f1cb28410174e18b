"""On a first start, the baselines play `starter`."""

import csv
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.browser import assert_accessible
from tests.support.waiting import wait_until

BOARD = "/leaderboard/?suite=starter&baselines=only&policy=strict&judge=none&clock=measured"


@pytest.fixture
def board(page):
    wait_until(lambda: "Unranked" not in page.request.get(BOARD, timeout=120_000).text(), 180, interval=1)
    page.goto(BOARD)
    return page


def expect_a_failed_episode(page):
    expect(page).to_have_url(re.compile(r"/episodes/\d+/"))
    expect(page.locator(".status.failed, .status.fail").first).to_be_visible()


def test_a_point_and_a_cell_lead_to_a_failed_episode(board):
    point = board.locator("#failures .scatterlayer .point").first
    point.scroll_into_view_if_needed()
    assert_accessible(board)
    point.hover(force=True)
    expect(board.locator("#failures .plot.opens")).to_be_visible()
    point.click(force=True)
    expect(board).to_have_url(re.compile(r"/episodes/\?.*source="))
    board.locator("tbody a").first.click()
    expect_a_failed_episode(board)
    board.goto(BOARD)
    board.locator("#grid td.bad a").first.click()
    expect_a_failed_episode(board)


def test_a_comparison_leads_to_two_replays_at_the_write_that_differs(board):
    board.goto("/compare/?suite=starter&a=reference&b=careless")
    expect(board.locator("#conclusion")).to_contain_text("careless is worse than reference")
    assert_accessible(board)
    board.get_by_role("link", name="Side by side").first.click()
    expect(board.locator("#parting")).to_be_in_viewport()
    board.mouse.wheel(0, 5000)
    expect(board.locator("thead")).to_contain_text("careless")
    expect(board.locator("thead th").first).to_be_in_viewport()
    assert_accessible(board)
    board.get_by_role("link", name=re.compile("^Replay")).last.click()
    expect_a_failed_episode(board)


def test_a_published_link_reads_on_a_dark_phone_with_no_account(board, open_page, site):
    board.get_by_role("link", name="Export or publish").click()
    board.get_by_role("button", name="Publish").click()
    expect(board).to_have_url(re.compile("/published/"))
    phone = open_page(site, signed_in=False, viewport={"width": 390, "height": 800}, color_scheme="dark")
    phone.goto(board.url)
    expect(phone.locator("#scores td.interval").first).to_be_in_viewport(ratio=1)
    swatch = phone.locator("#scores circle").first.evaluate("circle => getComputedStyle(circle).fill")
    expect(phone.locator("#profile .scatterlayer .point").first).to_have_css("fill", swatch)
    assert phone.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_a_chart_fits_a_phone_and_is_saved_for_paper(board, open_page, site):
    phone = open_page(site, viewport={"width": 360, "height": 800}, color_scheme="dark")
    phone.goto(BOARD)
    chart = phone.locator("#profile")
    assert chart.locator(".nsewdrag").bounding_box()["height"] > 240
    names = chart.locator(".legend button").all_text_contents()
    saved = {}
    for kind in ("SVG", "CSV"):
        with phone.expect_download() as download:
            chart.get_by_role("button", name=kind).click()
        saved[kind] = download.value.path().read_text("utf-8-sig")
    svg = ElementTree.fromstring(saved["SVG"])
    assert {*names, "pass@1"} <= set(svg.itertext())
    assert svg.find("{*}rect").get("fill") == "#ffffff"
    assert {row["Agent"] for row in csv.DictReader(saved["CSV"].splitlines())} == set(names)
    chart.locator(".legend button").first.click()
    expect(chart.locator(".scatterlayer .trace")).to_have_count(1)
    expect(phone.locator("#grid tbody .remark").first).to_be_visible()
    phone.goto("/compare/?suite=starter&a=reference&b=careless")
    scores = phone.locator("#differences tr.selected")
    scores.locator("th").scroll_into_view_if_needed()
    for cell in scores.locator("td").all()[:3]:
        expect(cell).to_be_in_viewport(ratio=0.9)
