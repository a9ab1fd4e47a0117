"""What a message says, apart from any markup. `composing` writes it, and `markups` spells it."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, Self
from urllib.parse import quote

from sitesift.model.changes import Span
from sitesift.model.urls import is_on_the_web, without_credentials

LINK_LABEL = "Open in sitesift"
_IN_AN_ADDRESS = r"[^\s<>\[\]\\*`|()]"
# In running text. It has parentheses only in pairs, and the sentence's punctuation is no part of it.
WEB_ADDRESS = re.compile(
    rf"""https?://(?:{_IN_AN_ADDRESS}|\({_IN_AN_ADDRESS}*+\))+(?<![.,;:!?'"”’])""", re.IGNORECASE
)

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ODD_SPACES = re.compile(r"\s{2,}|[^\S ]")
_GROUPS = r"(?i:everyone|here|channel|all\b|room)"
# Where a chat would see a mention, a command or a link under another name. E-mail addresses are spared.
# Each branch starts with its sign, which lets the search skip all other text.
_CHAT_MARKUP = re.compile(rf"@(?<![\w/]@)(?=\S)|@(?={_GROUPS}|[\d*])|<(?=[!@#])|\](?=\()")
_OPENERS = ("@", "<", "]")  # Of that markup, which the next span could complete.
_BARE_LINK = re.compile(r"(?<=\w)\.(?=[^\W\d_]{2}|\d+\.\d)|(?<!\S)/(?=\w)")
_NOT_IN_A_LINK = re.compile(rf"""[^!-~]|[<>"`|\\]|@(?={_GROUPS}|\*)""")


class Role(Enum):
    HEADING = auto()
    TEXT = auto()
    SUMMARY = auto()  # The title's news again, as some channels cut or hide a title.
    ASIDE = auto()  # Of less weight, such as a count of what is left out.
    VERBATIM = auto()  # A template wrote it.
    FIELD = auto()  # Its one detail is a field of the watch.
    ROW = auto()  # An item's title, with its other values as details.
    ADDED = auto()
    REMOVED = auto()
    CHANGED = auto()
    MOVED = auto()


class Detail(NamedTuple):
    """A field, or one value of a row."""

    name: str
    spans: tuple[Span, ...]
    remark: str = ""  # Such as "−12%".
    speaks_for_itself: bool = False  # Its name would add nothing.

    @property
    def has_changed(self) -> bool:
        return any(op != "kept" for op, _ in self.spans)


@dataclass(frozen=True, slots=True)
class Line:
    role: Role
    spans: tuple[Span, ...] = ()
    url: str = ""  # Where its text leads.
    details: tuple[Detail, ...] = ()
    weight: int = 0  # Where room is short, the lightest lines go, and of those the last.

    @classmethod
    def of(cls, role: Role, text: str, url: str = "") -> Self:
        """From a page's text and link. A text that spells one address never leads to another."""
        is_disguised = text != url and WEB_ADDRESS.search(text)
        return cls(role, (("kept", neutralised(text)),), "" if is_disguised else link_to(url))

    @property
    def text(self) -> str:
        return "".join(text for _, text in self.spans)


@dataclass(frozen=True, slots=True)
class Message:
    title: str
    lines: tuple[Line, ...] = ()
    url: str = ""  # The watch's. It stays whole, however little room there is.
    link: str = ""  # To the web app.
    name: str = ""  # The watch's, with which the title starts unless a template wrote it.
    parts: tuple["Message", ...] = ()  # Of a digest.
    left_out: int = 0  # How many lines, or parts, found no room.

    @property
    def shown_lines(self) -> tuple[Line, ...]:
        count = Line(Role.ASIDE, (("kept", f"… and {self.left_out:,} more"),))
        return (*self.lines, count) if self.left_out else self.lines

    def without_summary(self) -> "Message":
        return replace(self, lines=tuple(line for line in self.lines if line.role is not Role.SUMMARY))

    def has_written(self, url: str) -> bool:
        """Whether its template has put this URL in the body already."""
        written = (line.text for line in self.lines if line.role is Role.VERBATIM)
        return any(url in text.split() or url in WEB_ADDRESS.findall(text) for text in written)


def side(spans: Iterable[Span], without: str) -> list[Span]:
    """The old text's spans without "added", and the new text's without "removed"."""
    return [span for span in spans if span[0] != without]


def neutralised(text: str) -> str:
    """The text on one line, with no control codes, chat mentions or disguised links."""
    return _disarmed(text).strip()


def neutralised_spans(spans: Iterable[Span]) -> tuple[Span, ...]:
    *rest, last = [(op, _disarmed(text)) for op, text in spans] or [("kept", "")]
    return (*((op, text + "\u200b" * text.endswith(_OPENERS)) for op, text in rest), last)


def link_to(url: str) -> str:
    """A page's link, spelled so that no markup ends inside it. Empty unless it is http or https."""
    if not is_on_the_web(url):
        return ""
    return _NOT_IN_A_LINK.sub(lambda found: quote(found[0], errors="replace"), without_credentials(url))


def unlinked(text: str) -> str:
    """With a zero-width space wherever a chat or a mail program would see a host's name or a command."""
    return _BARE_LINK.sub("\\g<0>\u200b", text)


def without_controls(text: str) -> str:
    return _CONTROLS.sub("", text)


def _disarmed(text: str) -> str:
    return _CHAT_MARKUP.sub("\\g<0>\u200b", without_controls(_ODD_SPACES.sub(" ", text)))
