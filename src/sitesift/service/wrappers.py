"""Wrappers that are kept in the database under a name."""

from sitesift.errors import InputError, NotFoundError
from sitesift.extract import dump, load
from sitesift.extract.extractor import Extractor
from sitesift.service.validation import MAX_NAME_LENGTH
from sitesift.store import Store

_SECTION = "wrappers"


class SavedWrappers:
    def __init__(self, store: Store) -> None:
        self._key_values = store.key_values

    def names(self) -> list[str]:
        return self._key_values.keys(_SECTION)

    def get(self, name: str) -> Extractor:
        return load(self._text(name))

    def put(self, name: str, extractor: Extractor) -> None:
        """Save a wrapper, replacing any of that name. Watches keep their own copies."""
        # The name is one step of a URL's path.
        if not (name.strip(". ") and len(name) <= MAX_NAME_LENGTH and name.isprintable()) or "/" in name:
            raise InputError(f"a wrapper's name has 1 to {MAX_NAME_LENGTH} characters, and no slash")
        self._key_values.put(_SECTION, name, dump(extractor))

    def remove(self, name: str) -> None:
        self._text(name)
        self._key_values.remove(_SECTION, name)

    def _text(self, name: str) -> str:
        if (text := self._key_values.get(_SECTION, name)) is None:
            raise NotFoundError(f"no wrapper is saved as {name[:MAX_NAME_LENGTH]!r}: check the name")
        return text
