"""Turn another tool's snapshots into versions and events."""

from collections.abc import Sequence
from dataclasses import replace

from sitesift.diffing import compare
from sitesift.document.imported import imported_page, read_imported
from sitesift.errors import PageError
from sitesift.importers.entries import Snapshot
from sitesift.model.changes import Kind
from sitesift.model.history import Event, EventType
from sitesift.model.options import Scope
from sitesift.model.outcomes import NewVersion, NewWatch
from sitesift.model.pages import FetchResult
from sitesift.model.watches import Watch
from sitesift.render.summary import summarize, summarize_fields


def with_history(watch: Watch, snapshots: Sequence[Snapshot]) -> NewWatch:
    """A new watch with the snapshots as its history. None is the baseline, as text differs from a page."""
    try:
        return _with_history(watch, snapshots, watch.options)
    except PageError:  # One of the watch's patterns is too slow, which its first check will say.
        return _with_history(watch, snapshots, Scope())


def _with_history(watch: Watch, snapshots: Sequence[Snapshot], scope: Scope) -> NewWatch:
    versions: list[NewVersion] = []
    events: list[Event] = []
    before = None
    for position, (at, text, fields) in enumerate(sorted(snapshots, key=lambda snapshot: snapshot.at)):
        document = read_imported(imported_page(text, watch.url), scope)
        event = Event(
            watch_id=0,
            at=at,
            type=EventType.FIRST,
            summary="first imported version",
            new_version_id=position,
            fields=fields or {},
        )
        if before:
            previous = events[-1].fields
            by_fields = summarize_fields(previous, fields) if previous and fields else ""
            event = replace(
                event,
                type=EventType.CHANGED,
                summary=by_fields or summarize(compare(before, document).changes),
                kinds=(Kind.CONTENT,),
                old_version_id=position - 1,
                previous_fields=previous,
            )
            watch = replace(watch, changed_at=at)
        versions.append(NewVersion(FetchResult(document.page, at), document.hashes))
        events.append(event)
        before = document
    return NewWatch(watch, tuple(versions), events=tuple(events))
