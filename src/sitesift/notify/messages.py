"""Write the text of notifications."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from sitesift.diffing.records import value_text
from sitesift.document.text import shorten
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.notices import Notice
from sitesift.model.urls import without_credentials
from sitesift.render.fields import displayed_fields, field_movements
from sitesift.render.summary import counted

MAX_NAME_LENGTH = 80
MAX_LINE_LENGTH = 600
_CONTEXT = 60  # Characters kept on each side of the words that changed.
_SIGNS = {Op.ADDED: "+", Op.REMOVED: "−", Op.MOVED: "↕"}

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
# Where a chat would see a mention, a command or a link under another name. E-mail addresses are spared.
_CHAT_MARKUP = re.compile(
    r"(?<![\w/])@(?=\S)|@(?=everyone|here|channel|all\b|room|\d)|<(?=[!@#])|\](?=\()", re.I
)


@dataclass(frozen=True, slots=True)
class Message:
    title: str
    lines: tuple[str, ...]
    url: str = ""  # Stays whole, however little room there is. A digest has its URLs among its lines.

    @property
    def body(self) -> str:
        text = "\n".join(self.lines)
        return text if self.url in text.split() else "\n".join(filter(None, [self.url, text]))

    def cut(self, fits: Callable[["Message"], bool]) -> "Message":
        """The longest version that fits. Details are cut first, from the end, and then the title."""
        if fits(self):
            return self
        text = "\n".join(self.lines)

        def within(length: int) -> Message:
            room = length - len(self.title)
            details = _shortened_lines(text, room) if room > 1 else ()
            return Message(shorten(self.title, length), details, self.url)

        low, high = 1, len(self.title) + len(text)
        while low < high:
            middle = (low + high + 1) // 2
            low, high = (middle, high) if fits(within(middle)) else (low, middle - 1)
        return within(low)


def plain_message(notice: Notice) -> Message:
    name = shorten(neutralised(without_credentials(notice.name)), MAX_NAME_LENGTH)
    title = shorten(f"{name}: {neutralised(notice.summary)}", MAX_LINE_LENGTH)
    lines = [*_field_lines(notice), *_page_lines(notice), *_change_lines(notice)]
    details = [shorten(neutralised(line), MAX_LINE_LENGTH) for line in lines]
    # A title may be cut or hidden, so a notice with nothing more to say repeats itself.
    return Message(title, tuple(details or [neutralised(notice.summary)]), without_credentials(notice.url))


def digest_of(messages: Sequence[Message], watches: int) -> Message:
    """Every headline comes before any details, so that a cut costs the least."""
    title = f"{len(messages)} updates on {counted(watches, 'watch', 'watches')}"
    headlines = [line for message in messages for line in (message.title, message.url) if line]
    details = [line for message in messages if message.lines for line in ("", message.title, *message.lines)]
    return Message(title, (*headlines, *details))


def neutralised(text: str) -> str:
    """The text on one line, with no control codes, chat mentions or disguised links."""
    return _CHAT_MARKUP.sub("\\g<0>\u200b", _CONTROLS.sub("", " ".join(text.split())))


def _shortened_lines(text: str, length: int) -> tuple[str, ...]:
    *lines, last = shorten(text, length).split("\n")
    return (*lines, "…" if re.match("https?://.*…", last) else last)  # Half a URL is worse than none.


def _field_lines(notice: Notice) -> Iterator[str]:
    moved = {
        each.name: f"{each.was} → {each.now}"
        for each in field_movements(notice.previous_fields, notice.fields)
    }
    for name, value in displayed_fields(notice.fields).items():
        yield f"{name}: {moved.get(name) or value_text(value)}"


def _page_lines(notice: Notice) -> Iterator[str]:
    for what, urls in notice.pages.items():
        if urls:
            yield f"Pages {what} ({len(urls)}):"
            yield from map(without_credentials, urls)


def _change_lines(notice: Notice) -> Iterator[str]:
    content_first = sorted(notice.changes, key=lambda change: list(Kind).index(change.kind))
    for (kind, heading), changes in groupby(content_first, lambda change: (change.kind, change.heading)):
        yield ""
        label = "" if kind is Kind.CONTENT else f"{kind.capitalize()} changes"
        if heading:
            label = f"{label} under “{heading}”" if label else f"Under “{heading}”"
        if label:
            yield f"{label}:"
        for change in changes:
            yield from _lines_of(change)
    if notice.changes_left_out:
        yield f"… and {notice.changes_left_out:,} more"


def _lines_of(change: Change) -> list[str]:
    if change.old_heading:
        return [f"{_SIGNS[change.op]} {change.new} (was under “{change.old_heading}”)"]
    if change.op is not Op.CHANGED:
        return [f"{_SIGNS[change.op]} {change.new or change.old}"]
    old, new = change.old or "", change.new or ""
    if change.words and max(len(old), len(new)) > 3 * _CONTEXT:
        old, new = (
            "".join(_context(text) if op == "kept" else text for op, text in change.words if op != other)
            for other in ("added", "removed")
        )
    return [f"{_SIGNS[Op.REMOVED]} {old}", f"{_SIGNS[Op.ADDED]} {new}"]


def _context(kept: str) -> str:
    """The ends of a long unchanged stretch, so that an edit late in a paragraph is not cut off."""
    if len(kept) <= 2 * _CONTEXT:
        return kept
    return f"{kept[:_CONTEXT].rsplit(' ', 1)[0]} … {kept[-_CONTEXT:].split(' ', 1)[-1]}"
