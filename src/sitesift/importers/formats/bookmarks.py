"""Bookmarks: the HTML that every browser exports, and Chrome's and Firefox's JSON. Folders become tags."""

import re
from collections.abc import Iterator
from html import unescape
from typing import Any, NamedTuple

from sitesift.importers import loose
from sitesift.importers.entries import Contents, Entry
from sitesift.importers.limits import MAX_DEPTH, check_limit
from sitesift.importers.sources import ImportFile
from sitesift.service.validation import MAX_NAME_LENGTH

# The format leaves tags open on purpose, and a parser of HTML would nest its folders wrongly.
_TAG = re.compile(r"""<(/?dl|h3|a)\b((?:"[^"]*+"|[^"<>])*+)>([^<]*+)""", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""(?<![\w-])([\w-]++)\s*+=\s*+("[^"]*+"|'[^']*+'|\S++)""")
_SIGNATURE = re.compile(r"NETSCAPE-Bookmark-file|<dt>\s*+<(?:a|h3)\b", re.IGNORECASE)
_MAX_TITLE_LENGTH = 10 * MAX_NAME_LENGTH  # Enough for a name that is all entities.
_BUILT_IN_FOLDER = ("personal_toolbar_folder", "unfiled_bookmarks_folder")


class _Bookmark(NamedTuple):
    url: str
    title: str
    tags: list[str]


def recognises(source: ImportFile) -> bool:
    if source.is_markup:
        return bool(_SIGNATURE.search(source.text))
    return not loose.mapping(source.document).keys().isdisjoint(("roots", "children"))


def read(source: ImportFile) -> Contents:
    if source.is_markup:
        found = _in_markup(source.text)
    else:
        roots = loose.mapping(source.document.get("roots")).values()
        tops = [loose.mapping(root) | {"root": True} for root in roots] or [source.document]
        found = (bookmark for top in tops for bookmark in _in_tree(top, [], 0))
    entries: dict[str, Entry] = {}  # A page that is in several folders is one watch.
    for number, (url, title, tags) in enumerate(found, 1):
        name = " ".join(title.split())[:MAX_NAME_LENGTH]
        entry = Entry(place=f"bookmark {number}", url=url.strip(), options={"name": name})
        entries.setdefault(entry.url, entry).tag(*tags)
    return Contents("bookmarks", list(entries.values()))


def _in_markup(markup: str) -> Iterator[_Bookmark]:
    folders: list[str] = []
    heading = ""
    for tag, inside, text in map(re.Match.groups, _TAG.finditer(markup)):
        given = {name.lower(): _unescaped(value.strip("\"'")) for name, value in _ATTRIBUTE.findall(inside)}
        title = unescape(text[:_MAX_TITLE_LENGTH])
        match tag.lower():
            case "h3":
                heading = title if given.keys().isdisjoint(_BUILT_IN_FOLDER) else ""
            case "dl":
                folders.append(heading)
                heading = ""
                check_limit(len(folders), MAX_DEPTH, "levels of folders")
            case "/dl":
                del folders[-1:]
            case _ if "href" in given:
                yield _Bookmark(given["href"], title, folders + given.get("tags", "").split(","))


def _unescaped(attribute: str) -> str:
    """Chrome writes a URL's & as it is, and the &copy of ?a=1&copy=2 is no ©."""
    return re.sub(r"&(?:amp|quot|apos|lt|gt|#\d{1,7});", lambda entity: unescape(entity[0]), attribute)


def _in_tree(node: dict[str, Any], folders: list[str], depth: int) -> Iterator[_Bookmark]:
    check_limit(depth, MAX_DEPTH, "levels of folders")
    title = loose.text(node.get("name") or node.get("title"))
    if url := loose.text(node.get("url") or node.get("uri")):
        yield _Bookmark(url, title, folders + loose.text(node.get("tags")).split(","))
    inner = folders if node.get("root") else [*folders, title]
    for child in loose.items(node.get("children")):
        yield from _in_tree(loose.mapping(child), inner, depth + 1)
