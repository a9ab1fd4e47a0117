"""Marks: the occurrences of each field's example values, which are all that a wrapper stores."""

from collections.abc import Iterable
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, cast

from propcache import cached_property

from sitesift.document.tree import PageTree, ValueSpan, grouped
from sitesift.extract.extractor import SALE_CONFIDENCE
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.extents import span_at
from sitesift.extract.fields.lists import DelimitedList, ElementList, share_a_node, with_siblings
from sitesift.extract.fields.locating import locate
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.prices import MarkedPrice
from sitesift.extract.sales import is_amount
from sitesift.extract.shapes import has_digits, likeness
from sitesift.extract.weights import MatchWeights


class FieldMatch(NamedTuple):
    """The values that were read for a field on one page, with their places and a confidence."""

    values: tuple[str, ...]
    spans: tuple[ValueSpan, ...]
    confidence: float


class TrialCounts(NamedTuple):
    """How a mark fared on the other pages that were learned from."""

    right: int = 0
    wrong: int = 0
    doubtful: int = 0  # It found nothing, or it stayed the same while other marks changed.

    def plus(self, other: "TrialCounts") -> "TrialCounts":
        return TrialCounts(*map(sum, zip(self, other, strict=True)))


_NO_TRIALS = TrialCounts()


@dataclass(frozen=True, eq=False)
class FieldMark:
    """One occurrence of a field's example on one page. A field has several, and they vote."""

    sample: PageIndex
    spans: tuple[ValueSpan, ...]  # One for each value.
    trials: TrialCounts = _NO_TRIALS
    decoy: bool = False  # The page lacks the field, and this is what was mistaken for it.
    # Whether to give null where the value seems gone. A stored mark that does not say so keeps its values.
    heeds_absence: bool = True

    @cached_property
    def values(self) -> tuple[str, ...]:
        return tuple(span.value(self.sample.tree) for span in self.spans)

    @cached_property
    def is_shown(self) -> bool:
        """Whether no part of the example is hidden. If so, hidden text is left out of what is read."""
        return all(self.sample.tree.is_shown(span.start, span.end) for span in self.spans)

    def read(self, alignment: PageAlignment) -> FieldMatch | None:
        """The values on the aligned page at the place that corresponds to this mark."""
        if self not in alignment.readings:
            alignment.readings[self] = self._read(alignment)
        return cast("FieldMatch | None", alignment.readings[self])

    def _read(self, alignment: PageAlignment) -> FieldMatch | None:
        if len(self.spans) == 1:
            match = self._read_one(alignment, self.spans[0])
            return self._through_sales(self.price, alignment, match) if self.price else match
        if self._list is None:
            return _joined([each for span in self.spans if (each := self._read_one(alignment, span))])
        if not (located := locate(alignment, self.spans, heeds_absence=self.heeds_absence)):
            return None
        if isinstance(self._list, ElementList):
            return self._match(alignment.page.tree, self._list.collect(located.context), located.agreement)
        values, spans = self._list.collect(located.context, shown_only=self.is_shown)
        return FieldMatch(values, spans, located.agreement) if values else None

    def _read_one(self, alignment: PageAlignment, example: ValueSpan) -> FieldMatch | None:
        sample, page = self.sample.tree, alignment.page.tree
        located = locate(alignment, (example,), heeds_absence=self.heeds_absence)
        if not located or not (trimmed := span_at(sample, example, located.context)):
            return None
        spans = with_siblings(sample, example, page, trimmed.span)
        confidence = located.agreement * (1 - MatchWeights.misfit * (1 - trimmed.fit))
        is_weak = self.heeds_absence and confidence < MatchWeights.min_confidence_if_unlike
        if is_weak and _are_unlike(example.value(sample), trimmed.span.value(page)):
            return None
        return self._match(page, spans, confidence)

    def _through_sales(
        self, price: MarkedPrice, alignment: PageAlignment, match: FieldMatch | None
    ) -> FieldMatch | None:
        read = match.spans[0] if match else None
        is_sure = match is not None and match.confidence >= MatchWeights.clear
        if (span := price.corrected(alignment, read, is_sure=is_sure)) is read:
            return match
        return self._match(alignment.page.tree, [span], SALE_CONFIDENCE) if span else None

    def _match(self, tree: PageTree, spans: list[ValueSpan], confidence: float) -> FieldMatch | None:
        read = ValueSpan.shown_value if self.is_shown else ValueSpan.value
        values = {span: value for span in spans if (value := read(span, tree))}
        return FieldMatch(tuple(values.values()), tuple(values), confidence) if values else None

    @cached_property
    def price(self) -> MarkedPrice | None:
        """Set if the example is one amount in the text that the page shows."""
        span, *more = self.spans
        is_text = self.is_shown and not (more or span.attribute or span.node.is_data)
        return MarkedPrice(self.sample, span) if is_text and is_amount(self.values[0]) else None

    @cached_property
    def _list(self) -> ElementList | DelimitedList | None:
        """How to read the values as a list. None if they are unlike things, such as a street and a town."""
        if share_a_node(self.spans):
            return DelimitedList.of(self.sample.tree, self.spans)
        items = ElementList(self.sample, self.spans)
        kinds = {(span.node.path, span.node.classes) for span in self.spans}
        if len(kinds) == 1 or len(self.spans) > MatchWeights.max_unlike_values:
            return items
        found = items.collect(self.sample.start_of(self.spans[0]))
        return items if {span.value(self.sample.tree) for span in found} == set(self.values) else None


@dataclass(frozen=True)
class MarkedField:
    """A field, and the places where its examples stand."""

    name: str
    marks: tuple[FieldMark, ...]
    many: bool = False  # Whether its value is a list even where a page has only one.
    wrong_texts: tuple[str, ...] = ()  # What stands in its very place and means that there is none.

    def rejects(self, match: FieldMatch) -> bool:
        return all(value in self.wrong_texts for value in match.values)


def marked_spans(fields: Iterable[MarkedField]) -> dict[PageIndex, list[ValueSpan]]:
    """The example pages, each with the places on it that any of the fields marks."""
    return grouped((mark.sample, span) for field in fields for mark in field.marks for span in mark.spans)


def _are_unlike(example: str, value: str) -> bool:
    """Words vary freely in form, so at least one of the two must have a figure."""
    return has_digits(example + value) and likeness(example, value) < MatchWeights.unlike


def _joined(matches: list[FieldMatch]) -> FieldMatch | None:
    values = {span: value for each in matches for span, value in zip(each.spans, each.values, strict=True)}
    if not values:
        return None
    return FieldMatch(tuple(values.values()), tuple(values), fmean(each.confidence for each in matches))
