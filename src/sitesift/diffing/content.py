"""The first level of a comparison: which blocks were kept, moved, edited, removed and added."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace

from propcache import cached_property

from sitesift.align import Run, align, gaps, matches
from sitesift.diffing.pairing import Unpaired, edits
from sitesift.diffing.sections import section_moves
from sitesift.diffing.styles import only_struck, restyled
from sitesift.document import Block, Document
from sitesift.document.html.images import is_reencoded
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, Sighting, cells_of, without_edges
from sitesift.document.text import comparison_key, normalise, squeeze
from sitesift.model.changes import Change, Kind, Op, Place

_SEAM = f"{FORMAT_EDGE} {FORMAT_EDGE}"


class BlockMatching:
    """Pairs the blocks of two documents as kept, moved or edited."""

    def __init__(self, old: Document, new: Document) -> None:
        self.old, self.new = old, new
        self._runs = align(old.identities, new.identities)
        self._gaps = list(gaps(self._runs, len(old.blocks), len(new.blocks)))
        self._loose = [Unpaired(list(gap.old), list(gap.new)) for gap in self._gaps]
        self.moved = self._take_moves(old.identities, new.identities, lambda i, j: True)
        self._in_place = self._take_equal_texts()
        self.moved |= self._take_moves(old.keys, new.keys, self._may_have_moved)
        self._forget_crossings()
        self._forget_regrouped()
        self.edited: dict[int, int] = {}  # Like `moved`, from the new index to the old.
        for edit in edits(old.blocks, new.blocks, self._loose):
            self.edited[edit.new] = edit.old
            if edit.moved:
                self.moved[edit.new] = edit.old
        self._settle(self.edited)
        self.rearranged = list(self._rearranged())
        self._section_moves = section_moves(old, new, self._partners) if self.moved else {}

    @cached_property
    def _partners(self) -> dict[int, int]:
        """The old index of every block that has one, by its new index."""
        return {j: i for i, j in matches(self._runs)} | self._in_place | self.moved | self.edited

    def changes(self, restless: Collection[str] = ()) -> Iterator[Change]:
        """Edits in the order of the page, and then what kept its place and yet reads otherwise."""
        for gap, loose in zip(self._gaps, self._loose, strict=True):
            before = self.new.blocks[gap.new.start - 1].text if gap.new.start else ""
            after = self.new.blocks[gap.new.stop].text if gap.new.stop < len(self.new.blocks) else ""
            removed, added = deque(loose.old), set(loose.new)
            for j in gap.new:
                limit = gap.old.stop if j in added else -1 if j in self.moved else self.edited.get(j, -1)
                while removed and removed[0] < limit:
                    yield self._change(Op.REMOVED, Place(removed.popleft(), None, before, after))
                if j in added:
                    yield self._change(Op.ADDED, Place(None, j, before, after))
                else:
                    yield from self._changes_of_partner(j, before, after)
            for i in removed:
                yield self._change(Op.REMOVED, Place(i, None, before, after))
        yield from self._shifted_cells()
        yield from self._unmoved_under_other_titles()
        yield from self._restyled(restless)

    def _unmoved_under_other_titles(self) -> Iterator[Change]:
        """The alignment may keep a block in place, and take its section's title for what moved."""
        for j, move in sorted(self._section_moves.items()):
            if j not in self.moved:
                yield self._move(move.old_index, j)

    def _restyled(self, restless: Collection[str]) -> Iterator[Change]:
        old, new = self.old, self.new
        # Against a version that was stored without them, computed styles would all be changes.
        if old.styles.is_computed != new.styles.is_computed or not (old.styled or new.styled):
            return
        was_rearranged = new.styles.was_rearranged(old.styles)
        was_styled, is_styled = set(old.styled), set(new.styled)
        for j, i in sorted((j, i) for j, i in self._partners.items() if i in was_styled or j in is_styled):
            was, now = old.blocks[i], new.blocks[j]
            if was_rearranged:
                was, now = only_struck(was), only_struck(now)
            if not (was.hidden or now.hidden or now.text in restless):
                yield from restyled(was, now, i, j, is_edited=j in self.edited)

    def _move(self, i: int, j: int, before: str = "", after: str = "") -> Change:
        """A move is of content if the block's section or its rank says something else of it."""
        change = self._change(Op.MOVED, Place(i, j, before, after))
        if move := self._section_moves.get(j):
            return replace(change, heading=move.new_title, old_heading=move.old_title)
        is_ranked = self.old.blocks[i].ordered and self.new.blocks[j].ordered
        return change if is_ranked else replace(change, kind=Kind.STRUCTURAL)

    def _rearranged(self) -> Iterator[tuple[int, int]]:
        """Kept blocks whose text lies differently in their links, formatting or cells."""
        old, new = ([block.marked for block in side.blocks] for side in (self.old, self.new))
        runs = [Run(i, j, n) for i, j, n in self._runs if old[i : i + n] != new[j : j + n]]
        return ((i, j) for i, j in matches(runs) if old[i] != new[j] and old[i] and new[j])

    def _changes_of_partner(self, j: int, before: str, after: str) -> Iterator[Change]:
        if j in self.edited and not is_reencoded(
            self.old.blocks[self.edited[j]].text, self.new.blocks[j].text
        ):
            yield self._change(Op.CHANGED, Place(self.edited[j], j, before, after))
        if j in self.moved:
            yield self._move(self.moved[j], j, before, after)
        elif j in self._in_place:
            i, is_hidden = self._in_place[j], self.new.blocks[j].hidden
            if self.old.blocks[i].hidden != is_hidden:
                place = Place(i, None, before, after) if is_hidden else Place(None, j, before, after)
                yield self._change(Op.REMOVED if is_hidden else Op.ADDED, place)

    def _change(self, op: Op, place: Place) -> Change:
        old = None if place.old_index is None else self.old.blocks[place.old_index]
        new = None if place.new_index is None else self.new.blocks[place.new_index]
        block = new or old
        assert block
        was, now = old.text if old else None, new.text if new else None
        return Change(op, Kind.CONTENT, was, now, None, block.heading, block.item, place)

    def _take_moves(
        self, old: list[str], new: list[str], allowed: Callable[[int, int], bool]
    ) -> dict[int, int]:
        waiting: defaultdict[str, deque[int]] = defaultdict(deque)
        for i in (i for gap in self._loose for i in gap.old):
            waiting[old[i]].append(i)
        moved = {}
        for j in (j for gap in self._loose for j in gap.new):
            if (twins := waiting.get(new[j])) and allowed(twins[0], j):
                moved[j] = twins.popleft()
        return self._settle(moved)

    def _may_have_moved(self, i: int, j: int) -> bool:
        old, new = self.old.blocks[i], self.new.blocks[j]
        is_alike = (old.hidden, old.field_key, old.record_digest) == (
            new.hidden,
            new.field_key,
            new.record_digest,
        )
        return is_alike and not (old.record_key and new.record_key)

    def _take_equal_texts(self) -> dict[int, int]:
        """Blocks that stayed while their record was renamed, or that were shown or hidden."""
        same: dict[int, int] = {}
        for gap in self._loose:
            if self._holds_the_same_records(gap):
                pairs = zip(gap.old, gap.new, strict=True)
                same |= {j: i for i, j in pairs if self.old.keys[i] == self.new.keys[j]}
            elif gap.old and gap.new:
                runs = align(_keys_with_field(self.old, gap.old), _keys_with_field(self.new, gap.new))
                same |= {gap.new[j]: gap.old[i] for i, j in matches(runs)}
        return self._settle(same)

    def _holds_the_same_records(self, gap: Unpaired) -> bool:
        """Records with no names of their own, key for key: their values are known by position."""
        old, new = [self.old.blocks[i] for i in gap.old], [self.new.blocks[j] for j in gap.new]
        return any(block.record_digest for block in old) and [one.field_key for one in old] == [
            one.field_key for one in new
        ]

    def _forget_crossings(self) -> None:
        """A block that both pages show is no change, even if one of them takes it for frame."""
        if not (self.old.frame and self.new.frame):
            return
        was, now = self.old.frame.sightings, self.new.frame.sightings
        went_out, came_in = now - was, was - now
        for gap in self._loose:
            gap.old[:] = _other_than(gap.old, self.old, went_out)
            gap.new[:] = _other_than(gap.new, self.new, came_in)

    def _forget_regrouped(self) -> None:
        """A paragraph that was split in two, or a text that was wrapped anew, still reads the same."""
        for gap in self._loose:
            old, new = [self.old.blocks[i] for i in gap.old], [self.new.blocks[j] for j in gap.new]
            is_plain = old and new and not any(block.hidden or block.field_key for block in (*old, *new))
            if is_plain and _read_alike(old, new):
                gap.old.clear()
                gap.new.clear()

    def _settle(self, partners: dict[int, int]) -> dict[int, int]:
        if taken := set(partners.values()):
            for gap in self._loose:
                gap.old[:] = [i for i in gap.old if i not in taken]
                gap.new[:] = [j for j in gap.new if j not in partners]
        return partners

    def _shifted_cells(self) -> Iterator[Change]:
        """A value that went to another column leaves its row's text as it was."""
        for i, j in self.rearranged:
            old, new = cells_of(self.old.blocks[i].marked), cells_of(self.new.blocks[j].marked)
            if len(old) == len(new) and list(map(squeeze, old)) != list(map(squeeze, new)):
                was, now, block = normalise(" | ".join(old)), normalise(" | ".join(new)), self.new.blocks[j]
                yield Change(Op.CHANGED, Kind.CONTENT, was, now, None, block.heading, True, Place(i, j))


def _other_than(indexes: list[int], document: Document, sightings: Counter[Sighting]) -> Iterator[int]:
    """Each of the `sightings` is used up by one block."""
    assert document.frame
    for at in indexes:
        if sightings[sighting := document.frame.sighting(document.blocks[at])]:
            sightings[sighting] -= 1
        else:
            yield at


def _keys_with_field(document: Document, indexes: list[int]) -> list[str]:
    return [document.keys[at] + document.blocks[at].field_key for at in indexes]


def _read_alike(old: list[Block], new: list[Block]) -> bool:
    was, now = ("".join(block.text for block in side).replace(" ", "") for side in (old, new))
    return was == now and any(spell(old) == spell(new) for spell in (_running_text, _text_with_spans_joined))


def _running_text(blocks: list[Block]) -> str:
    return comparison_key(" ".join(block.text for block in blocks))


def _text_with_spans_joined(blocks: list[Block]) -> str:
    """Spans that touch are read as two words, but may be one that was split."""
    marked = " ".join(block.marked if _SEAM in block.marked else block.text for block in blocks)
    return comparison_key(normalise(without_edges(marked.replace(_SEAM, "")).replace(CELL_EDGE, "")))
