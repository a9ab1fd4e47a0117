"""The requests of one check, which share a cookie jar."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, replace

from sitesift.check.options import EffectiveOptions
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.transport import options_for_link
from sitesift.model.options import FetchOptions
from sitesift.model.pages import FetchResult, Validators


@dataclass
class CheckSession:
    fetcher: Fetcher
    url: str
    effective: EffectiveOptions
    cookies: str | None = None
    confirm_delay: float = 0
    release_slot: Callable[[], None] = lambda: None  # Lets other checks go ahead while this one waits.

    async def fetch(self, validators: Validators | None = None) -> FetchResult:
        fetched = await self._get(self.url, self.effective.options, validators)
        self.cookies = fetched.cookies
        return fetched

    async def fetch_again(self) -> FetchResult:
        await self.pause()
        return await self.fetch()

    async def fetch_file(self, url: str, validators: Validators | None = None) -> FetchResult:
        options = options_for_link(self.url, url, self.effective.options)
        return await self._get(url, replace(options, browser=False, steps=()), validators)

    async def pause(self) -> None:
        if self.confirm_delay:
            self.release_slot()
            await asyncio.sleep(self.confirm_delay)

    async def _get(self, url: str, options: FetchOptions, validators: Validators | None) -> FetchResult:
        return await self.fetcher.fetch(
            url,
            options,
            self.effective.policy,
            validators=validators,
            cookies=self.cookies,
        )
