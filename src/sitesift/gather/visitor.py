"""Fetch the pages of one run: politely, and each only once."""

import asyncio
from collections import deque
from collections.abc import AsyncGenerator, Iterable
from itertools import islice

from sitesift.document.parsed import ParsedPage
from sitesift.errors import PageError, SitesiftError
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.robots import Robots
from sitesift.fetch.transport import options_for_link
from sitesift.gather.journal import Journal
from sitesift.gather.plans import GatherPlan
from sitesift.model.addresses import AddressPolicy
from sitesift.model.urls import host_of, without_credentials


class PageLoader:
    def __init__(self, plan: GatherPlan, fetcher: Fetcher, policy: AddressPolicy, journal: Journal) -> None:
        self._plan, self._fetcher, self._policy, self._journal = plan, fetcher, policy, journal
        self._robots = Robots(fetcher, plan.options, policy, home=plan.index)
        self._cookies: str | None = None  # A site may keep its place in a list in a session.
        self.resumed = 0  # Pages that came from the journal.

    async def index(self) -> ParsedPage:
        """The user asked for this page, so robots.txt has no say. It is always fetched, to open a session."""
        reply = await self._fetcher.fetch(self._plan.index, self._plan.options, self._policy)
        self._cookies = reply.cookies
        return ParsedPage(reply.page)

    async def follow(self, link: str) -> ParsedPage | SitesiftError:
        if page := self._journal.get(link):
            self.resumed += 1
            return ParsedPage(page)
        try:
            if not await self._robots.allows(link):
                raise PageError("the site's robots.txt asks crawlers to leave this page alone")
            at_home = host_of(link) == host_of(self._plan.index)
            reply = await self._fetcher.fetch(
                without_credentials(link),
                options_for_link(self._plan.index, link, self._plan.options),
                self._policy,
                cookies=self._cookies if at_home else None,
                delay=await self._robots.delay(link),
            )
        except SitesiftError as error:
            return error
        self._journal.put(link, reply.page)
        return ParsedPage(reply.page)

    async def follow_all(
        self, links: Iterable[str]
    ) -> AsyncGenerator[tuple[str, ParsedPage | SitesiftError], None]:
        """In order, with a few on their way at any time."""
        ahead: deque[tuple[str, asyncio.Task[ParsedPage | SitesiftError]]] = deque()
        waiting = iter(links)
        try:
            while True:
                for link in islice(waiting, 2 * self._fetcher.settings.host_concurrency - len(ahead)):
                    ahead.append((link, asyncio.create_task(self.follow(link))))
                if not ahead:
                    return
                link, task = ahead.popleft()
                yield link, await task
        finally:
            for _, task in ahead:
                task.cancel()
            await asyncio.gather(*(task for _, task in ahead), return_exceptions=True)
