import random

import pytest
from PIL import Image, ImageDraw

from sitesift.diffing.visual import (
    Screenshot,
    UnreadableScreenshotError,
    compare_screenshots,
    scoped_screenshots,
)
from sitesift.diffing.visual.areas import MAX_AREAS
from sitesift.diffing.visual.cells import CELL
from sitesift.document.parsed import ParsedPage
from sitesift.model.element_boxes import boxes_in, with_boxes
from sitesift.model.options import Scope
from sitesift.model.pages import Page
from sitesift.model.visual import Rect
from tests.screenshots import drawing, encoded, with_patch, with_rows

PAGE = drawing()


def compared(old, new):
    return compare_screenshots(Screenshot(encoded(old)), Screenshot(encoded(new)))


def test_compression_and_softer_edges_are_no_change():
    softer = Image.blend(PAGE, PAGE.resize((2560, 1600)).resize(PAGE.size, Image.Resampling.BILINEAR), 0.8)
    for other in (encoded(PAGE), encoded(PAGE, quality=50), encoded(PAGE, "PNG"), encoded(softer)):
        diff = compare_screenshots(Screenshot(encoded(PAGE)), Screenshot(other))
        assert (diff.share, diff.areas) == (0, ())


def test_a_replaced_picture_a_pale_background_and_a_new_digit_are_each_outlined():
    old, new = PAGE.copy(), with_patch(with_patch(PAGE, (960, 80, 1200, 240)), (960, 400, 1200, 480), "#eee")
    for image, price in ((old, "7"), (new, "4")):
        ImageDraw.Draw(image).text((1000, 700), price, fill="black", font_size=16)
    diff = compared(old, new)
    picture, background, digit = diff.areas
    assert (picture, background) == ((960, 80, 1200, 240), (960, 400, 1200, 480))
    assert digit.intersection(Rect(992, 696, 1016, 728)) == digit
    assert diff.share == pytest.approx(240 * (160 + 80) / (1280 * 800), abs=0.001)


@pytest.mark.parametrize(("top", "height"), [(0, 53), (0, 64), (296, 101), (800, 37)])
def test_a_banner_is_outlined_and_not_what_it_pushed_down(top, height):
    banner, nothing = Rect(0, top, 1280, top + height), Rect(0, top, 1280, top)
    added, removed = compared(PAGE, taller := with_rows(PAGE, top, height)), compared(taller, PAGE)
    assert (added.areas_in("old"), added.areas_in("new")) == ([nothing], [banner])
    assert (removed.areas_in("old"), removed.areas_in("new")) == ([banner], [nothing])
    assert added.share == removed.share == height / (800 + height)


def test_empty_space_that_grew_is_no_change():
    assert not compared(PAGE, with_rows(PAGE, 296, 45, "white"))


def test_a_column_may_move_beside_one_that_stays():
    main, sidebar = drawing(1600, left=320), drawing(500, seed=1, width=280)
    pushed = with_rows(main, 104, 75)
    for image in (main, pushed):
        image.paste(sidebar)
    [area] = compared(main, pushed).areas_in("new")
    assert area.intersection(Rect(272, 96, 1280, 192)) == area


def test_what_a_banner_pushed_past_the_end_of_the_screenshot_is_not_gone():
    long = drawing(8000, width=400)
    assert compared(long, with_rows(long, 0, 90).crop((0, 0, 400, 8000))).areas == ((0, 0, 400, 90),)


def test_many_small_changes_make_few_areas_that_hold_them_all():
    dotted, chance = PAGE.copy(), random.Random(1)
    dots = [Rect(0, 0, 8, 8).moved(8 * chance.randrange(159), 8 * chance.randrange(99)) for _ in range(90)]
    for dot in dots:
        dotted.paste("red", dot)
    areas = compared(PAGE, dotted).areas
    assert 1 < len(areas) <= MAX_AREAS
    assert all(any(area.intersection(dot) == dot for area in areas) for dot in dots)


@pytest.mark.parametrize(
    ("image", "reason"),
    [
        (b"", "damaged"),
        (b"\x89PNG and so on", "damaged"),
        (encoded(PAGE)[:5000], "damaged"),
        (encoded(PAGE, "PNG")[:5000], "damaged"),
        (encoded(PAGE, "GIF"), "damaged"),
        (encoded(Image.new("1", (15_000, 15_000)), "PNG"), "the limit is 2,000 by 10,000 pixels"),
    ],
    ids=["empty", "no image", "cut JPEG", "cut PNG", "GIF", "huge"],
)
def test_a_damaged_or_huge_image_is_refused(image, reason):
    with pytest.raises(UnreadableScreenshotError, match=reason):
        compare_screenshots(Screenshot(image), Screenshot(encoded(PAGE)))


def test_the_boxes_of_a_long_page_survive_in_a_jpeg_that_still_opens():
    chance = random.Random(1)
    lines = "\n".join(f"0 {top} 9 {chance.randrange(10**9)} div row" for top in range(20_000))
    boxes = boxes_in(image := with_boxes(encoded(PAGE), lines))
    assert (len(boxes), boxes[-1].name, boxes[-1].rect.top) == (20_000, "div row", 19_999)
    assert not compare_screenshots(Screenshot(image), Screenshot(encoded(PAGE)))
    assert boxes_in(image[:200] + bytes(50) + image[250:]) == boxes_in(encoded(PAGE)) == []


def test_a_part_of_a_frame_is_selected_with_its_frame_and_takes_no_other_elements_box():
    markup = "<iframe></iframe><div data-sitesift-frame=/a><p id=in>Framed</p><p>Too</p></div><p>After</p>"
    lines = "0 0 0 0 html\n0 0 0 0 head\n0 0 90 90 body\n0 0 50 50 iframe\n0 50 90 70 p"
    version = ParsedPage(Page.of_markup(markup)), with_boxes(encoded(PAGE), lines)
    [screenshot] = scoped_screenshots([version], Scope(select=("#in",), ignore=("body > p",)))
    assert (screenshot.selected, screenshot.ignored) == (((0, 0, 50, 50),), ((0, 50, 90, 70),))


def test_selectors_find_their_parts_wherever_those_have_moved():
    page = ParsedPage(
        Page.of_markup("<body><p class='advert on'>Buy</p><div id=around><main>Text</main></div>")
    )

    def version(advert_height, image):
        rows = f"{advert_height} 1280 {advert_height + 800}"
        # The advert's class changed before it was measured, and the main part floats.
        lines = f"0 0 0 0 html\n0 0 0 0 head\n0 0 0 0 body\n0 0 1280 {advert_height} p advert off\n"
        lines += f"0 0 1280 0 div around\n0 {rows} main"
        colour = "red" if advert_height > 100 else "black"
        return page, with_boxes(encoded(with_rows(image, 0, advert_height, colour)), lines)

    versions = [version(96, PAGE), version(256, with_patch(PAGE, (960, 80, 1200, 240)))]
    for scope in (Scope(select=("#around",)), Scope(ignore=("//p",))):
        diff = compare_screenshots(*scoped_screenshots(versions, scope))
        assert diff.areas_in("old") == [pytest.approx((960, 176, 1200, 336), abs=CELL)]
        assert diff.areas_in("new") == [pytest.approx((960, 336, 1200, 496), abs=CELL)]
        assert diff.share == pytest.approx(240 * 160 / (1280 * 800), rel=0.06)
    assert compare_screenshots(*scoped_screenshots(versions, Scope(select=("table",)))).is_blank("new")

    without_boxes = scoped_screenshots([(page, encoded(PAGE)), versions[1]], Scope(select=("main",)))
    assert [each.selected for each in without_boxes] == [None, None]
