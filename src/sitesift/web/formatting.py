"""Template filters: format times, sizes, error messages and events."""

import re
from datetime import datetime

from jinja2 import pass_context
from jinja2.runtime import Context
from markupsafe import Markup, escape

from sitesift.document.text import shorten
from sitesift.model import history
from sitesift.model.changes import Change, Value
from sitesift.model.history import Event, EventType
from sitesift.model.times import timestamp
from sitesift.model.url_secrets import without_secrets, without_secrets_of
from sitesift.model.urls import is_on_the_web
from sitesift.render.direction import LEFTWARD_ARROW, isolated
from sitesift.render.fields import FieldMovement, field_movements
from sitesift.render.report import words_html
from sitesift.render.summary import counted
from sitesift.service import amount_of

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))
_MAX_RELATIVE_DAYS = 14
# Errors advise flags of the command line. Here the same options have labels.
_CONTROLS = {
    "any-page": "Accept any page",
    "auth": "User and password",
    "browser": "Load it in a browser",
    "ca": "Certificates to trust",
    "cookies": "Cookies",
    "every": "Check every",
    "fetcher-option": "Fetcher options",
    "fetcher": "Fetcher",
    "field": "Values to follow",
    "header": "Headers",
    "impersonate": "Connect as a browser does",
    "insecure": "Accept an unverified certificate",
    "kinds": "Kinds of change that alert",
    "like": "The address of one item",
    "price": "Price and stock",
    "proxy": "Proxy",
    "read-as": "Read it as",
    "site": "Watch the pages under this address too",
    "step": "Browser steps",
    "template": "Message template",
    "visual": "Alert when its look changes by",
    "when": "Alert only when",
}
_FLAGS = re.compile(rf"(?<!\S)--({'|'.join(_CONTROLS)})\b")
_LISTING_COMMAND = re.compile(r"'sitesift (?:list|history|show \d+)' (?:shows|lists) .*")
_MAX_VALUE_CHARACTERS = 60
_ABOUT_FAILURE = (EventType.FAILED, EventType.BROKEN, EventType.RECOVERED)
_COUNT = re.compile(r"[\d,]+ (?:new item|block|item)")
_EDIT = re.compile(f"“([^“”]+)” (?:→|{LEFTWARD_ARROW}) “([^“”]+)”")  # As render.quoting spells an edit.


def sentence(message: str) -> str:
    """An error message as a sentence, which names the app's controls in place of command-line flags."""
    message = _FLAGS.sub(lambda flag: f"“{_CONTROLS[flag[1]]}”", without_secrets(message))
    message = _LISTING_COMMAND.sub("it may have been removed", message)
    message = message.replace("with 'sitesift defaults --notify'", "under Settings")
    first = message.partition(" ")[0].rstrip(":,")
    start = message[:1].upper() if first.isalpha() and first != "sitesift" else message[:1]
    return start + message[1:] + ("" if message.endswith((".", "?", "!")) else ".")


def label_of(option: str) -> str:
    """What the app calls an option."""
    flag = option.replace("_", "-")
    own = "Address" if option == "url" else option.replace("_", " ").capitalize()
    return _CONTROLS.get(flag) or _CONTROLS.get(flag.removesuffix("s"), own)


@pass_context
def ago(context: Context, moment: datetime) -> Markup:
    seconds = (context["now"] - moment).total_seconds()
    spans = (counted(round(abs(seconds) / size), unit) for unit, size in _UNITS if abs(seconds) >= size)
    span = next(spans, "")
    if abs(seconds) > _MAX_RELATIVE_DAYS * 86400:
        words = f"{moment.day} {moment:%b %Y}"
    elif seconds >= 0:
        words = f"{span} ago" if span else "just now"
    else:
        words = f"in {span or 'under a minute'}"
    return Markup(f'<time datetime="{timestamp(moment)}">{words}</time>')


def exact(moment: datetime) -> str:
    """A date and time in UTC. The browser rewrites it in the reader's zone, under `data-local`."""
    return f"{moment.day} {moment:%b %Y, %H:%M} UTC"


def size(count: int) -> str:
    return f"{round(count / 1e6, 1):g} MB" if count >= 1e6 else f"{max(count / 1e3, 1):.0f} kB"


def headline(event: Event) -> Markup:
    moved = [
        each
        for each in field_movements(event.previous_fields, event.fields)
        if event.fields[each.name] is not None
    ]
    if event.type is EventType.CHANGED and moved:
        return Markup(" ".join(map(_movement, moved)))
    summary = event.summary.removeprefix(f"{event.type}: ")
    if event.type in _ABOUT_FAILURE:
        return Markup('<span class="trouble">{}</span>').format(sentence(summary))
    return marked(summary)


def marked(summary: str) -> Markup:
    return Markup(_EDIT.sub(r"<del>\1</del><ins>\2</ins>", str(escape(isolated(without_secrets(summary))))))


def value_without_secrets_of(value: Value, url: str) -> Value:
    if isinstance(value, list):
        return [without_secrets_of(text, url) for text in value]
    return value and without_secrets_of(value, url)


def is_web_address(value: Value) -> bool:
    return isinstance(value, str) and is_on_the_web(value) and " " not in value


def words(change: Change) -> Markup:
    return Markup(words_html(change))


def only_counts(event: Event) -> bool:
    """Whether the headline is a mere count, as earlier releases wrote ("3 new items"), and needs more."""
    return bool(
        event.old_version_id and event.new_version_id and not event.items and _COUNT.match(event.summary)
    )


def event_path(event: Event) -> str:
    return history.event_path(event.watch_id, event.old_version_id, event.new_version_id, event.visual)


def _movement(movement: FieldMovement) -> str:
    """A field's old and new value as HTML. Markup.format would slow the inbox measurably."""
    name, old, new, is_comparable = movement
    was, now = (escape(shorten(value, _MAX_VALUE_CHARACTERS)) for value in (old, new))
    percent = _percent(old, new) if is_comparable else ""
    badge = f' <span class="badge accent">{percent}</span>' if percent else ""
    return f'<span class="moved">{escape(name)} <span class="was">{was} →</span> <b>{now}</b>{badge}</span>'


def _percent(old: Value, new: Value) -> str:
    was, now = amount_of(old), amount_of(new)
    if not was or now is None or abs(percent := (now - was) / abs(was) * 100) < 0.5:
        return ""
    return f"{'+' if percent > 0 else '−'}{abs(percent):,.0f}%"
