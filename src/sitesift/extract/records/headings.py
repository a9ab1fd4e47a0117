"""Values that stand above records rather than in them: a section's title, the day of a menu."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Self

from sitesift.document.tree import Node
from sitesift.extract.records.places import Place
from sitesift.extract.records.sheet import TEXT, RecordIndex, names_of
from sitesift.extract.records.slots import Slot

_MIN_LIKENESS = 0.6


@dataclass(frozen=True)
class Heading:
    tag: str
    place: Place
    names: tuple[str, ...] = ()
    cells: int = 0  # In its row, if it is in a table.
    once: bool = False  # It belongs to the next record alone.

    @classmethod
    def of(cls, sheet: RecordIndex, box: Node, *, once: bool = False) -> Self:
        return cls(box.tag, Place.of(sheet, box), tuple(names_of(box)), _cells(box), once)

    def slot(self, sheet: RecordIndex, records: Sequence[Node]) -> Slot:
        """For each record, the nearest such heading before it, within the same section."""
        starts = [record.start for record in records]
        headings = self._boxes(sheet, records)
        slot = Slot()
        for heading, following in zip_longest(headings, headings[1:]):
            first = bisect_left(starts, heading.start)
            section = next((box for box in heading.lineage() if _holds_any(box, starts)), heading)
            end = min(section.end, following.start) if following else section.end
            for number in range(first, bisect_left(starts, end))[: 1 if self.once else None]:
                slot.members[number] = heading
        return slot

    def _boxes(self, sheet: RecordIndex, records: Sequence[Node]) -> list[Node]:
        heads = {sheet.contents(record)[0] for record in records}
        lasting = {name for name in self.names if sheet.has(name)}
        scores = {
            box: self.place.likeness(Place.of(sheet, box), sheet)
            for box in sheet.outline.boxes
            if box.tag == self.tag != TEXT
            and box.start <= records[-1].start
            and _cells(box) == self.cells
            and (not lasting or not lasting.isdisjoint(box.names))
            and heads.isdisjoint(box.lineage())
        }
        best = max(scores.values(), default=0.0)
        paths = {box.path for box, score in scores.items() if score >= max(best - 0.02, _MIN_LIKENESS)}
        return [box for box, score in scores.items() if box.path in paths and score >= best - 0.25]


def _holds_any(box: Node, starts: Sequence[int]) -> bool:
    return bisect_left(starts, box.start) < bisect_left(starts, box.end)


def _cells(box: Node) -> int:
    row = next((above for above, _ in zip(box.lineage(), range(4), strict=False) if above.tag == "tr"), None)
    return len(row.children) if row else 0
