"""Read the items that a watch follows from one version of its page."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence, Set
from typing import NamedTuple

from sitesift.check.fields import follows_records, read_records
from sitesift.check.items.values import link_key, plain_words, stock_in
from sitesift.diffing.records import row_text, text_of
from sitesift.document import Block, Document
from sitesift.document.dom import Element
from sitesift.document.filters import filters_of
from sitesift.document.links import absolute_url
from sitesift.document.page_url import base_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.document.text import normalise
from sitesift.extract.lists import ItemList
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.following import ListChooser, is_stranger, marks_of
from sitesift.extract.lists.narrowing import narrowed
from sitesift.extract.lists.page import ListItem
from sitesift.lexicon.values import find_prices
from sitesift.model.changes import Record
from sitesift.model.options import Scope, WatchOptions

_SAMPLE_SIZE = 20


class ListReading(NamedTuple):
    records: list[Record]
    marks: dict[str, str]  # What the list is found again by.
    is_found: bool = True
    is_doubtful: bool = False  # It may be another list: see `is_stranger`.


def read_list(
    options: WatchOptions, page: ParsedPage, marks: Mapping[str, str], known: Sequence[Record]
) -> ListReading:
    """The list that had these marks and these `known` items. With no marks, one is chosen."""
    if follows_records(options):
        return ListReading(read_records(options, page), {})
    finder = ListChooser(part := narrowed(page, options), options.list, scope=options)
    signs = {sign for record in known for sign in _signs(record)}

    def is_known(record: Record) -> bool:
        return not signs.isdisjoint(_signs(record))

    if (found := finder.find_again(marks, is_known) if marks else finder.choose()) is None:
        return ListReading([], dict(marks), is_found=False)
    had_prices = any(record.get("price") for record in known)
    records = _filtered(found, _with_offers(found, had_prices=had_prices), options)
    if part is page and not page.is_html and (options.select or options.ignore):
        records = _within_scope(records, page, options)
    return ListReading(records, marks_of(found), is_doubtful=is_stranger(found, marks, is_known))


def is_mostly_on(records: Sequence[Record], document: Document) -> bool:
    """Whether the page has the titles of most of these."""
    text = "\n".join(block.text for block in document.blocks)
    titles = list(map(_title_of, records[:_SAMPLE_SIZE]))
    return 2 * sum(bool(title) and title in text for title in titles) > len(titles)


def already_there(
    records: Sequence[Record], known: Sequence[Record], old: Document, new: Document
) -> list[Record]:
    """Those whose link stands nowhere in `new` that it did not in `old`, where it was no `known` item's.

    Until some item is known, one with no link goes by its title.
    """
    if not (old.source.is_html and new.source.is_html):
        return []
    links = [link_key(text_of(record.get("url"))) for record in records]
    before = _link_places(old.source, set(links))
    taken = {link_key(text_of(record.get("url"))) for record in known} if before else set()
    after = _link_places(new.source, set(before))
    texts = set() if known else {block.text for block in old.blocks}
    return [
        record
        for record, link in zip(records, links, strict=True)
        if (link in before and link not in taken and after[link] <= before[link])
        or (not link and text_of(record.get("title")) in texts)
    ]


def _link_places(page: ParsedPage, wanted: Set[str]) -> dict[str, Counter[str]]:
    """For each of these links, how often it stands under each path of tags."""
    places: dict[str, Counter[str]] = defaultdict(Counter)
    base = base_url(page)
    for link in page.dom.select("a[href]") if wanted else ():
        if (url := absolute_url(base, link.attr("href"))) and (key := link_key(url)) in wanted:
            places[key]["/".join(above.tag for above in link.ancestors if isinstance(above, Element))] += 1
    return places


def _signs(record: Record) -> list[str]:
    """Enough to tell a list by, though not an item."""
    return list(filter(None, (plain_words(_title_of(record)), link_key(text_of(record.get("url"))))))


def _title_of(record: Record) -> str:
    """Failing that, its first text."""
    texts = (value for name, value in record.items() if value and name != "url")
    return text_of(record.get("title") or next(texts, None))


def _with_offers(found: ItemList, *, had_prices: bool) -> list[Record]:
    """A list has no column for a "Sold out" that few items say, nor for prices that are part of a line."""
    records = found.items
    if not (isinstance(found, MarkupList) and records):
        return records
    if had_prices and "price" not in records[0]:  # So much is sold out that the few prices are no column.
        records = [
            {"price" if name == "price_2" else name: value for name, value in record.items()}
            for record in records
        ]
    if not any(
        record.get("price") and record.get("title") not in (None, record["price"]) for record in records
    ):
        split = list(map(_with_price_apart, records))
        records = split if 2 * sum("price" in record for record in split) > len(split) else records
    if not (had_prices or any("price" in record for record in records)):
        return records
    if any(name.lower() in ("stock", "availability") for name in records[0]):
        return records
    states = [_stock_label(found, *each) for each in zip(found.members, records, strict=True)]
    if not any(states):
        return records
    return [record | {"stock": state} for record, state in zip(records, states, strict=True)]


def _with_price_apart(record: Record) -> Record:
    """Such as "Leek soup – £4.00"."""
    line = text_of(record.get("title") or record.get("price"))
    if len(prices := list(find_prices(line))) != 1:
        return record
    start, end = prices[0].start, prices[0].end
    rest = " ".join(filter(None, (part.strip(" -–—:,.·|()") for part in (line[:start], line[end:]))))
    return record | {"title": rest, "price": line[start:end]} if rest else record


def _stock_label(found: MarkupList, item: ListItem, record: Record) -> str | None:
    page = found.page
    shown = (page.texts[at] for at in range(item.start, item.end) if page.tree.is_shown(at, at + 1))
    return next((text for text in shown if text != record.get("title") and stock_in(text)), None)


def _within_scope(records: list[Record], page: ParsedPage, options: WatchOptions) -> list[Record]:
    """Those of a feed or of XML whose title or link is in what the selectors leave."""
    blocks = read_parsed(page, Scope(select=options.select, ignore=options.ignore)).blocks
    text = "\n".join(block.text for block in blocks)
    naming = ([text_of(value) for value in record.values() if value][:2] for record in records)
    return [
        record for record, values in zip(records, naming, strict=True) if any(each in text for each in values)
    ]


def _filtered(found: ItemList, records: list[Record], options: WatchOptions) -> list[Record]:
    """To the watch's filters and ignored texts, an item is one block."""
    if not (steps := filters_of(options)):
        return records
    if isinstance(found, MarkupList):
        texts = [found.page.tree.text(item.start, item.end) for item in found.members]
    else:
        texts = list(map(row_text, records))
    # From 1, since a block that a plug-in makes up starts at 0, and is no item.
    blocks = [Block(normalise(text), start=number) for number, text in enumerate(texts, 1)]
    for apply in steps:
        blocks = apply(blocks)
    return [records[number - 1] for number in sorted({block.start for block in blocks} - {0})]
