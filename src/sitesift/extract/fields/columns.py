"""A field in the making: what stands in one place on each of several pages."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from os.path import commonprefix

from sitesift.extract.fields.contexts import Survey
from sitesift.extract.outline import Span
from sitesift.extract.shapes import is_price
from sitesift.extract.spelling import fold

# A label ends in a sign, or is a little word such as "by". Other shared words, as in "Canon …", may be chance.
_LABEL = re.compile(r".*(?:(?<!\d):(?!/)|[：|·•»>]|\s[-–—])\s*|(?:[Bb]y|[Ff]rom)\s", re.DOTALL)
_TRAILER = re.compile(r"(?:\s*[|·•]|\s[-–—]\s|\s*[,:;]$).*", re.DOTALL)
_PARTINGS = (re.compile(r"\s*[|·•]\s*|\s[-–—/]\s"), re.compile(r",\s"))
_AMOUNT = re.compile(r"\d[\d.,\s]*\d|\d")
_MOST_PARTS = 5
_LONGEST_COMPOUND = 120


@dataclass(eq=False)
class Column:
    cells: dict[Survey, tuple[Span, ...]]  # The first is of the page on which it was noticed.
    confidences: dict[Survey, float]  # For every page; 0 where it has no cell.
    whole: "Column | None" = None  # The column of which this is a part.
    twins: list["Column"] = field(default_factory=list)  # Other places that say the same.

    @cached_property
    def values(self) -> dict[Survey, tuple[str, ...]]:
        return {page: tuple(span.value(page.outline) for span in spans) for page, spans in self.cells.items()}

    @cached_property
    def folded(self) -> dict[Survey, frozenset[str]]:
        return {page: frozenset(map(fold, values)) for page, values in self.values.items()}

    @property
    def first(self) -> tuple[Survey, tuple[Span, ...]]:
        return next(iter(self.cells.items()))

    @property
    def many(self) -> bool:
        return any(len(spans) > 1 for spans in self.cells.values())

    @property
    def varies(self) -> bool:
        return len(set(self.folded.values())) > 1

    def differs_in_all(self, pages: Sequence[Survey]) -> bool:
        first, *others = map(self.folded.get, pages)
        return None not in (first, *others) and first not in others

    def repeats(self, other: "Column") -> bool:
        return all(other.folded.get(page) == values for page, values in self.folded.items())

    def texts(self) -> list[str]:
        return [values[0] for values in self.values.values()]

    def narrowed(self, edges: Sequence[tuple[int, int] | None]) -> dict[Survey, tuple[Span, ...]]:
        """The cells with only a stretch of each value."""
        return {
            page: (page.outline.part(span, len(span.lead) + edge[0], len(span.lead) + edge[1]),)
            for (page, (span,)), edge in zip(self.cells.items(), edges, strict=True)
            if edge
        }


def without_labels(column: Column) -> Column:
    """`Price: 19.99 | Shop` becomes `19.99` if every page says `Price:` and `| Shop`."""
    if column.many:
        return column
    texts = column.texts()
    label = _LABEL.match(commonprefix(texts))
    trailer = _TRAILER.search(commonprefix([text[::-1] for text in texts])[::-1])
    edges = [(label.end() if label else 0, len(text) - (len(trailer[0]) if trailer else 0)) for text in texts]
    if not all(text[start:end].strip() for text, (start, end) in zip(texts, edges, strict=True)):
        return column
    return Column(column.narrowed(edges), column.confidences)


def parts_of(column: Column) -> Iterator[Column]:
    """The street and the town of an address, the amount of a price: where every page parts it the same way."""
    texts = column.texts()
    if column.many or max(map(len, texts)) > _LONGEST_COMPOUND:
        return
    for edges in _split(texts) or _amounts(texts) or _around_shared_words(texts):
        part = Column(column.narrowed(edges), column.confidences, column)
        if part.varies:
            yield part


def _split(texts: list[str]) -> list[Sequence[tuple[int, int] | None]]:
    for parting in _PARTINGS:
        rows = [_stretches(text, parting) for text in texts]
        counts = [len(row) for row in rows]
        count = max(counts, key=counts.count)
        if 1 < count <= _MOST_PARTS and counts.count(count) >= 0.8 * len(rows):
            return [[row[number] if len(row) == count else None for row in rows] for number in range(count)]
    return []


def _stretches(text: str, parting: re.Pattern[str]) -> list[tuple[int, int]]:
    edges = [0, *(edge for match in parting.finditer(text) for edge in match.span()), len(text)]
    return [
        (start, end) for start, end in zip(edges[::2], edges[1::2], strict=True) if text[start:end].strip()
    ]


def _amounts(texts: list[str]) -> list[Sequence[tuple[int, int] | None]]:
    found = [_AMOUNT.search(text) for text in texts]
    if all(is_price(text) for text in texts):
        return [[match.span() if match else None for match in found]]
    return []


def _around_shared_words(texts: list[str]) -> list[Sequence[tuple[int, int] | None]]:
    """`8 March by Ann Lee` and `2 May by Bo Ek` part at `by`."""
    words = [text.split(" ") for text in texts]
    shared = {word for word in words[0] if word.isalpha() and all(each.count(word) == 1 for each in words)}
    if not shared:
        return []
    parting = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, sorted(shared)))})(?!\S)")
    rows = [_stretches(text, parting) for text in texts]
    if len({len(row) for row in rows}) > 1 or len(rows[0]) > 3:
        return []
    return list(zip(*rows, strict=True))
