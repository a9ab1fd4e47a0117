"""What surrounds a place on a page: its markup, its label and its neighbours."""

import re
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING

from sitesift.document.tree import INLINE_TAGS, Node

if TYPE_CHECKING:
    from sitesift.extract.fields.surveys import PageIndex

_LONGEST_LABEL = 40
_INNER_LABEL = re.compile(rf"([^:：]{{1,{_LONGEST_LABEL}}})(?::\s|：)")
_LABEL_TAGS = frozenset({"th", "dt", "label"})
_TITLE_TAGS = frozenset({"h1", "h2", "title"})
_STRUCK_TAGS = frozenset({"del", "s", "strike"})
_STRUCK_NAME = re.compile(r"(?<![a-z])(?:old|was|strike|struck|crossed|line-through)", re.IGNORECASE)
# The names of a box count in full, and those of each named box around it by this much less.
_FADING = 0.6
_MAX_NAMED_LEVELS = 5


class Context:
    """A place where a value may start: a segment in its box, or a box with an attribute."""

    def __init__(self, survey: "PageIndex", box: Node, index: int) -> None:
        self.survey = survey
        self.box = box
        self.index = index
        self.text = survey.segments[index].text if index < box.end else ""

    @cached_property
    def tags(self) -> list[str]:
        return self.box.path.split("/")

    @cached_property
    def block_tag(self) -> str:
        return next(tag for tag in reversed(self.tags) if tag not in INLINE_TAGS)

    @cached_property
    def route(self) -> list[str]:
        return [box.tag for box in self.box.steps()]

    @cached_property
    def names(self) -> dict[str, float]:
        """The names of the box and of those around it, each with a weight for how near it is."""
        names: dict[str, float] = {}
        named = (box for box in self.box.lineage() if box.names and box.tag not in ("body", "html"))
        for level, box in enumerate(islice(named, _MAX_NAMED_LEVELS)):
            for name in box.names:
                names.setdefault(name, _FADING**level / len(box.names) ** 0.5)
        return names

    @cached_property
    def positions(self) -> list[int]:
        """Where the segment stands in its box, that box in its parent, and so on."""
        boxes = islice(self.box.steps(), 5)
        return [min(self.index - self.box.start, 20), *map(self.survey.position, boxes)]

    @cached_property
    def struck(self) -> bool:
        """Whether it is shown as no longer true, as the old price is in a sale."""
        return any(
            box.tag in _STRUCK_TAGS or any(map(_STRUCK_NAME.search, box.names))
            for box in islice(self.box.lineage(), 3)
        )

    @cached_property
    def inner_label(self) -> str:
        return inner_label_of(self.text)

    @cached_property
    def previous(self) -> int | None:
        return next(self.survey.worded(self.index, -1, 1), None)

    @cached_property
    def words_before(self) -> str:
        return "" if self.previous is None else plain_label(self.survey.segments[self.previous].text)

    @cached_property
    def record(self) -> Node | None:
        """The row of a wide table, or the entry of a JSON or XML array, of which this is a cell."""
        if self.survey.outline.root.children[0].is_data:
            found = (box for box in islice(self.box.lineage(), 1, 4) if box.end - box.start > 1)
        else:
            found = (
                box for box in islice(self.box.lineage(), 1, 4) if box.tag == "tr" and len(box.children) > 2
            )
        record = next(found, None)
        return record if record and len(self.survey.outline.at(record.path)) > 1 else None

    @cached_property
    def record_name(self) -> str:
        """What tells that record from the others, unless it is this cell itself."""
        name = self.survey.name_of(self.record) if self.record else ""
        return "" if name == self.text else name

    @cached_property
    def levels_from_previous(self) -> int:
        """How many block-level boxes start between the words before and this place."""
        starting = takewhile(lambda box: box.start > (self.previous or 0), self.box.steps())
        return sum(box.tag not in INLINE_TAGS for box in starting)

    @cached_property
    def section_opening(self) -> str:
        """The first words of the innermost box that has any before this place."""
        section = next((box for box in self.box.lineage() if box.start < self.index), None)
        return plain_label(self.survey.segments[section.start].text) if section else ""

    @cached_property
    def heading(self) -> str:
        """The words before, if they are a heading below the page's own."""
        is_heading = self.previous is not None and self.survey.is_heading(self.previous)
        return self.words_before if is_heading and len(self.words_before) <= _LONGEST_LABEL else ""

    @cached_property
    def label(self) -> str:
        """The words before, if they are set as a label: with a colon, or in a label's markup."""
        if self.previous is None or self.box.is_data or len(self.words_before) > _LONGEST_LABEL:
            return ""
        between = self.survey.outline.text(self.previous, self.index)
        if between.endswith((":", "：")) or self.text.startswith((":", "：")):
            return self.words_before
        for box in self.survey.segments[self.previous].box.lineage():
            if box.start < self.previous or box.end > self.index or box.tag in _TITLE_TAGS:
                break
            if box.tag in _LABEL_TAGS or _heads_a_row(box, self.index, self.words_before):
                return self.words_before
        return ""


def inner_label_of(text: str) -> str:
    """The `weight` of `Weight: 2 kg`."""
    match = _INNER_LABEL.match(text)
    return plain_label(match[1]) if match else ""


def plain_label(text: str) -> str:
    return text.strip(" :：").casefold()


def _heads_a_row(box: Node, index: int, words: str) -> bool:
    """Whether the box is the first of two cells, in one of several rows that are built alike."""
    row = box.parent
    if not (row and row.parent and row.start == box.start and index < row.end) or any(
        map(str.isdigit, words)
    ):
        return False
    if sum(cell.end > cell.start for cell in row.children) > 2:
        return False
    rows = row.parent.children
    at = rows.index(row)
    return any(
        other is not row and other.tag == row.tag and other.end - other.start > 1 and _opens_like(other, box)
        for other in rows[max(at - 2, 0) : at + 3]
    )


def _opens_like(row: Node, head: Node) -> bool:
    first = next((cell for cell in row.children if cell.end > cell.start), None)
    return first is not None and (first.start, first.tag, first.names) == (row.start, head.tag, head.names)
