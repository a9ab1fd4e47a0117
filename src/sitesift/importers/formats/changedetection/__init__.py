"""A backup of changedetection.io. What a watch inherits there is written into the watch here."""

from sitesift.importers import loose
from sitesift.importers.entries import NO_EQUIVALENT, Contents, Entry, Note
from sitesift.importers.formats.changedetection.backup import Backup, Layers, settings_file
from sitesift.importers.formats.changedetection.messages import translate_messages
from sitesift.importers.formats.changedetection.requests import translate_request
from sitesift.importers.formats.changedetection.rules import translate_price, translate_text_rules, with_offer
from sitesift.importers.sources import ImportFile

_SECONDS = {"weeks": 604_800, "days": 86_400, "hours": 3600, "minutes": 60, "seconds": 1}
# Settings that are off unless someone chose them: of a watch, a tag, or the whole installation.
_UNSUPPORTED = {
    "check_unique_lines": "a line that comes back alerts again",
    "empty_pages_are_a_change": "an empty page is a failed check",
    "history_snapshot_max_length": "see 'sitesift prune'",
    "ignore_status_codes": "a reply with an error status is a failed check",
    "link_to_open": "messages show the URL that is fetched",
    "llm_change_summary": NO_EQUIVALENT,
    "llm_intent": NO_EQUIVALENT,
    "notification_screenshot": "messages carry no screenshot",
    "password": "set SITESIFT_PASSWORD",
    "render_anchor_tag_content": "add structural to --kinds to hear of changed links",
    "webdriver_js_execute_code": "a browser step cannot run a script",
}


def recognises(source: ImportFile) -> bool:
    return (
        bool(settings_file(source.archive))
        if source.archive
        else "watching" in loose.mapping(source.document)
    )


def read(source: ImportFile) -> Contents:
    backup = Backup(source)
    contents = Contents("changedetection.io")
    used = set()
    for uuid, watch in backup.watches.items():
        layers = Layers(uuid, watch, backup)
        contents.entries.append(_entry(layers, backup))
        used.update(layers.tag_titles)
    in_use = filter(backup.application.get, _UNSUPPORTED)
    contents.notes += [Note(name, _UNSUPPORTED[name]) for name in in_use]
    if loose.number(backup.requests.get("timeout")) not in (0, 45):
        contents.notes.append(Note("timeout", "set SITESIFT_TIMEOUT"))
    for tag in backup.tags.values():
        title = loose.text(tag.get("title"))
        if title not in used:
            contents.notes.append(Note(f"tag {title}", "no watch has it"))
        elif tag.get("url_match_pattern"):
            contents.notes.append(
                Note(f"tag {title}", "its URL pattern will not tag watches that are added later")
            )
    return contents


def _entry(layers: Layers, backup: Backup) -> Entry:
    watch = layers.watch
    entry = Entry(
        place=f"watch {layers.uuid[:36]}",
        url=loose.text(watch.get("url")).strip(),
        options={"name": loose.text(watch.get("title"))},
        paused=bool(watch.get("paused") or backup.application.get("all_paused")),
        title=loose.text(watch.get("page_title")) or None,
        key=layers.uuid,
    )
    if not watch:
        entry.refusal = "its watch.json is damaged"
        return entry
    entry.tag(*layers.tag_titles)
    _schedule(entry, layers, backup)
    translate_request(entry, layers, backup)
    translate_messages(entry, layers)
    processor = loose.text(watch.get("processor")) or "text_json_diff"
    entry.history = backup.history(entry, layers.uuid, processor)
    if processor == "restock_diff":
        translate_price(entry, layers, backup)
        entry.history = list(map(with_offer, entry.history))
    else:
        translate_text_rules(entry, layers)
        if processor != "text_json_diff":
            entry.note("processor", "the page's text is watched instead")
    for name, reason in _UNSUPPORTED.items():
        if any(layer.get(name) for layer in (watch, *layers.tags)):
            entry.note(name, reason)
    return entry


def _schedule(entry: Entry, layers: Layers, backup: Backup) -> None:
    # Before there was a switch, an empty interval meant the default.
    own = not layers.watch.get("time_between_check_use_default") and _seconds(layers.watch)
    chosen = layers.watch if own else backup.requests
    if seconds := _seconds(chosen):
        entry.options["every"] = loose.interval(seconds)
    if loose.mapping(chosen.get("time_schedule_limit")).get("enabled"):
        entry.note("time_schedule_limit", "it is checked at all hours: --every also takes a cron line")


def _seconds(settings: dict[str, object]) -> float:
    parts = loose.mapping(settings.get("time_between_check"))
    return sum(min(abs(loose.number(parts.get(unit))), 1e9) * size for unit, size in _SECONDS.items())
