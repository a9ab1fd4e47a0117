from threading import Event

import pytest

from sitesift.web.wrapper_drafts import MAX_DRAFT_BYTES
from tests.shop import teapot
from tests.sites import Response
from tests.web.helpers import check, look_at, start, watch_through

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=15_000)


def drag(tab, from_x, to_x, y):
    """Playwright's own drag waits on a timer in each frame, which never fires where scripts are off."""
    devtools = tab.context.new_cdp_session(tab)
    for step, x in [
        ("mousePressed", from_x),
        ("mouseMoved", to_x + 20),
        ("mouseMoved", to_x),
        ("mouseReleased", to_x),
    ]:
        devtools.send(
            "Input.dispatchMouseEvent", {"type": step, "x": x, "y": y, "button": "left", "clickCount": 1}
        )


def test_add_by_clicking_then_a_change_then_ignore_it_and_no_further_alert(tab, service, site):
    def page(viewers, price="24.50"):
        return teapot(price, below=f"<p>{viewers} people are looking at this</p>")

    site["/teapot"] = page(3)
    frame = look_at(tab, site.url("/teapot"))
    tab.get_by_text("Region", exact=True).click()
    frame.get_by_role("heading").click()
    watch = start(tab, service)
    assert len(watch.options.regions) == 1

    site["/teapot"] = page(8)
    tab.get_by_role("button", name="Check now").click()
    expect(tab.locator(".flash")).to_contain_text("3 → 8 people")
    tab.get_by_role("link", name="Inbox").click()
    tab.locator(".unread .headline a").click()
    expect(tab.frame_locator("[title=Before]").locator("del")).to_have_text("3")
    tab.frame_locator("[title=After][data-ready]").locator("ins").click()
    tab.locator("#bubble").get_by_text("Ignore this").click()
    expect(tab.locator(".replay")).to_contain_text("would have silenced")
    expect(tab.locator(".replay li")).to_contain_text("3 → 8 people")
    tab.get_by_role("button", name="Ignore from now on").click()
    expect(tab.get_by_text("Nothing differs")).to_be_visible()

    site["/teapot"] = page(21)
    assert not check(service, watch).alert
    assert service.events.count_unread() == 0
    site["/teapot"] = page(22, "19.60")
    assert check(service, watch).alert


def test_words_are_dragged_over_a_split_price_is_clicked_whole_and_a_limit_is_set(tab, service, site):
    site["/"] = teapot(
        below="<p id=ship>Ships within 3 days</p><p>Tin <span><sup>$</sup><b>7</b><sup>.25</sup></span></p>"
    )
    frame = look_at(tab, site.url())
    box = frame.locator("#ship").bounding_box()
    drag(tab, box["x"] + 400, box["x"] + 1, box["y"] + 8)
    frame.locator("b").click()
    expect(tab.locator("#picks .value")).to_have_text(["Ships within 3 days", "$7.25"])

    tab.get_by_role("button", name="Remove").first.click()
    tab.locator("#picks select").select_option("below")
    tab.get_by_role("button", name="Start watching").click()
    expect(tab.locator("[data-error]")).to_contain_text("give a plain number")
    tab.locator("#picks").get_by_label("Limit").fill("5")
    watch = start(tab, service)
    assert (watch.fields, watch.options.when) == ({"price": "$7.25"}, "price < 5")


def test_keys_step_through_changes_kinds_are_filtered_and_the_sides_scroll_together(tab, service, site):
    filler = "".join(f"<p>Line {number} stays as it is.</p>" for number in range(120))
    old, new = (
        teapot(price, below=f"{filler}<p>Ships in {days} days</p>{filler}{script}")
        for price, days, script in [("24.50", 3, ""), ("19.60", 9, "<script>go()</script>")]
    )
    watch_through(service, site, old, new)
    tab.goto("/watches/1/compare")
    before, after = (tab.frame_locator(f"[title={side}][data-ready]") for side in ("Before", "After"))
    expect(tab.locator("#position")).to_have_text("Change 1 of 2")
    tab.keyboard.press("j")
    expect(before.locator(".sitesift-current")).to_have_text("3")
    expect(after.locator(".sitesift-current")).to_be_in_viewport()

    after.locator(".sitesift-current").hover()
    tab.mouse.wheel(0, -20_000)
    expect(before.get_by_role("heading")).to_be_in_viewport()
    tab.get_by_label("behavioral").check()
    expect(tab.locator("#position")).to_have_text("Change 2 of 3")
    tab.keyboard.press("2")
    expect(tab.frame_locator("[title=Merged]").locator("del, ins")).to_have_text(["24.50", "19.60", "3", "9"])


def test_watches_are_searched_as_one_types_and_deleted_after_a_question(tab, service, site):
    for name in ("Teapot", "Kettle"):
        watch_through(service, site, teapot(), path=f"/{name}", name=name)
    tab.goto("/watches")
    tab.get_by_label("Search").fill("kett")
    expect(tab.locator(".watches b")).to_have_text(["Kettle"])
    tab.get_by_label("Choose all on this page").check()
    tab.once("dialog", lambda question: question.accept())
    tab.get_by_role("button", name="Delete").click()
    expect(tab.locator(".flash")).to_have_text("Deleted “Kettle”.")
    assert [watch.name for watch in service.watches.search()] == ["Teapot"]


def test_a_page_full_of_scripts_and_handlers_runs_none_of_them(tab, service, site):
    run = f"top.ran=1;new Image().src='{site.url('/ran')}'"
    site["/script.js"] = Response(run, headers={"Content-Type": "text/javascript"})
    site["/picture.svg"] = Response(
        f'<svg xmlns="http://www.w3.org/2000/svg" onload="{run}"><script>{run}</script></svg>',
        headers={"Content-Type": "image/svg+xml"},
    )
    tricks = f"""<script>{run}</script><script src="/script.js"></script><img src="/missing" onerror="{run}">
        <img src="/picture.svg"><svg onload="{run}"><script>{run}</script></svg>
        <object data="/picture.svg"></object>
        <iframe srcdoc="<script>{run}</script>"></iframe>
        <details open ontoggle="{run}"><summary>More</summary></details>
        <meta http-equiv="refresh" content="2;url=/ran"><base href="/" target="_top">
        <a class="bait" href="javascript:{run}" onmouseover="{run}">A link</a>
        <form action="/ran"><input autofocus onfocus="{run}">
        <button class="bait" onclick="{run}">A button</button></form>
        <p class="bait" hx-get="/ran" hx-on:click="{run}">&lt;img src=x onerror="{run}"&gt;</p>"""

    def provoke(frame):
        expect(frame.locator(".bait")).to_have_count(3)
        expect(frame.locator("meta[http-equiv=refresh i]")).to_have_count(0)
        for bait in frame.locator(".bait").all():
            bait.click(position={"x": 3, "y": 3})
        assert tab.evaluate("window.ran") is None

    site["/teapot"] = teapot(below=tricks)
    provoke(look_at(tab, site.url("/teapot")))
    watch_through(service, site, teapot(), teapot(below=tricks))
    tab.goto("/watches/1/versions/2")
    provoke(tab.frame_locator("iframe[data-ready]"))
    tab.goto("/watches/1/compare?view=merged")
    expect(tab.frame_locator("[title=Merged][data-ready]").locator(".bait")).to_have_count(3)
    assert tab.evaluate("window.ran") is None
    assert site.hits("/picture.svg")
    assert not site.hits("/ran") + site.hits("/script.js")


def test_no_screen_is_wider_than_a_phone(tab, service, site):
    name = "A teapot with a name far too long for any phone " + "x" * 80
    watch_through(
        service,
        site,
        teapot(),
        teapot("19.60"),
        price=True,
        name=name,
        tags=["kitchen " * 6],
        ignore=["#" + "y" * 90],
    )
    tab.set_viewport_size({"width": 360, "height": 700})
    for screen in (
        "",
        "add",
        "watches",
        "settings",
        "watches/1",
        "watches/1/edit",
        "watches/1/compare",
        "watches/1/versions/1",
    ):
        tab.goto(f"/{screen}")
        assert tab.evaluate("document.documentElement.scrollWidth") == 360, screen


def test_a_page_that_a_script_builds_is_loaded_in_a_browser_and_then_picked_from(tab, service, site):
    site["/"] = f"<title>Shop</title><body><script>document.write({teapot()!r})</script>"
    look_at(tab, site.url())
    tab.get_by_role("button", name="Load it in a browser").click()
    tab.frame_locator("iframe[data-ready]").get_by_text("24.50").click(timeout=60_000)
    watch = start(tab, service)
    assert watch.options.browser
    assert check(service, watch).fields == {"price": "24.50"}


def test_an_upload_past_the_limit_is_refused_in_its_form(tab):
    tab.goto("/extract")
    big = {"name": "big.html", "mimeType": "text/html", "buffer": b" " * (MAX_DRAFT_BYTES + 1)}
    tab.locator("[type=file]").set_input_files([big])
    tab.locator("form:has([type=file]) .primary").click()
    expect(tab.locator("[data-error]").first).to_contain_text("over the 30 MB that sitesift takes here")


def test_a_frame_says_that_it_is_loading_until_its_style_sheet_is_in(tab, site):
    def slow_sheet(request):
        sent.wait(7)
        return Response("h1 { color: red }", headers={"Content-Type": "text/css"})

    sent = Event()
    site["/"], site["/slow.css"] = teapot(head='<link rel="stylesheet" href="/slow.css">'), slow_sheet
    look_at(tab, site.url())
    frame = tab.locator("iframe[data-ready]")
    expect(frame).to_have_css("background-color", "rgba(0, 0, 0, 0)")  # The notice is behind it.
    sent.set()
    expect(frame).to_have_css("background-color", "rgb(255, 255, 255)")
