"""The JSON that Distill exports. Its configuration and schedule are JSON again, inside strings."""

from typing import Any

from sitesift.errors import InputError
from sitesift.importers import loose
from sitesift.importers.entries import Contents, Entry
from sitesift.importers.formats.selectors import xpath
from sitesift.importers.sources import ImportFile, load_json

# Distill does not publish its format. These are the values of an active monitor of a page's text.
_USUAL = {"state": 40, "content_type": 2}
_KEPT_IN_ACCOUNT = ("rule", "rule_id", "rules", "actions", "macro", "macro_id", "session_id")


def recognises(source: ImportFile) -> bool:
    monitors = loose.items(loose.mapping(source.document).get("data"))
    return any("uri" in loose.mapping(monitor) for monitor in monitors)


def read(source: ImportFile) -> Contents:
    monitors = enumerate(loose.items(source.document["data"]), 1)
    return Contents("Distill", [_entry(number, loose.mapping(monitor)) for number, monitor in monitors])


def _entry(number: int, monitor: dict[str, Any]) -> Entry:
    entry = Entry(place=f"monitor {number}", url=loose.text(monitor.get("uri")))
    entry.options["name"] = loose.text(monitor.get("name"))
    entry.tag(*loose.texts([loose.mapping(tag).get("name", tag) for tag in loose.items(monitor.get("tags"))]))
    for name, usual in _USUAL.items():
        if loose.number(monitor.get(name, usual)) != usual:
            entry.note(name, "the meaning of its value is not known, so this is an active watch of the page")
    for name in filter(monitor.get, _KEPT_IN_ACCOUNT):
        entry.note(name, "its format is not known: set it again with 'sitesift edit'")
    if monitor.get("proxy_id"):
        entry.lose_proxy("its address is not in the export")

    schedule = _inner(entry, monitor, "schedule")
    seconds = loose.number(loose.mapping(schedule.get("params")).get("interval"))
    if schedule.get("type") == "INTERVAL" and seconds:
        entry.options["every"] = loose.interval(seconds)
    elif schedule:
        entry.note("schedule", "only a fixed interval is carried over, so it is checked hourly")
    _configure(entry, _inner(entry, monitor, "config"))
    return entry


def _inner(entry: Entry, monitor: dict[str, Any], name: str) -> dict[str, Any]:
    value = monitor.get(name)
    try:
        return loose.mapping(load_json(value) if value and isinstance(value, str) else value)
    except InputError:
        entry.note(name, "it is not valid JSON")
        return {}


def _configure(entry: Entry, config: dict[str, Any]) -> None:
    if config.get("dataAttr", "text") != "text":
        entry.note("dataAttr", "the text is compared: see --kinds for markup")
    for name in filter(config.get, ("includeStyle", "includeScript")):
        entry.note(name, "the text is compared: see --kinds for styles and scripts")
    if regexp := config.get("regexp"):
        parts = loose.mapping(regexp) or {"expr": regexp}
        if pattern := loose.text(parts.get("expr")):
            entry.add("filters", f"extract:{'(?i)' * ('i' in loose.text(parts.get('flags')))}{pattern}")
    for selection in map(loose.mapping, loose.items(config.get("selections"))):
        if selection.get("dynamic"):
            entry.options["browser"] = True
            if delay := loose.number(selection.get("delay")):
                entry.add("steps", f"wait {delay:g}")
        for frame in map(loose.mapping, loose.items(selection.get("frames"))):
            _select(entry, frame)


def _select(entry: Entry, frame: dict[str, Any]) -> None:
    if frame.get("index"):
        entry.note("frames", "a selection is inside a frame: watch the frame's own URL")
        return
    for option, name in (("select", "includes"), ("ignore", "excludes")):
        for part in map(loose.mapping, loose.items(frame.get(name))):
            expression = loose.text(part.get("expr")).strip()
            if part.get("type") not in ("css", "xpath"):
                entry.note(name, "only CSS and XPath selectors are carried over")
            elif expression:
                entry.add(option, xpath(expression) if part["type"] == "xpath" else expression)
            if any(loose.mapping(one).get("type") != "builtin" for one in loose.items(part.get("fields"))):
                entry.note("fields", "an element's text is compared, not its attributes")
