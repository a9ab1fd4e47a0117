"""Read the pages that one check looks at, each of them once."""

from propcache import cached_property

from sitesift.check.fields import follows_records, read_records
from sitesift.check.inputs import CheckInput, StoredPage
from sitesift.document import Document
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.errors import PageError
from sitesift.model.changes import Record
from sitesift.model.pages import FetchResult, Page
from sitesift.noise.masking import Sample


class PageReader:
    """`latest` is the last fetch. Stored versions and earlier fetches are read when first asked for."""

    def __init__(self, check: CheckInput, latest: FetchResult) -> None:
        self._check = check
        self._parsed = {latest.page: ParsedPage(latest.page)}
        self._documents: dict[Page, Document] = {}
        self._records: dict[int, list[Record]] = {}
        self.latest = self.sample(latest)

    def sample(self, fetched: FetchResult) -> Sample:
        """The page within the watch's scope, and when the server sent it."""
        if fetched.page not in self._documents:
            self._documents[fetched.page] = read_parsed(self._parse(fetched.page), self._check.options)
        return Sample(self._documents[fetched.page], fetched.server_time)

    @cached_property
    def baseline(self) -> Sample:
        assert self._check.baseline
        document, page = self.sample(self._check.baseline.fetched()).document, self._check.page
        return Sample(document, self._check.baseline_time(), page.hashes.get("blocks"))

    @cached_property
    def records(self) -> list[Record]:
        """The latest page's records, if the watch follows any."""
        options = self._check.options
        return read_records(options, self.latest.document.source) if follows_records(options) else []

    def records_of(self, stored: StoredPage | None) -> list[Record]:
        if stored is None or not follows_records(self._check.options):
            return []
        if stored.id not in self._records:
            try:
                self._records[stored.id] = read_records(
                    self._check.options, self._parse(stored.fetched().page)
                )
            except PageError:  # The wrapper was replaced since, which must not alert by itself.
                self._records[stored.id] = self.records
        return self._records[stored.id]

    def _parse(self, page: Page) -> ParsedPage:
        if page not in self._parsed:
            self._parsed[page] = ParsedPage(page, like=self.latest.document.source)
        return self._parsed[page]
