"""A language model's sentence stays text, wherever a message is shown."""

import pytest
import turbohtml

from sitesift.model.changes import Importance
from sitesift.model.notices import Notice
from sitesift.model.reviews import Review
from sitesift.notify.composing import message_of
from sitesift.notify.cutting import cut
from sitesift.notify.mail_html import html_of
from sitesift.notify.markups import ChatHtml, DiscordMarkdown, Markdown, Mrkdwn, ZulipMarkdown
from sitesift.notify.templates import messages_for
from tests.notify.samples import added, notice, text_of

HOSTILE = Review(
    summary="<b>Hi</b> @everyone <!channel> **see** [this](bank.example) at 10.0.0.1, or /start {{ 7*7 }}"
)
LIVE = ("@everyone", "<!channel", "](bank", "bank.example", "10.0.0.1", "/start")


@pytest.mark.parametrize("markup", [ChatHtml, DiscordMarkdown, Markdown, Mrkdwn, ZulipMarkdown])
def test_no_chat_sees_a_mention_a_link_or_a_mark(markup):
    body = markup().body(message_of(notice(llm=HOSTILE)))
    assert "Language model’s summary" in body
    assert not any(live in body for live in (*LIVE, "<b>" if markup is ChatHtml else "**see**"))


def test_a_mail_shows_it_as_text_above_the_changes_and_not_in_the_subject():
    message = message_of(notice(llm=HOSTILE, changes=(added("No refunds."),)))
    first, second = turbohtml.parse(html_of(message)).select("p")
    assert (first.text.startswith("Language model’s summary: <b>Hi</b>"), second.text) == (
        True,
        "No refunds.",
    )
    assert "Hi" not in message.title


def test_a_template_gets_it_disarmed():
    [message] = messages_for([notice(llm=HOSTILE, template="{{ llm_summary }}")])
    assert message.title.endswith("{{ 7*7 }}")
    assert not any(live in message.title for live in LIVE)


def test_numbers_are_left_as_they_are():
    sentence = "It costs 17.49 now, and/or less. Hurry."
    assert sentence in text_of(message_of(notice(llm=Review(summary=sentence))))


def test_where_room_is_short_a_major_change_is_kept_before_it():
    changes = (added("No refunds.", importance=Importance.MAJOR),)
    message = cut(message_of(notice(llm=HOSTILE, changes=changes)), lambda shorter: len(shorter.lines) < 2)
    assert [line.text for line in message.lines] == ["No refunds."]


def test_it_is_stored_with_its_notice_and_only_if_there_is_one():
    assert Notice.from_json(notice(llm=HOSTILE).to_json()).llm == HOSTILE
    assert "llm" not in notice().to_json()
