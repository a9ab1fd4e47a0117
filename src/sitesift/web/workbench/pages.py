"""A page on the workbench: what wrappers read on it, and the lists that it has."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, repeat

from sitesift.cache import LruCache
from sitesift.document import read
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.errors import InputError, MismatchError
from sitesift.extract.corrections import CellValue
from sitesift.extract.examples import listed
from sitesift.extract.extractor import Extractor, LocatedRow
from sitesift.extract.lists.discovery import MarkupList, find_lists
from sitesift.extract.products import read_product
from sitesift.extract.records.discovery import has_pattern
from sitesift.extract.records.index import RecordIndex
from sitesift.extract.rows import LinkResolver, absolute_value
from sitesift.extract.search import ValueFinder
from sitesift.model.changes import Value
from sitesift.web.picker.picking import element_at
from sitesift.web.previews import Preview

MAX_LISTS = 20
_LONG_LIST = 10  # Pages about one thing have shorter lists that pass for their main one.
_MAX_READINGS = 4  # Those of all the fields and of the chosen ones, before and after a step.


@dataclass(frozen=True, slots=True)
class PageReading:
    rows: list[LocatedRow]
    fits: bool = True  # Whether the page is of the wrapper's template.


class DraftPage:
    def __init__(self, preview: Preview) -> None:
        self.preview = preview
        self.parsed = ParsedPage(preview.page)
        self._links = LinkResolver(self.parsed)
        self._readings = LruCache[PageReading](_MAX_READINGS)

    @classmethod
    def checked(cls, preview: Preview) -> "DraftPage":
        if read(preview.page).format in ("binary", "pdf"):
            raise InputError(f"{preview.page.address} is no web page: give HTML, JSON, XML or text")
        return cls(preview)

    @property
    def source(self) -> str:
        return self.preview.watch.url if self.preview.watch else self.preview.page.address

    @cached_property
    def lists(self) -> list[MarkupList]:
        """The likeliest first."""
        return list(islice(find_lists(self.parsed, self.parsed.tree), MAX_LISTS))

    @cached_property
    def offered_lists(self) -> dict[int, MarkupList]:
        """Those that a table can be made of, by their numbers."""
        index = RecordIndex(self.parsed.tree, self.parsed)
        return {number: found for number, found in enumerate(self.lists) if has_pattern(index, found)}

    @cached_property
    def may_be_list(self) -> bool:
        """Whether its first list is worth reading unasked."""
        if not (self.lists and self.parsed.is_html):
            return bool(self.lists)
        return bool(self.lists[0].is_main or self.lists[0].features["table"]) and not read_product(
            self.parsed
        )

    @cached_property
    def looks_like_list(self) -> bool:
        """Whether the page is clearly there for a list, rather than for one thing."""
        if not (self.may_be_list and self.parsed.is_html):
            return self.may_be_list
        found = self.lists[0]
        fills_page = 2 * sum(item.end - item.start for item in found.members) > len(
            self.parsed.tree.text_runs
        )
        return found.is_main and (fills_page or len(found.members) >= _LONG_LIST)

    def read_by(self, extractor: Extractor | None) -> PageReading:
        if extractor is None:
            return PageReading([])
        if reading := self._readings.get(extractor):
            return reading
        try:
            reading = PageReading(extractor.locate(self.parsed))
        except MismatchError:
            reading = PageReading([], fits=False)
        return self._readings.put(extractor, reading)

    def node_at(self, selector: str) -> Node | None:
        if not (selector and self.parsed.is_html and element_at(self.parsed.dom, selector)):
            return None
        return next(iter(self.parsed.tree.select(selector)), None)

    def positions_of(self, example: CellValue) -> list[int]:
        """The text runs at which a clicked value starts, or a typed one may."""
        if node := self.node_at(example.selector):
            return [node.start]
        return [span.start for span in ValueFinder(self.parsed.tree).find(listed(example.value)[0])]

    def list_around(self, position: int) -> int | None:
        """The number of the list that has this text run in one of its items."""
        holding = (
            number
            for number, found in enumerate(self.lists)
            if any(item.start <= position < item.end for item in found.members)
        )
        return next(holding, None)

    def absolute(self, value: Value) -> Value:
        """The value with a whole URL in place of each link."""
        return absolute_value(value, self._links)


def locations(row: LocatedRow, key: str) -> Iterator[tuple[str, str]]:
    """Where a row's values of a field stand: each as a selector and its text."""
    texts, selectors = listed(row.data[key]), row.places(key) or [""]  # JSON and text have no elements.
    if len(selectors) == 1:
        yield from ((selectors[0], text) for text in texts)
    else:
        yield from zip(selectors, texts if len(texts) == len(selectors) else repeat(""), strict=False)
