import asyncio
from contextlib import contextmanager
from dataclasses import replace

import pytest

from sitesift.fetch.browser.renderer import Renderer
from tests.sites import Response

BANNER = """<div role=dialog>We use cookies.
<button onclick="document.cookie = 'no=1'; this.parentNode.remove()">Reject all</button></div>"""


def shop(
    note="Open daily but Sunday", price="10.00", goods=("Green tea", "Black tea", "White tea"), stock="plenty"
):
    items = "".join(
        f"""<li class=item><a href="#{name}">{name}</a> <span class=price>$4.50</span>
        <span><template shadowrootmode=open><b class=stock>{stock} of {name}</b></template></span>"""
        for name in goods
    )
    return f"""<!doctype html><title>Shop</title><main><h1>Tea shop</h1><p>{note}</p>
    <p>Delivery: <span id=fee><b>${price}</b></span></p><ul>{items}</ul>
    <iframe src=/slots></iframe></main>{BANNER}"""


def slots(day="none this month"):
    return f"<title>Slots</title><p class=slot>Next free appointment: {day}</p><a href=/help>Help</a>"


@pytest.fixture
def database(tmp_path):
    return str(tmp_path / "sitesift.db")


@pytest.fixture(autouse=True)
def rendered_once(site, monkeypatch):
    """Chromium renders each state of the site once, however many watches fetch and confirm it."""
    render, known = Renderer.render, {}

    async def remembered(renderer, chain):
        key = str(chain.url), repr(site.pages), bool(chain.expand)
        if key not in known:
            known[key] = asyncio.create_task(render(renderer, chain))
        return known[key].result() if known[key].done() else await known[key]

    monkeypatch.setattr(Renderer, "render", remembered)


@contextmanager
def earlier_release():
    """The browser gives pages as it did before it read frames and dismissed dialogs."""
    render = Renderer.render

    async def unflattened(renderer, chain):
        result = await render(renderer, chain)
        return replace(result, page=result.unflattened, unflattened=None)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Renderer, "render", unflattened)
        yield


def alerts(monitor):
    results = monitor.check(all=True)
    assert [result.error for result in results if result.error] == []
    return {result.name: result for result in results if result.alert}


def news(result):
    return [change.new or change.old for change in result.changes if change.kind == "content"]


def test_watches_stored_earlier_raise_no_alert_for_what_is_newly_read(monitor, site):
    site["/"], site["/slots"], site["/help"] = shop(), slots(), "<h1>Help</h1><p>Ring the bell, and wait."
    watches = {
        "text": {},
        "field": {"fields": {"fee": "$10.00"}},
        "items": {"items": True},
        "site": {"site": True},
        "banner": {"select": ["[role=dialog]"]},
    }
    with earlier_release():
        for name, options in watches.items():
            monitor.add(site.url(), name=name, browser=True, **options)
        alerts(monitor)
    assert alerts(monitor) == {}
    assert alerts(monitor) == {}
    assert [watch.warning for watch in map(monitor.get, watches)] == [None] * 5

    site["/"] = shop(price="12.00", goods=("Green tea", "Black tea", "White tea", "Red tea"))
    site["/slots"] = slots("Thursday")
    found = alerts(monitor)
    assert found.keys() == {"text", "field", "items", "site"}
    assert "Next free appointment: Thursday" in news(found["text"])
    assert found["field"].fields == {"fee": "$12.00"}
    assert (len(found["items"].items.added), found["items"].items.changed) == (1, ())


def test_a_real_change_at_the_upgrade_alerts_and_a_pinned_version_lacks_nothing(monitor, site):
    site["/"], site["/slots"] = shop(), slots()
    with earlier_release():
        monitor.add(site.url(), name="text", browser=True)
        monitor.add(site.url(), name="pinned", browser=True, against_pinned=True, select=["main"])
        alerts(monitor)
    monitor._service.history.pin(monitor.versions("pinned")[0])

    site["/"] = shop("Open daily but Monday")
    assert {name: news(result) for name, result in alerts(monitor).items()} == {
        "text": ["Open daily but Monday"],
        "pinned": ["Open daily but Monday"],
    }
    site["/"] = shop()
    assert alerts(monitor).keys() == {"text"}
    site["/slots"] = slots("Thursday")
    assert alerts(monitor).keys() == {"text", "pinned"}


def test_a_frame_that_fails_is_no_change_and_its_change_meanwhile_is_told(watched, site):
    watched.serve("<h1>Visits</h1><p>Choose a time.</p><iframe src=/slots></iframe>")
    site["/slots"] = slots()
    watched.start(browser=True)
    for failure in Response("<h1>Oops</h1>", 502), "<title>Error</title><h1>Service Unavailable</h1>":
        site["/slots"] = failure
        result = watched.check()
        assert (result.status, result.warning) == (
            "unchanged",
            f"the frame {site.url('/slots')} cannot be read",
        )
    site["/slots"] = slots("Thursday")
    result = watched.check()
    assert (news(result), result.warning) == (["Next free appointment: Thursday"], None)


def test_a_catalogue_stored_earlier_tells_only_of_real_changes(monitor, site):
    def serve(*prices):
        site["/"] = "<h1>Teas</h1><ul>" + "".join(
            f"""<li class=item><h2>Tea number {number}<span><template shadowrootmode=open>
            (organic)</template></span></h2><span class=price>${price}</span>"""
            for number, price in enumerate(prices)
        )

    serve("4.50", "5.50", "6.50", "7.50")
    with earlier_release():
        monitor.add(site.url(), name="teas", browser=True, gather=True)
        alerts(monitor)
    serve("4.50", "5.50", "6.50", "7.90")
    [changed] = alerts(monitor)["teas"].items.changed
    assert changed.data["price"] == "$7.90"
    assert alerts(monitor) == {}
