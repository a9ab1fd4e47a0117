"""Take out of a page's changes what clocks and masks explain."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import NamedTuple

from sitesift.diffing import compare, word_spans
from sitesift.document import Document
from sitesift.model.changes import Change, Kind, Op
from sitesift.model.masks import Mask
from sitesift.noise.clocks import without_clocks
from sitesift.noise.masks import admits, locate, locate_loosely
from sitesift.noise.variations import joined, starts


class Sample(NamedTuple):
    document: Document
    server_time: datetime


class MaskedSpan(NamedTuple):
    mask: Mask
    old: str
    new: str


@dataclass
class FilteredDiff:
    changes: list[Change]
    hidden: list[MaskedSpan]
    unfamiliar: set[Kind]  # Where a span that is known to vary has a value that its mask does not know.


def without_noise(old: Sample, new: Sample, masks: Iterable[Mask]) -> FilteredDiff:
    changes = compare(old.document, new.document).changes
    active = [mask for mask in masks if not mask.disabled]
    filtered = FilteredDiff([], [], set())
    for kind in Kind:
        among = [change for change in changes if _counted_among(change, new.document) == kind]
        left, aged = _explain(
            among, lambda _, was, now: without_clocks(was, now, old.server_time, new.server_time)
        )
        if applicable := [mask for mask in active if mask.kind == kind and (left or mask.told is not None)]:
            old_segments = [aged.get(index, text) for index, text in enumerate(old.document.segments(kind))]
            left = _masked(left, old_segments, new.document.segments(kind), applicable, filtered)
        filtered.changes += left
    filtered.changes.sort(key=lambda change: list(Kind).index(change.kind))
    return filtered


def _counted_among(change: Change, new: Document) -> Kind:
    """A block that moved is a structural change, but it is among the content that a mask must cover it."""
    at = change.place.new_index or 0
    is_block = change.op == Op.MOVED and any(block.text == change.new for block in new.blocks[at : at + 1])
    return Kind.CONTENT if is_block else change.kind


def _explain(
    changes: list[Change], respell: Callable[[int, str, str], str]
) -> tuple[list[Change], dict[int, str]]:
    """Respell each old segment towards the one that took its place, and drop the pairs that then agree."""
    left = dict(enumerate(changes))
    respelled = {}
    for first, second in _pairs(changes):
        change, new = changes[first], changes[second].new or ""
        index = change.place.old_index or 0
        if (old := respell(index, change.old or "", new)) == change.old:
            continue
        respelled[index] = old
        if old == new:
            del left[first]
            left.pop(second, None)
        elif first == second:
            left[first] = replace(change, old=old, words=word_spans(old, new))
    return list(left.values()), respelled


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
    left, _ = _explain(changes, lambda index, was, _: _edited(was, inside[index], old_starts[index]))
    old_gone = {None, *(index for was_at, _ in spans for index in _within(old_starts, was_at))}
    new_gone = {None, *(index for _, now_at in spans for index in _within(new_starts, now_at))}
    return [c for c in left if not (c.place.old_index in old_gone and c.place.new_index in new_gone)]


def _differing(masks: list[Mask], old: str, new: str) -> Iterator[tuple[Mask, slice, slice]]:
    """Each mask whose span holds something other than the user knows, with the span in both texts."""
    in_old = {mask: span for mask in masks if (span := locate(mask, old))}
    in_new = {mask: span for mask in masks if not mask.outgrown and (span := locate(mask, new))}
    noise = {mask: span for mask, span in in_old.items() if not mask.shuffled and admits(mask, old[span])}
    for mask, now_at in in_new.items():
        own = in_old.get(mask) or locate_loosely(mask, old)
        # A block that came or went next to the noise changed one side of its context. The mask from before
        # that knows how far the noise reached, where this one would take the block for part of it.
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
    return range(
        bisect_right(offsets, span.start) - 1, min(bisect_right(offsets, span.stop), len(offsets) - 1)
    )
