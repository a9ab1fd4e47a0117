"""What a message says, read in plain text."""

import pytest

from sitesift.model.changes import Change, Importance, Kind, Op
from sitesift.notify.composing import digest_of, message_of
from tests.notify.samples import APP, NAME, URL, added, edited, listed, notice, text_of

NURSE = {"title": "Nurse", "url": "https://jobs.example/1", "town": "Midhurst", "votes": "3 votes"}


def lines_of(told):
    return text_of(message_of(told)).splitlines()[1:]


def test_the_title_says_the_site_and_the_change_and_the_body_shows_every_field():
    fields = {"price": "17.49", "sizes": ["S", "M"], "stock": None}
    told = notice(fields=fields, previous_fields=fields | {"price": "19.99", "stock": "Yes"})
    assert message_of(told).title == f"{NAME}: price 19.99 → 17.49"
    assert lines_of(told) == ["price: 19.99 → 17.49 (−13%)", "sizes: S, M", "stock: Yes → (none)"]


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("Legal | Shop", "Legal | Shop"),
        (
            "Media releases of the Department of Tea | Tea for all of us",
            "Media releases of the Department of Tea",
        ),
        (
            "Kettles, pots, cups, saucers, spoons and all that tea needs",
            "Kettles, pots, cups, saucers, spoons and all…",
        ),
    ],
)
def test_a_long_name_leaves_room_for_the_news(name, shown):
    assert message_of(notice(name=name)).title.partition(":")[0].removesuffix(" (shop.example)") == shown


def test_the_section_that_matters_most_comes_first_and_markup_last():
    changes = (
        Change(Op.ADDED, Kind.BEHAVIORAL, None, "app.js"),
        edited("1 May", "2 May", importance=Importance.MINOR),
        edited("30 days", "14 days", heading="Returns", importance=Importance.MAJOR),
        added("No refunds", heading="Returns"),
    )
    assert lines_of(notice(changes=changes, changes_left_out=7)) == [
        *("", "Returns:", "− 30 days", "+ 14 days", "+ No refunds"),
        *("", "Elsewhere on the page:", "− 1 May", "+ 2 May"),
        *("", "Behavioral changes:", "+ app.js", "… and 7 more"),
    ]


def test_a_new_section_has_its_title_once():
    changes = tuple(added(text, section="Robots") for text in ("Robots", "None may shop here."))
    assert lines_of(notice(changes=changes)) == ["", "Robots (new):", "+ None may shop here."]


def test_the_frame_is_folded_unless_it_is_all_that_changed():
    frame = tuple(added(f"Menu {n}", in_frame=True) for n in range(9))
    assert lines_of(notice(changes=(*frame, added("News"))))[-2:] == [
        "+ Menu 2",
        "… and 6 more changes there",
    ]
    assert lines_of(notice(changes=frame))[-1] == "+ Menu 8"


def test_a_long_clause_is_whole_and_its_edits_are_pointed_out():
    start = "Some words. " * 200
    assert lines_of(notice(changes=(edited(f"{start}You may go", f"{start}You must go now"),))) == [
        f"− {start}You may go",
        f"+ {start}You must go now",
        "  (“may” → “must”, added “now”)",
    ]


def test_a_sites_pages_are_listed():
    assert lines_of(notice(pages={"added": [f"{URL}/a"], "removed": [], "changed": [f"{URL}/b"]})) == [
        *("", "Pages added (1):", f"• {URL}/a"),
        *("", "Pages changed (1):", f"• {URL}/b"),
    ]


def test_items_have_their_titles_links_and_steps_and_no_counters():
    pot = {"title": "Pot", "price": "$22", "teaser": "Now even better", "votes": "9 votes"}
    told = listed(
        [NURSE], [(pot, pot | {"price": "$31", "teaser": "Good", "votes": "2 votes"})], [{"title": "Old"}]
    )
    assert lines_of(told) == [
        *("", "Changed:", "• Pot", "  price: $31 → $22 (−29%) · Now even better"),
        *("", "New:", "• Nurse", "  https://jobs.example/1", "  town: Midhurst"),
        "1 item left the list.",
    ]


def test_many_removed_items_do_not_bury_a_new_price():
    pot, gone = {"title": "Pot", "price": "$22"}, [{"title": "Old"}] * 90
    assert lines_of(listed([], [(pot, pot | {"price": "$31"})], gone))[-1] == "90 items left the list."


def test_a_record_keeps_its_other_addresses_and_a_relative_link_leads_from_its_page():
    record = {"title": "Tender", "url": "/7", "papers": "https://files.example/7.pdf"}
    assert lines_of(listed([record]))[-2:] == ["  https://shop.example/7", f"  papers: {record['papers']}"]


def test_removed_items_are_named_where_they_are_the_news():
    assert lines_of(listed(removed=[{"title": "Old"}])) == ["", "No longer listed:", "• Old"]


@pytest.mark.parametrize(
    "item",
    [
        {"title": "Nurse", "url": "javascript:alert(1)"},
        {"title": "Nurse", "url": "data:text/html,http://a.example"},
        {"title": "Log in at https://bank.example/", "url": "https://other.example/"},
    ],
)
def test_no_link_is_made_but_an_honest_one_to_the_web(item):
    assert [line.url for line in message_of(listed([item])).lines] == ["", ""]


def test_a_title_that_spells_an_address_has_its_link_beside_it():
    assert lines_of(listed([NURSE | {"title": "See https://a.example"}]))[-1].startswith(f"  {NURSE['url']}")


def test_a_password_in_a_url_is_left_out():
    url = "https://me:hunter2@shop.example/"
    message = message_of(listed([{"title": "Nurse", "url": f"{url}1"}], url=url, name=url))
    assert "hunter2" not in message.title + text_of(message)


@pytest.mark.parametrize(
    "live", ["@everyone", "@ann", "<@123>", "<!channel>", "](", "\x1b", "\u202e", "\r\n"]
)
def test_page_text_can_mention_link_and_control_nothing(live):
    text = f"a {live}b"
    split = Change(Op.CHANGED, Kind.CONTENT, "", "", (("kept", f"a {live[0]}"), ("added", f"{live[1:]}b")))
    for told in (
        notice(name=text, summary=text, changes=(added(text, heading=text), split)),
        listed([{text: text}]),
    ):
        message = message_of(told)
        assert live not in message.title + text_of(message)


def test_a_mail_address_is_left_as_it_is():
    assert "ann@example.com" in message_of(notice(summary="Write to ann@example.com")).title


def test_a_digest_gives_every_headline_and_link_before_any_details():
    notices = [notice(name=f"Shop {n}", watch_id=n, changes=(added(f"News {n}"),)) for n in (1, 2)]
    digest = digest_of([message_of(each, APP) for each in notices], 2, APP)
    one, two = (f"Shop {n}: price 19.99 → 17.49" for n in (1, 2))
    assert [digest.title, *text_of(digest).splitlines()] == [
        *("2 updates on 2 watches: Shop 1, Shop 2", f"Open in sitesift: {APP}/"),
        *("", one, URL, f"Open in sitesift: {APP}/watches/1"),
        *("", two, URL, f"Open in sitesift: {APP}/watches/2"),
        *("", one, "+ News 1", "", two, "+ News 2"),
    ]
