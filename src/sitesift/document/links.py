"""Where a page or a sitemap points: its links, its scripts and its style sheets."""

import re
from collections.abc import Iterable
from contextlib import suppress
from html import unescape
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit

from sitesift.document.decoding import decode
from sitesift.document.dom import Dom
from sitesift.model.pages import Page

# Not an XML parser: generated sitemaps often hold a bare ampersand, and one must not lose the rest.
_LOCATION = re.compile(
    r"<!--.*?(?:-->|\Z)|<(?!image:|video:)(?:\w{1,20}:)?loc>\s*+(?:<!\[CDATA\[([^<>]*)\]\]>|([^<]*))",
    re.DOTALL,
)
_ENTITY = re.compile(r"&#?\w{1,10};")
_INDEX = re.compile(r"<(?:\w{1,20}:)?sitemapindex\b")


class Assets(NamedTuple):
    scripts: list[str]
    styles: list[str]


class Sitemap(NamedTuple):
    pages: list[str]
    sitemaps: list[str]


def links_of(tree: Dom, address: str) -> list[str]:
    """The http(s) URLs that a crawler may follow, in the page's order, once each and without fragments."""
    base = base_of(tree, address)
    links = tree.select(
        "a[href]:not([rel~=nofollow i]), area[href], frame[src], iframe[src], link[rel~=next i]"
    )
    return _resolved(base, (link.attr("href") or link.attr("src") for link in links))


def assets_of(tree: Dom, address: str) -> Assets:
    base = base_of(tree, address)
    return Assets(
        _resolved(base, (script.attr("src") for script in tree.select("script[src]"))),
        _resolved(base, (link.attr("href") for link in tree.select("link[rel~=stylesheet i]"))),
    )


def base_of(tree: Dom, address: str) -> str:
    base = tree.select_one("base[href]")
    return absolute_url(address, base.attr("href") if base else None) or address


def read_sitemap(page: Page) -> Sitemap:
    """A list of pages, in XML or a URL a line, or an index of sitemaps: https://sitemaps.org/protocol.html"""
    text = decode(page)
    if "<" not in text:
        return Sitemap(_resolved("", text.split()), [])
    found = (
        literal or _ENTITY.sub(lambda entity: unescape(entity[0]), escaped)
        for literal, escaped in _LOCATION.findall(text)
    )
    urls = _resolved(page.address, found)
    return Sitemap([], urls) if _INDEX.search(text) else Sitemap(urls, [])


def absolute_url(base: str, reference: str | None) -> str | None:
    """The http(s) URL that a link leads to, without its fragment. None for any other link."""
    if reference := (reference or "").strip().partition("#")[0]:
        with suppress(ValueError):
            parts = urlsplit(url := urljoin(base, reference))
            if parts.scheme in ("http", "https") and parts.hostname:
                return url
    return None


def _resolved(base: str, references: Iterable[str | None]) -> list[str]:
    urls = (absolute_url(base, reference) for reference in dict.fromkeys(references))
    return list(dict.fromkeys(filter(None, urls)))
