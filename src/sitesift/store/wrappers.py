"""Wrappers' texts, each kept once however many watches use it."""

from collections.abc import Iterable

from sqlalchemy import Connection, exists, select

from sitesift.errors import StoreError
from sitesift.store import deltas
from sitesift.store.cache import SizedCache
from sitesift.store.columns import key_of
from sitesift.store.queries import chunks
from sitesift.store.schema import watches, wrappers

CACHE_BYTES = 16_000_000


class WrapperStore:
    def __init__(self) -> None:
        self._cache: SizedCache[str] = SizedCache(CACHE_BYTES)

    def text(self, connection: Connection, key: str) -> str:
        if (text := self._cache.get(key)) is None:
            text = read_wrapper(connection, key)
            self._cache.put(key, text)
        return text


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
