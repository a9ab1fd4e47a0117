import pytest

from sitesift.model.changes import Change, Kind, Op
from sitesift.notify.messages import digest_of, plain_message
from tests.notify.samples import URL, added, notice


def test_the_title_says_the_change_and_the_body_shows_every_field():
    fields = {"price": "17.49", "sizes": ["S", "M"], "stock": None}
    message = plain_message(
        notice(fields=fields, previous_fields=fields | {"price": "19.99", "stock": "Yes"})
    )
    assert message.title == "Steel kettle: price 19.99 → 17.49"
    assert message.body == f"{URL}\nprice: 19.99 → 17.49\nsizes: S, M\nstock: Yes → (none)"


def test_text_is_shown_under_its_heading_and_before_markup():
    changes = (
        Change(Op.ADDED, Kind.BEHAVIORAL, None, "app.js"),
        Change(Op.CHANGED, Kind.CONTENT, "30 days", "14 days", heading="Returns"),
        added("No refunds", heading="Returns"),
    )
    assert plain_message(notice(changes=changes, changes_left_out=7)).body.splitlines() == [
        *(URL, "", "Under “Returns”:", "− 30 days", "+ 14 days", "+ No refunds"),
        *("", "Behavioral changes:", "+ app.js", "… and 7 more"),
    ]


def test_an_edit_late_in_a_long_paragraph_is_still_seen():
    kept = "Some words. " * 200 + "You "
    words = (("kept", kept), ("removed", "may"), ("added", "must"))
    body = plain_message(
        notice(changes=(Change(Op.CHANGED, Kind.CONTENT, kept + "may", kept + "must", words),))
    ).body
    assert "You may\n" in body
    assert body.endswith("You must")


def test_a_sites_pages_are_listed():
    body = plain_message(notice(pages={"added": [f"{URL}/a"], "removed": [], "changed": [f"{URL}/b"]})).body
    assert body == f"{URL}\nPages added (1):\n{URL}/a\nPages changed (1):\n{URL}/b"


def test_a_password_in_the_watchs_url_is_left_out():
    url = "https://me:hunter2@shop.example/"
    message = plain_message(notice(url=url, name=url))
    assert "hunter2" not in message.title + message.body


@pytest.mark.parametrize(
    "live", ["@everyone", "@ann", "<@123>", "<!channel>", "](", "\x1b", "\u202e", "\r\n"]
)
def test_page_text_can_mention_link_and_control_nothing(live):
    message = plain_message(notice(name=f"a {live}b", summary=f"a {live}b", changes=(added(f"a {live}b"),)))
    assert live not in message.title + message.body


def test_a_mail_address_is_left_as_it_is():
    assert "ann@example.com" in plain_message(notice(summary="Write to ann@example.com")).title


@pytest.mark.parametrize("room", [10, 50, 160, 2000])
def test_a_cut_fills_the_room_and_keeps_the_url(room):
    whole = plain_message(notice(changes=tuple(added(f"Line {n}") for n in range(500))))
    cut = whole.cut(lambda message: len(message.title + message.body) <= room)
    assert cut.body.splitlines()[0] == URL
    assert room - 3 <= len(cut.title + cut.body) <= max(room, len(URL) + 1)
    assert cut.title == whole.title or not cut.lines
    assert "…" in cut.title + cut.body


def test_a_digest_that_is_cut_loses_details_before_headlines():
    notices = [notice(name=f"W{n}", url=f"{URL}/{n}", changes=(added("word " * 100),)) for n in range(3)]
    digest = digest_of(list(map(plain_message, notices)), 3).cut(lambda message: len(message.body) <= 300)
    assert digest.title == "3 updates on 3 watches"
    assert all(f"W{n}: price 19.99 → 17.49\n{URL}/{n}\n" in digest.body for n in range(3))
