"""The validated options of one gathering."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Any, Self

from sitesift.errors import InputError
from sitesift.extract import dump, load
from sitesift.extract.examples import Example
from sitesift.extract.extractor import Extractor
from sitesift.fetch.options import check_fetch_options
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions
from sitesift.model.urls import web_url

MAX_PAGES = 50
MAX_ITEMS = 2000


@dataclass
class GatherPlan:
    index: str = field(repr=False)  # It may hold a password.
    _: KW_ONLY
    options: FetchOptions = field(default_factory=FetchOptions)
    extractor: Extractor | None = None
    example: Example | None = None  # To learn from, where there is no extractor.
    like: str | None = None  # An item's link.
    records: bool = False  # The rows are on the index pages themselves.
    text: bool = False  # The rows are each item's title and main content.
    max_pages: int = MAX_PAGES
    max_items: int = MAX_ITEMS  # Of the links followed. Records are bounded by `max_pages`.

    def __post_init__(self) -> None:
        self.index = web_url(self.index)
        check_fetch_options(self.options)
        if min(self.max_pages, self.max_items) < 1:
            raise InputError("the most pages and the most items must each be 1 or more")
        if self.extractor and self.example:
            raise InputError("give a wrapper or example values, not both")
        if self.text and (self.extractor or self.example or self.records):
            raise InputError("the items' text is read as it is: give no wrapper, values or records with it")
        if self.records and (self.like or (self.extractor and not self.extractor.of_records)):
            raise InputError(
                "records come from the index pages: that needs no link, and a wrapper of records"
            )

    @property
    def reads_index(self) -> bool:
        """With an example link, even a wrapper of records is run on the items."""
        of_records = isinstance(self.example, list) or bool(self.extractor and self.extractor.of_records)
        return not self.like and (self.records or of_records)

    def expansion(self, pages_read: int = 0) -> ExpansionLimits:
        """How far a browser may expand the next index page. Each batch of rows counts as a page."""
        max_rows = None if self.reads_index else self.max_items
        return ExpansionLimits(
            max_loads=self.max_pages - pages_read - 1, max_rows=max_rows, presses_links=False
        )

    def to_json(self) -> dict[str, Any]:
        return vars(self) | {
            "options": self.options.to_json(),
            "extractor": self.extractor and dump(self.extractor),
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        options, wrapper = FetchOptions.from_json(data["options"]), data["extractor"]
        return cls(**{**data, "options": options, "extractor": wrapper and load(wrapper)})
