"""Template filters for an event: its one-line headline, and the path of the page with its details."""

import re

from markupsafe import Markup, escape

from sitesift.diffing.records import value_text
from sitesift.document.text import shorten
from sitesift.model.changes import Change, Value
from sitesift.model.history import Event, EventType
from sitesift.render.report import words_html
from sitesift.service import amount_of
from sitesift.web.formatting import sentence

_MAX_VALUE_CHARACTERS = 60
_ABOUT_FAILURE = (EventType.FAILED, EventType.BROKEN, EventType.RECOVERED)
_COUNT = re.compile(r"[\d,]+ (?:new item|block|item)")
# How render.summary spells an edit of words. The last may be cut short.
_MARKS = {
    re.compile("“([^“”]+)” → “([^“”]+)”"): r"<del>\1</del><ins>\2</ins>",
    re.compile(r"\+“([^“”]+?)(?:”|(?=…[^”]*$))"): r"<ins>\1</ins>",
    re.compile("−“([^“”]+?)(?:”|(?=…[^”]*$))"): r"<del>\1</del>",
}


def headline(event: Event) -> Markup:
    before, after = event.previous_fields, event.fields
    moved = [name for name in after if name in before and after[name] not in (None, before[name])]
    if event.type is EventType.CHANGED and moved:
        return Markup(" ".join(_movement(name, before[name], after[name]) for name in moved))
    summary = event.summary.removeprefix(f"{event.type}: ")
    if event.type in _ABOUT_FAILURE:
        return Markup('<span class="trouble">{}</span>').format(sentence(summary))
    return marked(summary)


def marked(summary: str) -> Markup:
    html = str(escape(summary))
    for spelling, markup in _MARKS.items():
        html = spelling.sub(markup, html)
    return Markup(html)


def words(change: Change) -> Markup:
    return Markup(words_html(change))


def only_counts(event: Event) -> bool:
    """Whether the headline is a mere count, such as "3 new items", and so needs an excerpt."""
    return bool(event.old_version_id and event.new_version_id and _COUNT.match(event.summary))


def event_path(event: Event) -> str:
    if event.old_version_id and event.new_version_id:
        return f"/watches/{event.watch_id}/compare?old={event.old_version_id}&new={event.new_version_id}"
    return f"/watches/{event.watch_id}"


def _movement(name: str, old: Value, new: Value) -> str:
    """A field's old and new value as HTML. Markup.format would slow the inbox measurably."""
    was, now = (escape(shorten(value_text(value), _MAX_VALUE_CHARACTERS)) for value in (old, new))
    percent = _percent(old, new)
    badge = f' <span class="badge accent">{percent}</span>' if percent else ""
    return f'<span class="moved">{escape(name)} <span class="was">{was} →</span> <b>{now}</b>{badge}</span>'


def _percent(old: Value, new: Value) -> str:
    was, now = amount_of(old), amount_of(new)
    if not was or now is None or abs(percent := (now - was) / abs(was) * 100) < 0.5:
        return ""
    return f"{'+' if percent > 0 else '−'}{abs(percent):,.0f}%"
