"""Compare the tags of two documents, for structural, cosmetic and behavioral changes."""

from bisect import bisect_left, bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import compress, count
from operator import attrgetter

from sitesift.align import align, gaps, matches
from sitesift.diffing.content import BlockMatching
from sitesift.diffing.words import word_spans
from sitesift.document import Document
from sitesift.document.html.vocabulary import FORMATTING, VOID
from sitesift.document.segments import ASPECTS, CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Block, Tag
from sitesift.document.text import normalise, squeeze
from sitesift.model.changes import Change, Kind, Op, Place


class _Side:
    """One document's start tags, with its blocks among them to tell like tags apart."""

    def __init__(self, document: Document) -> None:
        self.document, self.tags = document, document.tags
        outlines = list(map(attrgetter("outline"), self.tags))
        items = [(at, 0, outlines[at]) for at in compress(count(), outlines)]
        self.items = sorted(
            items + [(block.start, 1, key) for block, key in zip(document.blocks, document.keys, strict=True)]
        )
        self.positions = {kind: document.positions(kind) for kind in ASPECTS}
        self.loose: set[int] = set()

    def start_tags(self, items: range) -> list[int]:
        found = (self.items[index] for index in items)
        return [at for at, is_block, _ in found if not is_block and not self.tags[at].closes]

    def index(self, kind: Kind, at: int | None) -> int | None:
        return None if at is None else bisect_left(self.positions[kind], at)

    def block_at(self, at: int) -> Block | None:
        index = bisect_right(self.document.blocks, at, key=attrgetter("start"))
        return self.document.blocks[index - 1] if index else None

    def neighbours(self, kind: Kind, at: int) -> tuple[str, str]:
        positions, index = self.positions[kind], bisect_left(self.positions[kind], at)
        near = [positions[other] if 0 <= other < len(positions) else None for other in (index - 1, index + 1)]
        before, after = ("" if other is None else getattr(self.tags[other], ASPECTS[kind]) for other in near)
        return before, after

    @cached_property
    def parents(self) -> dict[int, int]:
        parents, open_tags = {}, [-1]
        for at in self.positions[Kind.STRUCTURAL]:
            tag = self.tags[at]
            if not tag.closes:
                parents[at] = open_tags[-1]
                open_tags += [] if tag.name in VOID else [at]
            elif len(open_tags) > 1:
                open_tags.pop()
        return parents


class _TagMatching:
    def __init__(self, blocks: BlockMatching) -> None:
        self.blocks, self.old, self.new = blocks, _Side(blocks.old), _Side(blocks.new)
        old_keys, new_keys = ([key for _, _, key in side.items] for side in (self.old, self.new))
        self._gaps = list(gaps(align(old_keys, new_keys), len(old_keys), len(new_keys)))
        self._starts = [(self.old.start_tags(gap.old), self.new.start_tags(gap.new)) for gap in self._gaps]
        self.old.loose = {at for old, _ in self._starts for at in old}
        self.new.loose = {at for _, new in self._starts for at in new}

    def changes(self) -> Iterator[Change]:
        if not self.blocks.moved and not self._hash_differs(Kind.STRUCTURAL):  # Each element is where it was.
            old, new = (side.positions[Kind.STRUCTURAL] for side in (self.old, self.new))
            self.old.loose.difference_update(old)
            self.new.loose.difference_update(new)
            for i, j in zip(old, new, strict=True):
                if self.old.tags[i] is not self.new.tags[j]:
                    yield from self._differences(i, j)
        self._pair_in_gaps(attrgetter("outline"))  # Equal tags that the alignment passed by.
        yield from self._moves()
        for key in (lambda tag: tag.structure or tag.outline, _element):
            for i, j in self._pair_in_gaps(key):
                yield from self._differences(i, j)
        yield from self._unpaired(self.old, Op.REMOVED)
        yield from self._unpaired(self.new, Op.ADDED)

    def renesting(self) -> Iterator[Change]:
        """The tags that stand elsewhere, for when no element came or went."""
        for gap in self._gaps:
            for at, is_block, _ in (self.new.items[index] for index in gap.new):
                if not is_block and (text := self.new.tags[at].structure):
                    yield self._change(Op.MOVED, Kind.STRUCTURAL, None, at, both=text)

    def _pair_in_gaps(self, key: Callable[[Tag], str]) -> list[tuple[int, int]]:
        pairs = []
        for old_tags, new_tags in self._starts:
            old = [at for at in old_tags if at in self.old.loose]
            new = [at for at in new_tags if at in self.new.loose]
            old_keys, new_keys = (
                [key(self.old.tags[at]) for at in old],
                [key(self.new.tags[at]) for at in new],
            )
            if not set(old_keys).isdisjoint(new_keys):
                for i, j in matches(align(old_keys, new_keys)):
                    self.old.loose.remove(old[i])
                    self.new.loose.remove(new[j])
                    pairs.append((old[i], new[j]))
        return pairs

    def _moves(self) -> Iterator[Change]:
        """A tag that left one place for another. Where blocks moved, they tell of it better."""
        waiting: defaultdict[str, deque[int]] = defaultdict(deque)
        for i in sorted(self.old.loose):
            waiting[self.old.tags[i].outline].append(i)
        for j in sorted(self.new.loose):
            tag = self.new.tags[j]
            if (self.blocks.moved or not tag.look or not tag.structure) and (
                twins := waiting.get(tag.outline)
            ):
                self.old.loose.remove(i := twins.popleft())
                self.new.loose.remove(j)
                kind = _main_kind(tag)
                if not self.blocks.moved and (kind is Kind.COSMETIC or self._hash_differs(kind)):
                    yield self._change(Op.MOVED, kind, i, j)

    def _hash_differs(self, kind: Kind) -> bool:
        return self.old.document.hashes[kind] != self.new.document.hashes[kind]

    def _differences(self, i: int, j: int) -> Iterator[Change]:
        for kind, aspect in ASPECTS.items():
            old, new = getattr(self.old.tags[i], aspect), getattr(self.new.tags[j], aspect)
            # The style that shows or hides an element is part of that change of content.
            is_toggle = kind is Kind.COSMETIC and self.old.tags[i].is_shown != self.new.tags[j].is_shown
            if old != new and not is_toggle:
                op = Op.CHANGED if old and new else Op.ADDED if new else Op.REMOVED
                yield self._change(op, kind, i if old else None, j if new else None)

    def _unpaired(self, side: _Side, op: Op) -> Iterator[Change]:
        """An element that came or went is one change: its look and its plain descendants go with it."""
        for at in sorted(side.loose):
            tag = side.tags[at]
            kinds = [Kind.BEHAVIORAL] if tag.behavior else []
            if tag.structure:
                if tag.name == "a" or side.parents[at] not in side.loose:
                    kinds.append(Kind.STRUCTURAL)
            elif not tag.behavior and not self._came_with_its_element(side, at):
                kinds.append(Kind.COSMETIC)
            for kind in filter(self._hash_differs, kinds):
                yield self._change(op, kind, *((at, None) if op is Op.REMOVED else (None, at)))

    def _came_with_its_element(self, side: _Side, at: int) -> bool:
        if side.tags[at].name in ("style", "link", "meta"):
            return False
        structure = side.positions[Kind.STRUCTURAL]
        index = bisect_left(structure, at)
        around = structure[index - 1] if index else -1
        return around in side.loose and side.tags[around].name not in VOID

    def _change(self, op: Op, kind: Kind, i: int | None, j: int | None, both: str | None = None) -> Change:
        old = both if i is None else self.old.tags[i].text(kind)
        new = both if j is None else self.new.tags[j].text(kind)
        side, at = (self.old, i or 0) if j is None else (self.new, j)
        block = side.block_at(at)
        words = word_spans(old, new) if op is Op.CHANGED and old and new else None
        place = Place(self.old.index(kind, i), self.new.index(kind, j), *side.neighbours(kind, at))
        return Change(op, kind, old, new, words, block.heading if block else None, place=place)


def markup_changes(blocks: BlockMatching) -> list[Change]:
    changes: list[Change] = []
    old, new = blocks.old, blocks.new
    if old.shape != new.shape or any(old.hashes[kind] != new.hashes[kind] for kind in ASPECTS):
        comparison = _TagMatching(blocks)
        changes += comparison.changes()
        explained = blocks.moved or any(change.kind is Kind.STRUCTURAL for change in changes)
        if not explained and old.hashes[Kind.STRUCTURAL] != new.hashes[Kind.STRUCTURAL]:
            changes += comparison.renesting()
    return changes + list(_shifted_edges(blocks, {change.kind for change in changes}))


def _shifted_edges(blocks: BlockMatching, known: set[Kind]) -> Iterator[Change]:
    """A link or a formatting element that now covers other words of the same text."""
    for i, j in blocks.rearranged:
        old, new = blocks.old.blocks[i], blocks.new.blocks[j]
        for kind, edge, other in (
            (Kind.STRUCTURAL, LINK_EDGE, FORMAT_EDGE),
            (Kind.COSMETIC, FORMAT_EDGE, LINK_EDGE),
        ):
            was, now = (_pieces(block.marked, edge, other) for block in (old, new))
            if len(was) == len(now) and was != now and kind not in known:
                yield Change(Op.MOVED, kind, old.text, new.text, None, new.heading, new.item, Place(i, j))


def _pieces(marked: str, edge: str, other_edge: str) -> list[str]:
    return squeeze(normalise(marked.replace(other_edge, "").replace(CELL_EDGE, ""))).split(edge)


def _element(tag: Tag) -> str:
    """Any formatting can take the place of any other."""
    return "b" if tag.name in FORMATTING else tag.name


def _main_kind(tag: Tag) -> Kind:
    return Kind.STRUCTURAL if tag.structure else Kind.BEHAVIORAL if tag.behavior else Kind.COSMETIC
