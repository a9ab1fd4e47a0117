"""Order changes as a reader wants them: by section, with what matters most first."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sitesift.model.changes import Change, Importance, Kind

OUTSIDE_MAIN_CONTENT = "Outside the main content"  # What people are told of the frame.

_KINDS = list(Kind)


class Section(NamedTuple):
    """The changes of one kind under one title."""

    title: str | None  # None before the page's first title, and in the frame.
    kind: Kind
    in_frame: bool
    changes: tuple[Change, ...]

    @property
    def importance(self) -> Importance:
        return max(self.changes, key=rank).importance


def by_section(changes: Iterable[Change]) -> list[Section]:
    """The main content's sections by their most important change, then the frame as one, then markup.

    In a section the changes keep their order, so that a new heading and its clauses read as on the page,
    but the minor ones come last. Sections that rank alike keep theirs, so stored changes stay as they were.
    """
    groups: defaultdict[tuple[str | None, Kind, bool], list[Change]] = defaultdict(list)
    for change in changes:
        title = None if change.in_frame else change.section or change.heading
        groups[title, change.kind, change.in_frame].append(change)
    sections = [
        Section(*key, tuple(sorted(group, key=lambda change: change.importance is Importance.MINOR)))
        for key, group in groups.items()
    ]
    return sorted(sections, key=lambda section: max(map(rank, section.changes)), reverse=True)


def numbered_by_section(changes: Sequence[Change]) -> Iterator[tuple[Section, list[int]]]:
    """Each section, with the indexes of its changes, by which a page's highlights know them."""
    indexes = {id(change): at for at, change in enumerate(changes)}  # Two changes may be equal.
    for section in by_section(changes):
        yield section, [indexes[id(change)] for change in section.changes]


def rank(change: Change) -> tuple[int, bool, int, float]:
    """A sort key, which is greater for a change that matters more."""
    return -_KINDS.index(change.kind), not change.in_frame, change.importance.level, change.gist.weight
