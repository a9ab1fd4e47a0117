"""Convert watches to rows and back. Wrappers have their own table, so that watches can share one."""

import json
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import Any

from sqlalchemy import Connection, Row, bindparam, exists, select

from sitesift.errors import StoreError
from sitesift.model.options import WatchOptions
from sitesift.model.urls import host_of, without_credentials
from sitesift.model.watches import PageState, Watch, WatchState
from sitesift.store import deltas
from sitesift.store.columns import key_of
from sitesift.store.queries import chunks, from_json, locked, to_json
from sitesift.store.schema import watches, wrappers

_PLAIN_COLUMNS = (
    *("id", "revision", "url", "title", "paused", "error"),
    *("created_at", "next_check_at", "checked_at", "changed_at"),
)
WATCHES = select(*watches.c[*_PLAIN_COLUMNS, "options", "trusted", "page", "state", "wrapper_key"])

# Always in the order of their ids, so that two writers cannot each wait for the other.
_LOCK = locked(
    select(*watches.c["id", "revision"])
    .where(watches.c.id.in_(bindparam("ids", expanding=True)))
    .order_by(watches.c.id)
)


def lock_watches(connection: Connection, ids: Iterable[int]) -> dict[int, int]:
    """Lock these watches until the transaction ends, and return their revisions."""
    return {
        watch_id: revision
        for chunk in chunks(sorted(set(ids)))
        for watch_id, revision in connection.execute(_LOCK, {"ids": chunk}).all()
    }


def checked_columns(watch: Watch) -> dict[str, Any]:
    """The columns that a check may change."""
    return {
        "title": watch.title,
        "folded_title": (watch.title or "").casefold(),
        "next_check_at": watch.next_check_at,
        "checked_at": watch.checked_at,
        "changed_at": watch.changed_at,
        "error": watch.error,
        "broken": watch.broken,
        "page": to_json(watch.page.to_json()),
        "state": to_json(watch.state.to_json()),
    }


def chosen_columns(watch: Watch, wrapper_key: str | None) -> dict[str, Any]:
    """The columns that hold what the user chose."""
    options = watch.options.to_json()
    options.pop("wrapper", None)
    # A wrapper learned from `fields` varies with the page, so it does not tell one watch from another.
    own_wrapper = None if watch.options.fields else wrapper_key
    host = host_of(watch.url)
    return {
        "fingerprint": key_of(json.dumps([watch.url, options, own_wrapper], sort_keys=True)),
        "url": watch.url,
        "host": host,
        "host_key": key_of(host),
        "folded_url": without_credentials(watch.url).casefold(),
        "folded_name": (watch.options.name or "").casefold(),
        "options": to_json(options),
        "wrapper_key": wrapper_key,
        "trusted": to_json(watch.trusted),
        "paused": watch.paused,
        "created_at": watch.created_at,
    }


def to_watch(row: Row[*tuple[Any, ...]], wrapper: str | None) -> Watch:
    *plain, options, trusted, page, state, _ = row
    return Watch(
        **dict(zip(_PLAIN_COLUMNS, plain, strict=True)),
        options=_options(options) if wrapper is None else replace(_options(options), wrapper=wrapper),
        trusted=tuple(from_json(trusted)),
        page=PageState.from_json(from_json(page)),
        state=WatchState.from_json(from_json(state)),
    )


@lru_cache(maxsize=256)
def _options(text: str) -> WatchOptions:
    return WatchOptions.from_json(from_json(text))


def wrapper_key(text: str | None) -> str | None:
    return None if text is None else key_of(text).hex()


def read_wrapper(connection: Connection, key: str) -> str:
    packed = connection.scalar(select(wrappers.c.packed).filter_by(key=key))
    try:
        text = deltas.unpack(packed or b"").decode(errors="surrogatepass")
    except (deltas.DamagedError, UnicodeDecodeError):
        text = None
    if text is None or wrapper_key(text) != key:
        raise StoreError("a watch's wrapper is damaged: run 'sitesift doctor', and restore a backup")
    return text


def keep_wrappers(connection: Connection, texts: Iterable[str | None]) -> dict[str | None, str | None]:
    """Store the wrappers that are new, and return the key of each."""
    keys: dict[str | None, str | None] = {None: None}
    for text in texts:
        if text is not None and text not in keys:
            key = keys[text] = wrapper_key(text)
            if not connection.scalar(select(wrappers.c.key).filter_by(key=key)):
                packed = deltas.pack(text.encode(errors="surrogatepass"))
                connection.execute(wrappers.insert(), {"key": key, "packed": packed})
    return keys


def drop_unused_wrappers(connection: Connection, keys: Iterable[str | None]) -> None:
    in_use = exists().where(watches.c.wrapper_key == wrappers.c.key)
    for chunk in chunks(set(keys) - {None}):
        connection.execute(wrappers.delete().where(wrappers.c.key.in_(chunk), ~in_use))
