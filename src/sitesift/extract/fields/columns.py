"""Candidate fields, as columns of a table with a row for each page, and how to trim and split them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import islice
from statistics import fmean, mode
from typing import TypeAlias

from sitesift import lexicon
from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.fields.value_types import ValueType, common_type
from sitesift.extract.fields.weights import ColumnThresholds
from sitesift.extract.search import fold
from sitesift.extract.shapes import shared_end, shared_start
from sitesift.lexicon.values import NUMBER, find_prices, is_price, parse_date

# A label ends in a sign, or is a little word such as "by". Other shared words may be chance.
_LABEL = r".*(?:(?<!\d):(?!/)|[：|·•»>]|\s[-–—])\s*|<list.byline>\s"
_TRAILER = re.compile(r"(?:\s*[|·•]|\s[-–—]\s|\s*[,:;¶»›〉]$).*", re.DOTALL)
BAR = re.compile(r"\s*[|·•]\s*")
_DASH = re.compile(r"\s[-–—/]\s")
_COMMA = re.compile(r",\s")
# Where a part stands in the text of each page, or None for a page that lacks it.
_Edges: TypeAlias = Sequence[tuple[int, int] | None]
_SENTENCE = re.compile(rf"((?:[^\d\s]+ ){{2,}})({NUMBER}[.,]?)( \D+)")  # "Seen by 12 people today"
_QUANTITY = re.compile(rf"()({NUMBER}) ?([^\d\s.,][^\d\s]{{0,6}})")  # "43.2 km/h"
_WORD = re.compile(r"[^\W\d_]+|\d+")
_MAX_PARTS = 5
_MAX_COMPOUND_LENGTH = 120


@dataclass(eq=False)
class CandidateField:
    """What stands in one place on each of several pages, and may become a field."""

    cells: dict[PageIndex, tuple[ValueSpan, ...]]  # The first is of the page on which it was noticed.
    confidences: dict[PageIndex, float]  # For every page; 0 where it has no cell.
    whole: "CandidateField | None" = None  # The column of which this is a part.
    cut: str = ""  # How it was cut from that one: the name of a factor in `ColumnFactors`.
    duplicates: list["CandidateField"] = field(default_factory=list)  # Other places that say the same.
    names: list[str] | None = None  # Kept by `naming`.

    @cached_property
    def values(self) -> dict[PageIndex, tuple[str, ...]]:
        return {page: tuple(span.value(page.tree) for span in spans) for page, spans in self.cells.items()}

    @cached_property
    def folded(self) -> dict[PageIndex, frozenset[str]]:
        return {page: frozenset(map(fold, values)) for page, values in self.values.items()}

    @cached_property
    def words(self) -> dict[PageIndex, frozenset[str]]:
        """The words of each cell, without those that all cells have."""
        words = {page: words_in(" ".join(values)) for page, values in self.values.items()}
        fixed = frozenset.intersection(*words.values()) if len(words) > 1 else frozenset()
        return {page: each - fixed or each for page, each in words.items()}

    @cached_property
    def value_type(self) -> ValueType:
        return common_type(self.texts())

    @cached_property
    def is_long(self) -> bool:
        """Whether it says so much that a short value may occur in it by chance."""
        return fmean(sum(map(len, values)) for values in self.values.values()) > ColumnThresholds.long

    @property
    def first(self) -> tuple[PageIndex, tuple[ValueSpan, ...]]:
        return next(iter(self.cells.items()))

    @property
    def node(self) -> Node:
        """That of its first value."""
        return self.first[1][0].node

    @cached_property
    def many(self) -> bool:
        return any(len(spans) > 1 for spans in self.cells.values())

    @property
    def varies(self) -> bool:
        if len(self.cells) > 1:
            return len(set(self.folded.values())) > 1
        # What only one page has is a field if it is a labelled row, and the pages are otherwise alike.
        page, spans = self.first
        others = (each for each in self.confidences if each is not page)
        is_labelled = bool(page.start_of(spans[0]).label)
        return is_labelled and max(map(page.resemblance, others)) > ColumnThresholds.min_resemblance

    def absorb(self, duplicate: "CandidateField") -> None:
        self.duplicates += (duplicate, *duplicate.duplicates)
        self.names = None

    def differs_in_all(self, pages: Sequence[PageIndex]) -> bool:
        first, *others = map(self.folded.get, pages)
        return None not in (first, *others) and first not in others

    def repeats(self, other: "CandidateField") -> bool:
        """Whether both have equal values on every page that has both, and those values vary."""
        pages = self.folded.keys() & other.folded.keys()
        agreed = all(self.folded[page] == other.folded[page] for page in pages)
        return agreed and len({self.folded[page] for page in pages}) > 1

    def mostly_repeats(self, other: "CandidateField") -> bool:
        if self.many and other.many:
            common = self.cells.keys() & other.cells
            shared = sum(len(self.folded[page] & other.folded[page]) for page in common)
            most = max(sum(map(len, each.folded.values())) for each in (self, other))
            return shared > most * ColumnThresholds.min_shared_items
        same = {values for page, values in self.folded.items() if other.folded.get(page) == values}
        return len(same) > 1 and len(same) * 2 > len(set(self.folded.values()))

    def overlap(self, other: "CandidateField") -> float:
        """The share of its words that the other has too, on the pages that have both."""
        pairs = [(words, other.words[page]) for page, words in self.words.items() if page in other.words]
        return sum(len(own & others) / len(own) for own, others in pairs if own) / max(len(pairs), 1)

    def is_amount_of(self, other: "CandidateField") -> bool:
        """Whether it is the other's price without the currency."""
        is_pair = self.cut == "amount" and other.value_type is ValueType.PRICE
        return is_pair and any(each.whole is other for each in (self, *self.duplicates))

    def is_item_of(self, other: "CandidateField") -> bool:
        """Whether it is just one place in the other's list, with no label to tell it from the rest."""
        page, spans = self.first
        is_bare = not (self.many or self.whole or page.start_of(spans[0]).label)
        return is_bare and spans[0] in other.cells.get(page, ())

    @cached_property
    def varies_in_length(self) -> bool:
        return len(set(map(len, self.cells.values()))) > 1

    @property
    def confidence(self) -> float:
        """The mean confidence of its cells."""
        return fmean(self.confidences[page] for page in self.cells)

    def texts(self) -> list[str]:
        return [values[0] for values in self.values.values()]


def words_in(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(text.casefold()))


def without_labels(column: CandidateField) -> CandidateField:
    """`Price: 19.99 | Shop` becomes `19.99` if every page says `Price:` and `| Shop`."""
    if column.many:
        return column
    texts = column.texts()
    label = lexicon.pattern(_LABEL, re.DOTALL | re.IGNORECASE).match(shared_start(texts))
    trailer = _TRAILER.search(shared_end(texts))
    edges = _numbers(texts, _SENTENCE) or [
        (label.end() if label else 0, len(text) - (len(trailer[0]) if trailer else 0)) for text in texts
    ]
    if not all(text[start:end].strip() for text, (start, end) in zip(texts, edges, strict=True)):
        return column
    return CandidateField(_narrowed(column, edges), column.confidences)


def _numbers(texts: list[str], pattern: re.Pattern[str]) -> list[tuple[int, int]]:
    """The span of each text's number, if all match the pattern and have the same words around it."""
    matches = [match for text in texts if (match := pattern.fullmatch(text))]
    is_one_wording = len(matches) == len(texts) and len({match.group(1, 3) for match in matches}) == 1
    return [match.span(2) for match in matches] if is_one_wording else []


def parts_of(column: CandidateField) -> Iterator[CandidateField]:
    """Columns for the parts of a value, such as street and town, if every page joins them alike."""
    texts = column.texts()
    if column.many or max(map(len, texts)) > _MAX_COMPOUND_LENGTH:
        return
    for cut, split in (
        ("amount", _amount),
        ("quantity", _quantity),
        ("between_bars", partial(_split, separator=BAR)),
        ("between_dashes", partial(_split, separator=_DASH)),
        ("between_words", _at_shared_words),
        ("between_commas", _at_commas),
    ):
        if parts := split(texts):
            cells = (_narrowed(column, edges) for edges in parts)
            columns = (CandidateField(each, column.confidences, column, cut) for each in cells)
            yield from (part for part in columns if part.varies)
            return


def _amount(texts: list[str]) -> list[_Edges]:
    amounts = [match.digits for text in filter(is_price, texts) for match in islice(find_prices(text), 1)]
    return [amounts] if len(amounts) == len(texts) else []


def _quantity(texts: list[str]) -> list[_Edges]:
    return [numbers] if (numbers := _numbers(texts, _QUANTITY)) else []


def _at_commas(texts: list[str]) -> list[_Edges]:
    return [] if parse_date(texts[0]) else _split(texts, _COMMA)


def _at_shared_words(texts: list[str]) -> list[_Edges]:
    """Split at a word that all texts have: `8 March by Ann Lee` and `2 May by Bo Ek` at `by`."""
    words = [text.split(" ") for text in texts]
    inner = filter(str.isalpha, words[0][1:-1])
    shared = [word for word in inner if all(each.count(word) == 1 for each in words)]
    return _split(texts, re.compile(f" {shared[0]} ")) if len(shared) == 1 else []


def _split(texts: list[str], separator: re.Pattern[str]) -> list[_Edges]:
    rows = [_part_spans(text, separator) for text in texts]
    counts = [len(row) for row in rows]
    count = mode(counts)
    if not 1 < count <= _MAX_PARTS or counts.count(count) < ColumnThresholds.min_pages_split_alike * len(
        rows
    ):
        return []
    return [[row[number] if len(row) == count else None for row in rows] for number in range(count)]


def _part_spans(text: str, separator: re.Pattern[str]) -> list[tuple[int, int]]:
    edges = [0, *(edge for match in separator.finditer(text) for edge in match.span()), len(text)]
    spans = zip(edges[::2], edges[1::2], strict=True)
    return [(start, end) for start, end in spans if text[start:end].strip()]


def _narrowed(column: CandidateField, edges: _Edges) -> dict[PageIndex, tuple[ValueSpan, ...]]:
    """The column's cells with only a stretch of each value."""
    return {
        page: (page.tree.part(span, len(span.lead) + edge[0], len(span.lead) + edge[1]),)
        for (page, (span,)), edge in zip(column.cells.items(), edges, strict=True)
        if edge
    }
