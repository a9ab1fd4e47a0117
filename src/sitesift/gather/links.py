"""The links of an index page that matter: to its items, and to the next page."""

import re
from collections.abc import Collection, Iterable, Iterator
from operator import ne
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import parse_qs, urlsplit

from sitesift import lexicon
from sitesift.document.dom import Element, lineage
from sitesift.document.html.regions import ASIDE_SELECTOR, NAMED_ASIDE_SELECTOR
from sitesift.document.links import absolute_url, base_of
from sitesift.document.parsed import ParsedPage
from sitesift.document.urls import without_tracking
from sitesift.model.urls import host_of

_NEXT = r"(?:<next_page.before> )*<next_page.link>(?: (?:\d+|<next_page.after>))*"
# The double ones come last: beside a single one, they mean the last page.
_ARROWS = ("›", ">", "→", "❯", "▶", "»", ">>")
_NEXT_CLASS = re.compile(r"(?<![a-z])next(?![a-z])", re.IGNORECASE)
_PAGER = "[class*=pagin i], [class*=pager i], nav"
_CHECKSUM = re.compile(r"\b[\da-f]{16,}\b")  # Some sites sign the link to each page.
_ASIDE = f"{ASIDE_SELECTOR}, body > header, {NAMED_ASIDE_SELECTOR}"


class IndexPage:
    def __init__(self, source: ParsedPage) -> None:
        self._dom = source.dom
        self._address = source.page.address.partition("#")[0]
        self._base = base_of(self._dom, source.page.address)

    def absolute(self, reference: str) -> str | None:
        """The URL of another web page, or None."""
        url = absolute_url(self._base, reference)
        return url if url != self._address else None

    def links_like(self, example: str) -> list[str]:
        """The links whose URL has the example's shape and, if that has no folder, its tag path too."""
        links = [(url, link) for url, link in self._links("a[href]") if _shape(url) == _shape(example)]
        wanted = without_tracking(example).rstrip("/")
        models = [link for url, link in links if without_tracking(url).rstrip("/") == wanted]
        if not models or not all(link.closest(_ASIDE) for link in models):
            links = [(url, link) for url, link in links if not link.closest(_ASIDE)]
        if models and not _shape(example).folder:
            paths = set(map(_tag_path, models))
            links = [(url, link) for url, link in links if _tag_path(link) in paths]
        return list(dict.fromkeys(url for url, _ in links))

    def next_page(self, number: int, visited: Collection[str]) -> str | None:
        """The link to the page after this one, the `number`th, on the same host and not among `visited`."""
        links = [
            (url, link)
            for url, link in self._links("a[href], link[rel~=next i]")
            if host_of(url) == host_of(self._address)
            and without_tracking(url) not in visited
            and not link.closest(".disabled, [aria-disabled=true]")
        ]
        current = self._dom.select_one(":is([class*=pag i], nav) :is([aria-current], .current, .active)")
        shown = current.text.strip() if current else ""
        following = str((int(shown) if shown.isdecimal() and len(shown) < 9 else number) + 1)
        ranked = [(rank, url) for url, link in links if (rank := _rank(link, url, following)) is not None]
        return min(ranked, key=lambda each: each[0])[1] if ranked else None

    def pager_links(self) -> dict[str, bool]:
        """The links that may lead to other pages of the index, and whether each is labelled by a number."""
        found: dict[str, bool] = {}
        for url, link in self._links("a[href]"):
            if link.text.strip().isdecimal():
                found[without_tracking(url)] = True
            elif link.closest(_PAGER):
                found.setdefault(without_tracking(url), False)
        return found

    def _links(self, selector: str) -> Iterator[tuple[str, Element]]:
        for link in self._dom.select(selector):
            if url := self.absolute(link.attr("href") or ""):
                yield url, link


def pages_after(page: str, links: Iterable[str]) -> list[str]:
    """The links that are the URL `page` with one number of its path or query raised, the lowest first."""
    form, numbers = _numbers_in(page)
    raised = []
    for link in links:
        its_form, its_numbers = _numbers_in(link)
        if its_form == form and its_numbers > numbers and sum(map(ne, numbers, its_numbers)) == 1:
            raised.append((its_numbers, link))
    return [link for _, link in sorted(raised)]


def _numbers_in(url: str) -> tuple[list[str], list[int]]:
    """The text around a URL's numbers, and the numbers."""
    parts = urlsplit(url)
    pieces = re.split(r"([0-9]{1,9})", _CHECKSUM.sub("", f"{parts.path}?{parts.query}"))
    return [parts.netloc, *pieces[::2]], list(map(int, pieces[1::2]))


def share_a_folder(links: Iterable[str], others: Iterable[str]) -> bool:
    """Whether a link of each has the same shape, and more to it than a page of the menu has."""
    return any(shape.folder for shape in set(map(_shape, links)) & set(map(_shape, others)))


def _rank(link: Element, url: str, following: str) -> int | None:
    """How likely the link is to lead to the next page. Lower is likelier, and None is no sign of it."""
    text = " ".join(link.text.split())
    image = link.select_one("img[alt]")
    wordings = (text, link.attr("aria-label"), link.attr("title"), image and image.attr("alt"))
    parent = link.parent.attr("class") if isinstance(link.parent, Element) else ""
    says_next = lexicon.pattern(_NEXT).fullmatch
    signs = [
        "next" in (link.attr("rel") or "").lower().split(),
        any(says_next(" ".join(re.findall(r"\w+", each.lower()))) for each in wordings if each),
        text == following and bool(link.closest(_PAGER)),
        len(text) < 20 and bool(_NEXT_CLASS.search(f"{link.attr('class')} {link.attr('id')} {parent}")),
        *(text == arrow for arrow in _ARROWS),
        text == following and following in re.findall(r"\d+", "?".join(urlsplit(url)[2:4])),
    ]
    return signs.index(True) if any(signs) else None


class _UrlShape(NamedTuple):
    """What the URLs of a site's items have in common: /books/emma.html is like /books/ulysses.html."""

    host: str
    folder: str  # Or the script, as in /item.php?id=7.
    depth: int
    suffix: str


def _shape(url: str) -> _UrlShape:
    parts = urlsplit(without_tracking(url))
    path = PurePosixPath(parts.path or "/")
    folder = path.parts[1] if len(path.parts) > 2 else ""
    if not folder and (keys := list(parse_qs(parts.query))):
        folder = f"{path.name}?{keys[0]}"
    suffix = path.suffix.lower() if path.suffix[1:].isalpha() else ""
    return _UrlShape(parts.hostname or "", re.sub(r"\d+", "0", folder), len(path.parts), suffix)


def _tag_path(link: Element) -> tuple[str, ...]:
    return tuple(element.tag for element in lineage(link))
