"""What each of Apprise's services takes: which markup, and how much of it."""

import json
from dataclasses import replace
from typing import NamedTuple

from apprise import NotifyBase, NotifyFormat
from apprise.plugins.ntfy import NotifyNtfy

from sitesift.document.text import shorten
from sitesift.notify.cutting import cut
from sitesift.notify.mail_html import html_of
from sitesift.notify.markups import ChatHtml, DiscordMarkdown, Markdown, Mrkdwn, PlainText, ZulipMarkdown
from sitesift.notify.messages import Message

# Services go by Apprise's module names.
_MAIL = {
    *("acs", "brevo", "email", "groundmail", "mailersend", "mailgun", "office365", "postmark"),
    *("resend", "sendgrid", "sendpulse", "ses", "smtp2go", "sparkpost"),
}
_PREFERRED_FORMATS = {"matrix": NotifyFormat.HTML, "pushover": NotifyFormat.HTML}  # Their default is text.
_MARKUPS = {
    NotifyFormat.TEXT: PlainText(),
    NotifyFormat.HTML: ChatHtml("<br>"),
    NotifyFormat.MARKDOWN: Markdown("  \n"),
}
_DIALECTS: dict[tuple[str, NotifyFormat], PlainText] = {
    ("telegram", NotifyFormat.HTML): ChatHtml("<br>", "<s>{}</s>", "\u200b"),  # Apprise drops empty lines.
    ("workflows", NotifyFormat.MARKDOWN): Markdown("\n\n"),  # Teams.
    **{
        (name, NotifyFormat.MARKDOWN): Mrkdwn("\n", "~{}~")
        for name in ("slack", "google_chat", "evolution", "waha", "whapi")
    },
}
# These show Markdown even in what Apprise sends them as plain text.
_ALWAYS_MARKDOWN: dict[str, PlainText] = {
    **dict.fromkeys(("discord", "fluxer"), DiscordMarkdown("\n", "~~{}~~")),
    **dict.fromkeys(("guilded", "mattermost", "revolt", "ryver"), Markdown("\n", "~~{}~~")),
    "zulip": ZulipMarkdown("\n", "~~{}~~"),
}
_RELAYS = {("slack", "workflow"), ("slack", "trigger"), ("matrix", "slack")}  # With Apprise's mode.
# These read their title as markup. The first show it as any other line.
_PLAIN_FIRST_LINE = {"discord", "fluxer", "guilded", "mattermost", "revolt"}
_MARKUP_IN_TITLE = {*_PLAIN_FIRST_LINE, "ryver", "workflows"}

_MAIL_MAX_BYTES = 95_000  # Gmail hides what comes after 102 kB.
_MAIL_BYTES_A_PART = 3000  # A digest may be hidden in part, but must lose no headline.
_MATRIX_MAX_BYTES = 20_000  # An event has 65,536. It holds the text twice, and encryption adds a third.
_SLACK_MAX_BYTES = 8000  # Of an attachment, as which Apprise sends the text. Slack cuts off the rest.
_NTFY_MAX_BYTES = 4095  # Of the body. The server refuses more, or makes an attachment of it.
_NTFY_JSON_OVERHEAD = 200  # The keys, and the topic.
_TITLE_OVERHEAD = len("<b></b><br />\r\n")  # Where Apprise puts the title in the body.


class Spelled(NamedTuple):
    title: str
    body: str
    text: str = ""  # For a mail in HTML, its text part.


class Channel:
    def __init__(self, name: str, plugin: NotifyBase) -> None:
        self._name, self._plugin = name, plugin
        self.is_mail = name in _MAIL
        # What a user's payload file or a Slack workflow does with the text is unknown.
        is_relayed = getattr(plugin, "template", None) or (name, getattr(plugin, "mode", "")) in _RELAYS
        self.format = plugin.resolve_format(NotifyFormat.TEXT if is_relayed else _PREFERRED_FORMATS.get(name))
        self._markup = _ALWAYS_MARKDOWN.get(name) or _DIALECTS.get((name, self.format), _MARKUPS[self.format])

    def spell(self, message: Message) -> Spelled:
        """As much of the message as the service takes."""
        title = self._cut_title(message.title)
        if self.is_mail and self.format == NotifyFormat.HTML:
            room = _MAIL_MAX_BYTES + _MAIL_BYTES_A_PART * len(message.parts)
            message = cut(message, lambda shorter: len(html_of(shorter).encode()) <= room)
            return Spelled(title, html_of(message), PlainText().body(message))
        message = cut(replace(message, title=title), lambda shorter: self._fits(self._spelled(shorter)))
        return self._spelled(message)

    def _cut_title(self, title: str) -> str:
        if (limit := self._plugin.title_maxlen) <= 0:  # It is part of the body.
            return title
        title = shorten(title, limit)
        markup = len(self._title(title)) - len(title)
        return shorten(title, max(limit - markup, limit // 3))

    def _title(self, title: str) -> str:
        if self._plugin.title_maxlen > 0 and self._name not in _MARKUP_IN_TITLE:
            return title
        spelled = self._markup.text(title)
        return self._markup.bold(spelled) if self._name in _PLAIN_FIRST_LINE else spelled

    def _spelled(self, message: Message) -> Spelled:
        title, body = self._markup.text(message.title), self._markup.body(message)
        if self._name == "matrix" and self._markup.has_marks:  # Apprise would make a huge heading of it.
            return Spelled("", self._markup.bold(title) + self._markup.newline + body)
        return Spelled(self._title(message.title), body or title)

    def _fits(self, spelled: Spelled) -> bool:
        plugin, text = self._plugin, spelled.body
        overhead = plugin.overflow_buffer
        if plugin.title_maxlen <= 0 or plugin.overflow_amalgamate_title or self._name in _MARKUP_IN_TITLE:
            text = f"{spelled.title}\r\n{text}"
            overhead += _TITLE_OVERHEAD * (self.format != NotifyFormat.TEXT)
        if len(text) > 2 * plugin.body_maxlen:  # Converting is slow, and never halves a text.
            return False
        text = plugin.dialect_convert(text, self.format)
        if isinstance(plugin, NotifyNtfy) and not _fits_ntfy(text):
            return False
        if self._name == "slack" and len(text.encode()) > _SLACK_MAX_BYTES:
            return False
        if self._name == "matrix" and len(json.dumps(text)) > _MATRIX_MAX_BYTES:
            return False
        length = len(text.encode("utf-16-le")) // 2  # An emoji counts twice.
        return bool(length + overhead <= plugin.body_maxlen)


def _fits_ntfy(text: str) -> bool:
    """ntfy counts bytes. And Apprise makes an attachment of a long JSON, in which it escapes non-ASCII."""
    as_json = len(json.dumps(text)) + _NTFY_JSON_OVERHEAD
    return len(text.encode()) <= _NTFY_MAX_BYTES and as_json <= NotifyNtfy.ntfy_json_upstream_size_limit
