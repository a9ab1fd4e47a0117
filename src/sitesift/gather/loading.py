"""Fetch the pages of one run of gathering."""

from collections.abc import AsyncGenerator, Iterable

from sitesift.blocking import in_order
from sitesift.document.parsed import ParsedPage
from sitesift.errors import FetchError, PageError, SitesiftError
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.robots import Robots
from sitesift.fetch.transport import options_for_link
from sitesift.gather.journal import Journal
from sitesift.gather.plans import GatherPlan
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.pages import FetchResult
from sitesift.model.urls import host_of, without_credentials


class PageLoader:
    """Obeys robots.txt, and uses the journal."""

    def __init__(
        self,
        plan: GatherPlan,
        fetcher: Fetcher,
        policy: AddressPolicy,
        journal: Journal,
        *,
        flattens: bool = True,
    ) -> None:
        self._flattens = flattens
        self._plan, self._fetcher, self._policy, self._journal = plan, fetcher, policy, journal
        self._robots = Robots(fetcher, plan.options, policy, home=plan.index)
        self._cookies: str | None = None  # A site may keep its place in a list in a session.
        self.resumed = 0  # Pages that came from the journal.

    async def index(self, fetched: FetchResult | None = None) -> ParsedPage:
        """The user asked for this page, so robots.txt has no say. It is always fetched, to open a session."""
        plan = self._plan
        try:
            result = fetched or await self._fetcher.fetch(
                plan.index, plan.options, self._policy, expand=plan.expansion()
            )
        except FetchError as error:
            message = f"{without_credentials(plan.index)}: {error}"
            raise FetchError(message, status=error.status, retry_after=error.retry_after) from error
        self._cookies = result.cookies
        return self._parsed(result)

    async def follow(self, link: str, expand: ExpansionLimits | None = None) -> ParsedPage | SitesiftError:
        if page := self._journal.get(link):
            self.resumed += 1
            return ParsedPage(page)
        try:
            if not await self._robots.allows(link):
                raise PageError("the site's robots.txt asks crawlers to leave this page alone")
            at_home = host_of(link) == host_of(self._plan.index)
            result = await self._fetcher.fetch(
                without_credentials(link),
                options_for_link(self._plan.index, link, self._plan.options),
                self._policy,
                cookies=self._cookies if at_home else None,
                delay=await self._robots.delay(link),
                expand=expand,
            )
        except SitesiftError as error:
            return error
        if not (result.page.first_batch or result.page.is_cut_short):  # The journal would forget both.
            self._journal.put(link, result.page)
        return self._parsed(result)

    def follow_all(self, links: Iterable[str]) -> AsyncGenerator[ParsedPage | SitesiftError, None]:
        return in_order(map(self.follow, links), ahead=2 * self._fetcher.settings.host_concurrency)

    def _parsed(self, result: FetchResult) -> ParsedPage:
        return ParsedPage((result if self._flattens else result.as_unflattened()).page)
