"""The state of a watch's other URLs: the pages of its site, or its page's scripts and style sheets."""

from collections.abc import Mapping

from sqlalchemy import Connection, select

from sitesift.errors import NotFoundError
from sitesift.model.watches import PageState
from sitesift.store.columns import key_of
from sitesift.store.database import TableStore
from sitesift.store.queries import chunks, from_json, to_json
from sitesift.store.retries import retrying_deadlocks
from sitesift.store.schema import pages
from sitesift.store.watch_rows import lock_watches


@retrying_deadlocks
class PageStore(TableStore):
    def states(self, watch_id: int) -> dict[str, PageState]:
        """By URL, in alphabetical order."""
        query = select(*pages.c["url", "state"]).filter_by(watch_id=watch_id)
        rows = sorted(self._database.rows(query))
        return {url: PageState.from_json(from_json(state)) for url, state in rows}

    def put(self, watch_id: int, url: str, state: PageState | None) -> None:
        with self._database.writing() as connection:
            if not lock_watches(connection, [watch_id]):
                raise NotFoundError(f"there is no watch {watch_id}: 'sitesift list' shows them all")
            put_states(connection, watch_id, {url: state})


def put_states(connection: Connection, watch_id: int, states: Mapping[str, PageState | None]) -> None:
    """Store page states by URL. None deletes one. The caller must have locked the watch."""
    by_key = {key_of(url): (url, state) for url, state in states.items()}
    for keys in chunks(by_key):
        connection.execute(pages.delete().filter_by(watch_id=watch_id).where(pages.c.key.in_(keys)))
    rows = [
        {"watch_id": watch_id, "key": key, "url": url, "state": to_json(state.to_json())}
        for key, (url, state) in by_key.items()
        if state is not None
    ]
    if rows:
        connection.execute(pages.insert(), rows)
