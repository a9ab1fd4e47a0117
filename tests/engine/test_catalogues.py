"""Watches that gather a whole catalogue at each check."""

import pytest

import sitesift
from sitesift.check.catalogues import CatalogueState
from sitesift.engine import catalogues
from tests.catalogue import Catalogue, framed
from tests.shop import Hook
from tests.sites import Response, Site

WALL = "<title>Just a moment...</title><h1>Checking your browser</h1><p>Verify that you are human.</p>"
FAILURES = {
    "an error": Response("", 500),
    "not found": Response("", 404),
    "a wall": WALL,
    "another page": framed("<h1>Our story</h1><p>We have sold kitchen goods at this corner since 1952.</p>"),
}


class Gatherer:
    def __init__(self, monitor, shop):
        self.monitor, self.shop, self.hook = monitor, shop, Hook(shop.site)

    def start(self, **options):
        self.id = self.monitor.add(self.shop.url, gather=True, notify=self.hook.url, **options).id
        return self.check()

    def check(self):
        [result] = self.monitor.check(self.id)
        return result

    def rows(self, **options):
        return [row["data"] for row in self.monitor.rows(self.id, **options)]

    def column(self, name):
        return [row[name] for row in self.rows()]


@pytest.fixture
def shop(site):
    return Catalogue(site)


@pytest.fixture
def gatherer(shop):
    with sitesift.Monitor() as monitor:
        yield Gatherer(monitor, shop)


@pytest.fixture(params=["item pages", "records"])
def way(request, shop):
    """The options for each place that rows can come from."""
    if request.param == "item pages":
        return {}
    examples = [
        {"title": item["name"], "price": item["price"], "url": item["link"]} for item in shop.items[:2]
    ]
    return {"wrapper": sitesift.learn([shop.index_of(shop.items[:4])], fields=examples)}


def test_the_first_check_finds_what_gather_does_and_alerts_nobody(monitor, shop):
    gatherer = Gatherer(monitor, shop)
    first = gatherer.start()
    assert (first.status, first.summary, first.name) == ("first", "10 items on 3 index pages", "Corner shop")
    for row, gathered in zip(gatherer.rows(), sitesift.gather_rows(shop.url), strict=True):
        del gathered["price_amount"]
        assert row == {"url": gathered.pop("source"), "stock": "In stock"} | gathered
    assert (gatherer.check().status, gatherer.hook.messages) == ("unchanged", [])
    assert len(gatherer.rows(history=True)) == 10


def test_a_new_item_alerts_with_its_link_and_shifts_no_other(gatherer, shop, way):
    gatherer.start(**way)
    new = shop.add()
    result = gatherer.check()
    [added] = result.items.added
    assert (added["title"], added["url"]) == (new["name"], shop.site.url(new["link"]))
    assert (result.alert, result.items.changed, result.items.removed) == (True, (), ())
    assert new["name"] in gatherer.hook.titles()[0]


def test_a_new_price_on_a_late_page_alerts_and_joins_the_history(gatherer, shop, way):
    gatherer.start(**way)
    before, shop.items[9]["price"] = shop.items[9]["price"], "1.50 €"
    result = gatherer.check()
    [changed] = result.items.changed
    assert (result.alert, changed.previous["price"], changed.data["price"]) == (True, before, "1.50 €")
    assert [row["price"] for row in gatherer.rows(history=True)[9:]] == [before, "1.50 €"]


def test_a_stock_state_alerts_though_all_was_in_stock_when_the_columns_were_learned(gatherer, shop):
    gatherer.start()
    shop.items[7]["stock"] = "Sold out"
    result = gatherer.check()
    assert (result.alert, result.items.changed[0].data["stock"]) == (True, "Out of stock")


def test_an_item_that_leaves_is_no_row_and_is_not_new_when_it_returns(gatherer, shop, way):
    gatherer.start(**way)
    gone = shop.items.pop(2)
    result = gatherer.check()
    assert (result.alert, result.items.removed[0]["title"]) == (False, gone["name"])
    assert gatherer.column("title") == shop.names
    shop.items.append(gone)
    assert (gatherer.check().alert, len(gatherer.rows())) == (False, 10)


def test_a_failed_index_page_removes_nothing_and_the_others_still_count(gatherer, shop, way):
    gatherer.start(**way)
    for euros, failure in enumerate([*FAILURES.values(), FAILURES["another page"]]):
        shop.site["/list?page=2"], shop.items[0]["price"] = failure, f"{euros}.50 €"
        result = gatherer.check()
        assert (len(result.items.changed), result.items.removed, "page=2" in result.warning) == (1, (), True)
    assert gatherer.column("title") == shop.names
    del shop.site.pages["/list?page=2"]
    result = gatherer.check()
    assert (result.status, result.warning) == ("unchanged", None)


def test_a_failed_first_page_fails_the_check_and_removes_nothing(gatherer, shop, way):
    gatherer.start(**way)
    for failure in FAILURES.values():
        shop.site["/list"] = failure
        assert (gatherer.check().status, gatherer.column("title")) == ("error", shop.names)


def test_the_menu_of_an_empty_index_is_not_taken_for_its_list(gatherer, shop):
    shop.item_page = lambda item: framed(f"<h1>{item['name']}</h1><p>Apply to {item['maker']}.</p>")
    shop.site["/"], shop.site["/about"] = (shop.item_page({"name": n, "maker": "us"}) for n in ("Hi", "We"))
    gatherer.start()
    shop.items.clear()
    assert "no longer has its list" in gatherer.check().error
    new = shop.add()
    assert [item["title"] for item in gatherer.check().items.added] == [new["name"]]


def test_a_redesigned_index_is_followed_though_all_its_items_are_new(gatherer, shop):
    gatherer.start()
    row = '<tr><td><a href="{link}">{name}</a></td><td>{price}</td></tr>'
    shop.index_of = lambda items, pager: framed(f"<table>{''.join(map(row.format_map, items))}</table>")
    shop.items = shop.spare[:4]
    assert len(gatherer.check().items.added) == 4


def test_a_failed_item_page_loses_no_values(gatherer, shop):
    gatherer.start()
    before = gatherer.rows()
    for item, failure in zip(shop.items[3:], FAILURES.values(), strict=False):
        shop.site[item["link"]] = failure
    result = gatherer.check()
    assert result.summary == "10 items on 3 index pages, of which 4 could not be read"
    assert (result.status, gatherer.rows(), gatherer.rows(history=True)) == ("unchanged", before, before)


def test_the_heading_of_an_error_page_is_not_taken_for_an_items(gatherer, shop):
    shop.item_page = lambda item: framed(f"<h1>{item['name']}</h1><p>Ask for it in the shop.</p>")
    gatherer.start(fields={"title": shop.names[0]})
    shop.site[shop.items[2]["link"]] = shop.item_page({"name": "Page not found"})
    assert (gatherer.check().status, gatherer.column("title")) == ("unchanged", shop.names)


def test_an_item_that_two_index_pages_show_is_one(gatherer, shop, way):
    gatherer.start(**way)
    shop.items.insert(4, shop.items[3])
    assert (gatherer.check().status, len(gatherer.rows())) == ("unchanged", 10)


@pytest.mark.parametrize("checks_before", [0, 1])
def test_an_item_that_slips_between_index_pages_is_neither_removed_nor_new(
    gatherer, shop, way, checks_before
):
    def second_page(request):
        del shop.items[:-9]
        return shop.index(request)

    first = shop.names[0]
    if checks_before:
        gatherer.start(**way)
    shop.site["/list?page=2"] = second_page
    assert not (gatherer.check() if checks_before else gatherer.start(**way)).items
    items = gatherer.check().items
    assert (items.added, [item["title"] for item in items.removed]) == ((), [first])
    assert len(shop.site.hits(shop.items[0]["link"])) == (0 if way else 2 + checks_before)


def test_a_failed_item_is_known_though_its_link_notes_where_it_was_clicked(gatherer, shop):
    gatherer.start()
    card = shop.card
    shop.card = lambda item: card(item | {"link": f"{item['link']}?pos={len(shop.site.requests)}"})
    shop.site[shop.items[2]["link"]] = Response("", 500)
    assert (gatherer.check().status, len(gatherer.rows())) == ("unchanged", 10)


def test_an_item_that_redirects_to_another_does_not_take_its_price(gatherer, shop):
    gatherer.start()
    shop.site[shop.items[2]["link"]] = Response("", 302, {"Location": shop.items[3]["link"]})
    assert (gatherer.check().status, gatherer.column("title")) == ("unchanged", shop.names)


def test_an_item_that_moves_up_from_past_a_limit_is_not_new(gatherer, shop, way):
    gatherer.start(max_index_pages=2, **way)
    del shop.items[:2]
    new = shop.add()
    assert [item["title"] for item in gatherer.check().items.added] == [new["name"]]
    assert sorted(gatherer.column("title")) == sorted(shop.names[:8])


def test_the_items_under_one_that_is_pinned_to_the_top_can_all_be_new(gatherer, shop):
    gatherer.start(max_pages=4)
    for _ in range(3):
        shop.add(1)
    assert len(gatherer.check().items.added) == 3


def test_the_price_finder_brings_no_second_column_of_the_amount(gatherer):
    gatherer.start(price=True)
    assert [name for name in gatherer.rows()[0] if "price" in name] == ["price"]


def test_a_limit_that_nobody_chose_gives_a_warning(gatherer, shop):
    shop.items = [item | {"name": f"Lot {n}"} for n, item in enumerate(shop.items * 21)]
    wrapper = sitesift.learn([shop.index_of(shop.items[:4])], [{"name": "Lot 0"}, {"name": "Lot 1"}])
    assert gatherer.start(wrapper=wrapper).warning == "the catalogue goes on past the limit of 50 index pages"


@pytest.mark.parametrize("ending", ["empty", "repeat", "not found", "another page"])
def test_a_list_whose_last_page_has_a_next_link_can_grow_and_shrink(gatherer, shop, ending):
    def index_of(items, pager=""):
        ends = FAILURES | {"empty": listing([]), "repeat": listing(shop.items[:4])}
        return listing(items, pager) if items else ends[ending]

    listing, shop.index_of, shop.always_has_next = shop.index_of, index_of, True
    gatherer.start()
    last = shop.add(len(shop.items))
    assert [item["title"] for item in gatherer.check().items.added] == [last["name"]]
    del shop.items[-3:]
    result = gatherer.check()
    assert (len(result.items.removed), result.warning) == (3, None)


def test_an_index_page_that_redirects_or_lacks_its_items_removes_nothing(gatherer, shop, way):
    gatherer.start(**way)
    hollow = [shop.index_of([], pager) for pager in ("", '<a rel="next" href="/list?page=3">Next</a>')]
    for failure in (Response("", 302, {"Location": "/list"}), *hollow):
        shop.site["/list?page=2"] = failure
        result = gatherer.check()
        assert (result.items.removed, "page=2" in result.warning) == ((), True)


def test_an_index_page_that_stays_empty_is_the_new_end_once_the_user_is_told(gatherer, shop):
    gatherer.start()
    shop.site["/list?page=3"] = shop.index_of([])
    assert [len(gatherer.check().items.removed) for _ in range(4)] == [0, 0, 0, 2]
    assert len(gatherer.hook.messages) == 1


def test_items_that_the_first_check_could_not_read_are_not_new(gatherer, shop):
    shop.site["/list?page=3"] = shop.site[shop.items[1]["link"]] = Response("", 503)
    gatherer.start()
    del shop.site.pages["/list?page=3"]
    shop.serve(shop.items[1])
    new = shop.add()
    assert [item["title"] for item in gatherer.check().items.added] == [new["name"]]
    assert sorted(gatherer.column("title")) == sorted(shop.names)
    last = shop.add(len(shop.items))
    assert [item["title"] for item in gatherer.check().items.added] == [last["name"]]


def test_a_new_item_whose_page_fails_is_told_once_it_can_be_read(gatherer, shop):
    gatherer.start()
    new = shop.add()
    shop.site[new["link"]] = Response("", 503)
    assert not gatherer.check().alert
    shop.serve(new)
    assert gatherer.check().items.added[0]["price"] == new["price"]


@pytest.mark.parametrize(("limit", "count"), [({"max_pages": 6}, 6), ({"max_index_pages": 2}, 8)])
def test_a_limit_is_told_and_raising_it_brings_no_news(gatherer, limit, count):
    assert "stopped at the limit" in gatherer.start(**limit).summary
    assert len(gatherer.rows()) == count
    gatherer.monitor.edit(gatherer.id, **dict.fromkeys(limit))
    assert (gatherer.check().alert, len(gatherer.rows())) == (False, 10)


def test_the_columns_stay_when_other_items_come_first(gatherer, shop):
    gatherer.start()
    columns = list(gatherer.rows()[0])
    for _ in range(5):
        shop.add()["maker"] = "Acme"
    gatherer.check()
    assert [list(row) for row in gatherer.rows()] == [columns] * 15


def redesigned(item):
    return """<!doctype html><title>{name}</title><body class="v2"><div id="app"><section><ul>
<li><b>Article no.</b> <i>{code}</i></li><li><b>Brand</b> <i>{maker}</i></li></ul></section>
<article><h2>{name}</h2><div><strong>{price}</strong> <em>{stock}</em></div></article></div>""".format_map(
        item
    )


def test_the_columns_survive_a_redesign(gatherer, shop):
    gatherer.start()
    before = gatherer.rows()
    shop.item_page, shop.items[3]["price"] = redesigned, "1.50 €"
    [changed] = gatherer.check().items.changed
    assert changed.data["price"] == "1.50 €"
    assert [(list(row), row["title"], row["code"]) for row in gatherer.rows()] == [
        (list(row), row["title"], row["code"]) for row in before
    ]
    assert gatherer.check().status == "unchanged"


def test_a_given_wrapper_that_fits_no_page_breaks_the_watch(gatherer, shop):
    first = shop.items[0]
    gatherer.start(wrapper=sitesift.learn([shop.item_page(first)], fields={"code": first["code"]}))
    assert gatherer.rows()[0] == {"code": first["code"], "url": shop.site.url(first["link"])}
    shop.item_page = lambda item: FAILURES["another page"]
    assert "no page fits the wrapper" in [gatherer.check() for _ in range(3)][-1].error
    assert (gatherer.monitor.get(gatherer.id).broken, len(gatherer.rows())) == (True, 10)


def test_example_values_or_the_price_finder_can_name_the_columns(gatherer, shop):
    gatherer.start(fields={"by": shop.items[0]["maker"]}, price=True)
    last = shop.items[-1]
    assert gatherer.rows()[-1] == {
        "by": last["maker"],
        "price": last["price"].removesuffix(" €"),
        "currency": "EUR",
        "stock": "In stock",
        "url": shop.site.url(last["link"]),
    }


def test_a_rule_is_applied_to_each_row(gatherer, shop):
    gatherer.start(when="price < 2")
    shop.items[1]["price"] = "2.50 €"
    assert not gatherer.check().alert
    shop.items[5]["price"] = "1.50 €"
    result = gatherer.check()
    assert (result.alert, shop.names[5] in result.summary) == (True, True)


def test_another_wrapper_brings_other_columns_and_no_alert(gatherer, shop):
    gatherer.start()
    first = shop.items[0]
    gatherer.monitor.edit(
        gatherer.id, wrapper=sitesift.learn([shop.item_page(first)], fields={"cost": first["price"]})
    )
    assert not gatherer.check().alert
    assert [list(row) for row in gatherer.rows()] == [["cost", "url"]] * 10


def test_an_edit_of_the_request_keeps_the_columns(gatherer, shop):
    gatherer.start()
    columns = list(gatherer.rows()[0])
    for _ in range(5):
        shop.add()["maker"] = "Acme"
    gatherer.monitor.edit(gatherer.id, headers={"Accept-Language": "de"})
    assert (gatherer.check().alert, list(gatherer.rows()[-1])) == (False, columns)


def test_a_rule_about_a_column_that_is_not_there_gives_a_warning(gatherer):
    assert "“weight” is none of the list's columns" in gatherer.start(when="weight < 2").warning


@pytest.mark.parametrize(
    "option", [{"site": True}, {"items": True}, {"select": "main"}, {"max_index_pages": 0}]
)
def test_an_option_that_gathering_would_pass_over_is_refused(gatherer, option):
    with pytest.raises(sitesift.InputError, match=r"--gather|index pages"):
        gatherer.start(**option)


def test_robots_txt_is_obeyed(gatherer, shop):
    forbidden = shop.items[8]["link"]
    shop.site["/robots.txt"] = Response(
        f"User-agent: *\nDisallow: {forbidden}", headers={"Content-Type": "text/plain"}
    )
    gatherer.start()
    assert (shop.site.hits(forbidden), len(gatherer.rows())) == ([], 9)


def test_trust_in_the_index_does_not_reach_another_private_host(gatherer, shop):
    with Site("127.0.0.2") as other:
        shop.items[8]["link"] = other.url("/item/12345")
        gatherer.start()
        assert (other.requests, len(gatherer.rows())) == ([], 9)


def test_a_site_that_is_down_is_not_asked_for_every_item(site):
    shop = Catalogue(site, 90)
    with sitesift.Monitor() as monitor:
        gatherer = Gatherer(monitor, shop)
        for item in shop.items[5:]:
            site[item["link"]] = Response("", 500)
        assert gatherer.start().warning == "most of the items' pages cannot be read"
    assert site.hits(shop.items[-1]["link"]) == []


def test_the_items_of_a_page_that_the_first_check_went_round_are_not_new(gatherer, shop, way):
    pager = '<a href="/list?page=2">2</a> <a href="/list?page=3">3</a>'
    shop.site["/list"] = lambda request: shop.index(request).replace("</main>", f"{pager}</main>")
    shop.site["/list?page=2"] = Response("", 503)
    assert ("page=2" in gatherer.start(**way).warning, len(gatherer.rows())) == (True, 6)
    del shop.site.pages["/list?page=2"]
    assert (gatherer.check().alert, len(gatherer.rows())) == (False, 10)
    shop.site["/list?page=2"] = Response("", 404)
    assert [gatherer.check().items.removed for _ in range(2)] == [(), ()]


@pytest.mark.parametrize("is_older", [False, True], ids=["new", "settled by an earlier release"])
def test_every_link_is_absolute_but_an_older_table_keeps_its_values(gatherer, shop, monkeypatch, is_older):
    plain = shop.item_page
    shop.item_page = lambda item: plain(item).replace("</h1>", f'</h1><img src="/img/{item["code"]}.jpg">')
    pictures = [f"/img/{item['code']}.jpg" for item in shop.items]
    with monkeypatch.context() as patch:
        if is_older:
            patch.setattr(catalogues, "CatalogueState", state_of_an_earlier_release)
        gatherer.start(fields={"name": shop.names[0], "picture": pictures[0]})
    assert gatherer.check().status == "unchanged"
    assert gatherer.column("picture") == (pictures if is_older else list(map(shop.site.url, pictures)))


def state_of_an_earlier_release(has_absolute_links=False, **stated):
    return CatalogueState(**stated)
