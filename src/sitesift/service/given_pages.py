"""Fetch pages that were named in the web app or the API, for a look rather than for a watch."""

import asyncio
from collections.abc import Sequence
from typing import NamedTuple

from sitesift.blocking import wait_for
from sitesift.check.options import terms_of
from sitesift.errors import FetchError, SitesiftError
from sitesift.fetch.fetcher import Fetcher
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.model.watches import Watch
from sitesift.service import Service

MOST_GIVEN_PAGES = 10  # As many as automatic fields are learned from.


class Fetched(NamedTuple):
    watch: Watch  # Not stored: it holds the URL and how it was asked for.
    page: Page | SitesiftError


def fetch_pages(service: Service, urls: Sequence[str], options: WatchOptions) -> list[Fetched]:
    """Together, politely, and under the address policy. A bad URL raises; a failed fetch is returned."""
    service.watches.vet(options)
    watches = [service.watches.unstored(url, options) for url in urls]
    return wait_for(_fetch_all(service, watches)) if watches else []


def required(page: Page | SitesiftError) -> Page:
    if isinstance(page, SitesiftError):
        raise page
    return page


async def _fetch_all(service: Service, watches: Sequence[Watch]) -> list[Fetched]:
    async with Fetcher(service.settings) as fetcher:
        return await asyncio.gather(*(_fetch(fetcher, watch) for watch in watches))


async def _fetch(fetcher: Fetcher, watch: Watch) -> Fetched:
    policy = terms_of(watch, {}, fetcher.settings).policy
    try:
        return Fetched(watch, (await fetcher.fetch(watch.url, watch.options, policy)).page)
    except SitesiftError as error:
        return Fetched(watch, FetchError(f"{watch.url}: {error}"))
