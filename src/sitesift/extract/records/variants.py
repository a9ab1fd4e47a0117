"""Find a field in the records that are built a little differently: with a wrapper more, or a link less.

Alignment goes from a record's outside in, and so gives such a record slots of its own. A variant of a slot is
told from the value's own element outwards, and by never being in one record with it, as a second copy is.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from rapidfuzz.distance import LCSseq

from sitesift.document.html.vocabulary import HEADINGS
from sitesift.extract.records.columns import Column, SlotMatch
from sitesift.extract.records.index import TEXT, RecordIndex
from sitesift.extract.records.slots import Slot
from sitesift.extract.records.weights import RecordMatchingWeights as Weights
from sitesift.extract.search import fold
from sitesift.extract.shapes import likeness
from sitesift.scoring import jaccard

_INCIDENTAL = frozenset({"a", "div", TEXT})
_MIN_UBIQUITOUS = 12  # Slots.
_STEPS_COMPARED = 3
_NAMES_COMPARED = 3  # Of the elements around one that has none itself.


def variants_of(
    page: RecordIndex, column: Column, slots: Sequence[Slot], settled: Collection[int], attribute: str = ""
) -> Iterator[SlotMatch]:
    """The variants of a column, the best first. `settled` are the records that have it, or must not."""
    taken, count = set(settled), len(slots[0].members) if slots else 0
    free = [slot for slot in slots if slot.parent and taken.isdisjoint(slot.members)]
    if not free:
        return
    everywhere = _ubiquitous_names(slots)
    known = _without(column, everywhere)
    scored = [
        SlotMatch(slot, _score(known, _without(Column.of(page, slot, count), everywhere), attribute))
        for slot in free
        if _may_hold(slot, column, attribute)
    ]
    for match in sorted(scored, key=lambda each: -each.score):
        if match.score >= Weights.min_variant_score and taken.isdisjoint(match.slot.members):
            taken.update(match.slot.members)
            yield match


def _ubiquitous_names(slots: Sequence[Slot]) -> set[str]:
    """Some style systems put the same class on every element."""
    counts = Counter(name for slot in slots if slot.parent for name in slot.first.classes)
    bar = max(Weights.max_telling_share * len(slots), _MIN_UBIQUITOUS)
    return {name for name, count in counts.items() if count > bar}


def _without(column: Column, names: set[str]) -> Column:
    own, outer = ([name for name in each if name not in names] for each in (column.names, column.outer_names))
    return replace(column, names=tuple(own), outer_names=tuple(outer))


def _may_hold(slot: Slot, column: Column, attribute: str) -> bool:
    if any(each.looks_hidden for each in slot.lineage()[1:]):
        return False
    if attribute:
        return slot.tag == column.path.rpartition("/")[2] and bool(slot.first.attribute(attribute))
    # A value is taken by the innermost element that has classes, or else by its heading, and not in part.
    node, outer = slot.first, next((each for each in slot.lineage()[-2::-1] if each.tag != "a"), None)
    if node.classes or outer is None or not (outer.first.is_inline or outer.tag in HEADINGS):
        return node.has_text
    return not column.names and not any(
        each.first.has_text for each in outer.children if each not in slot.lineage()
    )


def _score(known: Column, new: Column, attribute: str) -> float:
    is_badge = bool(known.names) and known.names == new.names and not known.label  # It passed for a label.
    if known.header != new.header or (fold(known.label) != fold(new.label) and not is_badge):
        return 0.0
    values = max((likeness(one, other) for one in known.samples for other in new.samples), default=0.0)
    if attribute:  # The samples are of the text, which may be none.
        values = values or float(not (known.samples or new.samples))
    if values < Weights.min_variant_likeness:
        return 0.0
    mine, theirs = _steps(known), _steps(new)
    path = LCSseq.normalized_similarity(mine, theirs) * (
        mine[-1:] == theirs[-1:] or "h" in {*mine} & {*theirs}
    )
    return float(
        Weights.variant_names * _names(known, new)
        + Weights.variant_path * path
        + Weights.variant_values * values
    )


def _steps(column: Column) -> list[str]:
    tags = ("h" if tag in HEADINGS else tag for tag in column.path.split("/")[1:])
    return [tag for tag in tags if tag not in _INCIDENTAL][-_STEPS_COMPARED:]


def _names(known: Column, new: Column) -> float:
    """How alike their classes are. Where neither has any, a heading is like a heading."""
    if known.names and new.names:
        mine, theirs = _own_parts(known.names), _own_parts(new.names)
        return (jaccard(mine, theirs) + len(mine & theirs) / min(len(mine), len(theirs))) / 2
    if "h" in _steps(known) and "h" in _steps(new):
        return 1.0
    mine, theirs = (_own_parts(each.names or each.outer_names[-_NAMES_COMPARED:]) for each in (known, new))
    if not (mine or theirs):  # Only a link or a wrapper may tell them apart.
        return float(_steps(known) == _steps(new) and known.path != new.path)
    return jaccard(mine, theirs)


def _own_parts(names: Sequence[str]) -> set[str]:
    """`lead__title--large` is like `teaser__title`."""
    return {re.sub(r"^.*__(?=[a-z]{3})|--.*", "", name) for name in names}
