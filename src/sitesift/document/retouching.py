"""Read a page by patching the reading of a near twin, where only a few pieces of plain text differ.

That is the usual change: a figure, a date or a sentence. In any doubt the page is read in full.
"""

from itertools import compress, count
from operator import ne

from turbohtml import unescape

from sitesift.document.html.blanking import without_tokens
from sitesift.document.reading import Document, read
from sitesift.document.segments import Block
from sitesift.document.text import normalise
from sitesift.model.options import Scope
from sitesift.model.pages import Page

_MOST_PIECES = 8


def read_like(page: Page, twin: Document) -> Document:
    """As `read(page, twin.scope)`."""
    comparable = (page.content_type, page.encoding) == (twin.page.content_type, twin.page.encoding)
    if comparable and twin.format == "html" and Scope.part_of(twin.scope) == Scope():
        blocks = _patched_blocks(page.body, twin)
        if blocks is not None:
            return twin.retouched(page, blocks)
    return read(page, twin.scope)


def _patched_blocks(body: bytes, twin: Document) -> list[Block] | None:
    pieces, twins = body.split(b"<"), twin.page.body.split(b"<")  # Each is a tag and the text after it.
    if len(pieces) != len(twins):
        return None
    differing = list(compress(count(), map(ne, pieces, twins)))
    if len(differing) > _MOST_PIECES:
        return None
    blocks = list(twin.blocks)
    for at in differing:
        (tag, _, text), (twin_tag, _, twin_text) = (
            without_tokens(b"<" + some[at]).partition(b">") for some in (pieces, twins)
        )
        if tag != twin_tag or (text != twin_text and not _patch(blocks, twin, twin_text, text)):
            return None
    return blocks


def _patch(blocks: list[Block], twin: Document, was: bytes, now: bytes) -> bool:
    """False unless it is certain which block shows `was`, and that `now` would stand there alike."""
    try:
        old, new = (unescape(text.decode()) for text in (was, now))
    except UnicodeDecodeError:
        return False
    same_edges = _edges(old) == _edges(new)
    is_plain = all(text.strip().replace("\xa0", "").isprintable() for text in (old, new))
    old, new = normalise(old), normalise(new)
    if not (old and new and same_edges and is_plain) or twin.page.body.count(was.strip()) != 1:
        return False
    holders = [at for at, block in enumerate(blocks) if old in block.marked]
    if len(holders) != 1:
        return False
    block = blocks[holders[0]]
    names_others = any(block.text in (other.heading, other.owner) for other in blocks)
    if names_others or block.hidden or block.text == twin.title or block.text.count(old) != 1:
        return False
    blocks[holders[0]] = block._replace(
        text=block.text.replace(old, new), marked=block.marked.replace(old, new)
    )
    return True


def _edges(text: str) -> list[tuple[bool, ...]]:
    """What decides whether a text runs on into its neighbours."""
    return [(end.isspace(), end.isalnum(), end.islower()) for end in (text[:1], text[-1:])]
