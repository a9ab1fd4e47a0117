"""Read the rows and links of a gathering's pages, and learn the wrappers that it lacks. No I/O."""

from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, MismatchError, SitesiftError
from sitesift.extract.extractor import Extractor
from sitesift.extract.learning import learn_from
from sitesift.extract.readings import Reading, shared_texts
from sitesift.extract.records.discovery import find_item_links
from sitesift.extract.rows import ExtractedRow, read_rows
from sitesift.gather.failures import PageFailure
from sitesift.gather.links import IndexPage
from sitesift.gather.plans import GatherPlan
from sitesift.model.changes import Record
from sitesift.model.urls import without_credentials


class NoItemLinksError(InputError):
    """The index leads to no item's page."""


class GatherReader:
    """Call `prepare` with the first index page before anything else."""

    def __init__(self, plan: GatherPlan, extractor: Extractor | None, item_links: Extractor | None) -> None:
        self._plan = plan
        self.extractor = plan.extractor or extractor
        self.item_links = item_links  # Reads an index page's links to its items.
        self.reads_index = False  # The rows are on the index pages, and not on the pages that they link to.
        self._like = ""  # The example link, as a whole URL.
        self._shared: set[str] | None = None  # What the first items have in common, for a plan of `text`.

    @property
    def has_learned(self) -> bool:
        return self.extractor is not None or self._shared is not None

    def prepare(self, first: ParsedPage) -> None:
        """Decide whether the rows are on the index pages or on the pages that they link to."""
        plan = self._plan
        if plan.like:
            self._like = IndexPage(first).absolute(plan.like) or ""
        elif not (plan.reads_index or self._has_known_links(first)):
            self.item_links = find_item_links(first)
        if not plan.reads_index and self._links_on(first):
            return
        if plan.like:
            raise InputError(f"the index has no link like {without_credentials(plan.like)}: copy one from it")
        if not plan.reads_index and (plan.extractor or plan.example or plan.text):
            raise NoItemLinksError("found no list of links on the index: give one item's link with --like")
        self.extractor = self.extractor or learn_from([first], plan.example, records=True)
        self.reads_index = True

    def read_index(self, url: str, page: ParsedPage) -> tuple[list[ExtractedRow], list[str]]:
        """An index page's records or its items' links. The other of the two is empty."""
        return (self._rows_on(url, page), []) if self.reads_index else ([], self._links_on(page))

    def read_items(self, pages: list[tuple[str, ParsedPage]]) -> list[ExtractedRow | PageFailure]:
        """The rows of these items' pages. The first that are given are learned from, if need be."""
        if self._plan.text:
            if self._shared is None:
                self._shared = shared_texts([page for _, page in pages])
        elif self.extractor is None:
            if len(pages) == 1 and not self._plan.example:
                raise InputError(
                    "only one item could be fetched, which is too few to compare: give --field values"
                )
            self.extractor = learn_from([page for _, page in pages], self._plan.example)
        results: list[ExtractedRow | PageFailure] = []
        for url, page in pages:
            try:
                results += self._rows_on(url, page)
            except SitesiftError as error:
                results.append(PageFailure(without_credentials(url), error))
        return results

    def _has_known_links(self, page: ParsedPage) -> bool:
        try:
            return bool(self._links_on(page))
        except MismatchError:
            return False

    def _rows_on(self, url: str, page: ParsedPage) -> list[ExtractedRow]:
        if self._shared is not None:
            reading = Reading(page, self._shared)
            data: Record = {"title": reading.title, "text": reading.text or None}
            return [ExtractedRow(without_credentials(url), data, {}, {})]
        return read_rows(self.extractor, page, url) if self.extractor else []

    def _links_on(self, page: ParsedPage) -> list[str]:
        index = IndexPage(page)
        if self._like:
            return index.links_like(self._like)
        rows = self.item_links.read(page) if self.item_links else []
        return [url for row in rows if (url := index.absolute(str(row["link"].value or "")))]
