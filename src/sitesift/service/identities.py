"""Match a file's entries to watches that were imported or exported before, even after edits."""

import json
from collections.abc import Iterable
from hashlib import sha256

from sitesift.model.watches import Watch
from sitesift.store import Store

ID_LENGTH = 12
_IMPORTED_IDS = "importers.ids"  # From a watch's fingerprint to the id that it was imported with.
_ORIGINS = "importers.origins"  # From an entry's key to its watch's fingerprint.


def key_from(*facts: object) -> str:
    return sha256(json.dumps(facts, sort_keys=True).encode()).hexdigest()[:ID_LENGTH]


class Identities:
    def __init__(self, store: Store, watches: Iterable[Watch]) -> None:
        self._key_values = store.key_values
        self._imported_ids = store.key_values.items(_IMPORTED_IDS)
        stored = {_fingerprint(watch): watch for watch in watches}
        imported = {key: found for found, key in self._imported_ids.items() if found in stored}
        fingerprints = store.key_values.items(_ORIGINS) | imported
        self._known = {key: stored[found] for key, found in fingerprints.items() if found in stored} | stored

    def find(self, key: str) -> Watch | None:
        return self._known.get(key)

    def id_of(self, watch: Watch) -> str:
        """The watch's id in an export, which stays the same in any database that imports it."""
        return self._imported_ids.get(_fingerprint(watch), _fingerprint(watch))

    def remember(self, key: str, watch: Watch, *, as_its_id: bool) -> None:
        if as_its_id:
            self._key_values.put(_IMPORTED_IDS, _fingerprint(watch), key)
        else:
            self._key_values.put(_ORIGINS, key, _fingerprint(watch))


def _fingerprint(watch: Watch) -> str:
    """Every database has a watch 1, but no two were made in the same microsecond."""
    return key_from(watch.id, watch.created_at.isoformat())
