"""Take out of a page's changes what clocks and masks explain."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from functools import cache
from itertools import chain, filterfalse, islice
from typing import NamedTuple

from propcache import cached_property

from sitesift.diffing import Comparison, by_kind, with_words
from sitesift.diffing.markup import TagChange, edited_scripts, net_changes
from sitesift.diffing.scripts import ScriptChanges, script_changes, scripts_hash
from sitesift.document import Document
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.clocks import SupposedClock
from sitesift.model.masks import Mask
from sitesift.noise.clocks import find_ticks, mentions_time
from sitesift.noise.clocks.ticks import Tick, apply_ticks
from sitesift.noise.clocks.tracking import ClockTracker
from sitesift.noise.masks import admits, locate, locate_loosely
from sitesift.noise.variations import joined, starts


class Sample(NamedTuple):
    """A page as it was read, and when the server sent it."""

    document: Document
    server_time: datetime
    hashes: Mapping[str, str] = {}  # Those that were stored with it, which may spare reading the document.


class MaskedSpan(NamedTuple):
    """A difference that a mask hid."""

    mask: Mask
    old: str
    new: str


class FilteredDiff:
    """The changes between two samples, less those that clocks and masks explain.

    A kind of change is searched for clocks, and its words are aligned, only as far as a caller asks.
    """

    def __init__(
        self,
        old: Sample,
        new: Sample,
        masks: Iterable[Mask],
        clocks: Iterable[SupposedClock] = (),
        restless: Collection[str] = (),
    ) -> None:
        """`restless` are the texts of blocks whose style changes by itself, as a carousel's slides do."""
        self.comparison = Comparison(old.document, new.document, old.hashes.get("blocks"), restless)
        self._old_hashes = old.hashes
        self.hidden: list[MaskedSpan] = []
        self.unfamiliar: set[Kind] = set()  # Where a masked span has a value that its mask does not admit.
        self.withheld: list[Change] = []  # What lapsed masks and stopped clocks hid at earlier checks.
        self.tracker = ClockTracker(clocks)
        self._times = old.server_time, new.server_time
        self._ticks: dict[tuple[str, str], list[Tick]] = {}
        self._with_words = cache(lambda change, _place: with_words(change))  # Equal ones differ in that.
        active = [mask for mask in masks if not mask.disabled]
        # Masks count their uses, so those of any kind are applied at once.
        self._masked = {
            kind: self._apply(kind, of_kind)
            for kind in Kind
            if (of_kind := [mask for mask in active if mask.kind == kind])
        }

    def __bool__(self) -> bool:
        is_certain = self.has(Kind.CONTENT) or self.has_other_scripts or bool(self.certain_changes)
        return is_certain or any(map(self.has, Kind))

    @cached_property
    def scripts(self) -> ScriptChanges:
        old, new = self.comparison.old, self.comparison.new
        stored = self._old_hashes.get("scripts") if self.comparison.has_same_blocks else None
        return script_changes(stored or scripts_hash(old), new)

    @cached_property
    def has_other_scripts(self) -> bool:
        """Whether the scripts differ as no clock could make them. Telling so needs no old document."""
        if Kind.BEHAVIORAL in self._masked:
            return False
        gone, came, texts = self.scripts
        return len(gone) != len(came) or not all(map(mentions_time, texts))

    @cached_property
    def certain_changes(self) -> list[TagChange]:
        """Some changes of markup, where that is certain without an alignment. Quicker than `has`."""
        old, new = self.comparison.old, self.comparison.new
        changes = [change for change in net_changes(old, new) if change.kind not in self._masked]
        texts = (tag.text(kind) for kind, *tags in changes for tag in tags if tag)
        if any(None in change for change in changes) or not all(map(mentions_time, texts)):
            return changes
        scripts = () if Kind.BEHAVIORAL in self._masked else edited_scripts(old, new)
        return list(islice(filterfalse(self._is_clock, scripts), 1))

    def _is_clock(self, change: TagChange) -> bool:
        was, now = (tag.text(change.kind) if tag else "" for tag in (change.old, change.new))
        return self._aged(change.kind, was, now) == now

    def _find_ticks(self, old: str, new: str) -> list[Tick]:
        # `cache` on a method would make a cycle, which keeps both pages in memory until a collection.
        if (old, new) not in self._ticks:
            self._ticks[old, new] = find_ticks(old, new, *self._times, self._marked.get(new, ""))
        return self._ticks[old, new]

    @cached_property
    def _marked(self) -> dict[str, str]:
        return {block.text: block.marked for block in self.comparison.new.blocks}

    def _aged(self, kind: Kind, old: str, new: str) -> str:
        """`old`, with its clocks as `new` spells them. Markup and scripts make no statements to doubt."""
        ticks = self._find_ticks(old, new)
        return apply_ticks(old, filter(self.tracker.believes, ticks) if kind is Kind.CONTENT else ticks)

    def ticks(self) -> Iterator[Tick]:
        """The steps of the page's text that the time that passed explains, believed or not."""
        changes = self.comparison.of_blocks
        for first, second in _pairs(changes):
            yield from self._find_ticks(changes[first].old or "", changes[second].new or "")

    def has(self, kind: Kind) -> bool:
        return any(change.kind is kind for change in chain(self.withheld, self._of_kinds([kind])))

    def changes(self, kinds: Collection[str] = tuple(Kind)) -> tuple[Change, ...]:
        found = [*by_kind(self._of_kinds(kinds)), *self.withheld]
        return tuple(self._with_words(change, change.place) for change in found if change.kind in kinds)

    def _of_kinds(self, kinds: Collection[str]) -> Iterator[Change]:
        """The changes of these kinds. It may yield others too, so callers filter."""
        for kind in Kind:
            if kind in self._masked:
                yield from self._masked[kind]
            elif kind is Kind.CONTENT:
                yield from self._without_clocks(kind, self.comparison.of_blocks, {})
                if Kind.STRUCTURAL in kinds or Kind.COSMETIC in kinds:
                    yield from self.comparison.of_edges
            elif kind in kinds:
                yield from self._without_clocks(kind, self.comparison.indexed_by(kind), {})

    def _without_clocks(
        self, kind: Kind, changes: list[Change], respelled: dict[int, str]
    ) -> Iterator[Change]:
        return _unexplained(changes, lambda _, old, new: self._aged(kind, old, new), respelled)

    def _apply(self, kind: Kind, masks: list[Mask]) -> list[Change]:
        aged: dict[int, str] = {}
        changes = list(self._without_clocks(kind, self.comparison.indexed_by(kind), aged))
        if not (masks := [mask for mask in masks if changes or mask.told is not None]):
            return changes
        old = [aged.get(index, text) for index, text in enumerate(self.comparison.old.segments(kind))]
        return _masked(changes, old, self.comparison.new.segments(kind), masks, self)


def _unexplained(
    changes: list[Change], respell: Callable[[int, str, str], str], respelled: dict[int, str]
) -> Iterator[Change]:
    """Respell each old segment towards the one that took its place, and drop the pairs that then agree.

    `respell` takes the old segment's index and both texts. What it alters is put in `respelled`.
    """
    pairs = {position: pair for pair in _pairs(changes) for position in pair}
    for position, change in enumerate(changes):
        if position not in pairs:
            yield change
            continue
        first, second = (changes[at] for at in pairs[position])
        index, new = first.place.old_index or 0, second.new or ""
        if (old := respell(index, first.old or "", new)) == first.old:
            yield change
            continue
        respelled[index] = old
        if old != new:
            yield replace(change, old=old) if first is second else change


def _pairs(changes: list[Change]) -> Iterator[tuple[int, int]]:
    """Positions of each edit's old and new side, also where they were too unlike to be one change."""
    at: defaultdict[tuple[Op, str, str], list[int]] = defaultdict(list)
    for position, change in enumerate(changes):
        if change.op == Op.CHANGED:
            yield position, position
        else:
            at[change.op, change.place.before, change.place.after].append(position)
    for (op, before, after), positions in at.items():
        if op == Op.REMOVED:
            yield from zip(positions, at.get((Op.ADDED, before, after), ()), strict=False)


def _masked(
    changes: list[Change], old: Sequence[str], new: Sequence[str], masks: list[Mask], filtered: FilteredDiff
) -> list[Change]:
    old_text, new_text = joined(old), joined(new)
    old_starts, new_starts = starts(old), starts(new)
    spans = []
    for mask, was_at, now_at in _differing(masks, old_text, new_text):
        if not (admits(mask, old_text[was_at]) and admits(mask, new_text[now_at])):
            filtered.unfamiliar.add(mask.kind)
            continue
        filtered.hidden.append(MaskedSpan(mask, old_text[was_at], new_text[now_at]))
        if mask.shuffled:
            changes = _without_moves(changes, _touching(new_starts, now_at))
        else:
            spans.append((was_at, now_at))
    if not (spans := _disjoint(spans)):
        return changes

    edits = [(was_at, new_text[now_at]) for was_at, now_at in spans]
    if _edited(old_text, edits, 0) == new_text:
        # The masks explain all the text. A block that was shown or hidden elsewhere still counts.
        touched = {old[index] for was_at, _ in spans for index in _touching(old_starts, was_at)}
        touched |= {new[index] for _, now_at in spans for index in _touching(new_starts, now_at)}
        content = (change for change in changes if change.kind == Kind.CONTENT and change.op != Op.MOVED)
        # By index, since `old` has had its clocks respelled and a change may not have.
        return [
            change
            for change in content
            if change.new not in touched
            and (change.place.old_index is None or old[change.place.old_index] not in touched)
        ]

    inside: defaultdict[int, list[tuple[slice, str]]] = defaultdict(list)
    for span, value in edits:
        if "\n" not in value + old_text[span]:
            inside[bisect_right(old_starts, span.start) - 1].append((span, value))
    left = _unexplained(changes, lambda index, was, _: _edited(was, inside[index], old_starts[index]), {})
    old_gone = {None, *(index for was_at, _ in spans for index in _within(old_starts, was_at))}
    new_gone = {None, *(index for _, now_at in spans for index in _within(new_starts, now_at))}
    return [c for c in left if not (c.place.old_index in old_gone and c.place.new_index in new_gone)]


def _differing(masks: list[Mask], old: str, new: str) -> Iterator[tuple[Mask, slice, slice]]:
    """Each mask whose value differs from the baseline's or the last reported one, with both its spans."""
    in_old = {mask: span for mask in masks if (span := locate(mask, old))}
    in_new = {mask: span for mask in masks if not mask.outgrown and (span := locate(mask, new))}
    noise = {mask: span for mask, span in in_old.items() if not mask.shuffled and admits(mask, old[span])}
    for mask, now_at in in_new.items():
        own = in_old.get(mask) or locate_loosely(mask, old)
        # A block that came or went beside the noise changed the mask's context. An older mask still has
        # the right span, where this one would hide that block too.
        former = (
            span
            for other, span in noise.items()
            if other.nth == mask.nth and not (own and other in in_new) and _borders(mask, own, span, old)
        )
        was_at = min(filter(None, [own, *former]), key=lambda span: old[span].count("\n"), default=None)
        if was_at and (old[was_at] != new[now_at] or mask.told not in (None, new[now_at])):
            yield mask, was_at, now_at


def _borders(mask: Mask, own: slice | None, span: slice, text: str) -> bool:
    """Whether `span` begins or ends where the mask's own does, or would."""
    if own:
        return bool(span.start == own.start or span.stop == own.stop)
    return text.endswith(mask.before, 0, span.start) or text.startswith(mask.after, span.stop)


def _without_moves(changes: list[Change], shuffled: range) -> list[Change]:
    """Any block of a shuffled list may seem to move. In a numbered list, it must be one in the span."""
    return [
        c
        for c in changes
        if c.op != Op.MOVED or (c.kind == Kind.CONTENT and c.place.new_index not in shuffled)
    ]


def _disjoint(spans: list[tuple[slice, slice]]) -> list[tuple[slice, slice]]:
    """In order, and without those that an earlier or wider one overlaps."""
    kept: list[tuple[slice, slice]] = []
    for pair in sorted(spans, key=lambda pair: (pair[0].start, -pair[0].stop, -pair[1].stop)):
        if not kept or all(one.stop < other.start for one, other in zip(kept[-1], pair, strict=True)):
            kept.append(pair)
    return kept


def _edited(text: str, edits: list[tuple[slice, str]], offset: int) -> str:
    for span, value in reversed(edits):
        text = text[: span.start - offset] + value + text[span.stop - offset :]
    return text


def _within(offsets: list[int], span: slice) -> range:
    """The segments that lie wholly in the span."""
    return range(bisect_left(offsets, span.start), bisect_right(offsets, span.stop + 1) - 1)


def _touching(offsets: list[int], span: slice) -> range:
    stop = min(bisect_right(offsets, span.stop), len(offsets) - 1)
    return range(bisect_right(offsets, span.start) - 1, stop)
