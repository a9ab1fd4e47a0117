import itertools

import pytest

import sitesift
from sitesift import InputError
from sitesift.model.options import WatchOptions
from sitesift.service import Service
from tests.shop import teapot

PRICE = {"price": "24.50"}


def jobs(*rows):
    cells = "".join(f"<tr><td>{title}</td><td>{town}</td></tr>" for title, town in rows)
    return f"<title>Jobs</title><h1>Jobs</h1><table><tr><th>Job</th><th>Town</th></tr>{cells}</table>"


def test_a_field_is_reported_by_name_and_nothing_else_alerts(watched):
    assert (watched.start(fields=PRICE).status, watched.watch.fields) == ("first", PRICE)
    other = watched.check(teapot(stock="Two left"))
    assert (other.status, other.alert) == ("changed", False)

    result = watched.check(teapot("21.00"))

    assert (result.alert, result.previous_fields, result.fields) == (True, PRICE, {"price": "21.00"})
    assert watched.hook.titles() == ["Clay teapot: price 24.50 → 21.00"]


def test_a_change_between_adding_and_the_first_check_is_reported(watched):
    watched.id = watched.monitor.add(watched.url, fields=PRICE).id
    assert watched.check(teapot("21.00")).summary == "price 24.50 → 21.00"


def test_an_example_that_is_not_on_the_page_is_refused_with_the_nearest_text(watched):
    with pytest.raises(InputError, match=r"24\.50"):
        watched.start(fields={"price": "24.60"})
    assert watched.monitor.watches() == []


def test_adding_again_finds_the_watch_though_the_example_has_left_the_page(watched):
    first = watched.monitor.add(watched.url, fields=PRICE)
    watched.serve(teapot("21.00"))
    assert watched.monitor.add(watched.url, fields=PRICE).id == first.id


def test_one_example_serves_several_pages_of_a_template(database, site):
    site["/a"], site["/b"] = teapot("9.00"), teapot()
    with Service.open(database) as service:
        added = service.watches.add([site.url("/a"), site.url("/b")], WatchOptions(fields=PRICE))
    assert [addition.watch.fields for addition in added] == [{"price": "9.00"}, PRICE]


def test_a_chosen_field_is_never_noise(watched):
    watched.start(fields=PRICE)
    cents = itertools.count(10)
    watched.serve(lambda _: teapot(f"25.{next(cents)}"))
    assert watched.alerts(4) == 4


def test_a_field_that_disappears_says_so_once(watched):
    watched.start(fields=PRICE)
    watched.serve(teapot().replace('<p class="offer">Now <span class="amount">24.50</span> EUR </p>', ""))

    results = [watched.check() for _ in range(3)]

    assert [(result.alert, result.fields) for result in results] == [(False, {"price": None})] * 3
    assert watched.hook.titles() == ["Clay teapot: price is no longer on the page"]
    assert watched.check(teapot("21.00")).summary == "price 24.50 → 21.00"


def test_a_rule_on_a_field_survives_a_redesign(watched):
    watched.start(fields=PRICE, when="price < 20")
    assert not watched.check(teapot("21.00")).alert

    redesigned = teapot("19.00").replace("<main>", "<main><aside>Vouchers from 5.00 EUR</aside><div>")
    result = watched.check(redesigned.replace('"amount"', '"q7"').replace('"offer"', '"z2"'))

    assert (result.alert, result.fields) == (True, {"price": "19.00"})
    assert watched.check(teapot("18.00")).alert


def test_small_steps_add_up_from_the_last_alert(watched):
    watched.start(fields=PRICE, when="price drops 10%")
    prices = ["23.50", "22.50", "21.50", "20.50", "19.00"]
    assert [watched.check(teapot(price)).alert for price in prices] == [False, False, True, False, True]


def test_small_edits_add_up_too(watched):
    watched.start(when="size >= 5 words")
    lines = ["<p>Handle with care</p>", "<p>Dry after use</p>", "<p>Made by hand</p>"]
    assert [watched.check(teapot(below="".join(lines[:n]))).alert for n in (1, 2, 3)] == [False, True, False]


def test_adding_says_when_the_rule_holds_already(database, site):
    site["/"] = teapot()
    with Service.open(database) as service:
        [added] = service.watches.add([site.url()], WatchOptions(fields=PRICE, when="price < 30"))
    assert "holds already" in added.remarks[-1]


def test_a_rule_on_importance_does_not_hold_before_any_change(database, site):
    site["/"] = teapot()
    with Service.open(database) as service:
        [added] = service.watches.add([site.url()], WatchOptions(when="importance >= normal"))
    assert not any("holds already" in remark for remark in added.remarks)


def test_price_needs_no_example(watched):
    assert watched.start(price=True).fields == {"price": "24.50", "currency": "EUR", "stock": "In stock"}
    assert watched.check(teapot(stock="Sold out")).summary == "stock In stock → Out of stock"


def test_a_wrapper_of_records_reports_rows(watched):
    rows = [("Baker", "Leeds"), ("Cooper", "York"), ("Mason", "Hull"), ("Weaver", "Bath")]
    watched.serve(jobs(*rows))
    examples = [{"job": job, "town": town} for job, town in rows[:2]]
    watched.start(wrapper=sitesift.learn(jobs(*rows), examples))
    assert not watched.check(jobs(*reversed(rows))).alert

    result = watched.check(jobs(("Smith", "Derby"), ("Cooper", "Ely"), *rows[2:]))

    assert result.alert
    assert sorted(change.op for change in result.changes) == ["added", "changed", "removed"]


def test_a_pinned_version_is_what_changes_are_told_against(watched, database):
    watched.start(against_pinned=True)
    with Service.open(database) as service:
        service.history.pin(service.history.version(watched.watch))

    assert [watched.check(teapot(price)).alert for price in ("21.00", "20.00", "24.50")] == [
        True,
        True,
        False,
    ]
    assert watched.hook.titles()[-1] == "Clay teapot: Now 24.50 → 20.00 EUR"


def test_a_rule_follows_each_records_own_value(watched):
    def page(pay, *more):
        return jobs(("Baker", pay), ("Cooper", "200 EUR"), ("Mason", "300 EUR"), *more)

    watched.serve(page("100 EUR"))
    examples = [{"job": "Baker", "pay": "100 EUR"}, {"job": "Cooper", "pay": "200 EUR"}]
    watched.start(wrapper=sitesift.learn(page("100 EUR"), examples), when="pay rises 10%")

    pages = [page("104 EUR"), page("104 EUR", ("Smith", "900 EUR")), page("111 EUR")]
    assert [watched.check(one).alert for one in pages] == [False, False, True]


def test_a_field_that_an_upgrade_reads_otherwise_is_compared_with_the_baseline_read_again(
    watched, monkeypatch
):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(
            "sitesift.extract.products.find_offer", lambda page, clock: {"price": "4.90", "stock": None}
        )
        watched.start(price=True)

    same = watched.check(teapot(below="<hr>"))
    cheaper = watched.check(teapot("21.00"))

    assert (same.alert, same.fields["price"]) == (False, "24.50")
    assert cheaper.summary == "price 24.50 → 21.00 EUR"
