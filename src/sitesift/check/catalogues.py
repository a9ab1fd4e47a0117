"""Compare what was gathered from a catalogue with what its watch remembers. No I/O."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime

from sitesift.check.inputs import ListNews
from sitesift.check.items.columns import ColumnRole, ListColumns
from sitesift.check.items.comparison import compare_items, updated
from sitesift.check.items.news import list_news
from sitesift.check.items.values import link_key, plain_words, text_of
from sitesift.model.changes import Record
from sitesift.model.items import ListState, Row
from sitesift.model.options import WatchOptions

LINK = "url"  # The column of an item's own page.


@dataclass(frozen=True, slots=True, kw_only=True)
class CatalogueState:
    """What a watch keeps from one gathering to the next."""

    source: str = ""  # A digest of the options that settled the columns.
    columns: list[str] = field(default_factory=list)
    wrapper: str = ""  # The one that was learned, if none was given.
    item_links: str = ""  # The wrapper that reads the index's links.
    offer: list[str] = field(default_factory=list)  # The columns that are read as `--price` reads them.
    index_pages: int = 0  # At the last check that came to their end.
    # Items that were there from the start are not new when they can first be read. They are those
    reach: int | None = 0  # past this many, until a check has seen the whole list,
    unread: list[str] = field(default_factory=list)  # and those with these `link_key`s, whose pages failed.

    def fitted(self, record: Record) -> Record:
        return {name: record.get(name) for name in self.columns}


@dataclass(frozen=True, slots=True, kw_only=True)
class Gathered:
    """What one run found."""

    records: list[Record]  # In the list's order. That of a page which failed has only its `LINK`.
    failed: frozenset[str] = frozenset()  # Those links.
    is_complete: bool = True  # No index page failed.
    is_cut_short: bool = False  # A limit ended it.


def catalogue_news(
    gathered: Gathered,
    remembered: Mapping[str, Row],
    catalogue: CatalogueState,
    listing: ListState,
    options: WatchOptions,
    at: datetime,
) -> tuple[ListNews, CatalogueState]:
    known = {_link(row.data): row.data for row in remembered.values()} if gathered.failed else {}
    records, from_the_start, unread, was_unread = [], [], [], set(catalogue.unread)
    for position, record in enumerate(gathered.records):
        is_beyond = catalogue.reach is not None and position >= catalogue.reach
        is_old = is_beyond or bool(was_unread and _link(record) in was_unread)
        if text_of(record.get(LINK)) in gathered.failed:
            if (link := _link(record)) not in known:
                unread += [link] * is_old
                continue
            record = catalogue.fitted(known[link])
        records.append(record)
        from_the_start += [record] * is_old

    found = (
        compare_items(remembered, from_the_start, at, options, complete=False).updates
        if from_the_start
        else ()
    )
    quiet = tuple(update for update in found if update.row.key not in remembered)
    comparison = compare_items(
        updated(remembered, quiet), records, at, options, complete=gathered.is_complete
    )
    news = list_news(comparison, options, listing)

    is_whole = gathered.is_complete and not gathered.is_cut_short
    reach = None if is_whole or catalogue.reach is None else max(catalogue.reach, len(gathered.records))
    if not gathered.is_complete:
        unread += sorted(was_unread - set(map(_link, gathered.records)))
    return replace(news, updates=quiet + news.updates), replace(catalogue, reach=reach, unread=unread)


def lacking_offer(records: Sequence[Record]) -> list[str]:
    """Learning finds what differs between pages, so no stock state while all is in stock."""
    columns = ListColumns(records, is_found=True)
    price = [] if columns.having(ColumnRole.PRICE) else ["price", "currency"]
    return price + ([] if columns.having(ColumnRole.STOCK) else ["stock"])


def usual_columns(records: Sequence[Record], share: float = 0.5) -> set[str]:
    """Those that have a value in more than this share of the records."""
    filled = Counter(name for record in records for name, value in record.items() if value)
    return {name for name, count in filled.items() if count > share * len(records)}


def same_columns(old: Sequence[Record], new: Sequence[Record]) -> dict[str, str]:
    """For each column of `new` that has most of the values of a column of `old`, that column's name."""
    before, after = _values_by_column(old), _values_by_column(new)
    pairs = [
        (len(before[was] & after[now]) / len(before[was]), was == now, was, now)
        for was in before
        for now in after
    ]
    names: dict[str, str] = {}
    for share, _, was, now in sorted(pairs, reverse=True):
        if share > 0.5 and now not in names and was not in names.values():
            names[now] = was
    return names


def _values_by_column(records: Sequence[Record]) -> dict[str, set[str]]:
    columns: dict[str, set[str]] = {}
    for record in records:
        for name, value in record.items():
            if value:
                columns.setdefault(name, set()).add(plain_words(text_of(value)))
    return columns


def _link(record: Record) -> str:
    return link_key(text_of(record.get(LINK)))
