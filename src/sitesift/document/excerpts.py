"""Read only a part of an HTML page: its title, or what sets it apart from another version.

An excerpt has the page's whole tree, but its blocks, marks and hashes are those of the part.
"""

from turbohtml import Element

from sitesift.document.formats.html import segments_of
from sitesift.document.formats.source import Source
from sitesift.document.html.abridging import abridged
from sitesift.document.html.tokens import split_markup
from sitesift.document.limits import check_size
from sitesift.document.reading import Document
from sitesift.document.segments import Block, Segments
from sitesift.document.text import normalise
from sitesift.model.options import Scope


def read_title(source: Source) -> Document | None:
    """None unless the page is HTML with a title."""
    title = _title(source)
    return Document(source, Scope(), "html", Segments([Block(title)], title=title)) if title else None


def read_differences(old: Source, new: Source) -> tuple[Document, Document] | None:
    """None unless both are HTML with a title, and mostly alike."""
    if not (_title(new) and _title(old) and old.tree.root and new.tree.root):
        return None
    markup = abridged(old.tree.root, new.tree.root, (len(old.text) + len(new.text)) // 2)
    return markup and (_excerpt(old, markup[0]), _excerpt(new, markup[1]))


def _excerpt(source: Source, markup: str) -> Document:
    segments = segments_of(split_markup(markup))
    segments.title = _title(source)
    return Document(source, Scope(), "html", segments)


def _title(source: Source) -> str | None:
    check_size(source.page)
    if next(source.likely_formats()) != "html" or not source.tree.root:
        return None
    head = source.tree.root.find("head")
    title = head.find("title") if isinstance(head, Element) else None
    return normalise(title.text) if title else None
