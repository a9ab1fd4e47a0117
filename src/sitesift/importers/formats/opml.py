"""OPML, the list of subscriptions that feed readers export. Folders become tags."""

import re

from sitesift.document.formats import xml
from sitesift.document.parsed import MalformedError, ParsedPage
from sitesift.errors import InputError, PageError
from sitesift.importers.entries import Contents, Entry
from sitesift.importers.sources import ImportFile
from sitesift.model.pages import Page

# Many exporters leave the & of a URL as it is.
_BARE_AMPERSAND = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[0-9a-fA-F]+);)")
_START = re.compile(r"<opml[\s>]", re.IGNORECASE)


def recognises(source: ImportFile) -> bool:
    return source.is_markup and bool(_START.search(source.text, 0, 10_000))


def read(source: ImportFile) -> Contents:
    try:
        root = xml.parse(ParsedPage(Page.of_markup(_BARE_AMPERSAND.sub("&amp;", source.text.strip()))))
    except (MalformedError, PageError) as error:
        line = getattr(error.__cause__, "lineno", None)
        raise InputError(f"its XML is broken{f' at line {line}' if line else ''}: export it again") from None
    entries = []
    for outline in root.iter("outline", "Outline", "OUTLINE"):
        given = _attributes(outline)
        if url := given.get("xmlurl") or given.get("url") or given.get("htmlurl"):
            entry = Entry(place=f"line {outline.sourceline}", url=url, options={"name": _name(outline)})
            entry.tag(*filter(None, map(_name, reversed(list(outline.iterancestors())))))
            entry.tag(*re.split("[,/]", given.get("category", "")))
            entries.append(entry)
    return Contents("OPML", entries)


def _attributes(element: xml.Element) -> dict[str, str]:
    return {str(name).lower(): str(value).strip() for name, value in element.attrib.items()}


def _name(element: xml.Element) -> str:
    given = _attributes(element)
    return given.get("text") or given.get("title", "")
