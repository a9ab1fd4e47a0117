"""Clocks, and the edits that resemble them, over many checks."""

import itertools
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.shop import teapot
from tests.sites import Response

MARCH = datetime(2026, 3, 2, 9, 30, tzinfo=UTC)


def dated(page, moment, **headers):
    return Response(page, headers={"Date": format_datetime(moment, usegmt=True), **headers})


def on_day(served, wording, written=None, *, price="24.50", markup=""):
    """The page as served on one day of March, with a date in it: by default that day's."""
    day = MARCH + timedelta(served if written is None else written)
    note = f"<p>{wording.format(f'{day.day} March')}</p>{markup}"
    return dated(teapot(price, below=note), MARCH + timedelta(served))


def edits(result):
    return [(change.old, change.new) for change in result.changes if change.kind == "content"]


def test_a_clock_and_an_ageing_time_are_quiet(watched):
    def page(hours, price="24.50"):
        moment = MARCH + timedelta(hours=hours, minutes=hours)
        note = f"<p>Added {hours + 2} hours ago. Printed {moment + timedelta(hours=1):%d.%m.%Y %H:%M}.</p>"
        return dated(teapot(price, below=note), moment)

    watched.serve(page(0))
    watched.start()

    assert [watched.check(page(hours)).status for hours in (2, 5, 9)] == ["unchanged"] * 3
    assert [change.new for change in watched.check(page(12, "21.00")).changes] == ["Now 21.00 EUR"]


def test_a_date_that_stood_still_is_no_clock_when_it_becomes_today(watched):
    watched.serve(on_day(0, "{}"))
    watched.start()
    watched.check(on_day(9, "{}", 0))

    assert watched.check(on_day(10, "{}")).alert


def test_a_date_in_a_statement_alerts_until_it_has_kept_time(watched):
    watched.serve(on_day(0, "Prices as of {}"))
    watched.start()

    alerts = [watched.check(on_day(day, "Prices as of {}")).alert for day in (1, 1, 2, 3, 4, 7)]

    assert alerts == [True, False, True, False, False, False]


def test_a_deadline_that_is_put_off_now_and_then_always_alerts(watched):
    watched.serve(on_day(0, "Closes on {}"))
    watched.start()

    for day in (1, 3, 5, 7):
        assert watched.check(on_day(day, "Closes on {}")).alert
        assert not watched.check(on_day(day + 1, "Closes on {}", day)).alert


@pytest.mark.parametrize("markup", ["", "<hr>"], ids=["not stored", "stored for its markup"])
def test_a_supposed_clock_that_stops_is_reported_once(watched, markup):
    watched.serve(on_day(0, "{}"))
    watched.start()
    assert not watched.check(on_day(1, "{}", markup=markup)).alert
    assert not watched.check(on_day(1.3, "{}", 1, markup=markup)).alert

    assert edits(watched.check(on_day(2, "{}", 1, markup=markup))) == [("2 March", "3 March")]
    assert not watched.check(on_day(3, "{}", 1, markup=markup)).alert
    assert len(watched.hook.messages) == 1


def test_a_proven_clock_that_stops_is_reported_from_the_last_value_told(watched):
    watched.serve(on_day(0, "Closes on {}"))
    watched.start()
    for day in range(1, 5):
        watched.check(on_day(day, "Closes on {}", markup="<hr>" * day))

    result = watched.check(on_day(5, "Closes on {}", 4, markup="<hr>" * 4))

    assert edits(result) == [("Closes on 4 March", "Closes on 6 March")]


def test_a_stop_is_seen_on_a_server_that_would_answer_304(watched):
    def serve(served, written):
        page = on_day(served, "{}", written)
        tagged = Response(page.body, headers={**page.headers, "ETag": f'"{written}"'})
        unmodified = Response(b"", 304, headers=page.headers)
        return lambda request: (
            unmodified if request.headers.get("if-none-match") == f'"{written}"' else tagged
        )

    watched.serve(serve(0, 0))
    watched.start()

    assert [watched.check(serve(day, 1)).alert for day in (1, 1.2, 2)] == [False, False, True]


def test_a_date_of_revision_beside_a_reported_edit_raises_no_second_alert(watched):
    watched.serve(on_day(0, "Last updated {}"))
    watched.start()

    assert watched.check(on_day(1, "Last updated {}", price="21.00")).alert
    assert not watched.check(on_day(3, "Last updated {}", 1, price="21.00")).alert


def test_a_proven_clock_is_no_change_of_content_in_the_timeline(watched, cli, database, monkeypatch):
    monkeypatch.setenv("SITESIFT_DB", database)
    watched.serve(on_day(0, "Prices as of {}"))
    watched.start()
    for day in (1, 2):
        watched.check(on_day(day, "Prices as of {}"))
    watched.serve(on_day(3, "Prices as of {}", markup="<hr>"))
    assert "Markup changed" in cli("check", "--all").out

    assert max(watched.monitor.history(watched.id), key=lambda event: event.id).kinds == ("structural",)
    assert "Prices as of […]" in cli("show", watched.id).out


def test_a_bare_date_that_stops_is_told_though_another_keeps_running(watched):
    def page(day):
        return on_day(day, "{}", markup=f"<dl><dt>Deadline<dd>{min(day, 1) + 2} March</dl>{'<hr>' * day}")

    watched.serve(page(0))
    watched.start()

    assert [edits(watched.check(page(day))) for day in (1, 2, 3)] == [[], [("2 March", "3 March")], []]


def test_a_date_beside_a_counter_proves_itself(watched):
    visits = itertools.count(9990, 7)

    def page(day):
        return lambda _: on_day(day, f"Prices as of {{}}, {next(visits)} visitors")

    watched.serve(page(0))
    watched.start()

    assert [watched.check(page(day)).alert for day in (1, 1.2, 2, 3, 4)] == [True, False, True, False, False]


def test_the_countdowns_of_a_long_list_prove_one_another(watched, monkeypatch):
    monkeypatch.setattr("sitesift.noise.clocks.tracking.MAX_CLOCKS", 3)

    def page(day):
        jobs = (f"<p>For the {job}, applications close in {30 - day} days" for job in "abcdef")
        return dated(teapot(below="".join(jobs)), MARCH + timedelta(day))

    watched.serve(page(0))
    watched.start()

    assert [watched.check(page(day)).alert for day in range(1, 6)] == [True, True, False, False, False]
