"""Tell the price to pay from the struck-out one beside it. Fields, records and `--price` all ask here."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import islice, takewhile
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.html.visibility import hyphenated, looks_struck
from sitesift.document.tree import BREAK, Node, PageTree, ValueSpan, common_ancestor
from sitesift.extract.shapes import has_letters
from sitesift.lexicon.values import MAX_VALUE_LENGTH, NUMBER, find_prices, is_price, possible_amounts

# What stands just before or after an amount that is not the price, and the classes of such an amount.
_OTHER_BEFORE = (
    r"(?:\b<price.other_before>\b|\d ?x|<price.instalments_before>)(?: <price.filler>)?\W*$|(?:^|\s)[-+−] ?$"
)
_OTHER_AFTER = r" ?(?:<price.other_after>|[x×] ?\d\d?\b)"
_RATE_AFTER = (
    r" ?(?:(?:/ ?|<price.per_period> )<price.period>|(?:/ ?|<price.per_measure> )\d* ?<price.measure>)\b"
)
_OTHER_NAME = r"\b<price.other_class>\b"
_LIST_BEFORE = r"\b<price.list_before>\b(?: <price.filler>)?\W*$"
_LIST_NAME = r"\b<price.list_class>\b|list.?price"
_CURRENT_LABEL = r"\b(?:<price.label>|<price.current_class>)\W*$"

# A style sheet strikes these out by their attributes.
_FLAGGED = "[data-a-strike=true], [data-strike=true], [data-strikethrough=true], [data-price-type=oldPrice]"

_NUMBER = re.compile(NUMBER)
_WITH_CENTS = re.compile(r"[.,]\d\d$")
_SENTENCE_END = re.compile(r"\D\.$")
_MAX_TEXT_RUNS_APART = 8
_MAX_NAMED_LEVELS = 3
_ROWS_AND_LISTS = frozenset({"tr", "tbody", "table", "ul", "ol", "dl"})


class Amount(NamedTuple):
    """An amount of money in sight on a page."""

    span: ValueSpan
    digits: ValueSpan  # Without the currency.
    value: Decimal
    struck: bool
    is_other: bool  # It is a saving, postage or the like.
    is_rate: bool  # It is for a month, a kilo or the like.

    def spelled(self, role: "PriceRole") -> ValueSpan:
        return self.digits if role.bare else self.span


@dataclass(frozen=True)
class PriceRole:
    """What an example that is a price says about the price to read. Wrappers of records store it."""

    bare: bool = False  # It is a number without its currency.
    struck: bool = False  # It is the old price of a sale, and that is what the user wants.
    on_sale: bool = False  # It stands beside an old price, so its markup may go when the sale ends.


def is_amount(text: str) -> bool:
    """Whether the text is a price or a number, and nothing more."""
    return len(text) <= MAX_VALUE_LENGTH and (bool(_NUMBER.fullmatch(text)) or is_price(text))


def is_other_amount(names: str, before: str, after: str) -> bool:
    """Whether an amount's classes, or the words around it, say that it is a saving, postage or the like."""
    return bool(
        lexicon.pattern(_OTHER_BEFORE, re.IGNORECASE).search(before)
        or lexicon.pattern(_OTHER_AFTER, re.IGNORECASE).match(after)
        or lexicon.pattern(_OTHER_NAME).search(names)
        or is_list_price(names, before)
    )


def is_list_price(names: str, before: str) -> bool:
    """Whether an amount's classes, or the words before it, say that it is a former or a recommended price."""
    return bool(
        lexicon.pattern(_LIST_BEFORE, re.IGNORECASE).search(before)
        or lexicon.pattern(_LIST_NAME).search(names)
    )


def is_rate(after: str) -> bool:
    """Whether the words after an amount say that it is for a month, a kilo or the like."""
    return bool(lexicon.pattern(_RATE_AFTER, re.IGNORECASE).match(after))


def may_have_sale(tree: PageTree) -> bool:
    """A quick test, which spares most pages any search."""
    return (
        bool(tree.struck)
        or looks_struck("", " ".join(set(tree.attribute_values("class"))))
        or bool(tree.select(_FLAGGED))
    )


class Sales:
    """The sales in one part of a page, such as a record."""

    def __init__(self, tree: PageTree, part: Node | None = None) -> None:
        self._tree, self._part = tree, part or tree.root

    def amount_of(self, value: str, start: int, end: int) -> Amount | None:
        """The amount that a value, read from these text runs, is."""
        amounts = self.amounts(start, end) if is_amount(value) else ()
        tree = self._tree
        return next(
            (each for each in amounts if value in (each.span.value(tree), each.digits.value(tree))), None
        )

    def role_of(self, example: Amount, value: str) -> PriceRole:
        return PriceRole(not is_price(value), example.struck, self.old_price(example) is not None)

    def is_struck(self, index: int) -> bool:
        if self._tree.is_struck(index):
            return True
        # A class such as `has-old-price` may also stand on what holds both prices.
        node = self._tree.text_runs[index].node
        named = (each for each in islice(node.lineage(), _MAX_NAMED_LEVELS) if _looks_struck(each))
        return any(map(self.holds_one_amount, named))

    def has_struck(self, start: int, end: int) -> bool:
        return any(map(self.is_struck, range(start, end)))

    def current_price(self, start: int, end: int) -> Amount | None:
        """The price that replaces the first amount that is struck out in these text runs."""
        replacements = (self.new_price(old) for old in self.amounts(start, end) if old.struck)
        return next(filter(None, replacements), None)

    def only_price(self, start: int, end: int) -> Amount | None:
        """The price in these text runs, if they show just one."""
        prices = [each for each in self.amounts(start, end) if not (each.struck or each.is_other)]
        return prices[0] if len({each.value for each in prices}) == 1 else None

    def new_price(self, old: Amount) -> Amount | None:
        """The price that stands beside a struck-out one. The old one may be said again for screen readers."""

        def rank(new: Amount) -> tuple[bool, int, bool, int]:
            shared = common_ancestor(old.span.node, new.span.node)
            return new.is_rate, shared.size, new.value >= old.value, abs(new.span.start - old.span.start)

        near = (each for each in self._around(old) if not (each.struck or each.is_other))
        return min((new for new in near if self._go_together(old, new)), key=rank, default=None)

    def old_price(self, new: Amount) -> Amount | None:
        """The struck-out price that this one replaces."""
        return next((old for old in self._around(new) if old.struck and self.new_price(old) == new), None)

    def amounts(self, start: int, end: int) -> Iterator[Amount]:
        """Those that lie in these text runs, wholly or in part."""
        low = max(start - _MAX_TEXT_RUNS_APART, self._part.start)
        for stretch in self._stretches(low, min(end + _MAX_TEXT_RUNS_APART, self._part.end)):
            if stretch.start < end and start < stretch.stop:
                found = self._amounts_in(self._tree.span(stretch.start, stretch.stop))
                yield from (each for each in found if each.span.start < end and start < each.span.end)

    def _around(self, amount: Amount) -> Iterator[Amount]:
        return self.amounts(amount.span.start - _MAX_TEXT_RUNS_APART, amount.span.end + _MAX_TEXT_RUNS_APART)

    def _stretches(self, start: int, end: int) -> list[range]:
        """The text in sight, cut at each new line and where striking begins or ends."""
        stretches: list[range] = []
        was_struck = False
        for index in range(start, end):
            text_run = self._tree.text_runs[index]
            if index in self._tree.hidden or text_run.node.is_data:
                continue
            struck = self.is_struck(index)
            goes_on = (
                stretches and stretches[-1].stop == index and struck == was_struck and self._runs_on(index)
            )
            stretches.append(range(stretches.pop().start if goes_on else index, index + 1))
            was_struck = struck
        return stretches

    def _runs_on(self, index: int) -> bool:
        """Whether the text run goes on from the one before. "Was 20 €." and "12 €" would make `.12`."""
        before, text_run = self._tree.text_runs[index - 1 : index + 1]
        return text_run.gap != BREAK and not (
            _SENTENCE_END.search(before.text) and any(find_prices(before.text))
        )

    def _amounts_in(self, stretch: ValueSpan) -> Iterator[Amount]:
        tree, done = self._tree, 0
        text, struck = stretch.uncut(tree), self.is_struck(stretch.start)
        for start, end, digits in _find_amounts(text):
            before, done = text[done:start], end
            if values := possible_amounts(text[start:end]):
                span, bare = tree.part(stretch, start, end), tree.part(stretch, *digits)
                is_other = is_other_amount(self._own_names(bare.node), before, text[end:])
                yield Amount(span, bare, values[0], struck, is_other, is_rate(text[end:]))

    def _go_together(self, old: Amount, new: Amount) -> bool:
        """Whether the two are prices of one thing, and not of neighbours in a list."""
        first, second = sorted((old.span, new.span), key=lambda span: span.start)
        if all(each.gap != BREAK for each in self._tree.text_runs[first.end : second.start + 1]):
            return True
        before = f"{self._tree.text(first.end, second.start)} {second.lead}"
        if second is new.span and lexicon.pattern(_CURRENT_LABEL, re.IGNORECASE).search(before):
            return True
        shared = common_ancestor(first.node, second.node)
        if shared.tag in _ROWS_AND_LISTS:
            return False
        is_small = shared.size <= _MAX_TEXT_RUNS_APART
        kinds = {
            child.kind for child in shared.children if child.start < second.end and first.start < child.end
        }
        return not has_letters(first.tail + before) or (is_small and len(kinds) > 1)

    def _own_names(self, node: Node) -> str:
        own = takewhile(self.holds_one_amount, islice(node.lineage(), _MAX_NAMED_LEVELS))
        return hyphenated(" ".join(name for each in own for name in each.names))

    def holds_one_amount(self, node: Node) -> bool:
        if node.size > _MAX_TEXT_RUNS_APART:
            return False
        texts = (text_run.text for text_run in self._tree.text_runs_of(node))
        return len(_find_amounts(" ".join(texts))) <= 1


def _looks_struck(node: Node) -> bool:
    return looks_struck(node.tag, " ".join(node.names)) or (
        node.element is not None and node.element.matches(_FLAGGED)
    )


def _find_amounts(text: str) -> list[tuple[int, int, tuple[int, int]]]:
    """The start, the end and the digits of each. With no currency, a number needs cents or to stand alone."""
    if len(text) > MAX_VALUE_LENGTH:
        return []
    numbers = (each for each in _NUMBER.finditer(text) if each[0] == text or _WITH_CENTS.search(each[0]))
    prices = [(price.start, price.end, price.digits) for price in find_prices(text)]
    return prices or [(*number.span(), number.span()) for number in numbers]
