"""Each kind of page and option, through a whole check."""

from datetime import timedelta

import pytest

from tests.document.test_reading import pdf
from tests.fetch.test_browser import LOGIN, SHOP
from tests.shop import teapot
from tests.sites import Response


@pytest.fixture
def database(tmp_path):
    return tmp_path / "watches.db"


def typed(body, content_type):
    return Response(body, headers={"Content-Type": content_type})


def test_a_price_written_by_a_script_after_a_login_alerts_once(watched, site):
    watched.serve(lambda request: SHOP if "in=1" in request.headers.get("cookie", "") else LOGIN)
    site["/login"] = Response("", 303, {"Location": "/teapot", "Set-Cookie": "in=1"})
    site["/price"] = "Clay teapot: 24.50 EUR"
    steps = ["type [name=user] ann", "type [name=password] open sesame", "click button"]
    assert watched.start(browser=True, steps=steps).status == "first"

    site["/price"] = "Clay teapot: 21.00 EUR"

    assert [watched.check().alert for _ in range(2)] == [True, False]
    [message] = watched.hook.messages
    assert "24.50 → 21.00" in message
    assert "sesame" not in message


def test_a_pdf_alerts_on_its_text_and_not_its_date(watched):
    def fees(amount, created):
        return typed(pdf(f"Fees are {amount} EUR", created).body + b"\n%%EOF", "application/pdf")

    watched.serve(fees(10, 2024))
    watched.start()
    assert watched.check(fees(10, 2025)).status == "unchanged"
    assert "10 → 12" in watched.check(fees(12, 2026)).summary


def test_a_csv_file_is_told_by_row(watched):
    watched.serve(typed("name,price\nteapot,24.50\njug,9.00\n", "text/csv"))
    watched.start()
    [change] = watched.check(typed("name,price\r\nteapot,21.00\r\njug,9.00\r\n", "text/csv")).changes
    assert ("teapot" in change.new, "24.50" in change.old, "21.00" in change.new) == (True, True, True)


def test_an_image_alerts_when_its_bytes_change(watched):
    old, new = (typed(b"\x89PNG\r\n\x1a\n" + bytes([shade]) * 300, "image/png") for shade in (0, 1))
    watched.serve(old)
    watched.start()
    assert [watched.check(image).alert for image in (old, new, new)] == [False, True, False]


@pytest.mark.parametrize("narrowed", [{"main_content": True}, {"filters": ["drop:Postage"]}])
def test_a_narrowed_watch_passes_over_the_footer(watched, narrowed):
    watched.start(**narrowed)
    assert not watched.check(teapot().replace("4.90", "5.90")).alert
    assert watched.check(teapot("21.00")).summary == "Now 24.50 → 21.00 EUR"


def test_a_digest_gathers_the_alerts_of_several_checks(watched, clock):
    watched.start(digest=f"{clock() + timedelta(hours=1):%H:%M}")
    assert [watched.check(teapot(price)).alert for price in ("21.00", "19.00")] == [True, True]
    assert watched.hook.messages == []

    clock.offset = timedelta(hours=2)
    watched.check()

    [message] = watched.hook.messages
    assert "24.50 → 21.00" in message
    assert "21.00 → 19.00" in message


def test_an_alert_in_quiet_hours_waits_for_their_end(watched, clock):
    hour = timedelta(hours=1)
    watched.start(quiet_hours=f"{clock() - hour:%H:%M}-{clock() + hour:%H:%M}")
    assert watched.check(teapot("21.00")).alert
    assert watched.hook.messages == []

    clock.offset = timedelta(hours=2)
    watched.check()

    assert len(watched.hook.messages) == 1


def test_a_retry_waits_for_the_end_of_quiet_hours(watched, clock):
    hour = timedelta(hours=1)
    watched.start(quiet_hours=f"{clock() + hour:%H:%M}-{clock() + 3 * hour:%H:%M}")
    watched.hook.status = 503
    assert watched.check(teapot("21.00")).alert
    watched.hook.status = 200

    for hours, messages in [(2, 0), (4, 1)]:
        clock.offset = timedelta(hours=hours)
        watched.check()
        assert len(watched.hook.messages) == messages


def test_an_edited_cookie_header_is_not_overruled_by_the_jar(watched, site):
    watched.serve(Response(teapot(), headers={"Set-Cookie": "shop=north"}))
    watched.start(headers={"Cookie": "shop=east"})

    watched.edit(headers={"Cookie": "shop=south"})
    watched.check()

    assert site.hits("/teapot")[-1].headers["cookie"] == "shop=south"
