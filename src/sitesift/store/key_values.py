"""A key-value store of texts, grouped by section. The defaults of tags are kept in it."""

from sqlalchemy import select

from sitesift.model.options import Defaults
from sitesift.store.columns import key_of
from sitesift.store.database import TableStore
from sitesift.store.queries import from_json, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import shelf

_DEFAULTS = "store.defaults"


@retrying_deadlocks
class KeyValueStore(TableStore):
    """Sections whose names start with "store." are the store's own."""

    def get(self, section: str, key: str) -> str | None:
        query = select(shelf.c.content).filter_by(section=key_of(section), key=key_of(key))
        rows = self._database.rows(query)
        return rows[0].content.decode(errors="surrogatepass") if rows else None

    def put(self, section: str, key: str, text: str) -> None:
        place = {"section": key_of(section), "key": key_of(key)}
        with self._database.writing(lock="shelf") as connection:
            self.remove(section, key)
            content = text.encode(errors="surrogatepass")
            connection.execute(shelf.insert(), {**place, "name": key, "content": content})

    def set_default(self, section: str, key: str, text: str) -> str:
        """Store the text unless there is one, and return the one that is stored."""
        with self._database.writing(lock="shelf"):
            if (stored := self.get(section, key)) is not None:
                return stored
            self.put(section, key, text)
            return text

    def keys(self, section: str) -> list[str]:
        with self._database.reading() as connection:
            return sorted(connection.scalars(select(shelf.c.name).filter_by(section=key_of(section))))

    def items(self, section: str) -> dict[str, str]:
        query = select(*shelf.c["name", "content"]).filter_by(section=key_of(section))
        return {
            name: content.decode(errors="surrogatepass")
            for name, content in sorted(self._database.rows(query))
        }

    def remove(self, section: str, key: str | None = None) -> None:
        """Delete one text, or with no key the whole section."""
        statement = shelf.delete().filter_by(section=key_of(section))
        with self._database.writing() as connection:
            connection.execute(statement if key is None else statement.filter_by(key=key_of(key)))


class DefaultsStore:
    def __init__(self, key_values: KeyValueStore) -> None:
        self._key_values = key_values

    def all(self) -> dict[str, tuple[Defaults, tuple[str, ...]]]:
        """By tag, where "" stands for every watch; each with those of its targets that are trusted."""
        stored = {tag: from_json(text) for tag, text in self._key_values.items(_DEFAULTS).items()}
        return {
            tag: (Defaults.from_json(data["options"]), tuple(data["trusted"])) for tag, data in stored.items()
        }

    def put(self, tag: str, defaults: Defaults, trusted: tuple[str, ...] = ()) -> None:
        """Empty defaults are deleted."""
        if options := defaults.to_json():
            self._key_values.put(_DEFAULTS, tag, to_json({"options": options, "trusted": trusted}))
        else:
            self._key_values.remove(_DEFAULTS, tag)
