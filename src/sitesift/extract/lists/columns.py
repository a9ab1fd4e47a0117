"""Line up the cells of a list's items, so that those which play the same part share a column."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import islice

from sitesift.document.html.vocabulary import HEADINGS
from sitesift.extract.lists.cells import CellPath, TextCell
from sitesift.extract.lists.naming import meanings_of, name_of
from sitesift.extract.lists.values import is_date, says_more_than_date, usual_kind
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.shapes import has_digits
from sitesift.scoring import jaccard

_SAMPLE_SIZE = 8
_MAX_COLUMNS = 60
_MAX_UNIT_LENGTH = 24
_MAX_POSITIONS = 3  # More values of one kind than this, in some items only, are tags or the like.
_MAX_NAMED_LEVELS = 3
_NUMBER = re.compile(r"\d(?:[\d.,:'’ ]*\d)?")
_WORD = re.compile("[A-Za-z0-9]+")


@dataclass(eq=False)
class CellColumn:
    """The cells that play one part, by the number of the item."""

    cells: dict[int, TextCell] = field(default_factory=dict)
    more: dict[int, list[TextCell]] = field(default_factory=dict)  # Where an item has several, as of tags.
    header: str = ""

    @property
    def first(self) -> TextCell:
        return next(iter(self.cells.values()))

    @cached_property
    def sample(self) -> list[str]:
        cells = list(self.cells.values())
        return [cell.text for cell in cells[:: (len(cells) - 1) // _SAMPLE_SIZE + 1]]

    @cached_property
    def length(self) -> int:
        """That of a usual value."""
        return sorted(map(len, self.sample))[len(self.sample) // 2]

    @cached_property
    def variety(self) -> float:
        """The share of its values that differ."""
        return len({cell.text for cell in self.cells.values()}) / len(self.cells)

    @cached_property
    def kind(self) -> str:
        kind = usual_kind(self.sample)
        if kind == "date" and self.meanings[:1] == ["title"] and any(map(says_more_than_date, self.sample)):
            return "words"  # Such as "Bulletin of 16 May".
        return kind

    @cached_property
    def meanings(self) -> list[str]:
        """What its label and its classes say that it holds, the likeliest first."""
        return [name for names in (self.first.label, *self._classes) for name in meanings_of(names)]

    @cached_property
    def name(self) -> str:
        name = name_of(self.sample, self.kind, self._classes, self.first.label)
        return "tags" if self.more and name == "text" else name

    @cached_property
    def _classes(self) -> list[str]:
        if self.header:
            return [self.header]
        return [path.names for path in islice(self.first.path.lineage(), _MAX_NAMED_LEVELS)]


def align(rows: Sequence[list[TextCell]]) -> list[CellColumn]:
    """The columns, in the order of their cells in an item."""
    keys = _PathKeys(rows)
    alike: dict[Hashable, dict[int, list[TextCell]]] = {}
    for number, cells in enumerate(rows):
        for cell in cells:
            alike.setdefault((keys.of(cell.path), cell.label), {}).setdefault(number, []).append(cell)
    columns = [column for cells in alike.values() for column in _split(cells)]
    columns = _merged(sorted(columns, key=lambda column: -len(column.cells))[: 2 * _MAX_COLUMNS])
    positions = {cell: at / len(cells) for cells in rows for at, cell in enumerate(cells)}
    return sorted(
        columns[:_MAX_COLUMNS],
        key=lambda column: sum(map(positions.__getitem__, column.cells.values())) / len(column.cells),
    )


class _PathKeys:
    """What paths that play one part have in common: their last two steps with classes, and the tags after."""

    def __init__(self, rows: Sequence[list[TextCell]]) -> None:
        self._keys: dict[CellPath, tuple[str, ...]] = {}
        # A class that only one item has, such as `post-17`, tells nothing of the part.
        users: dict[CellPath, set[int]] = {}
        for number, cells in enumerate(rows):
            for cell in cells:
                users.setdefault(cell.path, set()).add(number)
        by_name: dict[str, set[int]] = {}
        for path, numbers in users.items():
            for name in " ".join(above.names for above in path.lineage()).split():
                by_name.setdefault(name, set()).update(numbers)
        self._unique = {name for name, numbers in by_name.items() if len(numbers) == 1 and has_digits(name)}

    def of(self, path: CellPath) -> tuple[str, ...]:
        if path not in self._keys:
            tag = "h" if path.tag in HEADINGS else path.tag
            if path.parent is None or path.parent.parent is None:
                key: tuple[str, ...] = (tag,) if tag in ("h", "dt", "dd", "p") else ()
            elif names := [name for name in path.names.split() if name not in self._unique]:
                outer = self.of(path.parent)
                named = max((at for at, step in enumerate(outer) if step[0] == "."), default=0)
                key = (*outer[named:], "." + " ".join(names))
            else:
                key = (*self.of(path.parent), tag)
            self._keys[path] = key
        return self._keys[path]


def _split(cells: dict[int, list[TextCell]]) -> Iterator[CellColumn]:
    """The columns of the cells that have one kind of path. An item may have several of those."""
    counts = Counter(map(len, cells.values()))
    if len(counts) > 1:
        yield from _by_unit(cells)
        cells = {number: each for number, each in cells.items() if each}
        counts = Counter(map(len, cells.values()))
    most = max(counts, default=0)
    firsts = [each[0] for each in cells.values()]
    is_steady = 4 * max(counts.values(), default=0) >= 3 * len(cells)
    if most > 1 and not is_steady and (most > _MAX_POSITIONS or firsts[0].node.tag == "a"):
        yield CellColumn(dict(zip(cells, firsts, strict=True)), {at: each[1:] for at, each in cells.items()})
        return
    for position in range(min(most, _MAX_COLUMNS)):
        yield CellColumn({at: each[position] for at, each in cells.items() if len(each) > position})


def _by_unit(cells: dict[int, list[TextCell]]) -> Iterator[CellColumn]:
    """Take out the figures that their unit or their kind tells apart, such as "3 rooms" and "80 m²"."""
    units: dict[str, CellColumn] = {}
    for number, each in cells.items():
        for cell in each:
            if unit := _unit_of(cell.text):
                units.setdefault(unit, CellColumn()).cells.setdefault(number, cell)
    for column in units.values():
        if 4 * len(column.cells) >= len(cells) and len(column.cells) > 1:
            for number, cell in column.cells.items():
                cells[number].remove(cell)
            yield column


def _unit_of(text: str) -> str:
    if not has_digits(text):
        return ""
    if is_date(text):
        return "date"
    return _NUMBER.sub("0", text).rstrip("s") if len(text) <= _MAX_UNIT_LENGTH else ""


def _unit_name(text: str) -> str:
    """Enough of a figure's last word to tell "rooms" from "m²", but not from "room"."""
    return "".join(filter(str.isalpha, text.rpartition(" ")[2]))[:3]


def _merged(columns: list[CellColumn]) -> list[CellColumn]:
    """The columns, with each that stands in for a fuller one joined to it. The fullest are given first."""
    kept: list[CellColumn] = []
    for column in columns:
        free = (each for each in kept if each.cells.keys().isdisjoint(column.cells))
        scored = [(score, each) for each in free if (score := _affinity(each, column))]
        if scored:
            best = max(scored, key=lambda each: each[0])[1]
            best.cells |= column.cells
            best.more |= column.more
        else:
            kept.append(column)
    return kept


def _affinity(fuller: CellColumn, other: CellColumn) -> float:
    """How well a column stands in for another, as in a lead story's markup. It is 0 if it does not."""
    mine, theirs, weights = fuller.first.path, other.first.path, ItemWeights
    if fuller.first.label != other.first.label or mine.is_unseen != theirs.is_unseen:
        return 0.0
    words = _words_near(mine), _words_near(theirs)
    shared, kinds = jaccard(*words), {fuller.kind, other.kind}
    if len(kinds) > 1 and kinds != {"words", "sentence"} and (shared < 1 or mine is theirs):
        return 0.0
    if kinds == {"number"} and len({_unit_name(each.sample[0]) for each in (fuller, other)} - {""}) > 1:
        return 0.0
    shorter, longer = sorted((fuller.length, other.length))
    score = (
        weights.merge_classes * shared
        + weights.merge_length * shorter / longer
        + weights.merge_kind * (kinds in ({"date"}, {"price"}, {"sentence"}))
        + weights.merge_tag * (mine.tag == theirs.tag)
        + weights.merge_heading * (mine.is_heading != theirs.is_heading)
    )
    return score if score > weights.min_merge else 0.0


def _words_near(path: CellPath) -> frozenset[str]:
    return _words_of(next((each.names for each in path.lineage() if each.names), ""))


@lru_cache(maxsize=4096)
def _words_of(names: str) -> frozenset[str]:
    """The words of some classes, without the block's name in one such as `teaser__title`."""
    own = (name.partition("--")[0].rpartition("__")[2] for name in names.split())
    return frozenset(word for name in own for word in _WORD.findall(name)) or frozenset({""})
