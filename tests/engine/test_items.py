"""Watches that follow a list: with `--items`, a wrapper of records, a feed or the rule `new items`."""

import itertools
import json
import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

import sitesift
from sitesift import InputError
from sitesift.check.inputs import StoredRows
from sitesift.service import Service
from sitesift.service.internal import store_of
from sitesift.store.rows import RowStore
from tests.lists import RELEASES, card, feed, page, press, shop, slug, table
from tests.sites import Response

KITCHEN = {"Kettle": "20.00", "Jug": "9.00", "Cup": "4.00", "Pot": "31.00"}


@pytest.fixture
def database(tmp_path):
    """The store's own tests hold its rows to each kind of database."""
    return str(tmp_path / "items.db")


def start(watched, first, **options):
    watched.serve(first)
    return watched.start(**options)


def titles(records):
    return [record["title"] for record in records]


def price_list(**prices):
    return table(["Product", "Price"], *((name, f"${price}") for name, price in prices.items()))


def wrapper_of_prices():
    examples = [{"Product": "Kettle", "Price": "$20.00"}, {"Product": "Jug", "Price": "$9.00"}]
    return sitesift.learn(price_list(**KITCHEN), examples)


def test_a_new_card_is_told_by_its_title_and_link_and_only_once(watched):
    first = start(watched, press(3, 2, 1, 0), items=True)
    assert first.to_json()["items"] == {"added": [], "changed": [], "removed": []}

    result = watched.check(press(4, 3, 2, 1))

    assert (result.alert, result.summary) == (True, "New: Flood wall is finished")
    assert result.items.added[0]["url"] == watched.site.url("/news/flood-wall-is-finished")
    assert titles(result.items.removed) == [RELEASES[0]]
    later = [press(3, 2, 1, 0), press(0, 4, 2, 3, comments=40), press(4, 3, 2, 1, query="?utm_source=top")]
    assert [watched.check(each).alert for each in later] == [False] * 3
    assert len(watched.hook.messages) == 1


@pytest.mark.parametrize("options", [{}, {"items": True}])
def test_the_link_in_an_alert_has_no_tracking_parameters(watched, options):
    query = "?utm_source=front&amp;lang=en%2Dgb&amp;fbclid=x"
    start(watched, press(2, 1, 0, query=query), **options)
    watched.check(press(3, 2, 1, 0, query=query))
    assert "/news/harbour-fees-go-up?lang=en%2Dgb" in watched.hook.messages[0]


def test_a_headline_names_as_many_new_items_as_fit(watched):
    start(watched, press(3, 2, 1, 0), items=True)
    assert (
        watched.check(press(5, 4, 3, 2)).summary
        == "2 new: Market moves to the square; Flood wall is finished"
    )
    summary = watched.check(press(11, 10, 9, 8, 7, 6)).summary
    assert summary.startswith("6 new: Cycle lane reaches the station; Bin days")
    assert summary.endswith("; …")


def test_items_of_one_title_are_named_with_their_date(watched):
    def updates(*days):
        cells = ((f'<a href="/update/{day}">Daily update</a>', f"{day} May 2026") for day in days)
        return table(["Title", "Date"], *cells)

    start(watched, updates(14, 13, 12, 11), items=True)
    assert watched.check(updates(15, 14, 13, 12)).summary == "New: Daily update (15 May 2026)"


def test_the_largest_change_of_price_leads_the_headline(watched):
    start(watched, shop(**KITCHEN), items=True)
    result = watched.check(shop(Pan="15.00", **KITCHEN | {"Jug": "9.50", "Pot": "22.00"}))
    assert result.summary == "Pot: price $31.00 → $22.00 (−29%), plus 1 more change and 1 new item"
    [pot, _] = result.to_json()["items"]["changed"]
    assert (pot["price"], pot["previous"]["price"]) == ("$22.00", "$31.00")


def test_a_badge_that_one_item_of_many_gets_is_its_stock_state(watched):
    goods = {f"Mug{letter}": "5.00" for letter in "ABCDEFGHIJKL"}
    start(watched, shop(**goods), items=True)
    assert watched.check(shop(**goods | {"MugC": "5.00 Sold out"})).summary == "MugC: stock is now “Sold out”"
    assert watched.check(shop(**goods)).summary == "MugC: stock is no longer “Sold out”"
    assert not watched.check(shop(**goods | {"MugD": "5.00 Bestseller"})).alert


def test_a_price_within_a_line_is_followed(watched):
    def menu(soup):
        dishes = (f"Leek soup – £{soup}", "Fish pie – £12.00", "Bean stew – £9.50", "Plum tart – £5.00")
        return page(f"<ul>{''.join(f'<li>{dish}</li>' for dish in dishes)}</ul>", "Lunch")

    start(watched, menu("4.00"), items=True)
    assert watched.check(menu("5.00")).summary == "Leek soup: price £4.00 → £5.00 (+25%)"


@pytest.mark.parametrize("how", ["items", "wrapper"])
def test_the_row_that_made_the_rule_hold_comes_first(watched, how):
    options = {"items": True} if how == "items" else {"wrapper": wrapper_of_prices()}
    start(watched, price_list(**KITCHEN), when="price drops 10%", **options)
    result = watched.check(price_list(**KITCHEN | {"Kettle": "40.00", "Pot": "22.00"}))
    assert result.summary.lower() == "pot: price $31.00 → $22.00 (−29%)"
    assert [next(iter(item.data.values())) for item in result.items.changed] == ["Pot", "Kettle"]


def test_a_row_that_returns_is_compared_with_its_last_values(watched):
    start(watched, price_list(**KITCHEN), wrapper=wrapper_of_prices())
    without = price_list(Jug="9.00", Cup="4.00", Pot="31.00")
    assert watched.check(without).summary == "Removed: Kettle"
    assert not watched.check(price_list(**KITCHEN)).alert
    watched.check(without)
    result = watched.check(price_list(**KITCHEN | {"Kettle": "12.00"}))
    assert (result.summary, result.items.added) == ("Kettle: Price $20.00 → $12.00 (−40%)", ())


def test_the_counters_of_a_wrapper_are_named_at_the_start(watched):
    league = table(["Team", "Points"], ("Rovers", "31"), ("United", "28"), ("Town", "12"))
    wrapper = sitesift.learn(league, [{"team": "Rovers", "points": "31"}, {"team": "United", "points": "28"}])
    assert start(watched, league, wrapper=wrapper).summary.endswith("only if a rule names them: “points”")


def test_small_steps_of_one_row_add_up(watched):
    start(watched, shop(**KITCHEN), items=True, when="price drops 10%")
    results = [watched.check(shop(**KITCHEN | {"Kettle": price})) for price in ("19.00", "17.50", "17.00")]
    assert [result.alert for result in results] == [False, True, False]
    assert results[1].summary == "Kettle: price $20.00 → $19.00 → $17.50 (−12%)"
    assert results[1].items.changed[0].previous["price"] == "$19.00"


def test_a_rule_holds_within_one_item(watched):
    start(watched, shop(**KITCHEN), items=True, when="new items and price < 10")
    assert not watched.check(shop(Pan="15.00", **KITCHEN | {"Cup": "3.00"})).alert
    assert watched.check(shop(Wok="25.00", Lid="2.00", **KITCHEN)).summary == "New: Lid, $2.00"


def test_a_new_price_is_a_major_change(watched):
    start(watched, shop(**KITCHEN), items=True, when="major changes")
    assert not watched.check(shop(Pan="15.00", **KITCHEN)).alert
    assert watched.check(shop(Pan="14.00", **KITCHEN)).alert


def test_an_item_that_leaves_alerts_only_if_the_rule_asks(watched):
    start(watched, press(4, 3, 2, 1, 0), items=True)
    assert not watched.check(press(4, 3, 2, 1)).alert
    watched.edit(when="removed items")
    assert watched.check(press(4, 3, 2)).summary == "Removed: Library opens on Sundays"
    assert len(watched.hook.messages) == 1


def test_a_rule_on_a_column_that_the_list_lacks_is_a_warning(watched):
    assert (
        "“salary” is none of the list's columns (title, url"
        in start(watched, press(3, 2, 1, 0), items=True, when="salary > 5").warning
    )


def test_the_rule_new_items_knows_cards_and_remembers_them(watched):
    start(watched, press(3, 2, 1, 0), when="new items")
    assert watched.check(press(4, 3, 2, 1)).summary == "New: Flood wall is finished"
    assert not watched.check(press(3, 2, 1, 0)).alert


def test_the_rule_new_items_counts_a_bullet_on_a_page_that_is_no_list(watched):
    def notice(*bullets):
        return page(f"<p>The hall is shut on these days.</p><ul><li>{'<li>'.join(bullets)}</ul>")

    start(watched, notice("Mondays"), when="new items")
    assert watched.check(notice("Mondays", "Fridays")).summary == "New: Fridays"


@pytest.mark.parametrize("options", [{}, {"when": "new items"}, {"items": True}])
def test_an_entry_that_returns_to_a_feed_is_not_new(watched, options):
    start(watched, feed(2, 1, 0), **options)
    assert watched.check(feed(3, 2, 1)).summary == "New: Harbour fees go up"
    back = watched.check(feed(2, 1, 0))
    assert (back.alert, back.summary.startswith("New")) == (False, False)


def test_a_plain_watch_of_a_feed_still_tells_an_edit_and_a_withdrawal(watched):
    start(watched, feed(2, 1, 0))
    assert "Postponed" in watched.check(feed(2, 1, 0, note=" Postponed.")).summary
    assert watched.check(feed(1, 0, note=" Postponed.")).alert
    watched.check(feed(4, 1, 0, note=" Cancelled."))
    assert "Cancelled" in watched.hook.messages[-1]


def test_a_selector_narrows_the_entries_of_a_feed(watched):
    start(watched, feed(2, 1, 0), when="new items", select="//item[contains(title, 'Harbour') or guid='n1']")
    assert not watched.check(feed(4, 2, 1)).alert
    assert watched.check(feed(3, 4, 1)).summary == "New: Harbour fees go up"


def test_a_retitled_entry_is_not_called_new(watched):
    start(watched, feed(2, 1, 0))
    before = feed(2, 1, 0)
    result = watched.check(
        replace(before, body=before.body.replace("Library opens on Sundays", "Books all week"))
    )
    assert (result.summary, result.items.added) == ("Library opens on Sundays → Books all week", ())


def test_the_items_of_json_are_followed_where_a_path_leads(watched):
    def data(*numbers):
        posts = [{"id": 70 + number, "title": RELEASES[number], "views": sum(numbers)} for number in numbers]
        body = json.dumps(
            {"tags": [{"name": f"Tag {number}"} for number in range(sum(numbers) * 9)], "posts": posts}
        )
        return Response(body, headers={"Content-Type": "application/json"})

    start(watched, data(1, 0), items=True, select="$.posts")
    assert watched.check(data(2, 1)).summary == "New: New mayor is sworn in"


def events(*names):
    rows = "".join(
        f'<li><a href="/events/{slug(name)}">{name}</a> <time>{day} May 2026</time></li>'
        for day, name in enumerate(names, 11)
    )
    return f'<section id="events"><h2>Events</h2><ul>{rows}</ul></section>'


FAIRS = ("Spring fair on the green", "Quiz night at the hall", "Talk about river birds")


@pytest.mark.parametrize("choice", [{"list": 2}, {"items": True, "select": "#events"}])
def test_another_list_of_the_page_can_be_chosen(watched, choice):
    start(watched, press(*range(6), beside=events(*FAIRS)), **choice)
    assert not watched.check(press(*range(7), beside=events(*FAIRS))).alert
    assert watched.check(press(*range(7), beside=events(*FAIRS, "Dance"))).summary == "New: Dance"


def test_a_chosen_list_is_kept_when_its_number_changes(watched):
    start(watched, press(*range(6), beside=events(*FAIRS)), list=2)
    result = watched.check(page("<p>No news today.</p>", beside=events(*FAIRS, "Dance")))
    assert (result.summary, result.warning) == ("New: Dance", None)


def test_choosing_another_list_raises_no_alert_and_hides_no_news(watched):
    start(watched, press(*range(6), beside=events(*FAIRS)), items=True)
    watched.edit(list=2)
    result = watched.check(press(*range(6), beside=events(*FAIRS, "Dance")))
    assert (titles(result.items.added), result.items.removed) == (["Dance"], ())
    assert not watched.edit(items=False).options.items


def test_ignored_texts_and_parts_leave_items_out(watched):
    start(watched, press(3, 2, 1, 0), items=True, ignore_text="flood wall", ignore=".advert")
    advert = card(5).replace('"release"', '"release advert"')
    result = watched.check(page(advert + "".join(map(card, (6, 4, 3, 2, 1)))))
    assert titles(result.items.added) == [RELEASES[6]]


def test_a_list_survives_a_redesign(watched):
    start(watched, press(3, 2, 1, 0), items=True)
    rows = ((f'<a href="/press/{number}">{RELEASES[number]}</a>', "Council") for number in (4, 3, 2, 1))
    result = watched.check(table(["Title", "From"], *rows))
    assert (titles(result.items.added), result.warning) == ([RELEASES[4]], None)


def test_a_list_that_shrinks_to_one_item_is_still_followed(watched):
    start(watched, press(2, 1, 0), items=True)
    assert watched.check(press(3)).summary == "New: Harbour fees go up"


def test_a_list_that_dwindles_does_not_give_way_to_another_under_the_same_heading(watched):
    def with_archive(*numbers):
        years = (
            f'<li><a href="/year/{year}">{year}</a> <span class="count">({year % 7})</span></li>'
            for year in range(2020, 2026)
        )
        return page(f"<ul>{''.join(years)}</ul><div>{''.join(map(card, numbers))}</div>")

    start(watched, with_archive(*range(8)), items=True)
    assert watched.check(with_archive(8)).summary == "New: Old mill becomes a museum"
    empty = watched.check(with_archive())
    assert (empty.alert, bool(empty.warning)) == (False, True)
    assert titles(watched.check(with_archive(9, 8, 7)).items.added) == [RELEASES[9]]


def test_selected_elements_are_items_however_few(watched):
    def jobs(*names):
        tags = "<ul><li>Full time<li>On site<li>Starts soon</ul>"
        cards = (f'<div class="job"><h2><a href="/job/{name}">{name}</a></h2>{tags}</div>' for name in names)
        return page("".join(cards), "Vacancies")

    start(watched, jobs("Baker", "Cooper"), items=True, select=".job")
    assert watched.check(jobs("Mason")).summary == "New: Mason"
    assert watched.check(jobs("Smith", "Mason", "Baker")).summary == "New: Smith"


def test_a_failed_check_has_no_items(watched):
    start(watched, press(2, 1, 0), items=True)
    assert watched.check(Response(status=500)).to_json()["items"] == {
        "added": [],
        "changed": [],
        "removed": [],
    }


def test_a_lost_list_is_told_and_no_other_takes_its_place(watched):
    start(watched, press(*range(6), beside=events(*FAIRS)), items=True)
    result = watched.check(page("<p>Our news has moved to the app.</p>", beside=events(*FAIRS, "Dance")))
    assert (result.alert, bool(result.items), watched.alerts(2)) == (False, False, 0)
    [message] = watched.hook.messages
    assert "its list is gone from the page, so the watch may be broken" in message
    assert titles(watched.check(press(*range(7))).items.added) == [RELEASES[6]]


def test_the_first_items_of_a_page_that_had_none_are_new(watched):
    assert (
        start(watched, page("<p>There is no news yet.</p>"), items=True).warning
        == "no list is found on the page"
    )
    assert titles(watched.check(press(2, 1, 0)).items.added) == RELEASES[2::-1]


def bullets(*numbers):
    links = (f'<li><a href="/news/{number}">{RELEASES[number]}</a></li>' for number in numbers)
    return page(f"<ul>{''.join(links)}</ul>")


def tenders(*numbers):
    rows = [(RELEASES[number], f"{number + 11} May 2026") for number in numbers]
    return table(["Title", "Closes"], *rows or [("None are open",)])


@pytest.mark.parametrize(
    ("listed", "options"),
    [*((listed, {"items": True}) for listed in (press, bullets, tenders)), (press, {"when": "new items"})],
)
def test_each_item_of_a_list_that_is_often_empty_is_told_once(watched, listed, options):
    start(watched, listed(), **options)
    steps = [(0,), (1, 0), (2, 1, 0), (), (3,)]
    told = [titles(watched.check(listed(*numbers)).items.added) for numbers in steps]
    assert told == [[RELEASES[0]], [RELEASES[1]], [RELEASES[2]], [], [RELEASES[3]]]


@pytest.mark.parametrize("link", ["/jobs#{}", "#/job/{}", "javascript:show({})"])
def test_cards_are_followed_though_their_links_lead_to_no_page_of_their_own(watched, link):
    def jobs(*numbers):
        cards = (
            f'<div class="job"><h3><a href="{link.format(at)}">{RELEASES[at]}</a></h3><i>Leeds</i></div>'
            for at in numbers
        )
        return page("".join(cards))

    start(watched, jobs(2, 1, 0), items=True)
    [added] = watched.check(jobs(3, 2, 1)).items.added
    assert (added["title"], added.get("url", "").endswith(link.format(3))) == (RELEASES[3], "#" in link)
    assert not watched.check(jobs(3)).alert
    assert watched.check(jobs(4)).alert


def test_a_new_row_is_told_though_all_rows_have_one_link(watched):
    def releases(*numbers):
        return table(["Version", "File"], *((f"1.2.{at}", '<a href="/get">Download</a>') for at in numbers))

    start(watched, releases(3, 2, 1), items=True)
    assert watched.check(releases(4, 3, 2)).summary == "New: 1.2.4"


def test_goods_that_show_no_price_once_sold_out_are_followed_however_many_they_are(watched):
    def sold_out(*names):
        offers = KITCHEN | {"Pan": "15.00"} | dict.fromkeys(names, "0 Sold out")
        return shop(**offers).replace('<span class="price">$0</span>', "")

    start(watched, sold_out(), items=True)
    steps = [KITCHEN, [*KITCHEN, "Pan"], []]
    assert [len(watched.check(sold_out(*names)).items.changed) for names in steps] == [4, 1, 5]


def test_an_item_that_was_there_before_its_list_was_is_not_new(watched):
    start(watched, press(0).replace("h3", "b"), items=True)
    assert titles(watched.check(press(2, 1, 0).replace("h3", "b")).items.added) == [RELEASES[2], RELEASES[1]]


def test_an_advert_that_each_fetch_has_another_of_is_no_new_item(watched):
    start(watched, press(3, 2, 1, 0), items=True)
    turns = itertools.count()

    def with_advert(request):
        turn = next(turns)
        advert = card(5, title=f"Buy shares in firm {turn}").replace("market-moves", f"advert-{turn}")
        return Response(page(advert + "".join(map(card, (4, 3, 2, 1)))))

    assert titles(watched.check(with_advert).items.added) == [RELEASES[4]]
    assert not watched.check().alert


def forget_rows(watched, database):
    """Leave the watch as a release without a memory stored it."""
    with Service.open(database) as service:
        store, watch = store_of(service), watched.watch
        store.watches.update(
            replace(watch, state=replace(watch.state, listing=None), page=replace(watch.page, looked_for=()))
        )
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript("DELETE FROM row_history; DELETE FROM list_rows")


@pytest.mark.parametrize("checks_before", [0, 1])
def test_a_watch_from_before_the_memory_neither_alerts_by_itself_nor_misses_news(
    watched, database, checks_before
):
    start(watched, press(3, 2, 1, 0), when="new items")
    forget_rows(watched, database)
    assert watched.alerts(checks_before) == 0
    assert titles(watched.check(press(4, 3, 2, 1)).items.added) == [RELEASES[4]]


def test_such_a_watch_still_counts_from_its_last_alert(watched, database):
    start(watched, price_list(**KITCHEN), wrapper=wrapper_of_prices(), when="price drops 10%")
    watched.check(price_list(**KITCHEN | {"Kettle": "19.00"}))
    forget_rows(watched, database)
    assert watched.check(price_list(**KITCHEN | {"Kettle": "17.50"})).alert


def test_an_unchanged_page_is_checked_without_reading_the_memory(watched, monkeypatch):
    start(watched, press(3, 2, 1, 0), items=True)
    monkeypatch.delattr(RowStore, "_read")
    assert watched.check().status == "unchanged"


def test_the_memory_travels_to_another_process():
    rows = pickle.loads(pickle.dumps(StoredRows(lambda: {"key": "row"})))
    assert rows.remembered() == {"key": "row"}


@pytest.mark.parametrize(
    "options",
    [{"site": True}, {"price": True}, {"against_pinned": True}, {"list": -1}, {"fields": {"a": "b"}}],
)
def test_options_that_do_not_go_with_items_are_refused(watched, options):
    with pytest.raises(InputError, match=r"--items|numbered from 1"):
        watched.start(items=True, **options)
