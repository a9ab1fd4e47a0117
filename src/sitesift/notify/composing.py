"""Decide what a notice's message says, and in which order."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sitesift.diffing.records import value_text
from sitesift.document.text import shorten
from sitesift.model.changes import Change, Importance, Kind, Op
from sitesift.model.notices import Notice
from sitesift.model.urls import without_credentials
from sitesift.notify.item_lines import changed_detail, item_lines, steady_detail
from sitesift.notify.messages import Line, Message, Role, neutralised, neutralised_spans, unlinked
from sitesift.render.excerpts import spans_of
from sitesift.render.fields import displayed_fields, field_movements
from sitesift.render.names import name_with_site
from sitesift.render.quoting import first_words
from sitesift.render.reviews import labelled_summary
from sitesift.render.sections import OUTSIDE_MAIN_CONTENT, Section, by_section
from sitesift.render.summary import counted

MAX_TITLE_LENGTH = 600
MAX_NAME_LENGTH = 50  # An inbox shows little of a subject, and the news comes after the name.
_MAX_URL_LENGTH = 80  # Where that is the name.
_MAX_NAMES_LENGTH = 120  # In a digest's title.
_MAX_FRAME_CHANGES = 3  # After those of the page's own text.
_WHOLE_SECTIONS = {Op.ADDED: "new", Op.REMOVED: "removed"}  # By what happened to the title.


def message_of(notice: Notice, app_url: str = "") -> Message:
    summary = "; ".join([notice.summary, *notice.notes])
    name = neutralised(_short_name(notice))
    title = shorten(f"{name}: {neutralised(summary)}", MAX_TITLE_LENGTH)
    lines = [*_field_lines(notice), *_page_lines(notice)]
    lines += item_lines(notice, notice.items) if notice.items else _change_lines(notice)
    if notice.notes or not lines:
        lines.insert(0, replace(Line.of(Role.SUMMARY, summary), weight=Importance.MAJOR.level))
    if opening := labelled_summary(notice.llm):  # Where room is short, a major change comes before it.
        lines.insert(0, replace(Line.of(Role.TEXT, unlinked(opening)), weight=Importance.NORMAL.level))
    return Message(
        title,
        tuple(lines),
        without_credentials(notice.url),
        app_url and app_url + notice.path,
        name=name,
        left_out=notice.items_left_out if notice.items else notice.changes_left_out,
    )


def digest_of(messages: Sequence[Message], watches: int, app_url: str = "") -> Message:
    names = first_words(", ".join(dict.fromkeys(message.name for message in messages)), _MAX_NAMES_LENGTH)
    title = f"{len(messages)} updates on {counted(watches, 'watch', 'watches')}: {names}"
    parts = tuple(message.without_summary() for message in messages)
    return Message(title, link=app_url and f"{app_url}/", parts=parts)


def _short_name(notice: Notice) -> str:
    """A long title of a page loses its motto first."""
    name = without_credentials(notice.name)
    if name == without_credentials(notice.url):
        return shorten(name, _MAX_URL_LENGTH)
    if len(name.encode(errors="replace")) > MAX_NAME_LENGTH:  # In bytes, as some scripts are wider.
        name = name.partition(" | ")[0]
    return name_with_site(first_words(name, MAX_NAME_LENGTH), notice.url)


def _field_lines(notice: Notice) -> Iterator[Line]:
    moved = {each.name: each for each in field_movements(notice.previous_fields, notice.fields)}
    for name, value in displayed_fields(notice.fields).items():
        if movement := moved.get(name):
            detail = changed_detail(name, movement.was, movement.now, is_comparable=movement.is_comparable)
        else:
            detail = steady_detail(name, value_text(value))
        yield Line(Role.FIELD, details=(detail,), weight=bool(movement))


def _page_lines(notice: Notice) -> Iterator[Line]:
    for what, urls in notice.pages.items():
        if urls:
            yield Line.of(Role.HEADING, f"Pages {what} ({len(urls):,})")
            yield from (Line.of(Role.ROW, url, url) for url in map(without_credentials, urls))


def _change_lines(notice: Notice) -> Iterator[Line]:
    for at, section in enumerate(by_section(notice.changes)):
        label, changes = _label(section, is_first=not at), section.changes
        first, url = changes[0], label  # A site's changes stand under the URL of their page.
        if len(changes) > 1 and first.op in _WHOLE_SECTIONS and (first.new or first.old) == label:
            url = first.url or ""
            label, changes = f"{label} ({_WHOLE_SECTIONS[first.op]})", changes[1:]
        if label:
            yield Line.of(Role.HEADING, label, url)
        shown = changes[:_MAX_FRAME_CHANGES] if section.in_frame and at else changes
        yield from map(_change_line, shown)
        if folded := len(changes) - len(shown):
            yield replace(Line.of(Role.ASIDE, f"… and {counted(folded, 'more change')} there"), weight=-1)


def _label(section: Section, *, is_first: bool) -> str:
    if section.kind is not Kind.CONTENT:
        return f"{section.kind.capitalize()} changes" + (f" under “{section.title}”" if section.title else "")
    if section.in_frame:
        return OUTSIDE_MAIN_CONTENT
    return section.title or ("" if is_first else "Elsewhere on the page")


def _change_line(change: Change) -> Line:
    if change.old_heading:
        line = Line.of(Role.MOVED, f"{change.new} (was under “{change.old_heading}”)")
    elif change.op is Op.CHANGED:
        line = Line(Role.CHANGED, neutralised_spans(spans_of(change)))
    else:
        line = Line.of(Role[change.op.name], change.new or change.old or "", change.url or "")
    return replace(line, weight=change.importance.level)
