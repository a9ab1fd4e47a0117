"""Values that stand above records rather than in them: a section's title, the day of a menu."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self

from sitesift.document.tree import Node
from sitesift.extract.records.index import TEXT, RecordIndex
from sitesift.extract.records.locations import ListLocation
from sitesift.extract.records.slots import Slot

_MIN_LIKENESS = 0.6


@dataclass(frozen=True)
class Heading:
    """A stored description of the element above a group of records that holds a value for all of them."""

    tag: str
    place: ListLocation
    names: tuple[str, ...] = ()
    cells: int = 0  # In its row, if it is in a table.
    once: bool = False  # It belongs to the next record alone.

    @classmethod
    def of(cls, page: RecordIndex, node: Node, *, once: bool = False) -> Self:
        return cls(node.tag, ListLocation.of(page, node), node.classes, _cells(node), once)

    def slot(self, page: RecordIndex, records: Sequence[Node]) -> Slot:
        """For each record, the nearest such heading before it, within the same section."""
        starts = [record.start for record in records]
        headings = self._nodes(page, records)
        slot = Slot()
        for heading, following in zip_longest(headings, headings[1:]):
            first = bisect_left(starts, heading.start)
            section = next((node for node in heading.lineage() if _holds_any(node, starts)), heading)
            end = min(section.end, following.start) if following else section.end
            for number in range(first, bisect_left(starts, end))[: 1 if self.once else None]:
                slot.members[number] = heading
        return slot

    def _nodes(self, page: RecordIndex, records: Sequence[Node]) -> list[Node]:
        heads = {page.contents(record)[0] for record in records}
        lasting = {name for name in self.names if page.has(name)}
        scores = {
            node: self.place.likeness(ListLocation.of(page, node), page)
            for node in page.tree.nodes
            if node.tag == self.tag != TEXT
            and node.start <= records[-1].start
            and _cells(node) == self.cells
            and (not lasting or not lasting.isdisjoint(node.names))
            and heads.isdisjoint(node.lineage())
        }
        best = max(scores.values(), default=0.0)
        paths = {node.path for node, score in scores.items() if score >= max(best - 0.02, _MIN_LIKENESS)}
        return [node for node, score in scores.items() if node.path in paths and score >= best - 0.25]


def _holds_any(node: Node, starts: Sequence[int]) -> bool:
    return bisect_left(starts, node.start) < bisect_left(starts, node.end)


def _cells(node: Node) -> int:
    row = next((above for above, _ in zip(node.lineage(), range(4), strict=False) if above.tag == "tr"), None)
    return len(row.children) if row else 0
