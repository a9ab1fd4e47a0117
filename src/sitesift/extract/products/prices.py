"""The amounts that a page shows near its product's name, and what speaks for each being the price."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Set
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import islice, takewhile
from math import log2

from sitesift import lexicon
from sitesift.document.tree import Node, common_ancestor
from sitesift.extract.products.area import ProductArea, ShownLine
from sitesift.extract.products.offers import Offer
from sitesift.extract.products.weights import Features, weigh
from sitesift.extract.sales import Sales, is_list_price, is_other_amount, is_rate
from sitesift.lexicon.currencies import may_be_same
from sitesift.lexicon.values import NUMBER, currency_in, find_prices, has_currency, possible_amounts

_BARE_AMOUNT = re.compile(rf"{NUMBER}(?:[.,:][-–—]+)?")
_WITH_UNKNOWN_SIGN = re.compile(
    rf"(?:[A-Z][a-z]?[./]+ ?)?({NUMBER})(?:[.,:][-–—]+| ?[^\W\d]{{1,3}}\.[\w.]{{0,2}}| [A-Z][a-zA-Z])?"
)
NAMED_PRICE = "[class*=price i], [id*=price i], [itemprop=price]"
_COUNTRY = re.compile(r"\b(?:US|CA?|AU|NZ|HK|NT) $")  # As in "US $5".
_MAX_LINES = 12
_MAX_LABEL_LENGTH = 24
_MAX_NAMED_LEVELS = 4
_MAX_RUNS_IN_PRICE = 6
_FAR_FROM_BUTTON = 64
_MAX_OTHER_TEXT = 30
MAX_DISCOUNT = 5  # No list price is this many times the price.


@dataclass(slots=True)
class ShownAmount:
    """An amount of money in sight."""

    index: int  # Of its text run.
    value: Decimal
    currency: str
    is_list_price: bool  # It is struck out, or labelled as a former or a recommended price.
    is_other: bool  # It is a saving, postage, an instalment or the like.
    features: Features

    @property
    def score(self) -> float:
        return weigh(self.features)

    @property
    def may_be_price(self) -> bool:
        return not (self.is_list_price or self.is_other)

    @property
    def may_be_list_price(self) -> bool:
        return self.is_list_price or any(
            self.features[name] for name in ("price_named_list", "price_named_regular")
        )

    def is_price_of(self, offer: Offer) -> bool:
        """Some data has the price in cents, or gives 1.299 for 1,299."""
        spellings = self.value, self.value * 100, self.value / 1000
        return offer.price in spellings and may_be_same(offer.currency, self.currency)


class AmountFinder:
    """`stated` are the prices in the page's data, and `buttons` finds the places of the buy buttons."""

    def __init__(self, area: ProductArea, stated: Set[Decimal], buttons: Callable[[], list[int]]) -> None:
        self._area, self._stated, self._buttons = area, stated, buttons
        spellings = (spelling for price in stated for spelling in (f"{price:.2f}", f"{price.normalize():f}"))
        self._stated_digits = {spelling.replace(".", "") for spelling in spellings}
        self._sales = Sales(area.tree)
        self._lines = list(islice(self._own_lines(), _MAX_LINES))

    @cached_property
    def _headings(self) -> list[int]:
        return [node.start for node in self._area.tree.select("h1, h2, h3") if node.has_text]

    def amounts(self) -> list[ShownAmount]:
        """In the order of the page."""
        amounts = sorted(
            (each for line in self._lines for each in self._in(line)), key=lambda each: each.index
        )
        for amount in amounts:  # A class says "list price" only while there is another.
            cheaper = (each for each in amounts if each.may_be_price and each.value < amount.value)
            is_replaced = any(self._area.are_close(amount.index, each.index) for each in cheaper)
            amount.is_list_price |= is_replaced and bool(amount.features["price_named_list"])
        for amount in amounts:
            others = [
                each
                for each in amounts
                if each is not amount and self._area.are_close(amount.index, each.index)
            ]
            others = [each for each in others if each.currency == amount.currency]
            higher = [each for each in others if amount.value < each.value < amount.value * MAX_DISCOUNT]
            lower = [each for each in others if each.value < amount.value < each.value * MAX_DISCOUNT]
            amount.features["price_beside_list_price"] = any(each.is_list_price for each in higher)
            amount.features["price_beside_lower"] = any(each.may_be_price for each in lower)
        return amounts

    def _own_lines(self) -> Iterator[ShownLine]:
        """Those with a currency, or with a number that is named as a price: the nearest first."""
        area, done = self._area, set[int]()
        found = [
            index
            for index, text in area.near
            if has_currency(text)
            or ((text[-1].isdigit() or text[0].isdigit()) and self._is_bare_price(index))
        ]
        for index in sorted(found, key=lambda index: area.distance(area.name.start, index)):
            if index not in done and area.is_own(area.node_at(index)):
                done.update((line := area.line_at(index)).indexes)
                yield line

    def _is_bare_price(self, index: int) -> bool:
        """Some shops draw the currency with a style sheet, or have one that the lexicon lacks."""
        text = self._area.tree.text_runs[index].text
        if not (found := _WITH_UNKNOWN_SIGN.fullmatch(text)):
            return False
        is_long = len(found[1]) > 2  # A small number is as often a size or a count.
        if is_long and re.sub(r"\D", "", found[1]) in self._stated_digits:
            return True
        node = self._area.node_at(index)
        small = takewhile(lambda each: each.size <= _MAX_RUNS_IN_PRICE, islice(node.lineage(), 3))
        return node.is_within(NAMED_PRICE) and any("price" in self._area.names_of(each) for each in small)

    def _in(self, line: ShownLine) -> Iterator[ShownAmount]:
        text, done = line.text, 0
        spans = [(found.start, found.end, found.digits) for found in find_prices(text)]
        bare = (
            []
            if spans
            else [
                each
                for each in _BARE_AMOUNT.finditer(text)
                if self._is_bare_price(line.index_at(each.start()))
            ]
        )
        for start, end, digits in spans or [(*each.span(), each.span()) for each in bare[:2]]:
            before, done = text[done:start] if start else self._label_above(line), end
            if (value := self._value(text[start:end], text[slice(*digits)])) and text[end:].lstrip()[
                :1
            ] != "%":
                country = found[0].strip() if (found := _COUNTRY.search(before)) else ""
                currency = currency_in(country + text[start:end]) or currency_in(text[start:end]) or ""
                yield self._amount(line.index_at(digits[0]), value, currency, before, text[end:])

    def _value(self, text: str, digits: str) -> Decimal | None:
        """`1.299` has two readings. It is a fraction if the data or the page's other prices say so."""
        readings = possible_amounts(text) or possible_amounts(digits)
        if len(readings) > 1 and readings[0] not in self._stated:
            cents = re.compile(rf"\d{re.escape(digits[-4])}\d\d(?![\d%])")
            is_stated = readings[1] in self._stated and digits[-4] == ","
            if is_stated or any(cents.search(line.text) for line in self._lines):
                return readings[1]
        return readings[0] if readings and readings[0] > 0 else None

    def _label_above(self, line: ShownLine) -> str:
        area = self._area
        if (index := area.neighbour(line.indexes[0], -1)) is None or area.is_in_name(index):
            return ""
        text = area.tree.text_runs[index].text
        return text if len(text) <= _MAX_LABEL_LENGTH and not re.search(r"\d|^\W+$", text) else ""

    def _amount(self, index: int, value: Decimal, currency: str, before: str, after: str) -> ShownAmount:
        area = self._area
        node = area.node_at(index)
        names = " ".join(map(area.names_of, self._own_nodes(node)))
        is_named = bool(
            lexicon.pattern("<price.class_name>").search(names)
            or lexicon.pattern(r"<price.label>\W*$").search(before.lower())
        )
        is_current = lexicon.pattern(r"\b<price.current_class>\b").search(names) or node.is_within("ins")
        is_named_list = is_list_price(names, "")
        headings = bisect_right(self._headings, index) - bisect_right(self._headings, area.name.start)
        if area.is_in_name(index):  # The dash of "Sofa - £50" is no minus.
            before = before.rstrip(" -")
        to_button = min((area.distance(index, each) for each in self._buttons()), default=_FAR_FROM_BUTTON)
        other_text = len(before) + len(after.partition(currency or "\n")[0])
        features = {
            "price_distance": log2(1 + area.distance(area.name.start, index)),
            "price_branch_size": log2(1 + common_ancestor(node, area.name.node).size),
            "price_after_headings": log2(1 + abs(headings)),
            "price_near_button": max(log2(_FAR_FROM_BUTTON / (1 + to_button)), 0),
            "price_named": is_named,
            "price_named_current": bool(is_current),
            "price_named_regular": bool(
                lexicon.pattern("<price.regular>").search(f"{names} {before.lower()}")
            ),
            "price_in_sentence": other_text > _MAX_OTHER_TEXT and not area.is_in_name(index),
            "price_in_link": node.is_within("a[href]"),
            "price_in_choice": node.is_within("label, [role=option], [role=radio]"),
            "price_in_card": area.is_in_card(node),
            "price_bare": not currency,
            "price_named_other": not is_named_list and is_other_amount(names, "", ""),
            "price_named_list": is_named_list,
        }
        is_list = self._sales.is_struck(index) or is_list_price("", before)
        is_other = not is_list and (is_other_amount("", before, after) or is_rate(after))
        return ShownAmount(index, value, currency, is_list, is_other, features)

    def _own_nodes(self, node: Node) -> list[Node]:
        """The elements that hold this amount and no other."""
        around = self._area.branch(node)[1:_MAX_NAMED_LEVELS]
        return [node, *takewhile(self._sales.holds_one_amount, around)]
