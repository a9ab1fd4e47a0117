"""A field in the making: what stands in one place on each of several pages."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from sitesift.document.tree import ValueSpan
from sitesift.extract.fields.surveys import PageIndex
from sitesift.extract.spelling import fold

_MIN_RESEMBLANCE = 0.3  # Of two pages of one template.


@dataclass(eq=False)
class Column:
    cells: dict[PageIndex, tuple[ValueSpan, ...]]  # The first is of the page on which it was noticed.
    confidences: dict[PageIndex, float]  # For every page; 0 where it has no cell.
    whole: "Column | None" = None  # The column of which this is a part.
    share: float = 1.0  # How much of the whole's worth a part has.
    twins: list["Column"] = field(default_factory=list)  # Other places that say the same.

    @cached_property
    def values(self) -> dict[PageIndex, tuple[str, ...]]:
        return {page: tuple(span.value(page.tree) for span in spans) for page, spans in self.cells.items()}

    @cached_property
    def folded(self) -> dict[PageIndex, frozenset[str]]:
        return {page: frozenset(map(fold, values)) for page, values in self.values.items()}

    @property
    def first(self) -> tuple[PageIndex, tuple[ValueSpan, ...]]:
        return next(iter(self.cells.items()))

    @property
    def many(self) -> bool:
        return any(len(spans) > 1 for spans in self.cells.values())

    @property
    def varies(self) -> bool:
        if len(self.cells) > 1:
            return len(set(self.folded.values())) > 1
        # What only one page has is a field if it is a labelled row, and the pages are otherwise alike.
        page, spans = self.first
        others = (each for each in self.confidences if each is not page)
        return bool(page.start_of(spans[0]).label) and max(map(page.resemblance, others)) > _MIN_RESEMBLANCE

    def differs_in_all(self, pages: Sequence[PageIndex]) -> bool:
        first, *others = map(self.folded.get, pages)
        return None not in (first, *others) and first not in others

    def repeats(self, other: "Column") -> bool:
        """Whether they say the same on each page that has both, and not by chance."""
        pages = self.folded.keys() & other.folded.keys()
        agreed = all(self.folded[page] == other.folded[page] for page in pages)
        return agreed and len({self.folded[page] for page in pages}) > 1

    def mostly_repeats(self, other: "Column") -> bool:
        if self.many and other.many:
            shared = sum(
                len(values & other.folded.get(page, frozenset())) for page, values in self.folded.items()
            )
            return shared * 3 > 2 * max(sum(map(len, each.folded.values())) for each in (self, other))
        same = {values for page, values in self.folded.items() if other.folded.get(page) == values}
        return len(same) > 1 and len(same) * 2 > len(set(self.folded.values()))

    def is_item_of(self, other: "Column") -> bool:
        """Whether it is just one place in the other's list, with no label to tell it from the rest."""
        page, spans = self.first
        is_bare = not (self.many or self.whole or page.start_of(spans[0]).label)
        return is_bare and spans[0] in other.cells.get(page, ())

    @cached_property
    def varies_in_length(self) -> bool:
        return len(set(map(len, self.cells.values()))) > 1

    @property
    def confidence(self) -> float:
        """The mean over the other pages than that on which it was noticed."""
        return max((sum(self.confidences.values()) - 1) / (len(self.confidences) - 1), 0.1)

    def texts(self) -> list[str]:
        return [values[0] for values in self.values.values()]
