"""The requests of one check, which share a cookie jar."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from http import HTTPStatus
from itertools import chain, repeat

from sitesift.check.options import EffectiveOptions, expansion_for
from sitesift.errors import FetchError
from sitesift.fetch.failures import status_failure
from sitesift.fetch.fetcher import Fetcher
from sitesift.fetch.options import wants_json
from sitesift.fetch.transport import Response, options_for_link
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions
from sitesift.model.pages import FetchResult, SuppliedPage, Validators
from sitesift.model.watches import Watch

MAX_WAIT = 10.0  # Seconds. A longer Retry-After puts the check off, since a run may have many to wait for.


class CheckSession:
    def __init__(
        self,
        fetcher: Fetcher,
        watch: Watch,
        effective: EffectiveOptions,
        confirm_delay: float = 0,
        release_slot: Callable[[], None] = lambda: None,
    ) -> None:
        """`release_slot` lets other checks go ahead while this one waits."""
        self.fetcher, self.effective, self.release_slot = fetcher, effective, release_slot
        self.url, self.cookies = watch.url, watch.state.cookies
        # By the watch's own selectors, since a default's are for pages of every format. A crawl needs HTML.
        self.wants_json = wants_json(watch.options) and not watch.options.crawls
        self._confirm_delay = confirm_delay

    async def fetch(self, validators: Validators | None = None) -> FetchResult:
        expand = expansion_for(self.effective.options)
        try:
            fetched = await self._get(self.url, self.effective.options, validators, self.wants_json, expand)
        except FetchError as error:
            self.cookies = error.cookies or self.cookies
            raise
        self.cookies = fetched.cookies
        return fetched

    async def fetch_again(self) -> FetchResult:
        await self.pause()
        return await self.fetch()

    async def fetch_file(self, url: str, validators: Validators | None = None) -> FetchResult:
        options = options_for_link(self.url, url, self.effective.options)
        return await self._get(url, replace(options, browser=False, steps=()), validators)

    async def pause(self) -> None:
        if self._confirm_delay:
            self.release_slot()
            await asyncio.sleep(self._confirm_delay)

    async def _get(
        self,
        url: str,
        options: FetchOptions,
        validators: Validators | None,
        as_json: bool = False,
        expand: ExpansionLimits | None = None,
    ) -> FetchResult:
        return await self.fetcher.fetch(
            url,
            options,
            self.effective.policy,
            validators=validators,
            cookies=self.cookies,
            wants_json=as_json,
            max_wait=MAX_WAIT,
            expand=expand,
        )


class SuppliedSession(CheckSession):
    """Answers with what the caller fetched, and makes no request."""

    def __init__(
        self, fetcher: Fetcher, watch: Watch, effective: EffectiveOptions, supplied: SuppliedPage
    ) -> None:
        super().__init__(fetcher, watch, effective)
        # A browser may report a 304 beside the whole page, which it took from its cache.
        self._status = 200 if supplied.status == HTTPStatus.NOT_MODIFIED else int(supplied.status)
        # The last page confirms itself, or no change that is handed in would ever be reported.
        pages = supplied.page, *supplied.refetches
        self._pages = chain(pages, repeat(pages[-1]))

    async def fetch(self, validators: Validators | None = None) -> FetchResult:
        if not Response(self._status).ok:
            raise status_failure(Response(self._status), self.effective.options, self.fetcher.clock())
        page = next(self._pages)
        encoding = page.encoding or self.effective.options.encoding
        page = replace(page, address=page.address or self.url, encoding=encoding)
        return FetchResult(page, self.fetcher.clock(), self._status, cookies=self.cookies)

    async def fetch_file(self, url: str, validators: Validators | None = None) -> FetchResult:
        raise FetchError("only the page itself was handed in")
