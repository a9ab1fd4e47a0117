"""Know a watch again when a file names it a second time, even if either was edited since."""

import json
from collections.abc import Iterable
from hashlib import sha256

from sitesift.model.watches import Watch
from sitesift.store import Store

ID_LENGTH = 12
_BROUGHT_IDS = "importers.ids"  # From a watch's birthmark to the id that it came with.
_ORIGINS = "importers.origins"  # From a key to a birthmark.


def key_from(*facts: object) -> str:
    return sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:ID_LENGTH]


class Identities:
    def __init__(self, store: Store, watches: Iterable[Watch]) -> None:
        self._key_values = store.key_values
        self._brought = store.key_values.items(_BROUGHT_IDS)
        by_mark = {_birthmark(watch): watch for watch in watches}
        marks = store.key_values.items(_ORIGINS) | {
            key: mark for mark, key in self._brought.items() if mark in by_mark
        }
        self._known = {key: by_mark[mark] for key, mark in marks.items() if mark in by_mark} | by_mark

    def find(self, key: str) -> Watch | None:
        return self._known.get(key)

    def id_of(self, watch: Watch) -> str:
        """What an export calls it, here and in every database that the export is imported into."""
        return self._brought.get(_birthmark(watch), _birthmark(watch))

    def remember(self, key: str, watch: Watch, *, as_its_id: bool) -> None:
        if as_its_id:
            self._key_values.put(_BROUGHT_IDS, _birthmark(watch), key)
        else:
            self._key_values.put(_ORIGINS, key, _birthmark(watch))


def _birthmark(watch: Watch) -> str:
    """Every database has a watch 1, but no two were made in the same microsecond."""
    return key_from(watch.id, watch.created_at.isoformat())
