"""Text that stayed in the markup, while a style hid it, showed it or struck it out."""

from collections.abc import Iterator

from sitesift.document import Block
from sitesift.document.text import squeeze
from sitesift.model.changes import Change, Kind, Op, Place


def restyled(old: Block, new: Block, i: int, j: int, *, is_edited: bool) -> Iterator[Change]:
    """The change of style between two partners, which have these indexes."""
    was, now = _as_seen(old), _as_seen(new)
    if bool(was) != bool(now):
        op, place = (Op.ADDED, Place(None, j)) if now else (Op.REMOVED, Place(i, None))
        yield Change(op, Kind.CONTENT, was or None, now or None, None, new.heading, new.item, place)
    # Within an edited block, the edit itself says what is new.
    elif old.is_struck != new.is_struck if is_edited else squeeze(was) != squeeze(now):
        yield Change(Op.CHANGED, Kind.CONTENT, was, now, None, new.heading, new.item, Place(i, j))


def _as_seen(block: Block) -> str:
    """What a reader sees of the block, with a note of what is struck out."""
    shown = block.shown_text
    if shown and block.is_struck:
        return f"{shown} [struck out]"
    struck = [piece for piece in block.struck if piece in shown]
    return f"{shown} [struck out: {' '.join(struck)}]" if struck else shown
