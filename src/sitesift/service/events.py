"""The events of watches, as timelines, the inbox, tables and charts need them."""

import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from decimal import Decimal
from itertools import count, islice, takewhile
from typing import Any, NamedTuple

from sitesift.check.fields import follows_records, read_fields
from sitesift.diffing.importance import rated
from sitesift.document import read_versions
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, NotFoundError, PageError, SitesiftError
from sitesift.lexicon.values import parse_price
from sitesift.model.changes import Change, Kind, Value, has_offer
from sitesift.model.history import Event, EventType, Version
from sitesift.model.times import timestamp
from sitesift.model.visual import parse_share
from sitesift.model.watches import Watch
from sitesift.noise.masking import FilteredDiff, Sample
from sitesift.render.sections import rank
from sitesift.render.summary import MARKUP_CHANGED, TEXT_CHANGED, summarize
from sitesift.service.history import History
from sitesift.service.timelines import Fold, folded, is_markup_only
from sitesift.store import Store

MAX_EVENTS_CHARTED = 1000
MAX_ALERTS_REPLAYED = 30
MAX_SECONDS_COMPARING = 2.0  # For one screen.
_EVENTS_A_QUERY = 500
_COLUMNS = ("watch", "name", "url", "at", "type", "alert", "kinds", "summary", "version")


class SeriesPoint(NamedTuple):
    at: datetime
    amount: Decimal
    text: str  # As the page spelled it.


@dataclass(slots=True)
class ReplayResult:
    silenced: list[Event] = field(default_factory=list)
    looked_at: int = 0  # How many of the newest alerts there was time for.


class Events:
    def __init__(self, store: Store, history: History) -> None:
        self._store = store
        self._history = history
        self.count = store.events.count
        self.mark_read = store.events.mark_read
        self.search = store.events.search
        self.get = store.events.get
        self.latest = store.events.latest

    def completed(self, event: Event) -> Event:
        """As `with_details`, and saved for the next time."""
        if (detailed := with_details(self._store, event)) is not event:
            with suppress(SitesiftError):  # A locked database must not stop a listing.
                self._store.events.note_details(detailed)
        return detailed

    def timeline(
        self, watch: Watch, *, limit: int | None = None, offset: int = 0, unfolded: bool = False
    ) -> list[Event | Fold]:
        """Newest first. A fold counts as one entry. Events are completed as far as there is time."""
        if unfolded:
            entries: Iterable[Event | Fold] = self.search(watch_id=watch.id, limit=limit, offset=offset)
        else:
            entries = islice(folded(self._of_watch(watch)), offset, limit and offset + limit)
        deadline = time.monotonic() + MAX_SECONDS_COMPARING
        return [
            self.completed(entry) if isinstance(entry, Event) and time.monotonic() < deadline else entry
            for entry in entries
        ]

    def versions_to_show(
        self, watch: Watch, old_id: int | None, new_id: int | None, *, of_text: bool = False
    ) -> tuple[Version, Version]:
        """As `History.pair`, but by default those of the last change that is not folded away, or of text."""
        for event in self._of_watch(watch) if old_id is None and new_id is None else ():
            is_wanted = Kind.CONTENT in event.kinds if of_text else not is_markup_only(event)
            if is_wanted and event.old_version_id and event.new_version_id:
                with suppress(NotFoundError):  # It has been pruned.
                    since = event.visual if event.visual and not of_text else event
                    return self._history.pair(watch, since.old_version_id, event.new_version_id)
        return self._history.pair(watch, old_id, new_id)

    def between(self, watch: Watch, old: Version, new: Version) -> Event | None:
        """The event that told of the step from one version to the other."""
        newer = takewhile(lambda event: (event.new_version_id or new.id) >= new.id, self._of_watch(watch))
        ending_there = (each for each in newer if each.new_version_id == new.id)
        return next((each for each in ending_there if (each.visual or each).old_version_id == old.id), None)

    def _of_watch(self, watch: Watch) -> Iterator[Event]:
        for offset in count(step=_EVENTS_A_QUERY):
            yield from (found := self.search(watch_id=watch.id, limit=_EVENTS_A_QUERY, offset=offset))
            if len(found) < _EVENTS_A_QUERY:
                return

    def count_unread(self) -> int:
        return self.count(alerts_only=True, unread_only=True)

    def with_watches(self, events: Sequence[Event]) -> list[tuple[Event, Watch]]:
        """Each event with its watch. Events of a watch that has just been removed are left out."""
        found = self._store.watches.get_many({event.watch_id for event in events})
        watches = {watch.id: watch for watch in found}
        return [(event, watches[event.watch_id]) for event in events if event.watch_id in watches]

    def excerpt(self, event: Event) -> list[Change]:
        """The two content changes that matter most."""
        if not (event.old_version_id and event.new_version_id):
            return []
        watch = self._store.watches.get(event.watch_id)
        versions = self._history.pair(watch, event.old_version_id, event.new_version_id)
        diff = self._history.filtered_diff(watch, *versions)
        changes = rated(diff.changes([Kind.CONTENT]), diff.comparison.old, diff.comparison.new)
        return sorted(changes, key=rank, reverse=True)[:2]

    def table(self, watches: Sequence[Watch]) -> tuple[list[str], Iterator[dict[str, Any]]]:
        """Columns and rows for the events of `watches`, oldest first, with a column for each field."""
        names = dict.fromkeys(name for watch in watches for name in watch.fields)
        field_columns = {name: f"field {name}" if name in _COLUMNS else name for name in names}
        rows = (
            {
                "watch": watch.id,
                "name": watch.name,
                "url": watch.url,
                "at": timestamp(event.at),
                "type": event.type.value,
                "alert": event.alert,
                "kinds": [kind.value for kind in event.kinds],
                "summary": event.summary,
                "version": event.new_version_id,
            }
            | {column: event.fields.get(name) for name, column in field_columns.items()}
            for watch in watches
            for event in map(self.completed, reversed(self.search(watch_id=watch.id)))
        )
        return [*_COLUMNS, *field_columns.values()], rows

    def series(self, watch: Watch) -> dict[str, list[SeriesPoint]]:
        """For each field that has held a number, a point for each time that it moved, oldest first."""
        if not watch.fields:
            return {}
        types = [EventType.FIRST, EventType.CHANGED]
        events = self.search(watch_id=watch.id, types=types, limit=MAX_EVENTS_CHARTED)
        past = [(event.at, event.fields) for event in reversed(events)]
        series: dict[str, list[SeriesPoint]] = {}
        currency = watch.fields.get("currency")
        for at, fields in [*past, (watch.checked_at or watch.created_at, watch.fields)]:
            for name in watch.fields:
                if name == "price" and has_offer(fields) and fields["currency"] not in (None, currency):
                    series.pop(name, None)  # Prices in two currencies share no axis.
                    continue
                amount = amount_of(fields.get(name))
                if amount is not None and (name not in series or series[name][-1].amount != amount):
                    series.setdefault(name, []).append(SeriesPoint(at, amount, str(fields[name])))
        return series

    def replay(self, watch: Watch, changes: Mapping[str, Any]) -> ReplayResult:
        """Which of the watch's last alerts it would not have raised with these changes to its options."""
        edited, result = replace(watch, options=watch.options.changed(changes)), ReplayResult()
        deadline = time.monotonic() + MAX_SECONDS_COMPARING
        for event in self.search(
            watch_id=watch.id, alerts_only=True, types=[EventType.CHANGED], limit=MAX_ALERTS_REPLAYED
        ):
            if time.monotonic() > deadline:
                break
            try:
                if not self._would_alert(edited, event) and self._would_alert(watch, event):
                    result.silenced.append(self.completed(event))
            except (InputError, NotFoundError, PageError):  # Its versions are pruned, or cannot be compared.
                continue
            result.looked_at += 1
        return result

    def _would_alert(self, watch: Watch, event: Event) -> bool:
        if event.old_version_id is None or event.new_version_id is None:
            raise NotFoundError("the versions of this alert are not kept")
        versions = self._history.pair(watch, event.old_version_id, event.new_version_id)
        if follows_records(watch.options) or watch.options.follows_items:
            return True  # The news of a list is not in the two versions' text alone.
        if event.visual and watch.options.visual:
            screenshots = self._history.pair(watch, event.visual.old_version_id, event.new_version_id)
            diff = self._history.compare_screenshots(watch, *screenshots)
            if diff and diff.share >= parse_share(watch.options.visual):
                return True
        if watch.options.follows_fields:
            pages = (ParsedPage(self._history.read(version).page) for version in versions)
            old, new = (read_fields(watch.options, page) for page in pages)
            return old != new
        return any(map(self._history.filtered_diff(watch, *versions).has, map(Kind, watch.options.kinds)))


def with_details(store: Store, event: Event) -> Event:
    """The event with every kind of change, if they can be found. A check skips those that cannot alert."""
    if (context := event.context) and event.old_version_id and event.new_version_id:
        with suppress(SitesiftError):  # A version is damaged, or has just been pruned.
            old, new = map(store.versions.read, (event.old_version_id, event.new_version_id))
            times = datetime.fromtimestamp(context.baseline_time, UTC), new.server_time
            before, after = map(Sample, read_versions([old.page, new.page], context.scope), times)
            if diff := FilteredDiff(before, after, context.masks):
                # The check did look for changes of content, and it alone knew which dates are clocks.
                of_markup = {kind for kind in Kind if kind is not Kind.CONTENT and diff.has(kind)}
                kinds = tuple(kind for kind in Kind if kind in {*event.kinds, *of_markup})
                summary = event.summary
                if summary in (MARKUP_CHANGED, TEXT_CHANGED) and (changes := diff.changes(kinds)):
                    summary = summarize(rated(changes, before.document, after.document))
                return replace(event, kinds=kinds, summary=summary, context=None) if kinds else event
    return event


def amount_of(value: Value) -> Decimal | None:
    """The number that a field's value spells, if it spells one."""
    price = parse_price(value) if isinstance(value, str) else None
    return price.amount if price else None
