"""From one change, the edits that would ignore or follow it, and what they would have done to past alerts."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

import turbohtml

from sitesift.compare.views.pages import selector_of
from sitesift.document.text import normalise, shorten
from sitesift.errors import InputError, NotFoundError, PageError
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.history import Event, EventType
from sitesift.model.times import now
from sitesift.model.watches import Watch
from sitesift.monitor.checking.fields import field_names, follows_records, read_fields
from sitesift.monitor.comparisons import Comparison
from sitesift.monitor.picking import Pick, pick_value, wrapper_for
from sitesift.monitor.regions import lasting_selector, lineage
from sitesift.monitor.service import Service

MOST_ALERTS_REPLAYED = 30
REPLAY_SECONDS = 2.0
_RESTLESS_ALERTS = 5  # In a day.
_CONTEXT_CHARACTERS = 40
_SHOWN_CHARACTERS = 70


@dataclass(frozen=True, slots=True)
class Ignore:
    label: str
    shown: str  # What it leaves out, in the page's words.
    option: str
    value: str

    def edit_of(self, watch: Watch) -> dict[str, Any]:
        return {self.option: list(dict.fromkeys([*getattr(watch.options, self.option), self.value]))}


@dataclass(slots=True)
class Replay:
    silenced: list[Event] = field(default_factory=list)
    looked_at: int = 0  # The newest alerts, as many as there was time for.


def ways_to_ignore(service: Service, comparison: Comparison, change: Change) -> list[Ignore]:
    """The narrowest first. Each was tried, and does take this change away."""
    watch, before = comparison.watch, comparison.changes
    ways = []
    for way in dict.fromkeys([*_by_words(comparison, change), *_by_place(comparison, change)]):
        edited = _edited(watch, way.edit_of(watch))
        left = service.archive.compare(edited, comparison.old_version, comparison.new_version)[0].changes
        if len(left) < len(before) and left.count(change) < before.count(change):
            ways.append(way)
    return ways


def value_to_follow(comparison: Comparison, change: Change) -> Pick | None:
    """The words that came, if they are something that a watch can follow."""
    options, index = comparison.watch.options, change.place.new_index
    if change.kind is not Kind.CONTENT or index is None or options.site or follows_records(options):
        return None
    before, after = _kept_ends(change)
    text = change.new or ""
    selector = selector_of(comparison.old, comparison.new, change) or ""
    try:
        value = text[len(before) : len(text) - len(after)].strip() or text
        return pick_value(comparison.new, value, selector, field_names(options))
    except InputError:
        return None


def edit_to_follow(comparison: Comparison, pick: Pick) -> dict[str, Any]:
    return {"wrapper": wrapper_for(comparison.new.page, [pick], comparison.watch.options.wrapper)}


def replay(service: Service, watch: Watch, edit: Mapping[str, Any]) -> Replay:
    """Which of the watch's last alerts it would not have raised, had it been edited so."""
    edited, found = _edited(watch, edit), Replay()
    deadline = time.monotonic() + REPLAY_SECONDS
    for event in service.events.search(
        watch_id=watch.id, alerts_only=True, types=[EventType.CHANGED], limit=MOST_ALERTS_REPLAYED
    ):
        if time.monotonic() > deadline:
            break
        try:
            if not _is_news(service, edited, event) and _is_news(service, watch, event):
                found.silenced.append(event)
        except (NotFoundError, PageError):
            continue
        found.looked_at += 1
    return found


def is_restless(watch: Watch, newest_events: Sequence[Event]) -> bool:
    """Whether a page alerts so often that a part of it may be noise. That earns advice, never a mask."""
    alerts = [event.at for event in newest_events if event.alert and event.type is EventType.CHANGED]
    often = len(alerts) >= _RESTLESS_ALERTS and now() - alerts[_RESTLESS_ALERTS - 1] < timedelta(days=1)
    return often and not (watch.options.follows_fields or watch.options.site)


def _is_news(service: Service, watch: Watch, event: Event) -> bool:
    if event.old_version_id is None or event.new_version_id is None:
        raise NotFoundError("the versions of this alert are not kept")
    versions = service.archive.pair(watch, event.old_version_id, event.new_version_id)
    if follows_records(watch.options):
        return True  # Records are read from the whole page, whatever is ignored.
    if watch.options.follows_fields:
        old, new = (read_fields(watch.options, service.archive.read(version).page) for version in versions)
        return old != new
    return any(kind in watch.options.kinds for kind in service.archive.compare(watch, *versions)[0].kinds)


def _edited(watch: Watch, edit: Mapping[str, Any]) -> Watch:
    return replace(watch, options=watch.options.changed(edit))


def _kept_ends(change: Change) -> tuple[str, str]:
    """The text before the first edit of a block, and after its last."""
    if not change.words:
        return "", ""
    first, last = change.words[0], change.words[-1]
    return first[1] if first[0] == "kept" else "", last[1] if last[0] == "kept" else ""


def _by_words(comparison: Comparison, change: Change) -> Iterator[Ignore]:
    before, after = _kept_ends(change)
    if change.kind is not Kind.CONTENT or not (before or after):
        return
    lead, tail = before[-_CONTEXT_CHARACTERS:], after[:_CONTEXT_CHARACTERS]
    start, end = "^" * (lead == before) + _literal(lead), _literal(tail) + "$" * (tail == after)
    pattern = f"(?<={start}).*?(?={end})"
    # Context as thin as a currency sign would hide every price on the page.
    if sum(bool(re.search(pattern, block.text)) for block in comparison.new.blocks) == 1:
        yield Ignore("Only the words that changed", f"{lead}[…]{tail}", "ignore_regex", pattern)


def _literal(text: str) -> str:
    return re.escape(text).replace(r"\ ", " ")


def _by_place(comparison: Comparison, change: Change) -> Iterator[Ignore]:
    came = change.place.new_index is not None
    document = comparison.new if came else comparison.old
    text = (change.new if came else change.old) or ""
    if document.tree and (selector := selector_of(comparison.old, comparison.new, change)):
        yield from _by_element(document.tree, selector)
    elif document.format == "json" and change.kind is Kind.CONTENT:
        slot = document.blocks[(change.place.new_index if came else change.place.old_index) or 0].slot
        yield Ignore("This value, in every record", slot, "ignore", slot.replace("[]", "[*]"))
    if change.kind is Kind.CONTENT and change.op is not Op.CHANGED:
        yield Ignore("This text, wherever it stands", shorten(text, _SHOWN_CHARACTERS), "ignore_text", text)


def _by_element(tree: turbohtml.Document, selector: str) -> Iterator[Ignore]:
    if not (element := tree.select_one(selector)):
        return
    parts = [part for part in lineage(element) if part.tag not in ("html", "head", "body", "main")]
    wider = [part for part in parts if normalise(part.text) != normalise(element.text)]
    labels = ("This part of the page", "The section around it")
    for label, part in zip(labels, parts[:1] + wider[:1], strict=False):
        selector = lasting_selector(part, tree)
        yield Ignore(
            label, shorten(normalise(part.to_text()), _SHOWN_CHARACTERS) or selector, "ignore", selector
        )
