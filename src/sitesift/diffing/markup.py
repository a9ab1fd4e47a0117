"""Compare the tags of two documents, for structural, cosmetic and behavioral changes."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Iterator
from itertools import compress, filterfalse, repeat, zip_longest
from operator import attrgetter, ne
from typing import NamedTuple

from propcache import cached_property

from sitesift.align import align, gaps, matches
from sitesift.diffing.content import BlockMatching
from sitesift.document import Document
from sitesift.document.html.vocabulary import FORMATTING, VOID
from sitesift.document.segments import ASPECTS, CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Block, Tag, aspects
from sitesift.document.text import normalise, squeeze
from sitesift.model.changes import Change, Kind, Op, Place

_meaning = attrgetter(*ASPECTS.values())
_INLINE_SCRIPT = re.compile(r'script(?: (?!src=)[^=>]++="[^"]*+")*+>')
_INLINE_CODE = re.compile(f"style[ >]|{_INLINE_SCRIPT.pattern}")


class _Side:
    """One document's start tags, with its blocks among them to tell like tags apart."""

    def __init__(self, document: Document) -> None:
        self.document, self.tags = document, document.tags
        # Each item is (index of the tag, whether it is the block that begins there, key to compare).
        self.items = [(at, False, tag.signature) for at, tag in enumerate(self.tags) if tag.signature]
        self.items += zip([block.start for block in document.blocks], repeat(True), document.keys)
        self.items.sort()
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
    """Pairs the start tags of two documents as kept, moved or edited."""

    def __init__(self, blocks: BlockMatching, differing: set[str]) -> None:
        self._differing = differing
        self.blocks, self.old, self.new = blocks, _Side(blocks.old), _Side(blocks.new)
        old_keys, new_keys = ([key for _, _, key in side.items] for side in (self.old, self.new))
        self._gaps = list(gaps(align(old_keys, new_keys), len(old_keys), len(new_keys)))
        self._starts = [(self.old.start_tags(gap.old), self.new.start_tags(gap.new)) for gap in self._gaps]
        self.old.loose = {at for old, _ in self._starts for at in old}
        self.new.loose = {at for _, new in self._starts for at in new}

    def changes(self) -> Iterator[Change]:
        if not self.blocks.moved and not self._differs(Kind.STRUCTURAL):  # Each element is where it was.
            old, new = (side.positions[Kind.STRUCTURAL] for side in (self.old, self.new))
            self.old.loose.difference_update(old)
            self.new.loose.difference_update(new)
            for i, j in zip(old, new, strict=True):
                if self.old.tags[i] is not self.new.tags[j]:
                    yield from self._differences(i, j)
        self._pair_in_gaps(attrgetter("signature"))  # Equal tags that the alignment passed by.
        yield from self._moves()
        for key in (lambda tag: tag.structure or tag.signature, _element):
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
            old_keys = [key(self.old.tags[at]) for at in old]
            new_keys = [key(self.new.tags[at]) for at in new]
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
            waiting[self.old.tags[i].signature].append(i)
        for j in sorted(self.new.loose):
            tag = self.new.tags[j]
            twins = waiting.get(tag.signature)
            if twins and (self.blocks.moved or not tag.look or not tag.structure):
                self.old.loose.remove(i := twins.popleft())
                self.new.loose.remove(j)
                kind = _main_kind(tag)
                if not self.blocks.moved and (kind is Kind.COSMETIC or self._differs(kind)):
                    yield self._change(Op.MOVED, kind, i, j)

    def _differs(self, kind: Kind) -> bool:
        return ASPECTS[kind] in self._differing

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
            for kind in filter(self._differs, kinds):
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
        place = Place(self.old.index(kind, i), self.new.index(kind, j), *side.neighbours(kind, at))
        return Change(op, kind, old, new, None, block.heading if block else None, place=place)


def differing_aspects(old: Document, new: Document) -> set[str]:
    """In which of structure, look, behavior and shape the tags differ."""
    if old.format == new.format and len(old.tag_sources) == len(new.tag_sources):
        sides = old.tag_sources, new.tag_sources
        edited = compress(zip(*sides, strict=True), map(ne, *sides))
        if all(_meaning(old.parse_tag(was)) == _meaning(new.parse_tag(now)) for was, now in edited):
            return set()  # The tags that stayed need no reading.
    names = *ASPECTS.values(), "shape"
    return {name for name in names if aspects(old.tags, name) != aspects(new.tags, name)}


class TagChange(NamedTuple):
    """A tag that went, one that came, or one of each. Finding these takes no alignment."""

    kind: Kind
    old: Tag | None
    new: Tag | None


def net_changes(old: Document, new: Document) -> Iterator[TagChange]:
    """The structure and behavior that one page has more often than the other, but for inline scripts.

    The two sides of a change need not be related. Looks are left out, since one that comes with its element
    is no change.
    """
    before, after = Counter(old.tag_sources), Counter(new.tag_sources)
    unequal = [source for source, number in before.items() if after.get(source) != number]
    unequal += filterfalse(before.__contains__, after)
    counts = {source: before[source] - after[source] for source in filterfalse(_INLINE_CODE.match, unequal)}
    tags = [((old if number > 0 else new).parse_tag(source), number) for source, number in counts.items()]
    for kind in (Kind.STRUCTURAL, Kind.BEHAVIORAL):
        surplus: Counter[str] = Counter()
        examples = {}
        for tag, number in tags:
            if meaning := getattr(tag, ASPECTS[kind]):
                surplus[meaning] += number
                examples[meaning] = tag
        for gone, came in zip_longest(surplus.elements(), (-surplus).elements()):
            yield TagChange(kind, examples.get(gone), examples.get(came))


def edited_scripts(old: Document, new: Document) -> Iterator[TagChange]:
    """The inline scripts that give way to others, shortest first. Or one that came or went, if any did."""
    before, after = (list(filter(_INLINE_SCRIPT.match, side.tag_sources)) for side in (old, new))
    if len(before) != len(after):
        fewer, more = sorted((before, after), key=len)
        tag = (old if more is before else new).parse_tag(min(Counter(more) - Counter(fewer), key=len))
        yield TagChange(Kind.BEHAVIORAL, *((tag, None) if more is before else (None, tag)))
        return
    pairs, kept = zip(before, after, strict=True), set(after)
    for was, now in sorted((pair for pair in pairs if pair[0] not in kept), key=lambda pair: len(pair[1])):
        old_tag, new_tag = old.parse_tag(was), new.parse_tag(now)
        if old_tag.behavior != new_tag.behavior:
            yield TagChange(Kind.BEHAVIORAL, old_tag, new_tag)


def tag_changes(blocks: BlockMatching, differing: set[str]) -> list[Change]:
    """`differing` is what `differing_aspects` gave."""
    matching = _TagMatching(blocks, differing)
    changes = list(matching.changes())
    explained = blocks.moved or any(change.kind is Kind.STRUCTURAL for change in changes)
    if not explained and ASPECTS[Kind.STRUCTURAL] in differing:
        changes += matching.renesting()
    return changes


def shifted_edges(blocks: BlockMatching) -> Iterator[Change]:
    """A link or a formatting element that now covers other words of the same text."""
    for i, j in blocks.rearranged:
        old, new = blocks.old.blocks[i], blocks.new.blocks[j]
        for kind, edge, other in (
            (Kind.STRUCTURAL, LINK_EDGE, FORMAT_EDGE),
            (Kind.COSMETIC, FORMAT_EDGE, LINK_EDGE),
        ):
            was, now = (_pieces(block.marked, edge, other) for block in (old, new))
            if len(was) == len(now) and was != now:
                yield Change(Op.MOVED, kind, old.text, new.text, None, new.heading, new.item, Place(i, j))


def _pieces(marked: str, edge: str, other_edge: str) -> list[str]:
    return squeeze(normalise(marked.replace(other_edge, "").replace(CELL_EDGE, ""))).split(edge)


def _element(tag: Tag) -> str:
    """Any formatting can take the place of any other."""
    return "b" if tag.name in FORMATTING else tag.name


def _main_kind(tag: Tag) -> Kind:
    return Kind.STRUCTURAL if tag.structure else Kind.BEHAVIORAL if tag.behavior else Kind.COSMETIC
