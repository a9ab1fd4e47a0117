"""Load the files and URLs that the owner names, for the commands that keep no history."""

import re
from collections.abc import AsyncGenerator, Iterable, Iterator, Sequence
from contextlib import aclosing
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sitesift.errors import InputError, PageError, SitesiftError
from sitesift.fetch.options import check_fetch_options, proxy_url, wants_json
from sitesift.model.addresses import AddressPolicy
from sitesift.model.expansion import ExpansionLimits
from sitesift.model.options import FetchOptions, Scope
from sitesift.model.pages import MAX_PAGE_BYTES, FetchResult, Page
from sitesift.model.urls import server_of, web_url, without_credentials
from sitesift.model.visual import NO_SCREENSHOT
from sitesift.settings import Settings

if TYPE_CHECKING:
    from sitesift.fetch.fetcher import Fetcher

Loaded = tuple[str, Page | SitesiftError]
_URL = re.compile(r"[\s\ufeff]*[a-z][a-z0-9+.-]+://", re.IGNORECASE)


class _Asked(NamedTuple):
    json: bool = False
    expand: ExpansionLimits | None = None


def load_pages(
    addresses: Iterable[str],
    options: FetchOptions,
    settings: Settings,
    scope: Scope | None = None,
    *,
    for_lists: bool = False,
) -> Iterator[Loaded]:
    """Each address with its page or its error, in order. URLs are fetched concurrently, a few ahead.

    `scope` is the part of the pages that will be read, which decides whether JSON is asked for.
    `for_lists` has a browser load all of each page's list.
    """
    check_fetch_options(options)
    rest = iter(addresses)
    for address in rest:
        if is_url(address):
            from sitesift.blocking import iterate  # Files alone need neither asyncio nor aiohttp.

            asked = _Asked(scope is not None and wants_json(scope), ExpansionLimits() if for_lists else None)
            yield from iterate(_load_ahead(chain([address], rest), options, settings, asked), ahead=8)
            return
        yield address, _read(address, options)


def load_screenshots(
    urls: Sequence[str], options: FetchOptions, settings: Settings
) -> list[tuple[Page, bytes]]:
    """Each URL's page with its screenshot. An error names the URL."""
    from sitesift.blocking import wait_for
    from sitesift.fetch.fetcher import Fetcher

    async def load(url: str, fetcher: Fetcher) -> tuple[Page, bytes]:
        try:
            if not (result := await _fetch(url, options, fetcher, _Asked())).screenshot:
                raise PageError(NO_SCREENSHOT)
        except SitesiftError as error:
            raise SitesiftError(f"{without_credentials(url)}: {error}") from None
        return result.page, result.screenshot

    async def load_all() -> list[tuple[Page, bytes]]:
        async with Fetcher(settings) as fetcher:
            return [await load(url, fetcher) for url in urls]

    if not (options.browser and all(map(is_url, urls))):
        raise InputError("screenshots are taken of URLs, in the browser: give two URLs and --browser")
    check_fetch_options(options)
    return wait_for(load_all())


def is_url(address: str) -> bool:
    return bool(_URL.match(address))


def owners_policy(url: str, options: FetchOptions, settings: Settings) -> AddressPolicy:
    """The policy for a URL, and a proxy, that the owner named."""
    allowed = settings.allow_private
    if options.proxy:
        host, port = server_of(proxy_url(options.proxy, options))
        allowed += f",{host}:{port}"
    return AddressPolicy.of(allowed, [url])


async def _load_ahead(
    addresses: Iterator[str], options: FetchOptions, settings: Settings, asked: _Asked
) -> AsyncGenerator[Loaded, None]:
    from sitesift.blocking import in_order
    from sitesift.fetch.fetcher import Fetcher

    async with Fetcher(settings) as fetcher:
        loads = (_load(address, options, fetcher, asked) for address in addresses)
        async with aclosing(in_order(loads, 2 * settings.concurrency)) as results:
            async for loaded in results:
                yield loaded


async def _load(address: str, options: FetchOptions, fetcher: "Fetcher", asked: _Asked) -> Loaded:
    if not is_url(address):
        return address, _read(address, options)
    try:
        result = await _fetch(address, options, fetcher, asked)
    except SitesiftError as error:
        return address, error
    return address, result.page


async def _fetch(address: str, options: FetchOptions, fetcher: "Fetcher", asked: _Asked) -> FetchResult:
    url = web_url(address)
    policy = owners_policy(url, options, fetcher.settings)
    return await fetcher.fetch(url, options, policy, wants_json=asked.json, expand=asked.expand)


def _read(path: str, options: FetchOptions) -> Page | SitesiftError:
    try:
        with Path(path).open("rb") as file:
            body = file.read(MAX_PAGE_BYTES + 1)
    except FileNotFoundError:
        return InputError("no such file: check the path, or start a URL with https://")
    except (OSError, ValueError) as error:
        return InputError(f"the file cannot be read: {getattr(error, 'strerror', error)}")
    if len(body) > MAX_PAGE_BYTES:
        return PageError(f"the file is larger than the limit of {MAX_PAGE_BYTES // 1_000_000} MB")
    return Page(body, path, encoding=options.encoding)
