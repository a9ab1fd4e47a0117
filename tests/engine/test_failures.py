"""Sites and disks that misbehave."""

import itertools
import sqlite3
from contextlib import closing

import pytest

from sitesift import Monitor
from sitesift.store import backends
from tests.shop import teapot
from tests.sites import Response
from tests.watching import Watched

OFFER = '<p class="offer">Now <span class="amount">24.50</span> EUR </p>'


@pytest.fixture
def database(tmp_path):
    return tmp_path / "watches.db"


def test_a_damaged_baseline_is_replaced_and_the_change_is_not_lost(watched, database, site):
    watched.start()
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE versions SET packed = x'00'")

    with Monitor(database) as monitor:
        again = Watched(monitor, site)
        again.id = watched.id
        result = again.check(teapot("21.00"))
        assert (result.status, result.alert) == ("changed", True)
        assert "is damaged" in again.hook.messages[0]
        assert again.check(teapot("19.00")).summary == "Now 21.00 → 19.00 EUR"


def test_an_outage_with_ever_new_errors_does_not_fill_the_history(watched):
    watched.start()
    statuses = itertools.cycle([500, 502, 504])
    watched.serve(lambda _: Response("down", next(statuses)))
    watched.alerts(8)

    events = watched.monitor.history(watched.id)
    assert [event.type for event in events] == ["broken", "failed", "failed", "first"]
    assert watched.check(teapot("21.00")).alert


def test_errors_that_come_and_go_send_nothing(watched):
    watched.start()
    for page in [Response("down", 500), Response("down", 502), teapot()] * 2:
        watched.check(page)
    assert watched.hook.messages == []


def test_a_lasting_redirect_with_a_new_session_each_time_is_told_once(watched, site):
    watched.start()
    sessions = itertools.count()
    site["/new"] = teapot()
    watched.serve(lambda _: Response("", 301, {"Location": f"/new?visit={next(sessions)}"}))
    watched.alerts(3)
    assert len(watched.hook.messages) == 1


def test_a_price_is_not_read_from_half_a_page(watched):
    watched.start(price=True)
    assert watched.check(teapot().partition('<p class="stock">')[0]).status == "error"
    assert watched.hook.messages == []


def test_a_price_is_read_from_the_data_in_an_app_shell(watched):
    def shell(price):
        offer = f'{{"@type": "Product", "offers": {{"@type": "Offer", "price": "{price}"}}}}'
        return f'<script type="application/ld+json">{offer}</script><div id=root></div>'

    watched.serve(shell("24.50"))
    watched.start(price=True)
    assert watched.check(shell("21.00")).summary == "price 24.50 → 21.00"


def test_a_field_that_is_left_out_now_and_then_is_not_reported_gone(watched):
    watched.start(fields={"price": "24.50"})
    pages = itertools.cycle([teapot().replace(OFFER, "")] * 3 + [teapot()])
    watched.serve(lambda _: next(pages))
    watched.alerts(4)
    assert watched.hook.messages == []


def test_a_rule_can_wait_for_a_field_to_go(watched):
    watched.start(price=True, when="stock is empty")
    assert not watched.check(teapot("21.00")).alert

    assert [watched.check(teapot("21.00", stock="")).alert for _ in range(2)] == [True, False]
    assert watched.hook.titles() == ["Clay teapot: stock is no longer on the page"]


def test_a_damaged_first_version_is_still_listed(watched, database):
    watched.start()
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE versions SET packed = x'00'")

    with Monitor(database) as monitor:
        assert [list(version.hashes) for version in monitor.versions(watched.id)] == [["content", "bytes"]]


def test_versions_are_listed_with_their_hashes_while_another_program_writes(watched, database, monkeypatch):
    watched.start()
    monkeypatch.setattr(backends, "BUSY_SECONDS", 3600)  # So that a wait cannot go unnoticed.
    with Monitor(database) as monitor, closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert "structural" in monitor.versions(watched.id)[0].hashes
