"""Compare two documents."""

from sitesift.diffing.content import BlockMatching
from sitesift.diffing.markup import markup_changes
from sitesift.diffing.words import word_spans
from sitesift.document import Document
from sitesift.model.changes import Change, Diff, Kind

__all__ = ["compare", "word_spans"]


def compare(old: Document, new: Document) -> Diff:
    """The changes from `old` to `new`, kind by kind.

    A place counts among `Document.segments` of the change's kind. Only where a whole block moved does
    it count among the blocks, whatever the kind.
    """
    changes: list[Change] = []
    if not old.same_as(new):
        blocks = BlockMatching(old, new)
        changes += blocks.changes()
        changes += markup_changes(blocks)
    return Diff(
        tuple(change for kind in Kind for change in changes if change.kind is kind), old.hashes, new.hashes
    )
