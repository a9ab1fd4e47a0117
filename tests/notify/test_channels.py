"""The payloads that chat services get. `posted` stands in for their servers."""

import json
import re
from urllib.parse import parse_qs
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from sitesift.notify.targets import send
from tests.notify.samples import APP, NAME, URL, added, edited, listed, notice

DISCORD = f"https://discord.com/api/webhooks/{'1' * 18}/{'a' * 60}"
SLACK = f"slack://T1/B2/{'c' * 24}"
TELEGRAM = "tgram://123456789:abcdefg_hijklmnop/1234"
ZULIP = f"zulip://bot@org/{'a' * 32}/tea"
PUSHOVER = f"pover://{'a' * 30}@{'b' * 30}"
HOSTILE = (
    r"1. <b>x</b> *y* _u_ ~~s~~ `c` [z](ftp://a.example) <ftp://b.example|bank> http://c.example\<i> &amp; #"
)
EDIT = edited("Return within 30 days.", "Return within 14 days.", heading="Returns")
JOB = {"title": "Nurse [A&E]", "url": "https://jobs.example/a_(b)?x=1&y=2"}


@pytest.fixture
def sent(posted):
    def sent(target, told):
        send(target, [told], None, app_url=APP)
        body = posted.pop()
        assert not posted
        if target == PUSHOVER:
            return parse_qs(body)["message"][0]
        if target == ZULIP:
            return parse_qs(body)["content"][0]
        payload = json.loads(body)
        return payload.get("content") or payload.get("text") or payload["attachments"][0]["text"]

    return sent


@pytest.mark.parametrize(
    ("target", "edit", "link"),
    [
        (DISCORD, "within ~~30~~ **14** days.", r"[Nurse \[A&E\]](<https://jobs.example/a_%28b%29?x=1&y=2>)"),
        (SLACK, "within ~30~ *14* days.", "<https://jobs.example/a_%28b%29?x=1&amp;y=2|Nurse [A&amp;E]>"),
        (
            "gchat://a/b/c",
            "within ~30~ *14* days.",
            "<https://jobs.example/a_%28b%29?x=1&amp;y=2|Nurse [A&amp;E]>",
        ),
        (TELEGRAM, "within <s>30</s> <b>14</b> days.", '_(b)?x=1&amp;y=2">Nurse [A&amp;E]</a>'),
        (PUSHOVER, "<b>30</b> days.<br>+ Return within <b>14</b>", '_(b)?x=1&amp;y=2">Nurse [A&amp;E]</a>'),
    ],
)
def test_each_chat_gets_marks_and_links_in_its_own_markup(sent, target, edit, link):
    assert edit in sent(target, notice(changes=(EDIT,)))
    assert link in (text := sent(target, listed([JOB])))
    assert f"{APP}/watches/1" in text


def test_page_text_is_text_to_a_markdown_parser(site):
    site["/"] = "{}"
    changes = (added(HOSTILE, heading=HOSTILE), edited("Pay $(5)!", "Pay $(7)%!"))
    send(f"ntfy://127.0.0.1:{site.port}/tea?format=markdown", [notice(changes=changes)], None)
    (request,) = site.requests
    html = MarkdownIt().enable("strikethrough").render(json.loads(request.body)["message"])
    page = ElementTree.fromstring(f"<div>{html}</div>")
    assert request.headers["x-markdown"] == "yes"
    assert {node.tag for node in page.iter()} == {"div", "p", "br", "strong", "a"}
    assert [link.get("href") for link in page.iter("a")] == [URL]
    assert "".join(page.itertext()).replace("\u200b", "").count(HOSTILE) == 2
    assert html.count("*") == 2 * HOSTILE.count("*")  # Every mark of ours was taken as one.


def test_page_text_marks_and_links_nothing_in_slack(sent):
    line = sent(SLACK, notice(changes=(added(HOSTILE),))).splitlines()[0]
    assert not set(line) & set("*_~`<>\\")


def test_zulip_gets_no_backslash_as_it_would_show_them(sent):
    changes = (EDIT, added("*y* [z] ~~s~~ `c` $$x$$ a_b", heading="1. Use"))
    text = sent(ZULIP, notice(changes=changes))
    assert "within ~~30~~ **14** days." in text
    assert "**1. Use**\n＋ ∗y∗ ［z］ ∼∼s∼∼ ˋcˋ $＄x$＄ a_b\n" in text
    assert "\\" not in text


@pytest.mark.parametrize(
    ("target", "mention"),
    [
        (DISCORD, "<@&123>"),
        (DISCORD, "<#123>"),
        (ZULIP, "@**Tea team**"),
        ("mmost://chat.example/a", "@tea_team"),
    ],
)
def test_a_templates_mention_reaches_the_chat_and_a_pages_does_not(sent, target, mention):
    told = notice(template=f"News\n{mention} {{{{ summary }}}}", summary=f"{mention} /@**all**")
    text = sent(target, told)
    assert text.count(mention) == 1
    assert f"\\{mention}" not in text
    assert "@**all" not in text


def test_a_price_is_not_escaped_as_the_number_of_a_list(sent):
    text = sent(DISCORD, notice(fields={"price": "17.49"}, changes=(added("Tea", heading="2. Use"),)))
    assert "price: 17.49\n\n**2\\. Use**" in text


def test_slack_gets_no_more_than_it_shows(sent):
    text = sent(SLACK, notice(changes=(added("茶" * 900),) * 50))
    assert 7000 < len(text.encode()) <= 8000
    assert text.endswith("|Open in sitesift>")


def test_page_text_is_text_in_telegram(sent):
    page = ElementTree.fromstring(
        f"<p>{sent(TELEGRAM, notice(summary=HOSTILE, changes=(added(HOSTILE),)))}</p>"
    )
    assert [node.get("href", node.tag) for node in page] == ["b", URL, f"{APP}/watches/1"]
    assert "".join(page.itertext()).replace("\u200b", "").count(HOSTILE) == 2


@pytest.mark.parametrize(
    ("target", "limit"), [(TELEGRAM, 4096), (f"{TELEGRAM}?overflow=split", 4096), (PUSHOVER, 1024)]
)
def test_a_long_list_is_cut_between_its_links(sent, target, limit):
    text = sent(target, listed([JOB | {"title": f"🫖 <{n}>"} for n in range(300)]))
    links = ElementTree.fromstring(f"<p>{text.replace('<br>', '')}</p>").findall("a")
    assert limit - 150 < len(text.encode("utf-16-le")) / 2 <= limit
    assert f"… and {300 - len(links[:-2])} more" in text


def test_discord_gets_one_message_that_mentions_nobody(sent):
    loud = "*y* @everyone " * 40
    text = sent(DISCORD, notice(summary=loud, changes=(added(loud),) * 200))
    assert 1800 < len(text) <= 2000
    assert len(text.splitlines()[0]) <= 250
    assert not re.search(r"@everyone|(?<!\\)\*y", text)
    assert f"<{URL}>" in text


def test_matrix_gets_html_that_fits_an_event(site):
    site.fallback = "{}"
    told = notice(changes=(EDIT, *[added("茶" * 900)] * 49))
    send(f"matrix://token@127.0.0.1:{site.port}/?mode=matrix", [told], None)
    (request,) = site.requests
    assert json.loads(request.body)["text"].startswith(f"<b>{NAME}: price")
    assert 19_000 < len(json.dumps(json.loads(request.body))) < 21_000


def test_ntfy_gets_plain_text_and_opens_the_comparison(site):
    site["/"] = "{}"
    told = notice(changes=(EDIT,), old_version_id=1, new_version_id=2)
    send(f"ntfy://127.0.0.1:{site.port}/tea", [told], None, app_url=APP)
    assert json.loads(site.requests[0].body)["message"].endswith("\n+ Return within 14 days.")
    assert site.requests[0].headers["x-click"] == f"{APP}/watches/1/compare?old=1&new=2"
