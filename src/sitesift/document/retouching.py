"""Read a page by patching the reading of a near twin, where only a few pieces of plain text differ.

That is the usual change: a figure, a date or a sentence. In any doubt the page is read in full.
"""

from itertools import compress, count
from operator import attrgetter, ne

from rapidfuzz.distance import Postfix, Prefix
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
        edits = _edits(page.body, twin)
        if edits is not None:
            return twin.retouched(page, edits)
    return read(page, twin.scope)


def _edits(body: bytes, twin: Document) -> dict[int, Block] | None:
    pieces, twins = _pieces_between_common_ends(body, twin.page.body)
    if len(pieces) != len(twins):
        return None
    differing = list(compress(count(), map(ne, pieces, twins)))
    if len(differing) > _MOST_PIECES:
        return None
    edits: dict[int, Block] = {}
    for at in differing:
        (tag, _, text), (twin_tag, _, twin_text) = (
            without_tokens(b"<" + some[at]).partition(b">") for some in (pieces, twins)
        )
        if tag != twin_tag or (text != twin_text and not _patch(edits, twin, twin_text, text)):
            return None
    return edits


def _pieces_between_common_ends(one: bytes, other: bytes) -> tuple[list[bytes], list[bytes]]:
    """Each piece is a tag and the text after it."""
    start = one.rfind(b"<", 0, Prefix.similarity(one, other)) + 1
    one, other = one[start:], other[start:]
    end = one.find(b"<", len(one) - Postfix.similarity(one, other))
    tail = 0 if end < 0 else len(one) - end
    return one[: len(one) - tail].split(b"<"), other[: len(other) - tail].split(b"<")


def _patch(edits: dict[int, Block], twin: Document, was: bytes, now: bytes) -> bool:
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
    holders = [at for at, block in enumerate(twin.blocks) if old in block.marked]
    if len(holders) != 1:
        return False
    block = edits.get(holders[0], twin.blocks[holders[0]])
    names_others = any(block.text in map(attrgetter(role), twin.blocks) for role in ("heading", "owner"))
    if names_others or block.hidden or block.text == twin.title or block.text.count(old) != 1:
        return False
    edits[holders[0]] = block._replace(
        text=block.text.replace(old, new), marked=block.marked.replace(old, new)
    )
    return True


def _edges(text: str) -> list[tuple[bool, ...]]:
    """What decides whether a text runs on into its neighbours."""
    return [(end.isspace(), end.isalnum(), end.islower()) for end in (text[:1], text[-1:])]
