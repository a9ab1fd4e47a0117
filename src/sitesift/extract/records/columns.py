"""Describe the slots of a list, and recognise them on another page."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

from rapidfuzz import fuzz
from rapidfuzz.distance import LCSseq

from sitesift.extract.records.index import RecordIndex
from sitesift.extract.records.locations import header_key
from sitesift.extract.records.slots import Slot
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.search import fold
from sitesift.extract.shapes import likeness
from sitesift.scoring import jaccard

_MAX_SAMPLES = 3
_MAX_SAMPLE_LENGTH = 80


@dataclass(frozen=True)
class Column:
    """A stored description of a slot, by which it is recognised on other pages."""

    path: str  # Of tags, from the record down.
    position: tuple[int, ...] = ()  # Among its siblings, at each of those levels.
    siblings: int = 0
    names: tuple[str, ...] = ()
    outer_names: tuple[str, ...] = ()
    header: str = ""
    label: str = ""
    samples: tuple[str, ...] = ()
    always: bool = False  # Nearly every record has it.

    @classmethod
    def of(cls, page: RecordIndex, slot: Slot, records: int) -> Self:
        lineage = slot.lineage()
        nodes = list(slot.members.values())
        texts = (page.text(node)[:_MAX_SAMPLE_LENGTH] for node in nodes[:: max(len(nodes) // 6, 1)])
        return cls(
            path="/".join(each.tag for each in lineage),
            position=tuple(_rank(each) for each in lineage),
            siblings=sum(map(_is_common, slot.parent.children)) if slot.parent else 0,
            names=_usual_names(slot),
            outer_names=tuple(name for each in lineage[1:-1] for name in _usual_names(each)),
            header=next((each.header for each in reversed(lineage) if each.header), ""),
            label=next((each.label for each in reversed(lineage) if each.label), ""),
            samples=tuple(dict.fromkeys(filter(None, texts)))[:_MAX_SAMPLES],
            always=len(nodes) >= Weights.min_always_share * records,
        )


class SlotMatch(NamedTuple):
    """The slot that a known column has on a page, and how well the two agree."""

    slot: Slot
    score: float


def match_columns(known: Sequence[Column], page: RecordIndex, slots: Sequence[Slot]) -> dict[int, SlotMatch]:
    """The slot of each known column. Unread columns are matched too, so that no field takes their slot."""
    seen = [Column.of(page, slot, len(slots[0].members)) for slot in slots]
    scorer = _ColumnScorer(known, seen, page)
    scores = [(scorer.score(old, new), -i, -j) for i, old in enumerate(known) for j, new in enumerate(seen)]
    matches: dict[int, SlotMatch] = {}
    taken = set()
    handicaps = [
        Weights.column_hidden * all(map(page.tree.is_hidden, slot.members.values())) for slot in slots
    ]
    good = (each for each in scores if each[0] >= Weights.min_column_score)
    for score, i, j in sorted(good, key=lambda each: (each[0] - handicaps[-each[2]], each), reverse=True):
        if -i not in matches and j not in taken:
            matches[-i] = SlotMatch(slots[-j], score)
            taken.add(j)
    return matches


class _ColumnScorer:
    """Scores how well a column of the page agrees with a known one, from 0 to 1."""

    def __init__(self, known: Sequence[Column], seen: Sequence[Column], page: RecordIndex) -> None:
        names = {name for column in known for name in column.names}
        self._lasting = set(filter(page.has, names))
        self._renamed = len(self._lasting) < Weights.min_lasting_names * len(names)
        self._old_headers, self._new_headers = ({column.header for column in each} for each in (known, seen))
        self._same_width = len(self._old_headers) == len(self._new_headers)

    def score(self, old: Column, new: Column) -> float:
        if not (old.path and new.path):
            return float(old.path == new.path)
        if old.label and new.label and fold(old.label) != fold(new.label):
            return 0.0
        header, names = self._header(old, new), self._names(old, new)
        classes_differ = names == 0 and old.names and new.names
        if header == 0 or (classes_differ and not header and self._must_agree(old, new)):
            return 0.0
        values = max((likeness(a, b) for a in old.samples for b in new.samples), default=None)
        if bool(old.samples) != bool(new.samples):
            values = Weights.column_half_empty
        evidence = [
            (Weights.column_path, _path_likeness(old.path, new.path)),
            (Weights.column_position, _position_likeness(old, new)),
            (Weights.column_values, values),
            (Weights.column_always, float(new.always) if old.always else None),
            (Weights.column_names, names),
            (Weights.column_header, header),
            (
                Weights.column_label,
                float(bool(old.label) == bool(new.label)) if old.label or new.label else None,
            ),
        ]
        weighed = [(weight, value) for weight, value in evidence if value is not None]
        return sum(weight * value for weight, value in weighed) / sum(weight for weight, _ in weighed)

    def _must_agree(self, old: Column, new: Column) -> bool:
        """Whether different classes rule out a match: not if they were renamed, or vary with the value."""
        if not self._lasting.isdisjoint(new.names):
            return True
        return not self._renamed and not (old.always and new.always and old.position == new.position)

    def _header(self, old: Column, new: Column) -> float | None:
        if len(self._old_headers) == 1 or len(self._new_headers) == 1:
            return None
        if old.header == new.header:
            return 1.0 if old.header else None
        if any({old.header, new.header} & self._old_headers & self._new_headers):  # It has moved.
            return 0.0
        if fuzz.ratio(header_key(old.header), header_key(new.header)) >= 100 * Weights.min_header_likeness:
            return Weights.header_alike
        return Weights.header_renamed if self._same_width and old.position[:2] == new.position[:2] else 0.0

    def _names(self, old: Column, new: Column) -> float | None:
        mine, theirs, outer_mine, outer_theirs = (
            self._lasting.intersection(names) if self._renamed else set(names)
            for names in (old.names, new.names, old.outer_names, new.outer_names)
        )
        if mine and theirs and not mine & theirs:
            return 0.0
        pairs = [(a, b) for a, b in [(mine, theirs), (mine | outer_mine, theirs | outer_theirs)] if a or b]
        return sum(jaccard(a, b) for a, b in pairs) / len(pairs) if pairs else None


def _rank(slot: Slot) -> int:
    siblings = slot.parent.children if slot.parent else [slot]
    return sum(map(_is_common, siblings[: siblings.index(slot)]))


def _is_common(slot: Slot) -> bool:
    """Whether several records have the slot. A stray one must not shift its neighbours' positions."""
    return len(slot.members) > 1 or slot.parent is None or len(slot.parent.members) < 5


def _usual_names(slot: Slot) -> tuple[str, ...]:
    nodes = list(slot.members.values())[:30]
    counts = Counter(name for node in nodes for name in node.classes)
    return tuple(name for name, count in counts.items() if count > Weights.min_usual_name_share * len(nodes))


def _path_likeness(old: str, new: str) -> float:
    mine, theirs = old.split("/"), new.split("/")
    common: int = LCSseq.similarity(mine, theirs)
    return (
        Weights.path_last_tag * (mine[-1] == theirs[-1])
        + Weights.path_known * common / len(mine)
        + Weights.path_new * common / len(theirs)
    )


def _position_likeness(old: Column, new: Column) -> float:
    """From 0 to 1. It allows for added wrappers, which insert zeros, and for absent neighbours."""
    if old.position == new.position:
        return 1.0
    if list(filter(None, old.position)) == list(filter(None, new.position)):
        return Weights.position_wrapped
    if old.position[:-1] == new.position[:-1]:
        is_as_far_from_end = old.siblings - old.position[-1] == new.siblings - new.position[-1]
        return Weights.position_from_end if is_as_far_from_end else Weights.position_moved
    return Weights.position_last_step * (old.position[-1:] == new.position[-1:])
