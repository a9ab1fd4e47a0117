"""Read only a part of an HTML page: its title, or what sets it apart from another version."""

from sitesift.diffing.abridging import abridged
from sitesift.document.formats.html import segments_of
from sitesift.document.html.tokens import split_markup
from sitesift.document.limits import check_size
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import Document
from sitesift.document.segments import Block, Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


class Excerpt(Document):
    """It has the whole page's tree and title, but its blocks, marks and hashes are those of a part."""

    is_whole = False

    def __init__(self, source: ParsedPage, title: str, segments: Segments) -> None:
        super().__init__(source, Scope(), "html", segments)
        self.title = title


def read_title(source: ParsedPage) -> Excerpt | None:
    """None unless the page is HTML with a title."""
    title = _title(source)
    return Excerpt(source, title, Segments([Block(title)])) if title else None


def read_differences(old: ParsedPage, new: ParsedPage) -> tuple[Excerpt, Excerpt] | None:
    """None unless both are HTML with a title, and mostly alike."""
    if not ((new_title := _title(new)) and (old_title := _title(old)) and old.dom.root and new.dom.root):
        return None
    markup = abridged(old.dom.root, new.dom.root, (len(old.text) + len(new.text)) // 2)
    if markup is None:
        return None
    was, now = (segments_of(split_markup(part)) for part in markup)
    return Excerpt(old, old_title, was), Excerpt(new, new_title, now)


def _title(source: ParsedPage) -> str | None:
    check_size(source.page)
    if next(source.likely_formats()) != "html":
        return None
    head = source.dom.find("head")
    title = head and head.find("title")
    return normalise(title.text) if title else None
