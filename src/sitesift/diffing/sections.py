"""Tell a block that went to another section from one that only changed its place."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from propcache import cached_property

from sitesift.diffing.titles import by_lists, by_titles
from sitesift.document import Document


class SectionMove(NamedTuple):
    old_index: int
    old_title: str
    new_title: str


class _Sections:
    def __init__(self, document: Document, titles: list[str | None]) -> None:
        self.document = document
        self.titles = titles  # Of each block's section. None for a title itself.

    @cached_property
    def members(self) -> Counter[tuple[str | None, str]]:
        return Counter(zip(self.titles, self.document.keys, strict=True))

    @cached_property
    def title_texts(self) -> set[str]:
        """Also of the titles that have nothing under them."""
        return {
            block.text for block, title in zip(self.document.blocks, self.titles, strict=True) if not title
        }

    @cached_property
    def ends(self) -> list[int | None]:
        """For each block, the index of the first block after its section."""
        ends: list[int | None] = [None] * len(self.titles)
        for at in reversed(range(1, len(self.titles))):
            ends[at - 1] = at if self.titles[at] is None else ends[at]
        return ends


def section_moves(old: Document, new: Document, partners: Mapping[int, int]) -> dict[int, SectionMove]:
    """By new index. `partners` gives the old index of each block that both pages have."""
    before, after = _Sections(old, by_lists(old)), _Sections(new, by_lists(new))
    # A list that moved whole lands after any line, which does not make that line a label.
    labels = set(before.titles) & set(after.titles)
    moves = {j: move for j, move in _moves(before, after, partners) if not labels.isdisjoint(move[1:])}
    # The coarsest division that tells a move names it: "Red list" says more than its "Europe".
    for was, now in zip(by_titles(old), by_titles(new), strict=True):
        if was and now:
            moves.update(_moves(_Sections(old, was), _Sections(new, now), partners))
    return moves


def _moves(old: _Sections, new: _Sections, partners: Mapping[int, int]) -> Iterator[tuple[int, SectionMove]]:
    for j, i in partners.items():
        was, now = old.titles[i], new.titles[j]
        if was == now or was is None or now is None or new.document.blocks[j].field_key:
            continue
        # A title that came, went or was edited is a change by itself.
        titles_stayed = was in new.title_texts and now in old.title_texts
        # Repeated lines, such as "Read more", may be paired with any of their twins.
        source, target = (was, old.document.keys[i]), (now, new.document.keys[j])
        has_gone_over = (
            old.members[source] > new.members[source] and old.members[target] < new.members[target]
        )
        # A card's first lines belong to the title after them, and a footer to none.
        end = new.ends[j]
        has_same_end = old.ends[i] == (None if end is None else partners.get(end, -1))
        if titles_stayed and has_gone_over and not has_same_end:
            yield j, SectionMove(i, was, now)
