"""What sites ask of crawlers in robots.txt (RFC 9309)."""

import asyncio
from dataclasses import replace

from protego import Protego

from sitesift.document.decoding import decode
from sitesift.errors import FetchError
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.holds import HostHeldError
from sitesift.fetch.transport import options_for_link, parse_url
from sitesift.model.addresses import AddressPolicy
from sitesift.model.options import FetchOptions

AGENT = "sitesift"
MAX_CRAWL_DELAY = 10.0  # At this pace 2,000 pages already take over five hours.
MAX_ROBOTS_BYTES = 512_000  # What the RFC asks a crawler to read.


class Robots:
    """Reads each origin's file once. Every method raises FetchError if the file could not be read."""

    def __init__(
        self, fetcher: Fetcher, options: FetchOptions, policy: AddressPolicy, home: str = ""
    ) -> None:
        """The secrets in `options` go only to the origin of `home`, or else of the first URL asked about."""
        self._fetcher, self._options, self._policy, self._home = fetcher, options, policy, home
        self._files: dict[str, Protego | FetchError] = {}
        self._reading = asyncio.Lock()

    async def allows(self, url: str) -> bool:
        return (await self._rules(url)).can_fetch(url, AGENT)

    async def delay(self, url: str) -> float:
        asked = (await self._rules(url)).crawl_delay(AGENT) or 0
        return min(asked, MAX_CRAWL_DELAY) if asked > 0 else 0

    async def sitemaps(self, url: str) -> list[str]:
        return list((await self._rules(url)).sitemaps)

    async def _rules(self, url: str) -> Protego:
        self._home = self._home or url
        address = str(parse_url(url).origin() / "robots.txt")
        if address not in self._files:
            async with self._reading:
                if address not in self._files:
                    self._files[address] = await self._read(address)
        if isinstance(rules := self._files[address], FetchError):
            message = f"robots.txt could not be read: {rules}"
            raise FetchError(message, status=rules.status, retry_after=rules.retry_after)
        return rules

    async def _read(self, address: str) -> Protego | FetchError:
        options = replace(options_for_link(self._home, address, self._options), browser=False, encoding=None)
        try:
            page = (await self._fetcher.fetch(address, options, self._policy)).page
        except HostHeldError:
            raise
        except FetchError as error:
            # No file means no rules. A server in trouble means that the rules are unknown.
            is_busy = error.status == 429 or (error.retry_after and not error.gone)
            is_absent = error.status is not None and error.status < 500 and not is_busy
            return Protego() if is_absent else error
        return Protego.parse(decode(replace(page, body=page.body[:MAX_ROBOTS_BYTES])))
