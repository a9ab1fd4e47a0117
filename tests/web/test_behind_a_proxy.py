"""In Chromium, with a password, under a sub-path of a reverse proxy."""

from dataclasses import replace
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from sitesift.service import Service
from sitesift.service.internal import store_of
from tests.shop import teapot
from tests.sites import Response, Site
from tests.web.helpers import check, serving_in_background, watch_through

expect = pytest.importorskip("playwright.sync_api").expect

PASSWORD = "correct horse"
PREFIX = "/tools/sift"


def passed_on(request, to):
    """As nginx does by default: without the sub-path, and under the app's own host name."""
    app = HTTPConnection(urlsplit(to).netloc)
    headers = {name: value for name, value in request.headers.items() if name != "host"}
    app.request(request.method, request.path.removeprefix(PREFIX), request.body, headers)
    with app.getresponse() as answer:
        return Response(
            answer.read(), answer.status, {name.title(): text for name, text in answer.getheaders()}
        )


@pytest.fixture
def app_url(service):
    with Site() as proxy:
        settings = replace(service.settings, password=PASSWORD, public_url=proxy.url(PREFIX))
        with serving_in_background(Service(store_of(service), settings, service.clock)) as direct:
            proxy.fallback = lambda request: passed_on(request, direct)
            yield proxy.url(f"{PREFIX}/")
    assert [each.path for each in proxy.requests if not each.path.startswith(f"{PREFIX}/")] == []


def type_in(tab, text):
    tab.keyboard.type(text)
    tab.keyboard.press("Enter")


def tab_to(tab, control):
    """It must be among the next few stops of the Tab key."""
    control.wait_for()
    for _ in range(25):
        if control.evaluate("control => control === document.activeElement"):
            return
        tab.keyboard.press("Tab")
    pytest.fail(f"the Tab key does not reach {control}")


def test_log_in_add_a_price_alert_and_log_out_with_the_keyboard_alone(tab, service, site):
    links = "".join(f'<a href="/{number}">Tea {number}</a>' for number in range(60))
    site["/"] = teapot(head='<link rel="stylesheet" href="/shop.css">', below=links)
    site["/shop.css"] = Response("h1 { color: rgb(1, 2, 3) }", headers={"Content-Type": "text/css"})
    tab.goto("add")
    type_in(tab, "a guess")
    expect(tab.get_by_role("alert").first).to_have_text("That is not the password.")
    expect(tab.get_by_label("Password")).to_be_focused()
    type_in(tab, PASSWORD)
    expect(tab.get_by_label("Address of the page")).to_be_focused()
    tab.wait_for_load_state()
    type_in(tab, site.url())
    expect(tab.frame_locator("iframe[data-ready]").locator("h1")).to_have_css("color", "rgb(1, 2, 3)")
    tab_to(tab, tab.get_by_role("radio", name="60 items"))
    tab.keyboard.press("ArrowDown")
    tab_to(tab, tab.get_by_role("button", name="Start watching"))
    tab.keyboard.press("Enter")
    expect(tab.locator(".figure")).to_have_text(["24.50 EUR", "In stock"])

    tab_to(tab, tab.get_by_role("button", name="Log out"))
    tab.keyboard.press("Enter")
    tab.wait_for_url("**/login")
    tab.goto("watches/1")
    expect(tab.get_by_label("Password")).to_be_visible()


def test_open_an_alert_and_ignore_its_change_with_the_keyboard_alone(tab, service, site):
    def page(viewers):
        return teapot(below=f"<p>{viewers} people are looking at this</p>")

    watch = watch_through(service, site, page(3), page(8))
    tab.goto("")
    type_in(tab, PASSWORD)
    tab.wait_for_url(f"**{PREFIX}/")
    type_in(tab, "j")
    expect(tab.frame_locator("[title=After][data-ready]").locator("ins")).to_have_text("8")
    tab.keyboard.press("i")
    tab_to(tab, tab.get_by_role("button", name="Ignore from now on"))
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("Nothing differs")).to_be_visible()
    site["/teapot"] = page(21)
    assert not check(service, watch).alert
    assert service.events.count_unread() == 0
