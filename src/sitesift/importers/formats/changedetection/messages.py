"""Translate a changedetection.io watch's notification targets and templates."""

import re

from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Entry
from sitesift.importers.formats.changedetection.backup import JINJA, Layers
from sitesift.importers.formats.changedetection.templates import translate_template
from sitesift.notify.secrets import redacted

_OWN_SCHEME = re.compile(r"(?:get|post|put|patch|delete|head)s?://", re.IGNORECASE)
_DEFAULT_TITLE = "ChangeDetection.io Notification - {{watch_url}}"
_DEFAULT_BODY = "{{watch_url}} had a change.\n---\n{{diff}}\n---"


def translate_messages(entry: Entry, layers: Layers) -> None:
    if layers.watch.get("notification_muted") or layers.application.get("all_muted"):
        entry.options["muted"] = True
    # A muted tag's targets are skipped, so its watches fall back on the global ones.
    sources = (
        layers.watch,
        *(tag for tag in layers.tags if not tag.get("notification_muted")),
        layers.application,
    )
    for target in next(filter(None, (loose.texts(one.get("notification_urls")) for one in sources)), []):
        setting = f"notification to {redacted(target)}"
        if _OWN_SCHEME.match(target):
            entry.note(
                setting, "it sends the bare message, and sitesift's webhook sends JSON: add an https URL"
            )
        elif JINJA.search(target):
            entry.note(setting, "its URL is a Jinja template, which sitesift does not fill in")
        elif not target.startswith(("#", "null://")):
            entry.add("notify", target)
    title = _translated(entry, layers, "notification_title", _DEFAULT_TITLE)
    body = _translated(entry, layers, "notification_body", _DEFAULT_BODY)
    if body and re.search(r"</\w+>|<br", body):
        entry.note("notification_format", "a template is sent as text, so its HTML tags will show")
    if title or body:
        title = " ".join(title.split("\n")) if title else "{{ title }}"
        title += "{{ '' }}" * title.endswith("%}")  # Or the line break after that tag would be dropped.
        entry.options["template"] = f"{title}\n{body or '{{ details }}'}"


def _translated(entry: Entry, layers: Layers, name: str, default: str) -> str | None:
    template = loose.text(layers.first(name)).replace("\r\n", "\n").strip()
    if template == default:
        return None
    try:
        template, narrowed = translate_template(template)
    except InputError as unknown:
        entry.note(name, f"it uses {unknown}, so sitesift's own wording is sent: see --template")
        return None
    for token in narrowed:
        entry.note(name, f"{{{{{token}}}}} now gives only the text that changed")
    return template
