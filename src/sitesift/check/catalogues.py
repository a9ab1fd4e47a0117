"""Compare what was gathered from a catalogue with what its watch remembers. No I/O."""

from collections import Counter
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Self

from sitesift.check.inputs import ListNews
from sitesift.check.items.columns import ColumnRole, ListColumns
from sitesift.check.items.comparison import compare_items, updated
from sitesift.check.items.identity import ItemIdentity
from sitesift.check.items.news import list_news
from sitesift.check.items.reach import first_unreached
from sitesift.check.items.values import link_key, plain_words
from sitesift.diffing.records import text_of
from sitesift.extract.rows import ExtractedRow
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
    # Every link is absolute, and not only the item's own. An older table keeps its values as they are.
    has_absolute_links: bool = False
    index_pages: int = 0  # At the last check that came to their end.
    ending: str = ""  # What the last page's "next" link led to then, if it had one: an `Ending`.
    reach: int | None = 0  # How far down the list checks have come. None once one has seen its end.
    # As `Gathered.is_expanded`, at the last check. None if that was by a release which knew no "load more".
    is_expanded: bool | None = None
    # Links of the first items whose pages have always failed.
    unread: list[str] = field(default_factory=list)

    def fitted(self, record: Record) -> Record:
        return {name: record.get(name) for name in self.columns}


@dataclass(frozen=True, slots=True, kw_only=True)
class Gathered:
    """What one run found."""

    records: list[Record]  # In the list's order. That of a page which failed has only its `LINK`.
    failed: frozenset[str] = frozenset()  # Those links.
    is_complete: bool = True  # No index page failed.
    reach: int | None = None  # How many records came before the first gap in the list, if there was one.
    is_cut_short: bool = False  # A limit ended it.
    is_expanded: bool = False  # A browser tried to load all of each index page's list.
    is_partly_loaded: bool = False  # A browser stopped before the end of an index page's list.
    loaded: frozenset[int] = frozenset()  # The positions of the records that only "load more" brought.

    @property
    def is_whole(self) -> bool:
        return self.is_complete and not (self.is_cut_short or self.is_partly_loaded)

    def joined(self, later: Self) -> Self:
        """With the items that only a later run found."""
        known = _known_as(later.records, self.records)
        missed = [record for position, record in enumerate(later.records) if position not in known]
        failed = later.failed & {text_of(record.get(LINK)) for record in missed}
        return replace(self, records=self.records + missed, failed=self.failed | failed)


def catalogue_news(
    gathered: Gathered,
    remembered: Mapping[str, Row],
    catalogue: CatalogueState,
    listing: ListState,
    options: WatchOptions,
    at: datetime,
) -> tuple[ListNews, CatalogueState]:
    """The news, and the state to save. Items that were there from the start are remembered, and not told."""
    goes_further = gathered.loaded or gathered.is_partly_loaded
    # An upgrade or an edit has changed how much of the list is read.
    is_wider = bool(goes_further) and catalogue.is_expanded != gathered.is_expanded
    newly_read = gathered.loaded if is_wider else frozenset()
    records, from_the_start, unread = _sorted_out(gathered, remembered, catalogue, newly_read, listing.count)
    found = compare_items(remembered, from_the_start, at, options, complete=False) if from_the_start else None
    quiet = tuple(update for update in found.updates if update.row.key not in remembered) if found else ()
    memory = updated(remembered, quiet)
    has_all = gathered.is_complete and not gathered.is_partly_loaded
    news = list_news(compare_items(memory, records, at, options, complete=has_all), options, listing)

    unbroken = len(gathered.records) if has_all or gathered.reach is None else gathered.reach
    has_seen_end = gathered.is_whole or (catalogue.reach is None and not is_wider)
    reach = None if has_seen_end else max(catalogue.reach or 0, unbroken)
    catalogue = replace(catalogue, reach=reach, unread=unread, is_expanded=gathered.is_expanded)
    return replace(news, updates=quiet + news.updates), catalogue


def _sorted_out(
    gathered: Gathered,
    remembered: Mapping[str, Row],
    catalogue: CatalogueState,
    newly_read: Set[int],
    last_count: int,
) -> tuple[list[Record], list[Record], list[str]]:
    """The records, in which a failed item has its last values; those from the start; and the new `unread`."""
    reach, needs_known = catalogue.reach, gathered.failed or catalogue.reach is not None
    known = _known_as(gathered.records, [row.data for row in remembered.values()]) if needs_known else {}
    reach = reach and first_unreached(reach, known, last_count)
    records, from_the_start, unread, was_unread = [], [], [], set(catalogue.unread)
    for position, record in enumerate(gathered.records):
        link, has_failed = _link(record), text_of(record.get(LINK)) in gathered.failed
        is_old = link in was_unread or position in newly_read or (reach is not None and position >= reach)
        was_unread.discard(link)
        if has_failed and position not in known:
            unread += [link] if is_old else []
        else:
            records.append(catalogue.fitted(known[position]) if has_failed else record)
            from_the_start += records[-1:] if is_old else []
    return records, from_the_start, unread if gathered.is_complete else [*unread, *sorted(was_unread)]


def _known_as(records: Sequence[Record], known: Sequence[Record]) -> dict[int, Record]:
    """By position, the known record that each is. One whose page failed has only its link to go by."""
    identity = ItemIdentity(records, ListColumns(records, is_found=False))
    found = {position: known[index] for position, index in identity.match(known, len(known)).items()}
    by_link = {link: record for record in known if (link := _link(record))}
    links = enumerate(map(_link, records))
    return {position: by_link[link] for position, link in links if link in by_link} | found


def has_known_item(records: Sequence[Record], known: Sequence[Record]) -> bool:
    return bool(_known_as(records, known))


def lacking_offer(records: Sequence[Record]) -> list[str]:
    """Learning finds what differs between pages, so no stock state while all is in stock."""
    columns = ListColumns(records, is_found=True)
    price = [] if columns.having(ColumnRole.PRICE) else ["price", "currency"]
    return price + ([] if columns.having(ColumnRole.STOCK) else ["stock"])


def repeated_amounts(rows: Sequence[ExtractedRow]) -> set[str]:
    """Learning puts `price_amount` beside `price`, with which an alert would tell a change twice."""

    def numbers(name: str) -> list[object]:
        return [row.parsed.get(name, {}).get("number") for row in rows]

    wholes = {name: name.removesuffix("_amount") for name in rows[0].data if name.endswith("_amount")}
    return {name for name, whole in wholes.items() if any(numbers(name)) and numbers(name) == numbers(whole)}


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
