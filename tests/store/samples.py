"""Values to put in a store."""

import hashlib
from dataclasses import replace
from datetime import UTC, datetime, timedelta

from sitesift.model.changes import Kind
from sitesift.model.history import Event, EventType
from sitesift.model.items import Row, RowUpdate
from sitesift.model.notices import Notice, OutboxMessage
from sitesift.model.options import Defaults, WatchOptions
from sitesift.model.outcomes import NewVersion, NewWatch, Outcome, PageUpdate
from sitesift.model.pages import FetchResult, Page
from sitesift.model.watches import PageState, Watch
from sitesift.store import schema
from sitesift.store.blobs import BlobStore

NOON = datetime(2024, 3, 9, 12, tzinfo=UTC)
HOUR = timedelta(hours=1)
DAY = timedelta(days=1)
URL = "https://shop.example/kettle"


def watch(url=URL, **options):
    return Watch(url=url, options=WatchOptions(**options), created_at=NOON, next_check_at=NOON)


def add(store, url=URL, **options):
    return store.watches.add([NewWatch(watch(url, **options))])[0][0]


def page(number):
    rows = (f"<li>{hashlib.sha256(bytes([row])).hexdigest()}</li>" for row in range(40))
    return f"<h1>Edition {number}</h1><ul>{''.join(rows)}</ul>".encode()


def version(body, at=NOON, **details):
    hashes = {kind.value: hashlib.sha256(kind.encode() + body).hexdigest() for kind in Kind}
    return NewVersion(FetchResult(Page(body, URL, "text/html"), at, **details), hashes)


def event(watch_id, summary="changed", at=NOON, **details):
    return Event(watch_id=watch_id, at=at, summary=summary, **{"type": EventType.CHANGED} | details)


def row(key, at=NOON, gone_at=None, **data):
    return Row(key=key, data=data, at=at, first_seen_at=NOON, gone_at=gone_at)


def message(watch_id, summary="changed", target="json://hooks.example", **details):
    notice = Notice(
        type=EventType.CHANGED, watch_id=watch_id, name="Kettle", url=URL, at=NOON, summary=summary
    )
    return OutboxMessage(notice=notice, target=target, **details)


def commit(store, watch_id, **parts):
    """Commit one check, and return the watch as it then is."""
    assert store.commit([Outcome(watch=store.watches.get(watch_id), **parts)]) == [True]
    return store.watches.get(watch_id)


def change(store, watch_id, body, at=NOON, **details):
    """Commit a changed page with its event, and return the id of the new version."""
    happened = event(watch_id, at=at, old_version_id=store.watches.get(watch_id).page.version_id)
    return commit(store, watch_id, version=version(body, at, **details), events=(happened,)).page.version_id


def edit(store, watch_id, **changes):
    assert store.watches.update(replace(store.watches.get(watch_id), **changes))
    return store.watches.get(watch_id)


def everything(store):
    """All that can be read from a store, to compare it with another."""
    watches = store.watches.search()
    versions = [kept for watch in watches for kept in store.versions.of_watch(watch.id, page_url=None)]
    drafts = BlobStore(store.database, "draft", 1)
    return {
        "watches": watches,
        "tags": store.watches.tags(),
        "pages": [store.pages.states(watch.id) for watch in watches],
        "versions": [(kept, store.versions.read(kept.id, screenshot=True)) for kept in versions],
        "events": store.events.search(),
        "rows": [(store.rows.remembered(watch.id), store.rows.history(watch.id)) for watch in watches],
        "messages": store.outbox.pending(),
        "defaults": store.defaults.all(),
        "shelf": store.key_values.items("notes"),
        "blobs": [(entry, drafts.get(entry.name)) for entry in drafts.entries()],
    }


def fill(store):
    """Put something in every table, and use up an id that no row has any more."""
    watch_id = add(store, name="Чайник", tags=("home",), wrapper="{}", auth="me:secret").id
    for number in range(3):
        newest = change(store, watch_id, page(number), screenshot=b"PNG")
    store.versions.pin(newest)
    commit(
        store, watch_id, pages=(PageUpdate(URL, PageState(), version(b"")),), messages=(message(watch_id),)
    )
    commit(store, watch_id, rows=(RowUpdate(row("lid", price="4")), RowUpdate(row("lid", price="3"))))
    store.defaults.put("home", Defaults(muted=True), ())
    store.key_values.put("notes", "key", "text")
    BlobStore(store.database, "draft", 1).put("one", b"pages", {"title": "Чайник"})
    store.watches.remove([add(store).id])
    return everything(store)


def damage(store, version_id, packed=b"garbage"):
    with store.database.writing() as connection:
        connection.execute(schema.versions.update().filter_by(id=version_id).values(packed=packed))


def end_leases(store):
    with store.database.writing() as connection:
        connection.execute(schema.outbox.update().values(claimed_until=NOON))
