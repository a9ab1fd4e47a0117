"""Follow a marked price through a sale, in which its place and its markup both change."""

from collections.abc import Iterator

from propcache import cached_property

from sitesift.document.tree import PageTree, ValueSpan
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.locating import locate_struck_or_not
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.sales import Amount, Sales, is_amount
from sitesift.extract.weights import MatchWeights
from sitesift.lexicon.values import possible_amounts


def replaces(page: PageTree, shown: ValueSpan, stated: str) -> bool:
    """Whether the shown value is a price that stands beside the stated amount, struck out."""
    sales = Sales(page)
    new = sales.amount_of(shown.value(page), shown.start, shown.end)
    old = new and sales.old_price(new)
    return old is not None and old.value in possible_amounts(stated)


class MarkedPrice:
    """A mark whose value may be a price. The example is looked at only once a page needs that."""

    def __init__(self, sample: PageIndex, span: ValueSpan) -> None:
        self._sample, self._span, self._value = sample, span, span.value(sample.tree)
        self._sales = Sales(sample.tree)

    def corrected(
        self, alignment: PageAlignment, read: ValueSpan | None, *, is_sure: bool
    ) -> ValueSpan | None:
        """The price to pay, where a sale that began or ended puts what was `read` in doubt. Else `read`."""
        page = alignment.page.tree
        sales = Sales(page)
        if read and is_sure and self._is_in_place(page, read, sales):
            return read
        example = self._example
        if not example or example.struck or (read and self._is_list_price(example, read, sales)):
            return read
        amount = read and sales.amount_of(read.value(page), read.start, read.end)
        if amount and is_sure and not amount.struck and amount.is_other <= example.is_other:
            return read
        old = self._sales.old_price(example)
        for start, end in self._places(alignment, read, old):
            if price := sales.current_price(start, end) or (old and sales.only_price(start, end)):
                return price.spelled(self._sales.role_of(example, self._value))
        return None if read and all(map(page.is_struck, range(read.start, read.end))) else read

    @cached_property
    def _example(self) -> Amount | None:
        return self._sales.amount_of(self._value, self._span.start, self._span.end)

    def _is_in_place(self, page: PageTree, read: ValueSpan, sales: Sales) -> bool:
        """The usual case, which is quick to tell: an amount amid the example's words, and not struck out."""
        return (
            (read.lead, read.tail) == (self._span.lead, self._span.tail)
            and read.node.kind == self._span.node.kind
            and is_amount(read.value(page))
            and not sales.has_struck(read.start, read.end)
        )

    def _is_list_price(self, example: Amount, read: ValueSpan, sales: Sales) -> bool:
        """Whether the example was an old price too, though its stored page does not say so."""
        lower = self._sales.new_price(example)
        node = read.node
        is_alike = node.kind == self._span.node.kind and all(
            map(sales.is_struck, range(node.start, node.end))
        )
        return is_alike and lower is not None and lower.value < example.value and not lower.is_rate

    def _places(
        self, alignment: PageAlignment, read: ValueSpan | None, old: Amount | None
    ) -> Iterator[tuple[int, int]]:
        """The text runs of the page in which the price may now stand, the likeliest first."""
        gap = alignment.gap_around(self._span.start)
        if read:
            yield read.start, read.end
        if gap and 0 < len(gap.new) <= MatchWeights.max_replaced:
            yield gap.new.start, gap.new.stop
        if old and (index := alignment.counterpart(old.digits.start)) is not None:
            yield index, index + 1
        for span in [self._span, old.span] if old else [self._span]:
            if place := locate_struck_or_not(alignment, span):
                yield place.index, place.index + span.size
