"""Text that stayed in the markup, while a style hid it, showed it or struck it out."""

from collections.abc import Iterator

from sitesift.document import Block
from sitesift.document.segments import OUT_OF_SIGHT, TextStyle
from sitesift.document.text import squeeze
from sitesift.model.changes import Change, Kind, Op, Place


def restyled(old: Block, new: Block, i: int, j: int, *, is_edited: bool) -> Iterator[Change]:
    """The change of style between two partners, which have these indexes."""
    if old.text == new.text and old.styles == new.styles:
        return
    was, now = _as_seen(old), _as_seen(new)
    if bool(was) != bool(now):
        op, place = (Op.ADDED, Place(None, j)) if now else (Op.REMOVED, Place(i, None))
        yield Change(op, Kind.CONTENT, was or None, now or None, None, new.heading, new.item, place)
    # Within an edited block, the edit itself says what is new.
    elif _is_struck(old) != _is_struck(new) if is_edited else squeeze(was) != squeeze(now):
        yield Change(Op.CHANGED, Kind.CONTENT, was, now, None, new.heading, new.item, Place(i, j))


def only_struck(block: Block) -> Block:
    """The block with no style but that."""
    return block._replace(styles=tuple(span for span in block.styles if span.style is TextStyle.STRUCK))


def _as_seen(block: Block) -> str:
    """What a reader sees of the block, with a note of what is struck out."""
    shown = block.text_without(OUT_OF_SIGHT)
    if shown and _is_struck(block):
        return f"{shown} [struck out]"
    pieces = (block.text[start:stop] for start, stop, _ in only_struck(block).styles)
    struck = " ".join(piece for piece in pieces if piece in shown)
    return f"{shown} [struck out: {struck}]" if struck else shown


def _is_struck(block: Block) -> bool:
    return not block.text_without([TextStyle.STRUCK])
