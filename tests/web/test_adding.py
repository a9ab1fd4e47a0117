"""The Add screen in Chromium, from an empty database up to the first alert."""

import re
from pathlib import Path

import pytest

from sitesift.document.anchors import label_of
from tests import kinds
from tests.sites import Response
from tests.web.helpers import check, look_at, start, submit, text_of

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)

_FIXTURES = Path(__file__).with_name("fixtures")
_OTHER_MENU = ("Shop", "Sale", "Gift cards", "Terms", "Contact")
_HIGHLIGHT = "[data-sitesift-picked]"
_NEWS = "Mill Pottery takes on three more potters"


def alerts(service, site, *pages):
    """Whether each of these versions of the page alerts."""
    raised = []
    for page in pages:
        site["/page"] = page
        raised.append(check(service, service.watches.get(1)).alert)
    return raised


@pytest.fixture
def show(tab, site):
    def preview(page):
        site["/page"] = page
        frame = look_at(tab, site.url("/page"))
        frame.locator(_HIGHLIGHT).first.wait_for()
        return frame

    return preview


@pytest.fixture
def styled_shop(site):
    css = (_FIXTURES / "styled-shop.css").read_text()
    site["/styled-shop.css"] = Response(css, headers={"Content-Type": "text/css"})
    return (_FIXTURES / "styled-shop.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("page", "words", "highlighted", "change", "headline"),
    [
        (kinds.product, "Price €17.49, in stock", ["€17.49"], {"price": "15.00"}, "17.49 → 15.00"),
        (
            kinds.press,
            "6 items: tell me of new ones",
            kinds.RELEASES,
            {"releases": (_NEWS, *kinds.RELEASES)},
            _NEWS,
        ),
        (kinds.terms, "This text, without menus and footer", ["within 14 days"], {"days": 7}, "14 → 7"),
    ],
    ids=["price", "items", "text"],
)
def test_one_click_makes_a_watch_that_ignores_the_menu_and_tells_of_what_matters(
    tab, service, site, show, page, words, highlighted, change, headline
):
    frame = show(page())
    expect(tab.get_by_role("radio", name=words)).to_be_checked()
    expect(frame.locator(_HIGHLIGHT)).to_contain_text(list(highlighted))
    expect(frame.locator(f"{_HIGHLIGHT}:has(nav, footer), :is(nav, footer) {_HIGHLIGHT}")).to_have_count(0)
    start(tab, service)

    assert alerts(service, site, page(menu=_OTHER_MENU), page(menu=_OTHER_MENU, **change)) == [False, True]
    tab.goto("/")
    expect(tab.locator(".unread .headline")).to_contain_text(headline)


def test_the_whole_page_is_one_more_click_and_drops_what_was_picked(tab, service, site, show):
    frame = show(kinds.product())
    frame.locator("#days").click()
    expect(tab.locator("#picks .value")).to_have_text("3 days")
    tab.get_by_label("The whole page").click()
    expect(frame.locator(_HIGHLIGHT)).to_have_count(0)
    start(tab, service)
    assert alerts(service, site, kinds.product(menu=_OTHER_MENU)) == [True]


def test_a_value_is_one_more_click(tab, service, site, show):
    show(kinds.product()).locator("#days").click()
    start(tab, service)
    assert alerts(service, site, kinds.product("9.00"), kinds.product(days=8)) == [False, True]


def test_a_region_is_one_more_click_and_is_stored_as_no_selector(tab, service, site, show):
    show(kinds.press()).locator("#office p").click()
    options = start(tab, service).options
    assert not options.select
    assert [label_of(anchor)[:12] for anchor in options.regions] == ["Press office"]
    assert alerts(service, site, kinds.press(kinds.RELEASES[1:]), kinds.press(hours="ten")) == [False, True]


@pytest.mark.parametrize("point", ["h2 a", "time", "p"])
def test_a_click_anywhere_in_an_item_picks_the_list(tab, service, show, point):
    show(kinds.press()).locator(f"#releases {point}").nth(2).click()
    expect(tab.locator("#picks")).to_contain_text("List of 6 items")
    assert start(tab, service).options.to_json() == {"items": True}


def test_a_list_beside_the_main_one_is_followed_alone(tab, service, site, show):
    frame = show(kinds.press())
    frame.locator("#office p").click()
    frame.locator("#fairs a").first.click()
    expect(tab.locator("#picks li")).to_contain_text(["List of 3 items"])
    expect(frame.locator(_HIGHLIGHT)).to_have_text(list(kinds.FAIRS))
    start(tab, service)
    pages = kinds.press((_NEWS, *kinds.RELEASES)), kinds.press(fairs=("Craft days in the barn", *kinds.FAIRS))
    assert alerts(service, site, *pages) == [False, True]


def test_a_list_may_be_watched_for_any_change_to_its_text(tab, service, site, show):
    show(kinds.press()).locator("#fairs a").first.click()
    tab.locator("#picks select").select_option("text")
    start(tab, service)
    assert alerts(service, site, kinds.press(hours="ten"), kinds.press(fairs=kinds.FAIRS[1:])) == [
        False,
        True,
    ]


def test_a_list_of_clauses_is_watched_for_edits(tab, service, site, show):
    def page(days):
        clauses = ("Pay when you order", f"Return it within {days} days", "Keep the receipt")
        return kinds.terms().replace("</main>", f"<ol><li>{'<li>'.join(clauses)}</ol></main>")

    show(page(14)).get_by_text("Keep the receipt").click()
    expect(tab.locator("#picks select")).to_have_value("text")
    start(tab, service)
    assert alerts(service, site, page(7)) == [True]


def test_a_region_is_picked_narrowed_and_widened_with_the_keyboard_alone(tab, service, site, show):
    frame = show(kinds.terms())
    tab.get_by_role("button", name="Pick a region").press("Enter")
    wider, narrower = (tab.get_by_role("button", name=name) for name in ("Wider", "Narrower"))
    expect(wider).to_be_focused()
    expect(wider).to_be_disabled()
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")
    expect(frame.locator(f"p{_HIGHLIGHT}")).to_be_visible()
    expect(narrower).to_be_focused()
    expect(narrower).to_be_disabled()
    tab.keyboard.press("Shift+Tab")
    tab.keyboard.press("Space")
    expect(frame.locator(f"main{_HIGHLIGHT}")).to_be_visible()
    start(tab, service)
    assert alerts(service, site, kinds.terms(menu=_OTHER_MENU), kinds.terms(7)) == [False, True]


def test_the_keyboard_alone_reaches_a_list_beside_the_text(tab, service, site, show):
    frame = show(kinds.terms())
    for name in ("Pick a region", "Pick a region", "Next", "Narrower"):
        tab.get_by_role("button", name=name).press("Enter")
        expect(tab.locator("#picks button:focus")).to_have_count(1)
    expect(frame.locator(_HIGHLIGHT)).to_have_text(list(kinds.RELEASES))
    expect(tab.locator("#picks .hint")).to_contain_text(f"Related: {kinds.RELEASES[0]}")


def test_a_paragraph_of_a_long_text_is_picked_alone_and_replaces_the_region_around_it(tab, show):
    frame = show(kinds.terms())
    tab.get_by_role("button", name="Pick a region").click()
    expect(tab.locator("#picks .hint")).to_contain_text(["Terms of sale"])
    frame.get_by_text("You may send back").click()
    expect(tab.locator("#picks .hint")).to_have_text([re.compile("^You may send back")])


def test_the_items_that_are_highlighted_are_those_that_are_followed(tab, show):
    groups = "".join(
        f"<li><a href=/{town}>{town}</a><ul>"
        + "".join(f"<li><a href=/{town}/{n}>Shop number {n} in {town}</a></li>" for n in range(4))
        + "</ul></li>"
        for town in ("Leeds", "York", "Hull")
    )
    frame = show(kinds.press().replace("<footer>", f"<footer><ul>{groups}</ul>"))
    frame.get_by_text("York", exact=True).click()
    count = re.search(r"List of (\d+) items", tab.locator("#picks li").inner_text())[1]
    expect(frame.locator(f"footer {_HIGHLIGHT}")).to_have_count(int(count))


def test_new_items_cannot_be_chosen_beside_another_pick(tab, show):
    frame = show(kinds.press())
    frame.locator("#fairs a").first.click()
    tab.locator("#picks select").select_option("text")
    frame.locator("#office p").click()
    expect(tab.locator("#picks option[value=items]")).to_have_js_property("disabled", True)


def test_a_click_on_the_price_keeps_the_value_that_was_picked_before(tab, service, site, show):
    frame = show(kinds.product())
    frame.locator("#days").click()
    frame.locator("#price").click()
    start(tab, service)
    assert alerts(service, site, kinds.product(days=8), kinds.product("9.00", days=8)) == [True, True]


def test_a_limit_that_was_left_empty_is_said_to_be_missing(client, site):
    site["/page"] = kinds.product()
    form = client.post("/add", data={"url": site.url("/page")})
    assert "limit for price is missing" in submit(client, form, "#choices", price_alert="below").text


def test_a_limit_is_kept_when_the_price_or_another_value_is_clicked(tab, service, site, show):
    frame = show(kinds.product())
    tab.get_by_label("When to alert").select_option("below")
    tab.get_by_label("Limit").fill("15")
    frame.locator("#price").click()
    frame.locator("#days").click()
    expect(tab.get_by_label("Price and stock too")).to_be_checked()
    start(tab, service)
    pages = kinds.product("16.00"), kinds.product("16.00", days=8), kinds.product("14.00", days=8)
    assert alerts(service, site, *pages) == [False, True, True]


@pytest.mark.parametrize("name", ["price", "cost"])
@pytest.mark.parametrize("limited", ["value", "price"])
def test_a_price_that_is_clicked_and_ticked_too_keeps_its_limit(tab, service, site, show, name, limited):
    frame = show(kinds.product())
    tab.get_by_text("Value", exact=True).click()
    frame.locator("#price").click()
    tab.get_by_label("Name of the value").fill(name)
    tab.get_by_label("Price and stock too").check()
    tab.locator(f"[name={limited}_alert]").select_option("below")
    tab.locator(f"[name={limited}_limit]").fill("15")
    start(tab, service)
    assert alerts(service, site, kinds.product("16.00"), kinds.product("14.00")) == [False, True]


def test_the_items_of_one_list_are_not_mixed_with_another_region(client, site):
    site["/page"] = kinds.press()
    form = client.post("/add", data={"url": site.url("/page")})
    refusal = submit(client, form, "#choices", region=["#fairs", "#office"], region_alert="items")
    assert "items of one list" in refusal.text


def test_a_first_check_that_fails_is_said_to_have_failed(client, site):
    site["/page"] = kinds.terms()
    form = client.post("/add", data={"url": site.url("/page")})
    site["/page"] = Response("Down", 500)
    assert text_of(submit(client, form, "#choices"), ".flash.warn") == "Added, but its first check failed."


def test_nothing_floats_over_a_styled_page_and_its_parts_can_be_picked(tab, service, site, show, styled_shop):
    frame = show(styled_shop)
    expect(tab.get_by_role("radio", name="Price €89.50, in stock")).to_be_checked()
    expect(frame.locator(_HIGHLIGHT)).to_have_text("€89.50")
    for overlay in (".shade", ".cookies", ".letter", ".chat", ".drawer"):
        expect(frame.locator(overlay)).to_be_hidden()
    expect(frame.locator("#care")).to_have_css("opacity", "1")

    frame.locator("#days").click(force=True)  # An empty link lies over it.
    expect(tab.locator("#picks .value")).to_have_text("3 days")
    frame.locator("footer").evaluate("footer => footer.scrollIntoView()")
    for bar in (".bar", ".offer-strip"):
        assert frame.locator(bar).evaluate("bar => bar.getBoundingClientRect().bottom") < 0
    frame.locator(".card").nth(1).click()
    expect(tab.locator("#picks li")).to_contain_text(["List of 4 items"])
    start(tab, service)
    pages = styled_shop.replace("89", "79"), styled_shop.replace("€9.00", "€7.00")
    assert alerts(service, site, *pages) == [False, True]


@pytest.mark.parametrize(
    "device", [{"viewport": {"width": 375, "height": 667}, "has_touch": True}], ids=["phone"]
)
class TestOnAPhone:
    def test_the_limit_is_in_view_after_a_tap_and_nothing_covers_the_page(
        self, tab, service, show, styled_shop
    ):
        frame = show(styled_shop)
        tab.get_by_label("The whole page").tap()
        tab.get_by_text("More options").tap()
        tab.get_by_label("Pages at most", exact=True).scroll_into_view_if_needed()
        frame.locator("#price span").tap()
        expect(tab.get_by_label("When to alert")).to_be_in_viewport(ratio=1)
        tab.get_by_label("When to alert").select_option("below")
        for part in (tab.get_by_label("Limit"), tab.locator(".viewport"), tab.get_by_text("Start watching")):
            expect(part).to_be_in_viewport(ratio=1)
        page, panel, menu = (
            tab.locator(part).bounding_box() for part in (".viewport", ".panel", ".masthead nav")
        )
        assert page["y"] + page["height"] <= panel["y"] <= menu["y"] - panel["height"]
        tab.get_by_label("Limit").fill("80")
        assert start(tab, service).options.when == "price < 80"

    def test_a_list_is_narrowed_to_an_item_and_widened_past_itself_by_touch(self, tab, show):
        frame = show(kinds.press())
        frame.locator("#fairs a").last.tap()
        for button, text in [
            ("Narrower", kinds.FAIRS[-1]),
            ("Wider", "List of 3"),
            ("Wider", "Region Fairs"),
        ]:
            expect(tab.get_by_role("button", name=button)).to_be_in_viewport(ratio=1)
            tab.get_by_role("button", name=button).tap()
            expect(tab.locator("#picks li")).to_contain_text([text], use_inner_text=True)
        expect(frame.locator(f"section{_HIGHLIGHT}")).to_be_in_viewport()
