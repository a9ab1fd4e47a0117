"""Pages as Python callers give them."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from sitesift.api.warning import warn_caller
from sitesift.errors import InputError, SitesiftError
from sitesift.fetch.sources import load_pages
from sitesift.model.options import FetchOptions
from sitesift.model.pages import Page, SuppliedPage
from sitesift.model.urls import MAX_URL_LENGTH
from sitesift.settings import Settings

Source: TypeAlias = str | bytes | Path

_ONLY_A_URL = re.compile(rf"\s*(https?://|www\.)[^\s<>]{{1,{MAX_URL_LENGTH}}}\s*", re.IGNORECASE)
_NOT_FETCHED = (
    "this str is only a URL, and sitesift reads a str as the page's markup. Fetch the page first, as with "
    "urllib.request.urlopen(url).read(), or watch it with sitesift.Monitor().add(url)"
)


def as_page(source: Source) -> Page:
    """A str or bytes is markup, and a Path is a file."""
    if _is_only_a_url(source):
        warn_caller(_NOT_FETCHED)
    if isinstance(source, str | bytes):
        return Page.of_markup(source)
    if isinstance(source, Path):
        return read_file(source)
    raise InputError(f"a page is markup (str or bytes) or a Path, not {type(source).__name__}")


def as_supplied(
    page: Source,
    refetches: Sequence[Source] = (),
    url: str | None = None,
    content_type: str | bytes | None = None,
    status: int = 200,
) -> SuppliedPage:
    sources = [page, refetches] if isinstance(refetches, Source) else [page, *refetches]
    if any(map(_is_only_a_url, sources)):  # A warning would not do: it would be stored, and might alert.
        raise InputError(_NOT_FETCHED)
    header = content_type.decode("latin-1") if isinstance(content_type, bytes) else content_type  # Scrapy's.
    address = str(url) if url else None  # httpx and aiohttp have it as an object.
    return SuppliedPage.of(list(map(as_page, sources)), address, header or "", status)


def read_file(path: str | Path) -> Page:
    ((_, page),) = load_pages([str(Path(path))], FetchOptions(), Settings())
    if isinstance(page, SitesiftError):
        raise type(page)(f"{path}: {page}")
    return page


def _is_only_a_url(source: Source) -> bool:
    return isinstance(source, str) and bool(_ONLY_A_URL.fullmatch(source))
