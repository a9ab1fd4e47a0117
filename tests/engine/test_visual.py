"""`--visual`, in a real browser."""

import itertools
import json
import sys

import pytest

from sitesift.errors import InputError
from sitesift.model.element_boxes import boxes_in
from sitesift.service import Retention, Service
from tests.sites import Response
from tests.web.regions import anchor_in

pytestmark = pytest.mark.parametrize("database", ["sqlite"], indirect=True)  # A browser is slow.

PAGE = """<!doctype html><title>Gallery</title><style>body {{margin: 0}} img {{display: block}}
@keyframes turn {{to {{rotate: 360deg}}}}</style>
<h1 style="height: 104px; margin: 0">The picture of the week</h1><p style="height: 40px; margin: 0">{text}</p>
<img id=main src=/main.svg width=640 height=200><img class=advert src=/advert.svg width=640 height=200>
<div style="width: 200px; height: 50px; background: teal; animation: turn 1s infinite"></div>{more}"""


def page(text="Chosen by our readers.", more=""):
    return PAGE.format(text=text, more=more)


def bar(width, colour="navy"):
    """200 pixels high, so each 64 pixels of its width are 1.25% of a screenshot of the usual size."""
    rect = f'<rect width="{width}" height="200" fill="{colour}"/>'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="200">{rect}</svg>'
    return Response(svg, headers={"Content-Type": "image/svg+xml"})


@pytest.fixture
def environment(environment, monkeypatch):
    monkeypatch.setenv("SITESIFT_PUBLIC_URL", "http://127.0.0.1:8000")


@pytest.fixture
def gallery(watched, site):
    site["/main.svg"] = site["/advert.svg"] = bar(64)
    watched.serve(page())
    return watched


def test_small_steps_of_an_image_add_up_to_one_alert_that_links_to_the_visual_view(
    gallery, site, cli, database, monkeypatch
):
    site["/events"] = ""
    first = gallery.start(browser=True, visual="2", notify=site.url("/events"))
    assert (first.status, gallery.watch.options.visual) == ("first", "2%")
    site["/main.svg"] = bar(128)
    assert not gallery.check(page().replace("<h1", "<h1 data-build=2 class=new")).alert  # It is stored.

    site["/main.svg"] = bar(192)
    result = gallery.check()
    newest, stored_between, oldest = gallery.monitor.versions(gallery.id)
    assert newest.hashes["bytes"] == stored_between.hashes["bytes"]
    assert (result.alert, result.kinds, result.changes) == (True, (), ())
    assert result.summary == "2.5% of the screenshot changed"
    assert result.to_json()["visual"] == {"share": 0.025, "old_version_id": oldest.id}
    [event] = json.loads(site.hits("/events")[0].body)["events"]
    assert event["visual"] == result.to_json()["visual"]
    assert event["link"].endswith(f"/compare?old={oldest.id}&new={newest.id}&view=visual")
    assert gallery.monitor.history(gallery.id)[0].visual.old_version_id == oldest.id
    assert gallery.check().status == "unchanged"

    monkeypatch.setenv("SITESIFT_DB", str(database))
    assert "2.5% of the screenshot changed: to see it" in cli("compare", gallery.id).err.splitlines()[-1]
    with Service.open() as service:
        names = [box.name for box in boxes_in(service.history.screenshot(newest))]
    assert names[-5:] == ["h1 new", "p", "img main", "img advert", "div"]  # No text, and no other attribute.


def test_a_carousel_stays_quiet_and_hides_no_change_beside_it(gallery, site):
    colours = itertools.cycle(["red", "green", "blue"])
    site["/advert.svg"] = lambda _: bar(640, next(colours))
    gallery.start(browser=True, visual="2%")
    assert (gallery.check().status, gallery.fetches) == ("unchanged", 3)

    site["/main.svg"] = bar(640)
    result = gallery.check()
    assert result.alert
    assert result.visual.share == pytest.approx(576 * 200 / (1280 * 800), abs=0.01)

    gallery.edit(ignore=".advert")
    gallery.check()
    site["/main.svg"], before = bar(64), gallery.fetches
    assert (gallery.check().alert, gallery.fetches - before) == (True, 2)


def test_a_pointed_region_counts_from_its_screenshot_past_a_page_handed_in_and_pruning(
    gallery, site, database
):
    gallery.start(browser=True, visual="15%", regions=[anchor_in(page(), "#main")])
    site["/main.svg"], site["/advert.svg"] = bar(128), bar(640, "red")
    result = gallery.check()
    assert (result.status, result.warning) == ("unchanged", None)

    handed_in = gallery.monitor.check_page(gallery.id, page().replace("id=main", "id=main alt=Owl"))
    assert (handed_in.visual, handed_in.warning) == (None, "no screenshot could be taken of the page")
    with Service.open(database) as service:
        service.maintenance.prune(Retention(versions=1, days=0))
    without_screenshot, first = gallery.monitor.versions(gallery.id)
    assert not without_screenshot.has_screenshot

    site["/main.svg"] = bar(192)
    result = gallery.check()
    assert (result.visual, result.warning) == ((pytest.approx(0.2, abs=0.02), first.id), None)


def test_a_change_that_a_language_model_sets_aside_leaves_the_small_steps(chat, gallery, site):
    gallery.start(browser=True, visual="2%", about="refunds")
    site["/main.svg"] = bar(128)
    assert gallery.check(page("Chosen by our staff.")).llm.set_aside
    site["/main.svg"] = bar(192)
    assert gallery.check().alert
    assert (len(chat.bodies), gallery.check().status) == (1, "unchanged")


def test_turning_it_on_is_quiet_and_only_the_scope_counts(gallery, site):
    far = '<div style="height: 5000px"></div><img loading=lazy src=/far.svg width=640 height=200>'
    gallery.serve(page(more=far))
    site["/far.svg"] = bar(64)
    gallery.start(browser=True)
    site["/main.svg"] = bar(640)
    gallery.edit(visual="10%", select="img", ignore="//img[@class='advert']")
    assert not gallery.check().alert

    site["/advert.svg"] = bar(640, "red")
    result = gallery.check()
    assert (result.status, result.warning) == ("unchanged", None)

    site["/far.svg"] = bar(384)
    assert gallery.check().visual.share == pytest.approx(0.25, abs=0.02)

    site["/advert.svg"] = bar(640, "green")
    gallery.edit(ignore=None)
    assert gallery.alerts(2) == 0


def test_a_watch_says_when_it_cannot_compare(gallery, monkeypatch):
    gallery.serve(Response('{"a": 1}', headers={"Content-Type": "application/json"}))
    assert gallery.start(browser=True, visual="2%").warning == "no screenshot could be taken of the page"
    monkeypatch.setitem(sys.modules, "PIL", None)
    assert gallery.check().error.endswith("pip install 'sitesift[browser]'")


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"visual": "2%", "browser": False}, "add --browser"),
        ({"visual": "a lot"}, "such as 2%"),
        ({"visual": "101%"}, "from 0% to 100%"),
        ({"visual": "-1"}, "from 0% to 100%"),
        ({"visual": "2%", "site": True}, "is for one page"),
        ({"visual": "2%", "items": True}, "is for one page"),
        ({"visual": "2%", "against_pinned": True}, "leave out --against-pinned"),
    ],
)
def test_it_is_refused_where_it_makes_no_sense(watched, options, advice):
    with pytest.raises(InputError, match=advice):
        watched.monitor.add(watched.url, **{"browser": True} | options)
