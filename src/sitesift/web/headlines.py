"""An event as a line of news, and the page that tells the rest."""

import re

from markupsafe import Markup, escape

from sitesift.compare.records import value_text
from sitesift.document.text import shorten
from sitesift.model.changes import Value
from sitesift.model.history import Event, EventType
from sitesift.monitor.series import amount_of

_MOST_VALUE_CHARACTERS = 60
_INSERTED, _DELETED = re.compile(r"\[\+(.+?)\]"), re.compile(r"\[−(.+?)\]")


def headline(event: Event) -> Markup:
    before, after = event.previous_fields, event.fields
    moved = [name for name in after if name in before and after[name] not in (None, before[name])]
    if event.type is EventType.CHANGED and moved:
        return Markup(" ").join(_movement(name, before[name], after[name]) for name in moved)
    text = str(escape(event.summary.removeprefix(f"{event.type}: ")))
    return Markup(_DELETED.sub(r"<del>\1</del>", _INSERTED.sub(r"<ins>\1</ins>", text)))


def story_path(event: Event) -> str:
    if event.old_version_id and event.new_version_id:
        return f"/watches/{event.watch_id}/compare?old={event.old_version_id}&new={event.new_version_id}"
    return f"/watches/{event.watch_id}"


def _movement(name: str, old: Value, new: Value) -> Markup:
    was, now = (shorten(value_text(value), _MOST_VALUE_CHARACTERS) for value in (old, new))
    line = Markup('<span class="moved">{} <span class="was">{} →</span> <b>{}</b>{}</span>')
    return line.format(name, was, now, _percent(old, new))


def _percent(old: Value, new: Value) -> str:
    was, now = amount_of(old), amount_of(new)
    if not was or now is None or abs(percent := (now - was) / abs(was) * 100) < 0.5:
        return ""
    return Markup(' <span class="badge accent">{}{:,.0f}%</span>').format(
        "+" if percent > 0 else "−", abs(percent)
    )
