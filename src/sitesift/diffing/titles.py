"""The ways to divide a page into sections. Each gives every block the title that it stands under."""

import re
from collections.abc import Iterable, Iterator

from sitesift.document import Block, Document
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE

_MAX_LABEL_CHARACTERS = 60
_LISTS = ("ul", "ol")
COLONS = (":", "：")
_HEADING_TAG = re.compile(r"h([1-6])\b")
_MARKDOWN_HEADING = re.compile(r"(#{1,6}) ")
_TITLE_TAG = re.compile(
    r'(?:summary|legend|caption|optgroup)\b|.* (?:role="heading|class="[^"]*(?:title|heading))'
)
_BOLD_TAGS = ("b", "strong")


def by_titles(document: Document) -> Iterator[list[str | None]]:
    """Seven divisions, the finest first. Each is empty where the page has no heading of its level.

    The first also counts the lines that serve as headings: a bold line, a summary, "Green list:".
    """
    blocks = document.blocks
    levels = [heading_level(block, document) for block in blocks]
    pairs = zip(levels, blocks, strict=True)
    yield list(_titles(blocks, (level > 0 or is_caption(block, document) for level, block in pairs)))
    for deepest in range(6, 0, -1):
        yield list(_titles(blocks, (0 < level <= deepest for level in levels))) if deepest in levels else []


def by_lists(document: Document) -> list[str | None]:
    """Each item under the line that opens its list, such as "You may not:"."""
    titles: list[str | None] = []
    label, blocks = None, document.blocks
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        if block.item and not _heads_items(block, following, document):
            titles.append(label)
            if label and following and _closes_a_list(document, block.end, following.start):
                label = None
        else:
            titles.append(None)
            is_image = block.start == block.end
            label = block.text if not is_image and (_is_short(block) or block.text.endswith(COLONS)) else None
    return titles


def _titles(blocks: Iterable[Block], is_title: Iterable[bool]) -> Iterator[str | None]:
    title = None
    for block, begins_a_section in zip(blocks, is_title, strict=True):
        yield None if begins_a_section else title
        title = block.text if begins_a_section else title


def heading_level(block: Block, document: Document) -> int:
    """0 if it is no heading."""
    if not document.tag_sources:
        marks = _MARKDOWN_HEADING.match(block.text)
        return len(marks[1]) if marks else 0
    if block.heading is not None or block.start == block.end:
        return 0
    # A heading's text may lie in a box inside it.
    nearest = reversed(document.tag_sources[max(block.start - 2, 0) : block.start + 1])
    return next((int(found[1]) for found in map(_HEADING_TAG.match, nearest) if found), 0)


def is_caption(block: Block, document: Document) -> bool:
    if not _is_short(block):
        return False
    if not document.tag_sources or block.text.endswith(COLONS):
        return block.text.endswith(COLONS)
    opening, *inner = document.tag_sources[block.start : block.start + 2] or [""]
    is_bold = bool(inner) and inner[0] in _BOLD_TAGS and block.marked[0:1] == FORMAT_EDGE == block.marked[-1:]
    return block.start < block.end and ((is_bold and not block.item) or bool(_TITLE_TAG.match(opening)))


def _is_short(block: Block) -> bool:
    return len(block.text) <= _MAX_LABEL_CHARACTERS and not block.text.endswith(".")


def _heads_items(item: Block, following: Block | None, document: Document) -> bool:
    """Whether an item holds a list of its own, or is a row that spans its table."""
    if following and 1 == item.marked.count(CELL_EDGE) < following.marked.count(CELL_EDGE):
        return True
    return any(tag.partition(" ")[0] in _LISTS for tag in document.tag_sources[item.end : item.end + 1])


def list_depth_change(document: Document, start: int, stop: int) -> int:
    """How many more lists open than close among these tags."""
    names = [tag.partition(" ")[0] for tag in document.tag_sources[start:stop]]
    return sum(names.count(name) - names.count(f"/{name}") for name in _LISTS)


def _closes_a_list(document: Document, start: int, stop: int) -> bool:
    return any(f"/{name}" in document.tag_sources[start:stop] for name in _LISTS)
