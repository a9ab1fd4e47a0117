"""Find the place on a page that corresponds to a marked place on an example page."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from itertools import filterfalse, islice
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.tree import Node, ValueSpan, common_ancestor
from sitesift.extract.fields.absence import surroundings
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.page_index import Context, PageIndex
from sitesift.extract.fields.signals import CandidatePair, LabelPosition, agreement, label
from sitesift.extract.shapes import likeness
from sitesift.extract.weights import MatchWeights
from sitesift.lexicon.values import is_price, parse_price

# Of the places that one clue points to, the nearest this many are compared. More gained nothing on 16 sites.
_MAX_PER_CLUE = 16
_MAX_RARE_COUNT = 5


class LocatedPlace(NamedTuple):
    """A place on the page, and how well it agrees with the example's."""

    context: Context
    agreement: float


def locate(
    alignment: PageAlignment, spans: tuple[ValueSpan, ...], *, heeds_absence: bool = True
) -> LocatedPlace | None:
    """Where the first of the spans is on the page, if it is there at all."""
    old = alignment.sample.start_of(spans[0])
    found = _Locator(alignment, spans).find(heeds_absence=heeds_absence)
    if len(spans) > 1 or spans[0].attribute:
        return found
    if found is None and (pair := _sale_pair(old)) and old is pair[0]:
        # When a sale ends, the price is where the old price was.
        higher = pair[1].index
        found = _Locator(alignment, (alignment.sample.tree.span(higher, higher + 1),)).find(
            heeds_absence=heeds_absence
        )
    return found and found._replace(context=_same_sale_price(old, found.context))


def locate_struck_or_not(alignment: PageAlignment, span: ValueSpan) -> Context | None:
    """Where the span is on the page, though it may have been struck out since, or be so no longer."""
    found = _Locator(alignment, (span,), heeds_striking=False).find()
    return found.context if found else None


class _Locator:
    """Searches one page for one example, from the likeliest places outwards."""

    def __init__(
        self, alignment: PageAlignment, spans: tuple[ValueSpan, ...], *, heeds_striking: bool = True
    ) -> None:
        self._heeds_striking = heeds_striking
        self._alignment, self._old, self._spans = alignment, alignment.sample.start_of(spans[0]), spans
        self._labelled = _label_position(self._old, spans)
        self._compared: set[Context] = set()

    def find(self, *, heeds_absence: bool = True) -> LocatedPlace | None:
        found = self._best_place()
        if found is None or found.agreement < MatchWeights.min_agreement:
            return None
        if found.agreement >= MatchWeights.sure:
            return found
        return None if (heeds_absence and self._stands_in(found)) or self._has_rival(found) else found

    def _stands_in(self, found: LocatedPlace) -> bool:
        """Whether there is less in the example's place now, and this is a neighbour or lies elsewhere."""
        (span, *more), new = self._spans, found.context
        around = surroundings(self._alignment, self._spans) if span.is_in_body and not more else None
        if not around or len(around.new) >= len(around.old):
            return False
        if label(CandidatePair(self._alignment, self._old, new, self._labelled)) == 1:
            return False
        if new.index not in around.new:
            return new.words_before != self._old.words_before
        others = (index for index in around.old if not span.start <= index < span.end)
        floor = found.agreement - MatchWeights.moved_up_margin
        rivals = filterfalse(self._is_hidden_twin, map(self._alignment.sample.context_at, others))
        return any(self._agreement(rival, new, floor) > floor for rival in rivals)

    def _best_place(self) -> LocatedPlace | None:
        alignment, old, span = self._alignment, self._old, self._spans[0]
        if span.node.is_data:
            keyed = _with_same_key(alignment, span)
            is_only_one = len(keyed) == 1 and not (len(self._spans) == 1 and alignment.matches_by_name(old))
            return LocatedPlace(keyed[0], MatchWeights.perfect) if is_only_one else self._best(keyed)
        if span.attribute:
            return self._best(_with_attribute(alignment, old, span.attribute))
        found = self._best(_likely_places(alignment, old))
        if found and found.agreement >= MatchWeights.sure:
            return found
        return self._best(_possible_places(old, alignment.page, alignment.counterpart(old.index)), found)

    def _best(self, places: Iterable[Context], best: LocatedPlace | None = None) -> LocatedPlace | None:
        """The place that agrees best. It stops at a perfect one, and compares no place twice."""
        for new in places:
            if new in self._compared or new.node.is_data != self._old.node.is_data:
                continue
            self._compared.add(new)
            if new.index in self._alignment.page.tree.hidden and self._refuses_hidden(new):
                continue
            if self._is_newly_concealed(new):
                continue
            floor = best.agreement if best else -1.0
            if (score := self._agreement(self._old, new, floor)) > floor:
                best = LocatedPlace(new, score)
            if score >= MatchWeights.perfect:
                break
        return best

    def _is_newly_concealed(self, new: Context) -> bool:
        """Whether a style hides the place, though it did not hide the example."""
        was_concealed = self._alignment.sample.tree.concealed
        if self._spans[0].attribute or was_concealed is None or self._old.index in was_concealed:
            return False
        return self._alignment.page.tree.is_concealed(new.index)

    def _refuses_hidden(self, new: Context) -> bool:
        """Whether to skip a hidden place: the example was shown, or only this page has a shown twin of it."""
        if self._spans[0].attribute:
            return False
        copies, tree = _copies(new.node), self._alignment.page.tree
        is_copy = any(tree.is_shown(copy.start, copy.end) for copy in copies) and not _copies(self._old.node)
        return is_copy or self._alignment.sample.tree.is_shown(self._old.index, self._old.index + 1)

    def _has_rival(self, found: LocatedPlace) -> bool:
        """Whether the place better matches another place on the sample, which suggests the value is gone."""
        new, sample, first, last = found.context, self._alignment.sample, self._spans[0], self._spans[-1]
        if first.attribute:
            own = {span.node for span in self._spans}
            nodes = [node for node in sample.tree.at(new.node.path) if node not in own]
            rivals = [sample.context(node, node.start) for node in _nearest(nodes, first.start)]
        else:
            near = (*_after_same_words(new, sample), *_possible_places(new, sample, first.start))
            rivals = [rival for rival in dict.fromkeys(near) if not first.start <= rival.index < last.end]
            rivals = [rival for rival in rivals if not self._is_hidden_twin(rival)]
        floor = found.agreement + MatchWeights.rival_margin
        return any(self._agreement(rival, new, floor) > floor for rival in rivals)

    def _is_hidden_twin(self, other: Context) -> bool:
        """Whether the sample hid this beside the example, as "Sold out" waits beside "In stock"."""
        tree, node = self._alignment.sample.tree, self._old.node
        is_twin = other.node.parent is node.parent and other.node.tag == node.tag
        other_is_unseen, own_is_unseen = (
            index in tree.hidden or index in (tree.concealed or ())
            for index in (other.index, self._old.index)
        )
        return is_twin and other_is_unseen and not own_is_unseen

    def _agreement(self, old: Context, new: Context, floor: float) -> float:
        pair = CandidatePair(self._alignment, old, new, self._labelled)
        return agreement(pair, floor, heeds_striking=self._heeds_striking)


def _copies(node: Node) -> list[Node]:
    """The siblings that have text, and the same tag and classes."""
    return [each for each in node.siblings if each is not node and each.has_text and each.kind == node.kind]


def _label_position(old: Context, spans: tuple[ValueSpan, ...]) -> LabelPosition:
    if len(spans) > 1 and old.previous is not None:
        text_runs = old.page.text_runs
        paths_within = {each.node.path for each in text_runs[old.index : spans[-1].end]}
        if old.node.is_data or text_runs[old.previous].node.path in paths_within - {old.node.path}:
            return "never"  # The text before it is the heading of its first group, not a label.
    return "within" if spans[0].lead else "before"


def _same_sale_price(old: Context, new: Context) -> Context:
    """`new`, or the other price of its sale pair: the lower, unless the example was the higher of a pair."""
    pair = _sale_pair(new)
    if not pair:
        return new
    old_pair = _sale_pair(old)
    return pair[1] if old_pair and old is old_pair[1] else pair[0]


def _sale_pair(context: Context) -> tuple[Context, Context] | None:
    """The lower and the higher price, if this is one of two that stand together with no words between."""
    if (amount := _amount(context)) is None:
        return None
    others = [(other, price) for other in _beside(context) if (price := _amount(other))]
    if len(others) != 1:
        return None
    ((other, price),) = others
    low, high = sorted((amount, price))
    if not float(high) * (1 - MatchWeights.max_reduction) < low < high:
        return None
    return (context, other) if amount == low else (other, context)


def _amount(context: Context) -> Decimal | None:
    text = lexicon.pattern("^<price.qualifier>:? ", re.IGNORECASE).sub("", context.text)
    price = parse_price(text) if is_price(text) else None
    return price.amount if price else None


def _beside(context: Context) -> Iterator[Context]:
    page, hidden = context.page, context.page.tree.hidden
    for other in page.neighbours(context.index):
        node = common_ancestor(context.node, other.node)
        is_near = node.size <= MatchWeights.max_sale_pair_size and node.tag not in ("tr", "ul", "tbody")
        if is_near and not node.is_data and (other.index in hidden) == (context.index in hidden):
            yield other


def _likely_places(alignment: PageAlignment, old: Context) -> Iterator[Context]:
    """The place that alignment suggests, its neighbours if it looks wrong, and those after the same words."""
    page = alignment.page
    if (counterpart := alignment.counterpart(old.index)) is not None:
        yield page.context_at(counterpart)
        if likeness(old.text, page.text_runs[counterpart].text) < MatchWeights.alike:
            yield from page.neighbours(counterpart)
    yield from _after_same_words(old, page)
    if alignment.matches_by_name(old):
        for index in page.by_text.get(old.record_name, [])[:_MAX_RARE_COUNT]:
            near = range(len(page.text_runs))[max(index - _MAX_PER_CLUE, 0) : index + _MAX_PER_CLUE]
            yield from (cell for cell in map(page.context_at, near) if cell.record_name == old.record_name)


def _after_same_words(old: Context, other: PageIndex) -> Iterator[Context]:
    if old.previous is None:
        return
    for index in other.by_text.get(old.page.text_runs[old.previous].text, [])[:_MAX_PER_CLUE]:
        yield from map(other.context_at, other.word_text_runs(index, 1, 1))
        if (as_far := index + old.index - old.previous) < len(other.text_runs):
            yield other.context_at(as_far)


def _possible_places(old: Context, other: PageIndex, counterpart: int | None) -> Iterator[Context]:
    """Every place that shares markup, a name, words or a position with `old`."""
    near = _expected(old, other, counterpart)
    indices = (
        *_with_same_markup(old, other, near),
        *_with_same_name(old, other),
        *_with_same_words(old, other),
        *range(len(other.text_runs))[max(near - 2, 0) : near + 3],
    )
    return (context for context in map(other.context_at, indices) if context.node.is_data == old.node.is_data)


def _with_attribute(alignment: PageAlignment, old: Context, attribute: str) -> Iterator[Context]:
    page = alignment.page
    paths = page.tree.paths_to(old.node.tag)
    nodes = [node for path in paths for node in page.tree.at(path) if node.attribute(attribute)]
    same_path = [node for node in nodes if node.path == old.node.path]
    same_names = [node for node in nodes if node.names == old.node.names]
    near = _expected(old, page, alignment.counterpart(old.index))
    for group in same_names, same_path, nodes:
        yield from (page.context(node, node.start) for node in _nearest(group, near))


def _with_same_key(alignment: PageAlignment, span: ValueSpan) -> list[Context]:
    """The places in JSON, XML or `meta` with the span's key; in a long array, only the nearest."""
    page = alignment.page
    paths = page.tree.paths_to("meta") if span.node.tag == "meta" else [span.node.path]
    nodes = [node for path in paths for node in page.tree.at(path) if node.names == span.node.names]
    nodes = [node for node in nodes if (node.attribute(span.attribute) if span.attribute else node.has_text)]
    if span.node.is_script_data:
        nodes = _with_same_ids(nodes, span.node, alignment.sample.tree.at(span.node.path))
    if len(nodes) > _MAX_PER_CLUE:
        old = alignment.sample.start_of(span)
        named = page.by_text.get(old.record_name)
        near = named[0] if named else _expected(old, page, alignment.counterpart(span.start))
        nodes = _nearest(nodes, near)
    return [page.context(node, node.start) for node in nodes]


def _with_same_ids(nodes: list[Node], example: Node, its_like: list[Node]) -> list[Node]:
    """Those under the example's keys, as in `Product:17`. Another id will do if the sample had but one."""

    def ids(node: Node) -> list[tuple[str, ...]]:
        return [each.names for each in node.lineage()]

    same = [node for node in nodes if ids(node) == ids(example)]
    return same if same or any(ids(node) != ids(example) for node in its_like) else nodes


def _nearest(nodes: list[Node], index: int) -> list[Node]:
    return sorted(nodes, key=lambda node: abs(node.start - index))[:_MAX_PER_CLUE]


def _expected(old: Context, other: PageIndex, counterpart: int | None) -> int:
    """The index at which `old` is expected on the other page: its counterpart, or else as far down."""
    as_far_down = old.index * len(other.text_runs) // max(len(old.page.text_runs), 1)
    return as_far_down if counterpart is None else counterpart


def _with_same_markup(old: Context, other: PageIndex, near: int) -> list[int]:
    """The text runs at the same path; if a redesign left few, at the same path but for its `div`s."""
    nodes = other.tree.at(old.node.path)
    if len(nodes) < len(old.page.tree.at(old.node.path)):
        nodes = [node for path in other.tree.paths_like(old.node) for node in other.tree.at(path)]
    nodes = [node for node in nodes if node.has_text]
    indices = [index for node in _nearest(nodes, near) for index in _starts_in(node, other)]
    return sorted(indices, key=lambda index: abs(index - near))[:_MAX_PER_CLUE]


def _starts_in(node: Node, page: PageIndex) -> Iterator[int]:
    yield node.start
    yield from (index for index in range(node.start + 1, node.end) if page.text_runs[index].node is node)


def _with_same_name(old: Context, other: PageIndex) -> Iterator[int]:
    for name in islice(old.names, _MAX_RARE_COUNT):
        if len(nodes := other.tree.named(name, _MAX_RARE_COUNT + 1)) <= _MAX_RARE_COUNT:
            yield from (index for node in nodes for index in range(node.start, node.end)[:_MAX_RARE_COUNT])


def _with_same_words(old: Context, other: PageIndex) -> Iterator[int]:
    """The text runs with the same text, the same label at their start, or the same text after them."""
    yield from other.by_text.get(old.text, [])[:_MAX_RARE_COUNT]
    if old.inner_label:
        opening = old.text[: len(old.inner_label) + 1]
        labelled = (index for index, each in enumerate(other.text_runs) if each.text.startswith(opening))
        yield from islice(labelled, _MAX_PER_CLUE)
    for following in old.page.word_text_runs(old.index, 1, 1):
        for index in other.by_text.get(old.page.text_runs[following].text, [])[:_MAX_RARE_COUNT]:
            yield from other.word_text_runs(index, -1, 1)
