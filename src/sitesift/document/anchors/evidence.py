"""The boxes of a page that may be an anchor's region, and what speaks for each."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from heapq import nlargest
from itertools import accumulate
from math import log, sqrt

from sitesift.align import align, matches
from sitesift.document.anchors.anchor import Anchor
from sitesift.document.anchors.boxes import Box, BoxedPage, form_of
from sitesift.scoring import jaccard

_CANDIDATES_PER_CUE = 6
_NEIGHBOURS = (0.5, 0.25, 0.125, 0.125)  # What the nearest text runs on one side count for.
_TELLING_LENGTH = 40  # So many characters in common are no coincidence.
_MAX_LOG_RATIO = 3.0
_MIN_TEXT_SHARE = 0.4
_MANY_TEXT_RUNS = 5
_MIN_TELLING_TAGS = 2
_MAX_GROWTH = 1.5
_NEAR = 6  # Text runs.


class _Tally:
    """Sums of a number for each text run, over any box."""

    def __init__(self, numbers: Iterable[float]) -> None:
        self._sums = list(accumulate(numbers, initial=0.0))
        self.total = self._sums[-1]

    def within(self, box: Box) -> float:
        return self._sums[box.end] - self._sums[box.start]


class Evidence:
    def __init__(self, anchor: Anchor, page: BoxedPage) -> None:
        self._anchor, self._page = anchor, page
        self._names = set(anchor.names)
        self._unique_names = self._still_unique(anchor.unique_names)
        own = Counter(each for each in anchor.inside if each not in anchor.shared)
        foreign = set(anchor.before + anchor.after).difference(anchor.shared)
        # A text that stands more often than it did counts for less at each place.
        shares = [min(1.0, own[each] / len(page.places[each])) for each in page.fingerprints]
        lengths = (len(text_run.text) for text_run in page.tree.text_runs)
        self._own_count = own.total() or 1
        self._own = _Tally(shares)
        self._own_characters = _Tally(share * length for share, length in zip(shares, lengths, strict=True))
        self._foreign = _Tally(each in foreign for each in page.fingerprints)
        self._inside = Counter(anchor.inside)
        self._known = _Tally(each in self._inside for each in page.fingerprints)
        self._align()

    def _still_unique(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if len(self._page.named.get(name, ())) == 1]

    def _align(self) -> None:
        """Where its text stands now, and the gap between the nearest of its surroundings that are left."""
        anchor, fingerprints = self._anchor, self._page.fingerprints
        sequence = anchor.before + anchor.inside + anchor.after
        start, end = len(anchor.before), len(anchor.before) + len(anchor.inside)
        pairs = [(-1, -1), *matches(align(sequence, fingerprints)), (len(sequence), len(fingerprints))]
        old_before, before = max(pair for pair in pairs if pair[0] < start)
        old_after, after = min(pair for pair in pairs if pair[0] >= end)
        self._gap = before + 1, after
        self._expected = before + start - old_before, after - (old_after - end)
        aligned = {new for old, new in pairs if start <= old < end}
        self._aligned = _Tally(index in aligned for index in range(len(fingerprints)))

    def candidates(self) -> list[Box]:
        """The best few boxes by each of the quick cues."""
        wants_text = bool(self._anchor.size)
        boxes = [box for box in self._page.boxes if box.size or not wants_text or box.names & self._names]
        cues: list[Callable[[Box], float]] = [self._by_text, self._by_place, self._by_name, self._by_make]
        best = (box for cue in cues for box in nlargest(_CANDIDATES_PER_CUE, boxes, key=cue) if cue(box) > 0)
        return list(dict.fromkeys(best))

    def _by_text(self, box: Box) -> float:
        held = (
            self._own.within(box)
            + self._aligned.within(box)
            + min(self._known.within(box), self._anchor.size)
        )
        return held * sqrt(_ratio(box.size, self._anchor.size))

    def _by_place(self, box: Box) -> float:
        edges = self._fit_before(box.start) + self._fit_after(box.end)
        return (edges + self._is_in_gap(box)) * sqrt(_ratio(box.size, self._anchor.size))

    def _by_name(self, box: Box) -> float:
        rarity = sum(1 / len(self._page.named[name]) for name in box.names & self._names)
        return rarity * (1 + self._is_in_gap(box))

    def _by_make(self, box: Box) -> float:
        if box.size != self._anchor.size or box.tags != self._anchor.tags:
            return 0.0
        return 1 / (1 + abs(box.start - self._gap[0]))

    def features(self, box: Box) -> dict[str, float]:
        """By the names of the weights."""
        return {"bias": 1.0, **self._text(box), **self._place(box), **self._naming(box), **self._make(box)}

    def has_its_text(self, box: Box) -> bool:
        """Whether the box holds more of the region's text than a heading or a button."""
        is_much = self._held(box) > _MIN_TEXT_SHARE * len(self._anchor.inside)
        return is_much or self._own.within(box) >= _MANY_TEXT_RUNS

    def is_unchanged(self, box: Box) -> bool:
        """Whether it has just the region's text, so that no news can hide in it."""
        return 0 < self._anchor.size == box.size == self._held(box)

    def is_named_elsewhere(self, box: Box) -> bool:
        """Whether the names that were the region's alone are all on boxes apart from this one."""
        bearers = [self._page.named[name][0] for name in self._unique_names]
        return bool(bearers) and not any(box.holds(each) or each.holds(box) for each in bearers)

    def may_be_a_newcomer(self, box: Box) -> bool:
        """Whether only its place and make speak for it, and something else may have taken that place."""
        anchor, page = self._anchor, self._page
        own = self._own.within(box)
        has_what_is_left = own >= 1 and self._own.total - own < 0.5
        if has_what_is_left or self.has_its_text(box) or not box.names.isdisjoint(self._unique_names):
            return False
        is_in_its_slot = (box.start, box.end) == self._expected
        if box.names.isdisjoint(anchor.names):
            if box.part_tags.keys() != anchor.part_tags.keys():
                return True
            if len(anchor.part_tags) < _MIN_TELLING_TAGS:  # Any notice is made like this.
                return not (is_in_its_slot and len(box.nodes) == anchor.layers)
        twins = page.twins_of(box)
        has_a_new_twin = len(twins) > anchor.twins and sum(map(self._is_in_gap, twins)) > 1
        has_a_double = page.count_like(box) > anchor.lookalikes and not is_in_its_slot
        return has_a_new_twin or has_a_double or box.size > _MAX_GROWTH * anchor.size + 1

    def _held(self, box: Box) -> int:
        return (Counter(self._page.fingerprints[box.start : box.end]) & self._inside).total()

    def _text(self, box: Box) -> dict[str, float]:
        """Its "own" text stood in the region and nowhere else, and "foreign" text only outside it."""
        anchor, own, held = self._anchor, self._own.within(box), self._held(box)
        forms = [form_of(each) for each in self._page.fingerprints[box.start : box.end]]
        known = [form_of(each) for each in anchor.inside]
        count, telling = len(known) or 1, min(_TELLING_LENGTH, anchor.length) or 1
        characters = self._own_characters.within(box)
        return {
            "held": held / count,
            "held_all": held == len(known),
            "held_many": log(1 + held),
            # Where its text stood twice, a box that holds it may be the other copy.
            "copies_lost": min(1.0, max(0.0, anchor.copies - self._known.total) / count),
            "no_copy_lost": self._known.total >= anchor.copies,
            "aligned": self._aligned.within(box) / count,
            "aligned_elsewhere": (self._aligned.total - self._aligned.within(box)) / count,
            "own": own / self._own_count,
            "own_telling": min(1.0, characters / telling),
            "own_all_that_is_left": own > 0 and self._own.total - own < 0.5,
            "own_elsewhere": (self._own.total - own) / self._own_count,
            "own_telling_elsewhere": min(1.0, (self._own_characters.total - characters) / telling),
            "forms": (Counter(forms) & Counter(known)).total() / count,
            "same_start": bool(known) and forms[:1] == known[:1],
            "same_end": bool(known) and forms[-1:] == known[-1:],
            "foreign": self._foreign.within(box) / (box.size or 1),
            "foreign_any": min(1.0, self._foreign.within(box)),
        }

    def _place(self, box: Box) -> dict[str, float]:
        anchor, fingerprints = self._anchor, self._page.fingerprints
        edges = self._fit_before(box.start), self._fit_after(box.end)
        as_expected = box.start == self._expected[0], box.end == self._expected[1]
        near_before = set(anchor.before[-_NEAR:]) & set(
            fingerprints[max(0, box.start - 2 * _NEAR) : box.start]
        )
        near_after = set(anchor.after[:_NEAR]) & set(fingerprints[box.end : box.end + 2 * _NEAR])
        return {
            "edge": max(edges),
            "other_edge": min(edges),
            "near": (len(near_before) + len(near_after)) / _NEAR,
            "expected_edge": any(as_expected),
            "expected_edges": all(as_expected),
            "in_gap": self._is_in_gap(box),
            "fills_gap": self._is_in_gap(box) * _ratio(box.size, self._gap[1] - self._gap[0]),
            "same_path": box.path == anchor.path,
            "names_around": jaccard(box.names_around, set(anchor.names_around)),
        }

    def _naming(self, box: Box) -> dict[str, float]:
        anchor, named = self._anchor, self._page.named
        unique, numbered = self._unique_names, self._still_unique(anchor.numbered_names)
        in_use = self._names & named.keys()
        parts_in_use = set(anchor.part_classes) & named.keys()
        return {
            "unique_name": not box.names.isdisjoint(unique),
            "unique_name_elsewhere": bool(unique) and box.names.isdisjoint(unique),
            "numbered_name": not box.names.isdisjoint(numbered),
            "names": jaccard(box.names, self._names),
            "lacks_names": len(in_use - box.names) / (len(in_use) or 1),
            # Its other names are as they were, so this was no redesign.
            "lost_unique_name": bool(in_use or parts_in_use) and not box.names >= set(anchor.unique_names),
            "other_names": bool(named.keys() & anchor.names_around and box.names) and not in_use & box.names,
            "lacks_part_classes": len(parts_in_use.difference(box.part_classes)) / (len(parts_in_use) or 1),
        }

    def _make(self, box: Box) -> dict[str, float]:
        anchor, twins = self._anchor, self._page.twins_of(box)
        return {
            "same_tags": box.tags == anchor.tags,
            "same_make": box.tags == anchor.tags and box.path == anchor.path and box.names == self._names,
            "part_tags": _likeness(box.part_tags, Counter(anchor.part_tags)),
            "same_part_tags": bool(anchor.part_tags) and box.part_tags == Counter(anchor.part_tags),
            "same_size": box.size == anchor.size,
            "larger": min(_MAX_LOG_RATIO, max(0.0, log((box.size + 1) / (anchor.size + 1)))),
            "smaller": min(_MAX_LOG_RATIO, max(0.0, log((anchor.size + 1) / (box.size + 1)))),
            "length": _ratio(self._page.length_of(box), anchor.length),
            "had_twins": anchor.twins > 1,
            "more_twins": len(twins) > anchor.twins,
            "fewer_twins": len(twins) < anchor.twins,
            "same_twin": (len(twins), twins.index(box)) == (anchor.twins, anchor.place),
        }

    def _is_in_gap(self, box: Box) -> bool:
        return self._gap[0] <= box.start and box.end <= self._gap[1]

    def _fit_before(self, start: int) -> float:
        nearest = self._page.fingerprints[max(0, start - len(_NEIGHBOURS)) : start]
        return _fit(nearest[::-1], self._anchor.before[: -len(_NEIGHBOURS) - 1 : -1])

    def _fit_after(self, end: int) -> float:
        return _fit(self._page.fingerprints[end : end + len(_NEIGHBOURS)], self._anchor.after)


def _fit(found: Sequence[str], known: Sequence[str]) -> float:
    """How well the text runs on one side of a box agree with those that stood there, the nearest first."""
    if not (found and known):  # The end of the page is a neighbour too.
        return float(not found and not known)
    pairs = zip(_NEIGHBOURS, found, known, strict=False)
    return sum(share for share, one, other in pairs if form_of(one) == form_of(other))


def _ratio(first: int, second: int) -> float:
    return (min(first, second) + 1) / (max(first, second) + 1)


def _likeness(first: Counter[str], second: Counter[str]) -> float:
    return (first & second).total() / (first | second).total() if first or second else 1.0
