import shutil

import pytest

from sitesift.diffing import compare
from sitesift.document import read
from sitesift.model.pages import Page
from sitesift.render.pages import highlighted, safe_page
from sitesift.render.report import report_of

OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
]
PAGE = """<link rel=stylesheet href=/a.css><img src=/a.png onerror="fetch('/ran')" onload="fetch('/ran')">
<script>fetch('/ran')</script><p>First {0}</p><div style="height: 3000px"></div><p>Last {0}</p>"""


@pytest.fixture
def tab():
    playwright = pytest.importorskip("playwright.sync_api")
    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=chromium, args=[*OFFLINE, "--no-first-run"]).new_page()


def test_a_report_steps_through_changes_and_loads_only_what_was_asked_for(tab, site, tmp_path):
    old, new = (read(Page.of_markup(PAGE.format(number), site.url())) for number in (1, 2))
    for remote, loaded in ((False, set()), (True, {"/a.css", "/a.png"})):
        report = tmp_path / f"{remote}.html"
        report.write_text(report_of(old, new, compare(old, new).changes, remote=remote), "utf-8")
        tab.goto(report.as_uri())
        tab.keyboard.press("j")
        assert "Last" in tab.inner_text("li[aria-current]")
        assert all(frame.evaluate("scrollY") > 2000 for frame in tab.frames[1:3])
        assert {request.path for request in site.requests} == loaded


def test_a_shadow_root_is_shown_without_its_hidden_text_and_with_small_icons(tab):
    markup = """<x-card data-sitesift-shadow><svg viewBox="0 0 16 16"></svg><p>Kettle</p>
    <p data-sitesift-style=concealed>Tooltip</p><p data-sitesift-style=concealed>Price {}</p></x-card>"""
    old, new = (read(Page.of_markup(markup.format(number))) for number in (1, 2))
    compared = highlighted(old, new, compare(old, new).changes).new
    for html, shown in (safe_page(new), ["Kettle"]), (compared, ["Kettle", "Price", "2"]):
        tab.set_content(html)
        assert tab.inner_text("body").split() == shown
        assert tab.locator("svg").bounding_box()["height"] < 30
