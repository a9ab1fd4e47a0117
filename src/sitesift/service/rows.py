"""The data that watches have found: the rows of their lists, and their fields as one row each."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from sitesift.check.fields import field_names, follows_records, read_records
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, PageError
from sitesift.model.changes import Record
from sitesift.model.history import EventType
from sitesift.model.items import Row
from sitesift.model.watches import Watch
from sitesift.service.row_tables import RowTable, WatchRow
from sitesift.store import Store


def _has_rows(watch: Watch) -> bool:
    return watch.options.follows_fields or has_list(watch)


def has_list(watch: Watch) -> bool:
    """A watch of text has one too if its page is a feed, or its rule asks for items."""
    options, listing = watch.options, watch.state.listing
    return (
        options.follows_items
        or follows_records(options)
        or bool(options.is_plain and listing and listing.source)
    )


class Rows:
    def __init__(self, store: Store) -> None:
        self._store = store

    def chosen(self, named: Iterable[Watch], tag: str | None = None) -> list[Watch]:
        """The named watches, which must have rows, and those with the tag that do."""
        watches = {watch.id: watch for watch in named}
        for watch in watches.values():
            if not _has_rows(watch):
                raise InputError(
                    f"watch {watch.id} follows a page's text, so it has no rows: "
                    "those of --items, --gather, --price, --field and --wrapper do"
                )
        tagged = list(filter(_has_rows, self._store.watches.search(tag=tag))) if tag else []
        if tag and not tagged:
            raise InputError(f"no watch with rows has the tag {tag!r}: 'sitesift list' shows the tags")
        if not (watches or tagged):
            raise InputError("name a watch by its id, URL or name, or give a tag")
        return list((watches | {watch.id: watch for watch in tagged}).values())

    def table(
        self, watches: Sequence[Watch], *, history: bool = False, keys: Sequence[str] | None = None
    ) -> RowTable:
        """Their present rows; or each row's first values and each change, oldest first. `keys` picks some."""
        fields: dict[str, None] = {}
        rows: list[WatchRow] = []
        for watch in watches:
            found = [*self._of_fields(watch, history), *self._of_list(watch, history, keys)]
            blank: Record = dict.fromkeys(name for row in found for name in row.data)
            fields |= dict.fromkeys(blank or field_names(watch.options))
            rows += [
                WatchRow(watch, row if len(row.data) == len(blank) else replace(row, data=blank | row.data))
                for row in found
                if keys is None or row.key in keys
            ]
        if history:
            rows.sort(key=lambda one: one.row.at)
        return RowTable(list(fields), rows)

    def latest_items(self, watch: Watch, limit: int) -> RowTable:
        """The newest, whether or not the list still has them.

        Counters and ages are not among the fields, as a feed reader would show each tick as an update.
        """
        from sitesift.check.items.columns import ColumnRole  # Slow to import.

        if not has_list(watch):
            raise InputError(f"watch {watch.id} follows no list, so it has no items: one with --items does")
        rows = (
            self._store.rows.remembered(watch.id).values()
            if watch.state.listing
            else self._of_baseline(watch)
        )
        latest = sorted(rows, key=lambda row: row.first_seen_at, reverse=True)[:limit]
        fields = dict.fromkeys(name for row in latest for name in row.data)
        table = RowTable(list(fields), [WatchRow(watch, row) for row in latest])
        passing = table.columns.having(ColumnRole.PASSING)
        return replace(table, fields=[name for name in fields if name not in passing])

    def _of_list(self, watch: Watch, history: bool, keys: Sequence[str] | None) -> list[Row]:
        if not has_list(watch):
            return []
        if watch.state.listing is None:
            return self._of_baseline(watch)
        return self._store.rows.history(watch.id, keys) if history else self._store.rows.present(watch.id)

    def _of_baseline(self, watch: Watch) -> list[Row]:
        """Earlier releases remembered no rows. These are the ones that the next check will start from."""
        from sitesift.check.items.comparison import compare_items  # Slow to import, and seldom needed.

        if not (watch.page.version_id and follows_records(watch.options)):
            return []
        fetched = self._store.versions.read(watch.page.version_id)
        try:
            records = read_records(watch.options, ParsedPage(fetched.page))
        except PageError:  # The wrapper was replaced since.
            return []
        return [
            update.row for update in compare_items({}, records, fetched.fetched_at, watch.options).updates
        ]

    def _of_fields(self, watch: Watch, history: bool) -> list[Row]:
        """A watch's fields are one row, whose past values are in its events."""
        if not watch.fields:
            return []
        events = self._store.events.search(watch_id=watch.id, types=[EventType.FIRST, EventType.CHANGED])
        past = [(event.at, event.fields) for event in reversed(events) if event.fields]
        past.append((watch.checked_at or watch.created_at, watch.fields))  # An edit of them makes no event.
        rows: list[Row] = []
        for at, fields in past:
            if rows and _agree(rows[-1].data, fields):
                rows[-1] = replace(rows[-1], data=fields)
            else:
                rows.append(Row(key=watch.url, data=fields, at=at, first_seen_at=past[0][0]))
        return rows if history else rows[-1:]


def _agree(earlier: Record, later: Record) -> bool:
    """A field that an upgrade or an edit adds is no change of the others."""
    shared = earlier.keys() & later.keys()
    return bool(shared) and all(earlier[name] == later[name] for name in shared)
