"""Find where a new block leads, so that an alert about a new entry can link to it."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from sitesift.document import Block, Document
from sitesift.document.html.tags import attributes_of
from sitesift.document.links import absolute_url, base_of
from sitesift.document.segments import LINK_EDGE
from sitesift.document.urls import without_tracking
from sitesift.model.changes import Change, Kind, Op

_MAX_TAGS_BACK = 50  # To a link that encloses a whole card.
_MIN_LINKED_SHARE = 0.5  # Of a sentence. A clause that cites a page is no entry for it.


def with_links(changes: Iterable[Change], document: Document) -> tuple[Change, ...]:
    """`document` is the new version."""
    address = document.page.address
    base = cache(lambda: base_of(document.dom, address) if document.dom else address)

    def linked(change: Change) -> Change:
        at = change.place.new_index
        if change.op is not Op.ADDED or change.kind is not Kind.CONTENT or at is None:
            return change
        block = document.blocks[at]
        href = attributes_of(_own_link(block, document) or _enclosing_link(block, document)).get("href")
        url = absolute_url(base(), href) if href else None
        return replace(change, url=without_tracking(url)) if url else change

    return tuple(map(linked, changes))


def _own_link(block: Block, document: Document) -> str:
    """The tag of the block's longest link."""
    tags = document.tag_sources[block.start : block.end + 1]
    if document.format == "feed":
        return tags[0] if tags and not block.heading else ""
    texts = block.marked.split(LINK_EDGE)[1::2]
    length, tag = max(zip(map(len, texts), filter(_opens_a_link, tags), strict=False), default=(0, ""))
    is_entry = block.item and not block.text.endswith((".", ";", ":", "。"))
    return tag if is_entry or length >= _MIN_LINKED_SHARE * len(block.text) else ""


def _enclosing_link(block: Block, document: Document) -> str:
    before = reversed(document.tag_sources[max(block.start - _MAX_TAGS_BACK, 0) : block.start])
    nearest = next((tag for tag in before if tag == "/a" or _opens_a_link(tag)), "")
    return nearest if _opens_a_link(nearest) else ""


def _opens_a_link(tag: str) -> bool:
    return tag.partition(" ")[0] == "a"
