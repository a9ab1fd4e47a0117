import asyncio
import re
from contextlib import contextmanager
from dataclasses import replace

import pytest

import sitesift
from sitesift.engine.rendered import FRAME_RETRIES
from sitesift.fetch.browser.renderer import Renderer
from tests.shop import Hook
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
    monitor.add(site.url(), name="new banner", browser=True, **watches["banner"])
    assert alerts(monitor) == {}
    assert alerts(monitor) == {}
    assert [watch.warning for watch in map(monitor.get, watches)] == [None] * 5

    site["/"] = shop(price="12.00", goods=("Green tea", "Black tea", "White tea", "Red tea"))
    site["/"] = site.pages["/"].replace("We use cookies.", "We use cookies, and share them.")
    site["/slots"] = slots("Thursday")
    found = alerts(monitor)
    assert found.keys() == {*watches, "new banner"}
    assert {name for name in found if "share them" in str(news(found[name]))} == {"banner", "new banner"}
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


def test_a_frame_that_fails_is_no_change_unless_it_was_never_read_for_long(monitor, site):
    site["/"], site["/slots"] = shop(), Response("<h1>Oops</h1>", 502)
    with earlier_release():
        monitor.add(site.url(), name="upgraded", browser=True)
        alerts(monitor)
    monitor.add(site.url(), name="long down", browser=True)
    for _ in range(FRAME_RETRIES):
        monitor.check("long down")
    monitor.add(site.url(), name="new", browser=True)
    assert alerts(monitor) == {}

    site["/"], site["/slots"] = shop("Open daily but Monday"), slots()
    found = {name: news(result) for name, result in alerts(monitor).items()}
    assert "Next free appointment: none this month" in " ".join(found.pop("long down"))
    assert found == {"upgraded": ["Open daily but Monday"], "new": ["Open daily but Monday"]}
    assert alerts(monitor) == {}

    for failure in Response("<h1>Oops</h1>", 502), "<title>Error</title><h1>Service Unavailable</h1>":
        site["/slots"] = failure
        [result] = monitor.check("new")
        assert result.status == "unchanged"
        assert result.warning == f"the frame {site.url('/slots')} cannot be read"
    site["/slots"] = slots("Thursday")
    found = [(news(result), result.warning) for result in alerts(monitor).values()]
    assert found == [(["Next free appointment: Thursday"], None)] * 3


def test_lists_stored_earlier_tell_only_of_real_changes(monitor, site):
    def serve(*prices, unit="a tin"):
        site["/"] = "<h1>Teas</h1><ul>" + "".join(
            f"""<li class=item><h2><a href=#{number}>Tea number {number}</a></h2>
            <span class=price>${price}</span>
            <p>Loose leaf <span><template shadowrootmode=open>in {unit}</template></span></p>"""
            for number, price in enumerate(prices)
        )

    def sent():
        assert "pinned" in alerts(monitor)
        return [each.body.decode() for each in site.requests if each.method == "POST"][-1]

    hook = Hook(site)
    serve("4.50", "5.50", "6.50", "7.50")
    rows = [{"name": f"Tea number {n}", "price": f"${n + 4}.50", "packing": "Loose leaf"} for n in (0, 1)]
    wrapper = sitesift.learn(re.sub("<template.*?</template>", "", site.pages["/"]), rows)
    with earlier_release():
        monitor.add(site.url(), name="teas", browser=True, gather=True)
        monitor.add(
            site.url(), name="pinned", browser=True, wrapper=wrapper, against_pinned=True, notify=hook.url
        )
        alerts(monitor)
    monitor._service.history.pin(monitor.versions("pinned")[0])

    serve("4.50", "5.50", "6.50", "7.90")
    [changed] = alerts(monitor)["teas"].items.changed
    assert changed.data["price"] == "$7.90"
    assert alerts(monitor) == {}
    serve("4.50", "5.50", "6.90", "7.90")
    assert set(re.findall(r"Tea number (\d)", sent())) == {"2", "3"}
    serve("4.50", "5.50", "6.90", "7.90", unit="a bag")
    assert "in a bag" in sent()
