"""Spell a message as plain text, or in the markup of a chat."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from itertools import dropwhile, groupby
from operator import not_
from typing import ClassVar
from urllib.parse import quote

from sitesift.document.text import shorten
from sitesift.model.changes import Span
from sitesift.notify.messages import LINK_LABEL, WEB_ADDRESS, Detail, Line, Message, Role, link_to, side

SIGNS = {Role.ADDED: "+", Role.REMOVED: "−", Role.MOVED: "↕", Role.CHANGED: "±", Role.ROW: "•"}

_LONG_CLAUSE = 180  # Characters. Unmarked, an edit in more is hard to find.
_MAX_EDITS_QUOTED = 5
_MAX_QUOTED_CHARACTERS = 60
# What each markup would take for its own. The group "safe" is left alone. A mention in it can only be a
# template's, as a page's are disarmed.
_URL = WEB_ADDRESS.pattern
_SIGN = r"[\\*~`|\[\]<>#]|(?<![^\W_])_|_(?![^\W_])"  # Inside a word, an underscore marks nothing.
_LIST_MARKER = r"^[-+=]|(?:(?<=^\d)|(?<=^\d\d))[.)](?!\S)"
_MARKDOWN = re.compile(rf"(?P<safe>{_URL}|<[@#][!&]?\w+>)|{_SIGN}|&(?=#?\w+;)|{_LIST_MARKER}", re.I)
_MRKDWN = re.compile(rf"(?P<safe>{_URL})|{_SIGN}", re.I)
_ZULIP = re.compile(rf"(?P<safe>{_URL}|@\*\*[^*]+\*\*)|[*~`\[\]]|(?<=\$)\$|^[>#]|^[-+](?= )", re.I)
_LOOKALIKES = {"*": "∗", "_": "＿", "~": "∼", "`": "ˋ", "\\": "⧵", "|": "∣"}
_TO_FULL_WIDTH = ord("＋") - ord("+")  # Every ASCII sign has such a form.
_WORD_EDGES = " .,;:!?()“”\"'"


@dataclass(frozen=True)
class PlainText:
    """Also the layout of every markup, each of which overrides how text, marks and links are spelled."""

    newline: str = "\n"
    strike: str = ""  # As in "~~{}~~". Without it, an edit takes two lines: as it was, and as it is.
    blank: str = ""  # A line that looks empty.

    has_marks: ClassVar[bool] = False

    def body(self, message: Message) -> str:
        lines = []
        for part in message.parts:  # Every headline comes before any details.
            lines += ["", self.bold(self.text(part.title)), *self._addresses(part)]
        lines += self.details(message)
        for part in message.parts:
            lines += ["", self.bold(self.text(part.title)), *self.details(part)] if part.lines else []
        addresses = [*self._addresses(message)]
        # A phone's banner shows the first lines. Plain text may be cut on its way, so there the URL leads.
        lines = [*lines, "", *addresses] if self.has_marks and addresses else [*addresses, *lines]
        return self.newline.join(line or self.blank for line in dropwhile(not_, lines))

    def details(self, message: Message) -> Iterator[str]:
        for line in message.shown_lines:
            yield from self._spelled(line)

    def text(self, text: str) -> str:
        return text

    def bold(self, spelled: str) -> str:
        return spelled

    def address(self, url: str) -> str:
        return url

    def link(self, label: str, url: str) -> str:
        """`label` is spelled already."""
        return f"{label}\n  {url}"

    def _app_link(self, url: str) -> str:
        return f"{LINK_LABEL}: {url}"

    def _addresses(self, message: Message) -> Iterator[str]:
        if message.url and not message.has_written(message.url):
            yield self.address(message.url)
        if message.link and not message.has_written(message.link):
            yield self._app_link(message.link)

    def _spelled(self, line: Line) -> Iterator[str]:
        sign = self.text(f"{SIGNS[line.role]} ") if line.role in SIGNS else ""
        match line.role:
            case Role.HEADING:
                yield from (
                    "",
                    self.bold(self._linked(line))
                    if self.has_marks or line.url
                    else f"{line.text.rstrip(':')}:",
                )
            case Role.FIELD:
                yield self._detail(line.details[0], named=True)
            case Role.ROW:
                yield from self._row(sign, line)
            case Role.CHANGED:
                yield from [sign + self._marked(line.spans)] if self.strike else self._both_sides(line)
            case _:
                yield sign + self._linked(line)

    def _linked(self, line: Line) -> str:
        if line.url and line.url == line.text:
            return self.address(line.url)
        return self.link(self.text(line.text), line.url) if line.url else self.text(line.text)

    def _row(self, sign: str, line: Line) -> Iterator[str]:
        changed = [self._detail(detail, named=True) for detail in line.details if detail.has_changed]
        others = [self._detail(detail, named=False) for detail in line.details if not detail.has_changed]
        yield sign + self._linked(line)
        if changed or others:
            yield "  " + " · ".join(changed + others)

    def _detail(self, detail: Detail, *, named: bool) -> str:
        old, new = (self._marked(side(detail.spans, without)) for without in ("added", "removed"))
        name = self.text(f"{detail.name}: ") if named or not detail.speaks_for_itself else ""
        remark = self.text(f" ({detail.remark})") if detail.remark else ""
        return f"{name}{f'{old} → {new}' if detail.has_changed else new}{remark}"

    def _both_sides(self, line: Line) -> Iterator[str]:
        for role, without in (Role.REMOVED, "added"), (Role.ADDED, "removed"):
            spans = [("kept" if op == "kept" else "added", text) for op, text in side(line.spans, without)]
            yield self.text(f"{SIGNS[role]} ") + self._marked(spans)
        if not self.has_marks and len(line.text) > _LONG_CLAUSE and (edits := _quoted_edits(line.spans)):
            yield f"  ({edits})"

    def _marked(self, spans: Sequence[tuple[str, str]]) -> str:
        """Added words in bold, and removed ones struck out. Spaces stay outside of the marks."""
        spelled, is_marked = "", False
        for op, text in spans:
            mark = {"added": self.bold("{}"), "removed": self.strike or "{}"}.get(op, "{}")
            words, was_marked = text.strip(), is_marked
            if is_marked := bool(words) and mark != "{}":
                before, _, after = text.partition(words)
                piece = before + mark.format(self.text(words)) + after
            else:
                piece = self.text(text)
            if spelled and piece and (is_marked or was_marked):
                outside = piece[0] if was_marked else spelled[-1]
                is_apart = " " in (spelled[-1], piece[0])
                spelled += " " * (not is_apart and ((is_marked and was_marked) or self._sticks_to(outside)))
            spelled += piece
        return spelled

    def _sticks_to(self, character: str) -> bool:
        """Whether a mark would not count next to this character."""
        return False


class ChatHtml(PlainText):
    """The few tags that Telegram, Matrix and Pushover all take."""

    has_marks = True

    def text(self, text: str) -> str:
        return escape(text, quote=False)

    def bold(self, spelled: str) -> str:
        return f"<b>{spelled}</b>"

    def address(self, url: str) -> str:
        return self.link(self.text(url), url)

    def link(self, label: str, url: str) -> str:
        return f'<a href="{escape(link_to(url))}">{label}</a>'

    def _app_link(self, url: str) -> str:
        return self.link(LINK_LABEL, url)


class Markdown(PlainText):
    """CommonMark."""

    has_marks = True

    def text(self, text: str) -> str:
        return _MARKDOWN.sub(lambda found: found["safe"] or f"\\{found[0]}", text)

    def bold(self, spelled: str) -> str:
        return f"**{spelled}**"

    def address(self, url: str) -> str:
        return f"<{link_to(url)}>"

    def link(self, label: str, url: str) -> str:
        return f"[{label}]({self._destination(url)})"

    def _destination(self, url: str) -> str:
        return re.sub("[()]", lambda bracket: quote(bracket[0]), link_to(url))

    def _app_link(self, url: str) -> str:
        return self.link(LINK_LABEL, url)

    def _sticks_to(self, character: str) -> bool:
        return character not in _WORD_EDGES


class DiscordMarkdown(Markdown):
    def _destination(self, url: str) -> str:
        return f"<{super()._destination(url)}>"  # Or each link would get a preview.


class Mrkdwn(Markdown):
    """The CommonMark that Apprise turns into the markup of Slack, Google Chat or WhatsApp.

    None of them has an escape for the signs that mark text, so a page's own become signs that look alike.
    """

    def text(self, text: str) -> str:
        return _MRKDWN.sub(lambda found: found["safe"] or _LOOKALIKES.get(found[0], f"\\{found[0]}"), text)


class ZulipMarkdown(Markdown):
    """It has no escapes, and would show their backslashes. A page's signs become ones that look alike."""

    def text(self, text: str) -> str:
        return _ZULIP.sub(lambda found: found["safe"] or _lookalike(found[0]), text)

    def address(self, url: str) -> str:
        return self.link(self.text(url), url)


def _lookalike(sign: str) -> str:
    return _LOOKALIKES.get(sign) or chr(ord(sign) + _TO_FULL_WIDTH)


def _quoted_edits(spans: Sequence[Span]) -> str:
    """Such as: “30” → “14”, added “or later”."""
    quoted = []
    for is_kept, run in groupby(spans, lambda span: span[0] == "kept"):
        edit = {op: f"“{shorten(text.strip(), _MAX_QUOTED_CHARACTERS)}”" for op, text in run if text.strip()}
        if edit and not is_kept:
            quoted.append(" → ".join(edit.values()) if len(edit) > 1 else " ".join(*edit.items()))
    return ", ".join(quoted[:_MAX_EDITS_QUOTED] + ["…"] * (len(quoted) > _MAX_EDITS_QUOTED))
