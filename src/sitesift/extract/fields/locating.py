"""Find the place on a page that corresponds to a marked place on an example page."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.tree import Node, ValueSpan, common_ancestor
from sitesift.extract.fields import candidates
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.page_index import Context
from sitesift.extract.fields.signals import CandidatePair, LabelPosition, agreement
from sitesift.lexicon.values import is_price, parse_price

# Levels of agreement, set on pages of 16 sites as they are, redesigned, and with values taken out.
_PERFECT = 0.95  # Nothing else need be looked at.
_SURE = 0.85  # A wider search is not worth its time.
_MIN_AGREEMENT = 0.3
_RIVAL_MARGIN = 0.05
# A sale takes off less than this share. A far smaller amount beside a price is postage or an instalment.
_MAX_REDUCTION = Decimal("0.75")
_MAX_SEGMENTS_AROUND = 8


class LocatedPlace(NamedTuple):
    """A place on the page, and how well it agrees with the example's."""

    context: Context
    agreement: float


def locate(alignment: PageAlignment, spans: tuple[ValueSpan, ...]) -> LocatedPlace | None:
    """Where the first of the spans is on the page, if it is there at all."""
    old = alignment.sample.start_of(spans[0])
    found = _Locator(alignment, old, spans).outcome()
    if len(spans) > 1 or spans[0].attribute:
        return found
    if found is None and (pair := sale_pair(old)) and old is pair[0]:
        # When a sale ends, the price is where the old price was.
        found = _Locator(
            alignment, pair[1], (ValueSpan(pair[1].node, pair[1].index, pair[1].index + 1),)
        ).outcome()
    return found and found._replace(context=in_the_same_role(old, found.context))


class _Locator:
    """Searches one page for one example, from the likeliest places outwards."""

    def __init__(self, alignment: PageAlignment, old: Context, spans: tuple[ValueSpan, ...]) -> None:
        self._pairing, self._old, self._spans = alignment, old, spans
        self._labelled = _where_labelled(old, spans)
        self._compared: set[Context] = set()

    def outcome(self) -> LocatedPlace | None:
        found = self._best_place()
        if (
            found is None
            or found.agreement < _MIN_AGREEMENT
            or (found.agreement < _SURE and self._has_rival(found))
        ):
            return None
        return found

    def _best_place(self) -> LocatedPlace | None:
        alignment, old, span = self._pairing, self._old, self._spans[0]
        if span.node.is_data:
            keyed = candidates.with_same_key(alignment, span)
            is_only_one = len(keyed) == 1 and not (len(self._spans) == 1 and alignment.matches_by_name(old))
            return LocatedPlace(keyed[0], _PERFECT) if is_only_one else self._best(keyed)
        if span.attribute:
            return self._best(candidates.with_attribute(alignment, old, span.attribute))
        found = self._best(candidates.likely(alignment, old))
        if found and found.agreement >= _SURE:
            return found
        return self._best(candidates.possible(old, alignment.page, alignment.counterpart(old.index)), found)

    def _best(self, places: Iterable[Context], best: LocatedPlace | None = None) -> LocatedPlace | None:
        """The place that agrees best. It stops at a perfect one, and compares no place twice."""
        for new in places:
            if new in self._compared or new.node.is_data != self._old.node.is_data:
                continue
            self._compared.add(new)
            if new.index in self._pairing.page.tree.hidden and self._refuses_hidden(new):
                continue
            floor = best.agreement if best else -1.0
            if (score := self._agreement(self._old, new, floor)) > floor:
                best = LocatedPlace(new, score)
            if score >= _PERFECT:
                break
        return best

    def _refuses_hidden(self, new: Context) -> bool:
        """Whether to pass over a hidden place: always if the example was shown, else for a new shown copy."""
        if self._spans[0].attribute:
            return False
        copies, tree = _copies(new.node), self._pairing.page.tree
        is_copy = any(tree.shows(copy.start, copy.end) for copy in copies) and not _copies(self._old.node)
        return is_copy or self._pairing.sample.tree.shows(self._old.index, self._old.index + 1)

    def _has_rival(self, found: LocatedPlace) -> bool:
        """Whether the place is more like something else on the sample, as when the value is gone."""
        new, sample, first, last = found.context, self._pairing.sample, self._spans[0], self._spans[-1]
        if first.attribute:
            own = {span.node for span in self._spans}
            nodes = [node for node in sample.tree.at(new.node.path) if node not in own]
            rivals = [sample.context(node, node.start) for node in candidates.nearest(nodes, first.start)]
        else:
            near = (*candidates.after_same_words(new, sample), *candidates.possible(new, sample, first.start))
            rivals = [rival for rival in dict.fromkeys(near) if not first.start <= rival.index < last.end]
        floor = found.agreement + _RIVAL_MARGIN
        return any(self._agreement(rival, new, floor) > floor for rival in rivals)

    def _agreement(self, old: Context, new: Context, floor: float) -> float:
        return agreement(CandidatePair(self._pairing, old, new, self._labelled), floor)


def _copies(node: Node) -> list[Node]:
    """The siblings that have text, and the same tag and classes."""
    siblings = (each for each in node.parent.children if each is not node) if node.parent else ()
    return [each for each in siblings if each.end > each.start and each.build == node.build]


def _where_labelled(old: Context, spans: tuple[ValueSpan, ...]) -> LabelPosition:
    if len(spans) > 1 and old.previous is not None:
        segments = old.page.segments
        paths_within = {each.node.path for each in segments[old.index : spans[-1].end]}
        if old.node.is_data or segments[old.previous].node.path in paths_within - {old.node.path}:
            return "never"  # The words before it head only the first of its groups.
    return "within" if spans[0].lead else "before"


def in_the_same_role(old: Context, new: Context) -> Context:
    """`new`, or the other price of its sale pair: the lower, unless the example was the higher of a pair."""
    pair = sale_pair(new)
    if not pair:
        return new
    old_pair = sale_pair(old)
    return pair[1] if old_pair and old is old_pair[1] else pair[0]


def sale_pair(context: Context) -> tuple[Context, Context] | None:
    """The lower and the higher price, if this is one of two that stand together with no words between."""
    if (amount := _amount(context)) is None:
        return None
    others = [(other, price) for other in _beside(context) if (price := _amount(other))]
    if len(others) != 1:
        return None
    ((other, price),) = others
    low, high = sorted((amount, price))
    if not high * (1 - _MAX_REDUCTION) < low < high:
        return None
    return (context, other) if amount == low else (other, context)


def _amount(context: Context) -> Decimal | None:
    text = lexicon.pattern("^<price.qualifier>:? ", re.IGNORECASE).sub("", context.text)
    price = parse_price(text) if is_price(text) else None
    return price.amount if price else None


def _beside(context: Context) -> Iterator[Context]:
    page, hidden = context.page, context.page.tree.hidden
    for step in (-1, 1):
        for other in map(page.context_at, page.word_segments(context.index, step, 1)):
            node = common_ancestor(context.node, other.node)
            is_near = node.end - node.start <= _MAX_SEGMENTS_AROUND and node.tag not in ("tr", "ul", "tbody")
            if is_near and not node.is_data and (other.index in hidden) == (context.index in hidden):
                yield other
