import json

import pytest
from lxml import html

from sitesift.notify.targets import send
from tests.mail import mailbox  # noqa: F401
from tests.notify.samples import APP, NAME, URL, added, edited, listed, notice

EDIT = edited("Return within 30 days.", "Return within 14 days.", heading="Returns")
POT = {"title": "Pot", "url": f"{URL}/pot", "price": "$22"}


@pytest.fixture
def mailed(mailbox):  # noqa: F811
    def mailed(*notices):
        send(mailbox.url, notices, None, app_url=APP)
        mail = mailbox.messages.pop()
        assert mail.get_content_type() == "multipart/alternative"
        text, page = (part.get_content() for part in mail.iter_parts())
        return text, html.fromstring(page)

    return mailed


def cells(page):
    return [[cell.text_content() for cell in row] for row in page.iter("tr")]


def test_changed_words_are_marked_and_the_text_part_is_written_for_itself(mailed):
    text, page = mailed(notice(changes=(EDIT,), old_version_id=1, new_version_id=2))
    link = f"{APP}/watches/1/compare?old=1&new=2"
    assert (page.xpath("//del/text()"), page.xpath("//ins/text()")) == (["30"], ["14"])
    assert page.xpath("//a/@href") == [URL, link]
    assert text.splitlines() == [
        *(URL, f"Open in sitesift: {link}", ""),
        *("Returns:", "− Return within 30 days.", "+ Return within 14 days."),
    ]


def test_items_are_links_in_a_table(mailed):
    _, page = mailed(listed([POT | {"title": "Cup", "price": "$5"}], [(POT, POT | {"price": "$31"})]))
    assert cells(page) == [["", "price"], ["Pot", "$31 → $22 −29%"], ["", "price"], ["Cup", "$5"]]
    assert page.xpath("//td/a/@href") == [POT["url"]] * 2


def test_records_have_a_column_for_each_short_value(mailed):
    remark = "A remark that is too long for a column"
    _, page = mailed(listed([{"title": "Tender 7", "due": "9 May", "remark": remark, "lot": "B"}]))
    assert cells(page) == [["", "due", "lot"], [f"Tender 7remark: {remark}", "9 May", "B"]]


def test_page_text_makes_no_element_and_no_link(mailed):
    hostile = '"><script>x</script><img src=x> &amp;'
    told = listed(
        [{"title": hostile, "url": f"{URL}/{hostile}", hostile: hostile}], name=hostile, summary=hostile
    )
    _, page = mailed(
        told, notice(fields={hostile: hostile}, changes=(edited(hostile, "x", heading=hostile),))
    )
    assert not page.xpath("//script | //img | //@src")
    assert all(href.startswith((URL, APP)) and "<" not in href for href in page.xpath("//@href"))
    assert hostile in page.xpath("string(//h2)")


def test_a_digest_lists_its_headlines_and_then_tells_each_with_its_link(mailed):
    _, page = mailed(notice(changes=(EDIT,)), notice(watch_id=2, template="Mine\nSee {{ url }} <now>"))
    assert cells(page) == [[f"{NAME}price 19.99 → 17.49"], [f"{NAME}Mine"]]
    assert page.xpath("//a/@href") == [f"{APP}/", URL, f"{APP}/watches/1", URL, f"{APP}/watches/2"]
    assert f"See {URL} <now>" in page.text_content()


def test_a_mail_is_cut_only_where_a_mail_program_would_hide_its_end(mailed):
    clause = "word " * 8000 + "end"
    assert clause in mailed(notice(changes=(added(clause),)))[0]
    text, page = mailed(listed([POT] * 1000))
    assert 80_000 < len(html.tostring(page)) < 102_000
    assert f"… and {1000 - text.count('• Pot')} more" in text


def test_a_large_digest_loses_no_headline(mailed):
    text, page = mailed(*(notice(name=f"Shop {n}", changes=(EDIT,)) for n in range(200)))
    assert len(page.xpath("//h2")) == text.count("+ Return within 14 days.") == 200


def test_a_target_that_asks_for_text_gets_only_that(mailbox):  # noqa: F811
    send(f"{mailbox.url}&format=text", [notice(changes=(EDIT,))], None)
    assert mailbox.messages[0].get_content_type() == "text/plain"
    assert "+ Return within 14 days." in mailbox.messages[0].get_content()


def test_a_mail_service_gets_the_html(posted):
    send("resend://re_key:me@example.com/you@example.com", [notice(changes=(EDIT,))], None)
    assert html.fromstring(json.loads(posted[0])["html"]).xpath("//ins/text()") == ["14"]


def test_a_templates_links_end_before_its_punctuation_and_are_not_repeated(mailed):
    template = "Mine\nSee {{ link }}. Or the page ({{ url }}), or https://wiki.example/Pot_(tea)!"
    text, page = mailed(notice(template=template))
    assert page.xpath("//a/@href") == [f"{APP}/watches/1", URL, "https://wiki.example/Pot_(tea)"]
    assert text.count(URL) == text.count(APP) == 1


def test_an_arrow_points_at_the_new_value_among_right_to_left_text(mailed):
    _, page = mailed(notice(fields={"السعر": "14"}, previous_fields={"السعر": "30"}))
    assert page.xpath("string(//td[@dir='auto']/*[@dir='ltr'])") == "30 → 14 −53%"
