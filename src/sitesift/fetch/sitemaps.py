"""Walk a site's sitemaps: those that robots.txt names, and /sitemap.xml."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from dataclasses import replace

from sitesift.document.links import Sitemap, read_sitemap
from sitesift.errors import FetchError
from sitesift.fetch.bodies import decompress
from sitesift.fetch.transport import parse_url
from sitesift.model.pages import Page

MAX_SITEMAPS = 50
_AT_ONCE = 4  # Each can hold 50,000 URLs.


async def listed_pages(
    home: str, named: list[str], load: Callable[[str], Awaitable[Page]]
) -> AsyncIterator[list[str]]:
    """The URLs of each sitemap in turn. One that cannot be read lists nothing."""
    base = parse_url(home)
    waiting = list(dict.fromkeys([*named, str(base.origin() / "sitemap.xml")]))[:MAX_SITEMAPS]
    seen = set(waiting)

    async def read(address: str) -> Sitemap:
        with suppress(FetchError):
            page = await load(str(parse_url(address, base)))
            is_packed = page.body.startswith(b"\x1f\x8b")
            return read_sitemap(replace(page, body=decompress(page.body, "gzip")) if is_packed else page)
        return Sitemap([], [])

    while waiting:
        batch, waiting = waiting[:_AT_ONCE], waiting[_AT_ONCE:]
        for sitemap in await asyncio.gather(*map(read, batch)):
            yield sitemap.pages
            more = [url for url in sitemap.sitemaps if url not in seen][: MAX_SITEMAPS - len(seen)]
            seen.update(more)
            waiting += more
