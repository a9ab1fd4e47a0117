"""Find the changes between two documents. (The name `diff` is taken by the public function.)"""

from collections.abc import Collection, Iterable
from dataclasses import replace

from propcache import cached_property

from sitesift.diffing.content import BlockMatching
from sitesift.diffing.importance import rated
from sitesift.diffing.markup import differing_aspects, shifted_edges, tag_changes
from sitesift.diffing.words import word_spans
from sitesift.document import Document
from sitesift.model.changes import Change, Diff, Kind, Op


def compare(old: Document, new: Document) -> Diff:
    """All changes from `old` to `new`, kind by kind."""
    comparison = Comparison(old, new)
    changes = by_kind([*comparison.of_blocks, *comparison.of_tags, *comparison.of_edges])
    return Diff(rated(map(with_words, changes), old, new), old.hashes, new.hashes)


class Comparison:
    """The changes between two documents, in groups that are each worked out when first asked for.

    They lack their words, which `with_words` adds to those that someone will see.
    """

    def __init__(
        self, old: Document, new: Document, old_blocks_hash: str | None = None, restless: Collection[str] = ()
    ) -> None:
        """If the new document's blocks have that hash too, the old one's need not be read.

        The style of a block with one of the `restless` texts is not compared.
        """
        self.old, self.new, self._restless = old, new, restless
        self.has_same_blocks = old_blocks_hash is not None and old_blocks_hash == new.blocks_hash

    def indexed_by(self, kind: Kind) -> list[Change]:
        """The changes whose places are indexes into `Document.segments(kind)`.

        Those of content include the moves of whole blocks, though most such moves are structural.
        """
        if kind is Kind.CONTENT:
            return [*self.of_blocks, *self.of_edges]
        return [change for change in self.of_tags if change.kind is kind]

    @cached_property
    def of_blocks(self) -> list[Change]:
        return [] if self.has_same_blocks else list(self._matching.changes(self._restless))

    @cached_property
    def of_tags(self) -> list[Change]:
        differing = differing_aspects(self.old, self.new)
        return tag_changes(self._matching, differing) if differing else []

    @cached_property
    def of_edges(self) -> list[Change]:
        """Links and formatting that cover other words than they did, unless a tag's change says as much."""
        shifts = shifted_edges(self._matching)
        return [shift for shift in shifts if all(change.kind is not shift.kind for change in self.of_tags)]

    @cached_property
    def _matching(self) -> BlockMatching:
        return BlockMatching(self.old, self.new)


def by_kind(changes: Iterable[Change]) -> list[Change]:
    kinds = list(Kind)
    return sorted(changes, key=lambda change: kinds.index(change.kind))


def with_words(change: Change) -> Change:
    """The change with its second level: the words that were kept, removed and added."""
    if change.op is Op.CHANGED and change.old and change.new:
        return replace(change, words=word_spans(change.old, change.new))
    return change
