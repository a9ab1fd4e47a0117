"""The versions of a page that one check reads."""

from propcache import cached_property

from sitesift.check.fields import read_fields
from sitesift.check.inputs import CheckInput
from sitesift.document import Document
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.model.changes import Record
from sitesift.model.pages import FetchResult, Page
from sitesift.noise.masking import Sample


class PageReader:
    """Reads each page of a check once: the `latest` fetch at once, and the others when first asked for."""

    def __init__(self, check: CheckInput, latest: FetchResult) -> None:
        self._check = check
        self._parsed = {latest.page: ParsedPage(latest.page)}
        self._parsed[latest.page].text_cache.verdicts |= check.page.verdicts
        self._documents: dict[Page, Document] = {}
        self._fetched = latest
        self.latest = self.sample(latest)

    def sample(self, fetched: FetchResult) -> Sample:
        """The page within the watch's scope, and when the server sent it."""
        if fetched.page not in self._documents:
            self._documents[fetched.page] = read_parsed(self.parse(fetched.page), self._check.options)
        return Sample(self._documents[fetched.page], fetched.server_time)

    @cached_property
    def latest_unflattened(self) -> Sample:
        """The latest fetch without its frames and shadow roots, as earlier releases stored pages."""
        return self.sample(self._fetched.as_unflattened())

    @cached_property
    def baseline(self) -> Sample:
        assert self._check.baseline
        page = self._check.baseline.fetched().page
        document = self._documents.setdefault(page, Document(self.parse(page), self._check.options))
        return Sample(document, self._check.baseline_time(), self._check.page.hashes)

    def baseline_fields(self) -> Record:
        assert self._check.baseline
        source = self.parse(self._check.baseline.fetched().page)
        return read_fields(self._check.options, source, self._check.baseline_time)

    def parse(self, page: Page) -> ParsedPage:
        if page not in self._parsed:
            self._parsed[page] = ParsedPage(page, like=self.latest.document.source)
        return self._parsed[page]
