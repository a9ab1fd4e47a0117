"""What pointing at a page turns into, without the browser that does the pointing."""

import json

import pytest
import turbohtml

from sitesift.document import read
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, NotFoundError
from sitesift.extract import load
from sitesift.model.pages import Page
from sitesift.rules.parser import parse_rule
from sitesift.web import previews
from sitesift.web.comparisons import Comparisons
from sitesift.web.picker.following import AlertCondition, rule_for, wrapper_for
from sitesift.web.picker.ignoring import ignores_for
from sitesift.web.picker.picking import Pick, pick_value
from sitesift.web.picker.selectors import lasting_selector
from tests.shop import teapot
from tests.sites import Response
from tests.web.helpers import check, submit, text_of, tree_of, watch_through


@pytest.mark.parametrize("selector", [".amount", "aside b"])
def test_of_two_places_with_the_same_text_the_picked_one_is_followed(selector):
    def page(own, other):
        return Page.of_markup(teapot(own, below=f"<aside>A tea tin costs <b>{other}</b> EUR</aside>"))

    wrapper = load(wrapper_for(page("24.50", "24.50"), [Pick("price", "24.50", selector)]))
    values = {".amount": "19.00", "aside b": "7.25"}
    assert wrapper.read(ParsedPage(page(*values.values())))[0]["price"].value == values[selector]


@pytest.mark.parametrize(
    ("markup", "text", "name"),
    [
        ("<p>Now <b>24.50</b> EUR</p>", "24.50", "price"),
        ("<p>Seats left: <b>12</b></p>", "12", "seats_left"),
        ('<p class="product-stock"><b>Sold out</b></p>', "Sold out", "stock"),
        ("<h1><b>Clay teapot</b></h1>", "Clay teapot", "title"),
        ("<p>24.50 EUR, and it <b>ships in 3 days</b></p>", "ships in 3 days", "value_2"),
        ("<p><b>Anything</b></p>", "Anything", "value_2"),
    ],
)
def test_a_picked_value_gets_a_name_that_suits_it(markup, text, name):
    assert pick_value(read(Page.of_markup(markup)), text, "b", ["value"]).name == name


def test_a_line_of_json_is_picked_as_its_value():
    document = read(Page(b'{"stock": 12, "name": "Teapot"}', content_type="application/json"))
    assert pick_value(document, "stock: 12", "", []) == Pick("stock", "12")


@pytest.mark.parametrize(
    ("conditions", "rule"),
    [
        ([AlertCondition("price", "any", "")], None),
        ([AlertCondition("price", "below", "1.299,00 €")], "price < 1299.00"),
        (
            [AlertCondition("price", "drops", ""), AlertCondition('my "size"', "any", "")],
            'price drops or "my ""size""" changes',
        ),
        ([AlertCondition("weight", "above", "1,250.125")], '"weight" > 1250.125'),
        ([AlertCondition("rate", "below", "0,125")], '"rate" < 0.125'),
    ],
)
def test_conditions_become_a_rule(conditions, rule):
    assert rule_for(conditions) == rule
    assert rule is None or parse_rule(rule).fields == tuple(condition.name for condition in conditions)


def test_a_limit_that_is_no_number_is_refused():
    with pytest.raises(InputError, match="plain number"):
        rule_for([AlertCondition("price", "below", "cheap")])


@pytest.mark.parametrize(
    ("markup", "selector"),
    [
        ('<div><div id="reviews" data-it>', "#reviews"),
        ('<div id="r-8f3a91" class="css-abc offers" data-it></div><div class="css-abc">', "div.offers"),
        ("<main><ul></ul><ul data-it></ul></main>", "main > ul:nth-of-type(2)"),
        ('<p class="note"></p><main><p class="note" data-it></p><p></p></main>', "main > p.note"),
        ("<main><p></p><o:p data-it></o:p></main>", "main > :nth-child(2)"),
    ],
)
def test_a_region_is_named_by_what_is_likely_to_last(markup, selector):
    tree = turbohtml.parse(markup)
    assert lasting_selector(tree.select_one("[data-it]"), tree) == selector


def test_the_oldest_previews_make_room(service, monkeypatch):
    monkeypatch.setattr(previews, "MAX_PREVIEW_BYTES", 25)
    kept = previews.Previews(service)
    first, second, _ = (kept.keep(Page(b"0123456789")) for _ in range(3))
    assert kept.get(second.id) == second
    with pytest.raises(NotFoundError, match="expired"):
        kept.get(first.id)


def ways_for(service, watch, kind="content"):
    comparison = Comparisons(service).fresh(watch, None, None)
    return ignores_for(service, comparison, next(each for each in comparison.changes if each.kind == kind))


def test_ignoring_words_silences_their_alerts_and_not_the_price_beside_them(service, site):
    def page(price, viewers):
        return teapot(price, beside=f"({viewers} people are looking)")

    watch = watch_through(
        service, site, page("24.50", 3), page("24.50", 8), page("21.00", 8), page("21.00", 5)
    )
    edit = ways_for(service, watch)[0].edit_of(watch)
    replayed = service.events.replay(watch, edit)
    assert (len(replayed.silenced), replayed.looked_at) == (2, 3)

    service.watches.edit(watch, None, edit)
    for price, viewers, alert in [("21.00", 9, False), ("18.00", 9, True), ("18.00", 2, False)]:
        site["/teapot"] = page(price, viewers)
        assert check(service, watch).alert == alert


def test_of_two_edits_in_a_line_the_clicked_one_is_ignored_and_the_other_still_shows(service, site):
    watch = watch_through(
        service,
        site,
        teapot(beside="(3 people are looking)"),
        teapot("21.00", beside="(8 people are looking)"),
    )
    comparison = Comparisons(service).fresh(watch, None, None)
    way = ignores_for(service, comparison, comparison.changes[0], "8")[0]
    [left] = (
        Comparisons(service).fresh(service.watches.edit(watch, None, way.edit_of(watch)), None, None).changes
    )
    assert [text for op, text in left.words if op != "kept"] == ["24.50", "21.00"]


def test_words_are_not_offered_where_their_context_fits_other_lines_too(service, site):
    watch = watch_through(
        service, site, *(teapot(below=f"<p>Cup from {n} EUR</p><p>Cup from 9 EUR</p>") for n in (3, 4))
    )
    assert [way.option for way in ways_for(service, watch)] == ["ignore_regions"]


def test_the_way_that_leaves_out_least_comes_first(service, site):
    pages = (
        teapot(below=f"<div><p>Care for it by hand, never in a machine.</p>{note}</div>")
        for note in ("", "Closed today")
    )
    assert [way.option for way in ways_for(service, watch_through(service, site, *pages))] == [
        "ignore_text",
        "ignore_regions",
    ]


def test_a_value_of_json_is_ignored_in_every_record(service, site):
    def page(*views):
        records = [{"name": f"Pot {number}", "views": count} for number, count in enumerate(views)]
        return Response(json.dumps({"pots": records}), headers={"Content-Type": "application/json"})

    watch = watch_through(service, site, page(1, 2), page(5, 6))
    assert [way.value for way in ways_for(service, watch)] == ["$.pots[*].views"]


def test_a_script_that_changed_can_be_ignored(service, site):
    watch = watch_through(
        service, site, *(teapot(below=f"<script>go({n})</script>") for n in (1, 2)), kinds=["behavioral"]
    )
    [way] = ways_for(service, watch, "behavioral")
    assert len(service.events.replay(watch, way.edit_of(watch)).silenced) == 1


def test_following_a_change_makes_it_the_only_thing_that_alerts(client, service, site):
    watch = watch_through(service, site, teapot(), teapot(stock="Two left"), teapot("21.00", "Two left"))
    item = tree_of(client.get("/watches/1/compare")).select_one(".changes li")
    form = client.get(f"/watches/1/compare/2/3/follow?number=0&mark={item.attr('data-mark')}")
    assert "silenced 1 of the last 2 alerts" in text_of(form, ".replay")
    assert text_of(submit(client, form, "form"), ".figure") == "21.00"
    site["/teapot"] = teapot("18.00")
    assert check(service, watch).summary == "price 21.00 → 18.00"


def test_a_click_on_a_comparison_that_is_out_of_date_is_refused(client, service, site):
    watch_through(service, site, teapot(), teapot("21.00"))
    assert "out of date" in client.get("/watches/1/compare/1/2/ignore?number=0&mark=0").text
