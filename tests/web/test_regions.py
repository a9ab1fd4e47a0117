"""Regions and ignores that were pointed at, from the click to the checks after a redesign."""

import pytest

from sitesift.errors import InputError
from sitesift.web.comparisons import Comparisons
from sitesift.web.picker.ignoring import ignores_for
from tests import kinds
from tests.shop import teapot
from tests.web.helpers import submit, text_of, watch_through
from tests.web.regions import advised, alerts, anchor_in

expect = pytest.importorskip("playwright.sync_api").expect

RECALL = "<div><h3>Recall</h3><p>Stop using this teapot at once.</p></div>"
TEASERS = [
    ("Seven green teas", "From the hills of Uji to your cup."),
    ("Why clay breathes", "A potter explains her craft."),
    ("Iced in summer", "Three recipes that take no time."),
    ("The right water", "Soft is better, and here is why."),
]
NEWS = [
    "A new kiln is lit",
    "Prices for spring",
    "We open on Sundays",
    "Tea tasting in May",
    "Our tenth year",
]


def teaser(number, blurb=None):
    title, own_blurb = TEASERS[number]
    return f"<div><h3>Read on</h3><p><a href=/{number}>{title}</a></p><p>{blurb or own_blurb}</p></div>"


def news(first=1, last=None):
    items = "".join(f"<li><a href='/{at}'>{NEWS[at]}</a></li>" for at in range(first, last or len(NEWS)))
    return f"<div><ul>{items}</ul></div>"


def test_an_ignored_teaser_stays_quiet_and_hides_no_notice_that_takes_its_place(tab, service, site):
    watch = watch_through(service, site, *(teapot(below=teaser(number)) for number in (0, 1)))
    tab.goto("/watches/1/compare")
    tab.frame_locator("[title=After][data-ready]").locator("ins").first.click()
    tab.locator("#bubble").get_by_text("Ignore this").click()
    expect(tab.locator("label:has([name=way]:checked)")).to_contain_text("Read on Why clay breathes A potter")
    expect(tab.locator(".replay")).to_contain_text("would have silenced the last alert")
    tab.get_by_role("button", name="Ignore from now on").click()
    expect(tab.get_by_text("Nothing differs")).to_be_visible()

    assert alerts(service, site, watch, teapot(below=teaser(2))) is None
    assert "Stop using this teapot" in alerts(service, site, watch, teapot(below=RECALL + teaser(3)))
    assert alerts(service, site, watch, teapot(below=RECALL + teaser(0))) is None
    assert "twice" in alerts(service, site, watch, teapot(below=RECALL.replace("at once", "twice")))

    tab.goto("/watches/1")
    expect(tab.locator(".rows")).to_contain_text("“Read on Why clay breathes A potter explains her craft.”")
    expect(tab.locator(".rows")).to_contain_text("so it hides nothing")
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator(".flash")).to_contain_text("count again")
    assert service.watches.get(1).options.ignore_regions == ()


@pytest.mark.parametrize("items", [False, True])
def test_a_region_outlives_an_inserted_div(service, site, items):
    region = anchor_in(teapot(below=news()), "main > div")
    watch = watch_through(service, site, teapot(below=news()), regions=[region], items=items)
    assert alerts(service, site, watch, teapot(below=RECALL + news())) is None
    assert NEWS[0] in alerts(service, site, watch, teapot(below=f"{RECALL}<div>{news(0)}</div>"))


@pytest.mark.parametrize("items", [False, True])
def test_a_region_that_is_gone_is_named_by_its_text_and_is_taken_up_again(service, site, items):
    region = anchor_in(teapot(below=news()), "main > div")
    watch = watch_through(service, site, teapot(below=news()), regions=[region], items=items)
    told = [alerts(service, site, watch, teapot(below=RECALL)) for _ in range(3)]
    assert "Recall" not in str(told)
    [note] = service.events.search(watch_id=watch.id, types=["note"])
    assert note.summary.startswith("the region “Prices for spring We open")
    assert NEWS[0] in alerts(service, site, watch, teapot(below=news(0)))
    assert service.watches.get(watch).warning is None


def test_a_region_of_unlike_items_is_not_one_item(service, site):
    def page(*more):
        items = ("<b>Closed</b> on <i>Monday</i>", "<a href=/map>Map</a>", "Parking is free", *more)
        return kinds.terms().replace("<footer>", f"<footer><ul id=notes><li>{'<li>'.join(items)}</ul>")

    watch = watch_through(service, site, page(), regions=[anchor_in(page(), "#notes")], items=True)
    assert alerts(service, site, watch, page("Dogs are welcome")) == "New: Dogs are welcome"


@pytest.mark.parametrize("empty", ["No news just now", "<p>No news just now</p>"])
def test_the_words_for_an_empty_list_are_no_new_item(service, site, empty):
    def page(content):
        return teapot(below=f"<div id=news>{content}</div>")

    def cards(titles):
        return page("".join(f"<div><a href='/{NEWS.index(each)}'>{each}</a></div>" for each in titles))

    watch = watch_through(
        service, site, cards(NEWS[1:]), regions=[anchor_in(cards(NEWS[1:]), "#news")], items=True
    )
    assert alerts(service, site, watch, page(empty)) is None
    assert alerts(service, site, watch, cards(NEWS[:1])) == f"New: {NEWS[0]}"


def test_one_lost_region_of_two_is_told(service, site):
    page = teapot(below=news())
    watch = watch_through(
        service, site, page, regions=[anchor_in(page, each) for each in (".offer", "main > div")]
    )
    alerts(service, site, watch, teapot())
    assert service.watches.get(watch).warning.startswith("the region “Prices for spring")


def test_a_lost_selector_beside_a_region_is_told(service, site):
    watch = watch_through(service, site, teapot(), regions=[anchor_in(teapot(), ".offer")], select="#gone")
    assert watch.warning.startswith("the selector “#gone” matches nothing")


def test_the_advice_for_a_number_is_the_number_alone(service, site):
    watch = watch_through(service, site, *(teapot(beside=f"({n} people are looking)") for n in (3, 8)))
    assert advised(service, watch).shown == "Now 24.50 EUR ([…] people are looking)"


def test_the_advice_for_other_words_is_their_element(service, site):
    pages = (teapot(below=f"<p>Try our {kind} tea today</p>") for kind in ("green", "black"))
    watch = watch_through(service, site, *pages)
    watch = service.watches.edit(watch, None, advised(service, watch).edit_of(watch))
    assert alerts(service, site, watch, teapot(below="<p>Oolong is back</p>")) is None


def test_the_advice_takes_in_what_the_next_version_changed_in_the_box(service, site):
    first, second = TEASERS[0][1], TEASERS[1][1]
    pages = (teapot(below=teaser(*each)) for each in ((0, first), (1, first), (1, second)))
    assert advised(service, watch_through(service, site, *pages), 1, 2).shown.startswith("Read on")


def test_the_advice_for_a_teaser_among_like_boxes_is_the_teaser(service, site):
    pages = (teapot(below=teaser(number) + teaser(2) + teaser(3)) for number in (0, 1))
    advice = advised(service, watch_through(service, site, *pages))
    assert advice.shown in [f"Read on {title} {blurb}" for title, blurb in TEASERS[:2]]


def test_the_advice_for_a_new_item_is_its_list(service, site):
    watch = watch_through(service, site, teapot(below=news(2)), teapot(below=news(1)))
    watch = service.watches.edit(watch, None, advised(service, watch).edit_of(watch))
    assert alerts(service, site, watch, teapot(below=news(0, 4))) is None
    assert "21.00" in alerts(service, site, watch, teapot("21.00", below=news(0, 4)))


def test_the_advice_does_not_grow_to_take_in_another_change(service, site):
    watch = watch_through(
        service, site, teapot(stock="Ships today"), teapot(stock="Ships soon", below=RECALL)
    )
    comparison = Comparisons(service).fresh(watch, None, None)
    change = next(each for each in comparison.changes if each.new == "Ships soon")
    assert [way.shown for way in ignores_for(service, comparison, change) if way.is_advised] == ["Ships soon"]


def test_selectors_and_patterns_are_shown_as_the_text_that_they_take(client, service, site):
    options = {"select": "main", "ignore": ["p.stock", "#none"], "ignore_regex": r"\d+\.\d+(?= EUR$)"}
    watch_through(service, site, teapot(), **options)
    shown = text_of(client.get("/watches/1"), "aside")
    assert "“Clay teapot Now 24.50 EUR" in shown
    assert all(each in shown for each in ("“In stock”", "“Now […] EUR”", "does not have now"))
    assert not any(each in shown for each in ("p.stock", "#none", "\\d"))


def test_the_edit_form_keeps_a_region_or_drops_it(client, service, site):
    region = anchor_in(teapot(), ".stock")
    watch_through(service, site, teapot(), ignore_regions=[region])
    form = client.get("/watches/1/edit")
    assert "Ignore “In stock”" in text_of(form)
    submit(client, form, name="Pot")
    assert service.watches.get(1).options.ignore_regions == (region,)
    submit(client, client.get("/watches/1/edit"), kept_ignore_region=[""])
    assert service.watches.get(1).options.ignore_regions == ()


@pytest.mark.parametrize(
    "damaged", ["main", "[]", "{}", anchor_in(teapot(), "h1").replace('"size":1', '"size":-1')]
)
def test_a_damaged_region_is_refused(service, site, damaged):
    with pytest.raises(InputError, match="a region is damaged"):
        watch_through(service, site, teapot(), regions=[damaged])
