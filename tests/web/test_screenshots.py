"""Stored screenshots, compared on the screen, by the API and by the command."""

import json

import pytest
from PIL import Image

from sitesift.model.options import WatchOptions
from sitesift.model.outcomes import NewVersion, NewWatch
from sitesift.model.pages import FetchResult, Page
from sitesift.service.internal import store_of
from tests.screenshots import drawing, encoded, with_patch, with_rows
from tests.shop import teapot
from tests.web.helpers import text_of, tree_of
from tests.web.phone import PHONE, expect

OLD = drawing(2400)
NEW = with_rows(with_patch(OLD, (960, 2000, 1200, 2160)), 0, 64)


@pytest.fixture
def watch(service, site):
    """Version 1 has no screenshot, 2 a damaged one, 3 an early release's PNG, and 4 a JPEG."""
    new = service.watches.build(site.url(), WatchOptions())
    images = None, b"\xff\xd8 cut off", encoded(OLD, "PNG"), encoded(NEW)
    fetches = (FetchResult(Page.of_markup(teapot()), new.created_at, screenshot=image) for image in images)
    [(stored, _)] = store_of(service).watches.add(
        [NewWatch(new, tuple(NewVersion(each, {}) for each in fetches))]
    )
    return stored


def test_the_api_and_the_command_give_the_share_and_the_areas(client, cli, watch, tmp_path):
    answer = client.get("/api/v1/watches/1/visual-diff").json()
    assert answer["share"] == pytest.approx((1280 * 64 + 240 * 160) / (1280 * 2464), abs=1e-6)
    assert answer["areas"][1] == {
        "old": {"x": 960, "y": 2000, "width": 240, "height": 160},
        "new": {"x": 960, "y": 2064, "width": 240, "height": 160},
    }
    assert client.get("/api/v1/watches/1/visual-diff?old=1").status_code == 404

    file = tmp_path / "changes.png"
    assert json.loads(cli("compare", 1, "--json", "--screenshots", file).out)["visual"] == answer
    assert cli("compare", 1, "--screenshots", file)[:2] == (
        1,
        f"3.8% of the screenshot changed, in 2 areas: see {file}\n",
    )
    with Image.open(file) as sheet:
        assert sheet.size == (2 * 1280 + 48, 2464 + 32)
    assert cli("compare", 1).status == 0


def test_the_view_says_why_it_cannot_compare(client, watch):
    assert "The older version has no screenshot" in text_of(
        client.get("/watches/1/compare/1/4/visual"), ".empty"
    )
    assert "A screenshot is damaged" in text_of(client.get("/watches/1/compare/2/4/visual"), ".empty")
    assert not tree_of(client.get("/watches/1/compare?old=1&new=1")).select("[value=visual]")


@pytest.mark.parametrize("device", [{"viewport": {"width": 1280, "height": 800}}, {"viewport": PHONE}])
def test_the_slider_follows_keys_and_drags_and_each_area_is_brought_into_view(tab, watch):
    tab.goto("/watches/1/compare?old=3&new=4&view=visual")
    expect(tab.locator(".visual > header")).to_contain_text("3.8% of the screenshot changed Area 1 of 2")
    slider, old = tab.get_by_role("slider"), tab.get_by_role("img", name="Before")
    slider.press("ArrowRight")
    expect(old).to_have_css("clip-path", "inset(0px 49% 0px 0px)")

    box = old.bounding_box()
    tab.mouse.move(box["x"] + box["width"] / 2, box["y"] + 20)
    tab.mouse.down()
    tab.mouse.move(box["x"] + box["width"] / 4, box["y"] + 20)
    tab.mouse.up()
    expect(slider).to_have_value("25")

    slider.press("j")
    expect(tab.locator("#area-position")).to_have_text("Area 2 of 2")
    expect(tab.locator(".outlines .current")).to_be_in_viewport()
    assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
