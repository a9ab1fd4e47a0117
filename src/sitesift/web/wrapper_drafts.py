"""The state of the workbench: a few pages, the fields found on them, and which of those are wanted."""

import secrets
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import repeat
from threading import Lock
from typing import Any, Literal, Self

from sitesift.cache import LruCache
from sitesift.document import read
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, MismatchError, NotFoundError
from sitesift.extract import dump, learn, load, teach
from sitesift.extract.extractor import FIRST_FIELDS, CssPaths, Extractor, check_field_name
from sitesift.extract.rows import ExtractedRow, flatten, read_rows
from sitesift.extract.search import fold
from sitesift.model.changes import Value
from sitesift.model.options import FetchOptions
from sitesift.model.watches import Watch
from sitesift.service import MAX_NAME_LENGTH, SavedWrappers, Service
from sitesift.tables.cells import as_text
from sitesift.web.picker.following import wrapper_for
from sitesift.web.picker.picking import pick_value
from sitesift.web.previews import Preview

MAX_DRAFTS = 10
MAX_DRAFT_BYTES = 30_000_000
MAX_FIELDS = 100
MAX_ROWS_HIGHLIGHTED = 500  # Of one page. The table has them all.

Combine = Literal["union", "intersection"]


@dataclass(frozen=True, slots=True)
class DraftPage:
    """A page, with what every field reads on it."""

    preview: Preview
    rows: Sequence[ExtractedRow] = ()
    places: Sequence[CssPaths] = ()
    problem: str | None = None

    @property
    def source(self) -> str:
        return self.preview.watch.url if self.preview.watch else self.preview.page.address

    def locations(self, key: str) -> Iterator[tuple[str, str]]:
        for row, places in zip(self.rows[:MAX_ROWS_HIGHLIGHTED], self.places, strict=False):
            value, selectors = row.data[key], places[key] or [""]  # JSON and text have no elements.
            texts = value if isinstance(value, list) else [value] if value else []
            if len(selectors) == 1:
                yield from ((selectors[0], text) for text in texts)
            else:
                yield from zip(selectors, texts if len(texts) == len(selectors) else repeat(""), strict=False)

    def read_by(self, extractor: Extractor) -> "DraftPage":
        page = ParsedPage(self.preview.page)
        try:
            return DraftPage(
                self.preview, read_rows(extractor, page, self.source, parse=False), extractor.places(page)
            )
        except MismatchError:
            return DraftPage(self.preview, problem="this page is of another kind than the rest")


@dataclass(frozen=True, slots=True)
class Choice:
    key: str  # The field's name in the draft's extractor, which never changes.
    name: str
    on: bool = True
    found: bool = False  # It came from comparing the pages, rather than from a person.


@dataclass(frozen=True, slots=True)
class WrapperDraft:
    """An immutable draft. Turning fields off, naming them and combining them reads no page again."""

    pages: tuple[DraftPage, ...]
    extractor: Extractor | None = None  # Of every field, on or off.
    choices: tuple[Choice, ...] = ()
    combine: Combine = "union"
    unfolded: bool = False  # Whether the `folded` fields are shown too.
    saved_as: str = ""  # The saved wrapper that it may replace.
    id: str = field(default_factory=lambda: secrets.token_hex(12))

    @classmethod
    def of(
        cls, previews: Sequence[Preview], saved: Extractor | None = None, *, records: bool = False
    ) -> Self:
        """A draft with the saved wrapper's fields or automatic ones, or with none if none is found."""
        draft, pages = cls(tuple(map(DraftPage, previews))), [preview.page for preview in previews]
        if sum(len(page.body) for page in pages) > MAX_DRAFT_BYTES:
            raise InputError(f"these pages have over {MAX_DRAFT_BYTES // 10**6} MB together: give fewer")
        for page in pages:
            if read(page).format in ("binary", "pdf"):
                raise InputError(f"{page.address} is no web page: give HTML, JSON, XML or text")
        try:
            extractor = saved or learn(list(map(ParsedPage, pages)), records=records)
        except InputError:
            return draft
        return draft._with(extractor, found=not (saved or extractor.of_records))

    @property
    def of_records(self) -> bool:
        return bool(self.extractor and self.extractor.of_records)

    @property
    def offered(self) -> list[Choice]:
        return [each for each in self.choices if self.combine == "union" or self.is_in_intersection(each)]

    @property
    def names(self) -> dict[str, str]:
        """The names of the fields that are on, by key."""
        return {choice.key: choice.name for choice in self.offered if choice.on}

    @property
    def folded(self) -> list[Choice]:
        """The less likely of the fields that were found. The screen hides them, and downloads have them."""
        return [choice for choice in self.choices[FIRST_FIELDS:] if choice.found]

    def is_in_intersection(self, choice: Choice) -> bool:
        """Whether every page has it, and differs in it from the first. What a person added always is."""
        first, *others = (
            fold(as_text(page.rows[0].data[choice.key])) if page.rows else "" for page in self.pages
        )
        return not choice.found or (all((first, *others)) and first not in others)

    def locations(self, key: str) -> list[tuple[int, str, str]]:
        """Where a field's values stand: each as the number of its page, a selector, and its text."""
        return [(number, *spot) for number, page in enumerate(self.pages) for spot in page.locations(key)]

    def sample(self, key: str) -> Value:
        return next((row.data[key] for page in self.pages for row in page.rows if row.data[key]), None)

    def chosen(self, names: Mapping[str, str], on: Collection[str], combine: Combine) -> Self:
        """A copy in which the fields in `names` are renamed, and are on only if they are in `on`."""
        choices = tuple(
            replace(each, name=" ".join(names[each.key].split()), on=each.key in on)
            if each.key in names
            else each
            for each in self.choices
        )
        draft = replace(self, choices=choices, combine=combine)
        _check_names(list(draft.names.values()))
        return draft

    def with_value(self, number: int, text: str, selector: str) -> Self:
        """A copy with a field for the value that was picked on a page. In a list, that is a column."""
        if not 0 <= number < len(self.pages):
            raise InputError("there is no such page here: reload")
        if len(self.choices) >= MAX_FIELDS:
            raise InputError(f"there are {MAX_FIELDS} fields already, which is the limit here")
        page = self.pages[number].preview.page
        taken = {name for choice in self.choices for name in (choice.key, choice.name)}
        pick = pick_value(read(page), text, selector, taken)
        if self.extractor and self.of_records:
            return self._with(teach(self.extractor, ParsedPage(page), [{pick.name: pick.value}]))
        known = dump(self.extractor) if self.extractor else None
        return self._with(load(wrapper_for(page, [pick], known) or ""))

    def wrapper(self) -> Extractor:
        if not (self.extractor and (names := self.names)):
            raise InputError("no field is on: click a value on a page")
        return self.extractor.with_fields(names)

    def table(self) -> tuple[list[str], Iterator[dict[str, Any]]]:
        names = self.names
        rows = (
            ExtractedRow(row.source, {name: row.data[key] for key, name in names.items()}, {}, {})
            for page in self.pages
            for row in page.rows
        )
        return flatten(list(names.values()), rows, parsed=False, confidence=False, source=True)

    def saved(self, wrappers: SavedWrappers, name: str) -> Self:
        if name != self.saved_as and name in wrappers.names():
            raise InputError(f"another wrapper is saved as {name!r}: choose another name, or remove that one")
        wrappers.put(name, self.wrapper())
        return replace(self, saved_as=name)

    def watched(self, service: Service, every: str) -> list[Watch]:
        """A watch with the wrapper for each page that has an address, and that the wrapper reads."""
        previewed = [page.preview.watch for page in self.pages if page.preview.watch and not page.problem]
        if not previewed:
            raise InputError("a file cannot be watched: give the address of its page")
        changes = {"wrapper": dump(self.wrapper()), "every": every}
        added = (service.watches.add([watch.url], watch.options.changed(changes))[0] for watch in previewed)
        return [added.watch for added in added if added.watch]

    def fetch_options(self, service: Service, url: str) -> FetchOptions:
        """How to fetch `url` in the way that these pages were fetched."""
        watch = self.pages[0].preview.watch
        return service.pages.options_for(url, watch) if watch else FetchOptions()

    def _with(self, extractor: Extractor, *, found: bool = False) -> Self:
        known = {choice.key for choice in self.choices}
        new = (Choice(key, key, found=found) for key in extractor.fields if key not in known)
        pages = tuple(page.read_by(extractor) for page in self.pages)
        return replace(self, pages=pages, extractor=extractor, choices=(*self.choices, *new))


def _check_names(names: list[str]) -> None:
    for number, name in enumerate(names):
        if not 0 < len(name) <= MAX_NAME_LENGTH:
            raise InputError(
                f"a field's name has 1 to {MAX_NAME_LENGTH} characters: give a word such as price"
            )
        check_field_name(name)
        if name.casefold() in map(str.casefold, names[:number]):
            raise InputError(f"two fields are named {name!r}: give each a name of its own")


class WrapperDrafts:
    def __init__(self) -> None:
        self._cache = LruCache[WrapperDraft](MAX_DRAFTS)
        self._changing = Lock()

    def keep(self, draft: WrapperDraft) -> WrapperDraft:
        return self._cache.put(draft.id, draft)

    def get(self, draft_id: str) -> WrapperDraft:
        if draft := self._cache.get(draft_id):
            return draft
        raise NotFoundError("these pages have expired: give them again under Extract")

    def change(self, draft_id: str, change: Callable[[WrapperDraft], WrapperDraft]) -> WrapperDraft:
        """Apply `change` under a lock, so that a quick click does not undo a slow one."""
        with self._changing:
            return self.keep(change(self.get(draft_id)))
