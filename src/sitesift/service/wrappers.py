"""Wrappers that are kept in the database under a name."""

from sitesift.errors import InputError, NotFoundError
from sitesift.extract import dump, load
from sitesift.extract.extractor import Extractor
from sitesift.service import Service
from sitesift.service.validation import MOST_NAME_LENGTH

_SECTION = "wrappers"


class SavedWrappers:
    def __init__(self, service: Service) -> None:
        self._shelf = service.store.shelf

    def names(self) -> list[str]:
        return self._shelf.keys(_SECTION)

    def get(self, name: str) -> Extractor:
        return load(self._text(name))

    def put(self, name: str, extractor: Extractor) -> None:
        """In the place of any of that name. Watches keep copies of their own."""
        # The name is one step of a URL's path.
        if not (name.strip(". ") and len(name) <= MOST_NAME_LENGTH and name.isprintable()) or "/" in name:
            raise InputError(f"a wrapper's name has 1 to {MOST_NAME_LENGTH} characters, and no slash")
        self._shelf.put(_SECTION, name, dump(extractor))

    def remove(self, name: str) -> None:
        self._text(name)
        self._shelf.remove(_SECTION, name)

    def _text(self, name: str) -> str:
        if (text := self._shelf.get(_SECTION, name)) is None:
            raise NotFoundError(f"no wrapper is saved as {name[:MOST_NAME_LENGTH]!r}: check the name")
        return text
