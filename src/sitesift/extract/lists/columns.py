"""Line up the cells of a list's items, so that those which play the same part share a column."""

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sitesift.document.html.vocabulary import FORMATTING, HEADINGS
from sitesift.extract.lists.cells import CellPath, TextCell
from sitesift.extract.lists.values import is_date, may_be_price
from sitesift.extract.shapes import has_digits, has_letters

_SAMPLE_SIZE = 8
_MAX_COLUMNS = 60
_MAX_UNIT_LENGTH = 24
_MAX_POSITIONS = 3  # More values of one kind than this, in some items only, are tags or the like.
_SENTENCE_LENGTH = 90
_NUMBER = re.compile(r"\d(?:[\d.,:'’ ]*\d)?")
_VARYING = re.compile(r"--|^(?:is|has)-|\d{3}|^(?:active|odd|even|first|last)$")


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
        """What most of its values are: price, date, number, sentence or words."""
        return Counter(map(_kind_of, self.sample)).most_common(1)[0][0]


def _kind_of(text: str) -> str:
    if len(text) > _SENTENCE_LENGTH:
        return "sentence"
    if is_date(text):
        return "date"
    if not has_digits(text):
        return "words"
    if 3 * sum(map(str.isalpha, text)) > 2 * len(text) and len(text) > _MAX_UNIT_LENGTH:
        return "words"
    if may_be_price(text):
        return "price"
    return "words" if has_letters(text) and not text.lstrip("(#+-")[:1].isdigit() else "number"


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
    """What paths that play one part have in common: the nearest two steady classes, and the tags between."""

    def __init__(self, rows: Sequence[list[TextCell]]) -> None:
        self._keys: dict[CellPath, tuple[str, ...]] = {}

    def of(self, path: CellPath) -> tuple[str, ...]:
        if (key := self._keys.get(path)) is None:
            if path.parent is None:
                return ()
            key, names = self.of(path.parent), _steady_names(path.names)
            is_head = path.parent.parent is None
            tag = "h" if path.tag in HEADINGS else path.tag
            if is_head:
                key = (tag,) if tag in ("h", "dt", "dd", "p") else ()
            elif names:
                key = (*[step for step in key if step[0] == "."][-1:], f".{names}")
            elif tag not in FORMATTING and tag != "a":  # A title is one, with or without its link.
                key = (*key, tag)
            else:
                key = (*key, tag)
            self._keys[path] = key
        return key


def _steady_names(names: str) -> str:
    """The classes without those that tell of a state or of one item."""
    return (
        " ".join(name for name in names.split() if not _VARYING.search(name)) or names.partition(" ")[0][:4]
    )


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
    mine, theirs = fuller.first, other.first
    kinds = {fuller.kind, other.kind}
    if mine.label != theirs.label or mine.path.is_unseen != theirs.path.is_unseen:
        return 0.0
    if len(kinds) > 1 and kinds != {"words", "sentence"}:
        return 0.0
    shorter, longer = sorted((fuller.length, other.length))
    words = _words_near(mine.path), _words_near(theirs.path)
    shared = len(words[0] & words[1]) / (len(words[0] | words[1]) or 1)
    score = 2 * shared + shorter / longer + (fuller.kind in ("date", "price", "sentence") and len(kinds) == 1)
    score += 0.3 * (mine.path.tag == theirs.path.tag) - (mine.path.is_heading != theirs.path.is_heading)
    return score if score > 1.4 else 0.0


def _words_near(path: CellPath) -> set[str]:
    """The words of the nearest classes, without the block's name in a class such as `teaser__title`."""
    while not path.names and path.parent and path.parent.parent and path.parent.parent.parent:
        path = path.parent
    names = (name.partition("--")[0].rpartition("__")[2] for name in path.names.split())
    return {word for name in names for word in re.findall("[A-Za-z0-9]+", name)} or {""}
