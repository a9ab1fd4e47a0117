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
from sitesift.extract.products.area import CHOICE, ProductArea, ShownLine
from sitesift.extract.products.offers import MAX_PRICE, Offer
from sitesift.extract.products.stock import says_buy
from sitesift.extract.products.weights import Features, weigh
from sitesift.extract.sales import Sales, is_list_price, is_other_amount, is_rate
from sitesift.lexicon.currencies import may_be_same
from sitesift.lexicon.values import NUMBER, currency_in, find_prices, has_currency, possible_amounts

_NO_CENTS = "[.,:][-–—]+"  # Only money is written so: 1.299,-
_BARE_AMOUNT = re.compile(rf"{NUMBER}(?:{_NO_CENTS})?")
_SIGN_AS_MARK = re.compile(r"(?:^(\d[\d ]*?) ?€ ?|(?<![\d.,€])(\d+)€)(\d\d)(?![\d.,]| ?[€%])")  # 49€90
_WITH_UNKNOWN_SIGN = re.compile(
    rf"(?:[A-Z][a-z]?[./]+ ?|[A-Z]{{1,3}} ?(?=[\d, ]+\.\d\d$))?({NUMBER})"
    rf"(?:({_NO_CENTS})| ?[^\W\d]{{1,3}}\.[\w.]{{0,2}}| [A-Z][a-zA-Z])?"
)
NAMED_PRICE = "[class*=price i], [id*=price i], [itemprop=price]"
_CHOSEN = (
    "[aria-checked=true], [role=option][aria-selected=true], label:has(input[checked][type=radio]),"
    " input[checked][type=radio] + label"
)
_ROWS = ("tr", "label", "button", "a")
_COUNTRY = re.compile(r"\b(?:US|CA?|AU|NZ|HK|NT) $")  # As in "US $5".
_PLAIN_LABEL = r"\b(?:<price.label>|<price.qualifier>|<price.current_class>|<price.gross>)\b"
_MAX_LINES, _MAX_IN_LINE = 12, 6
_MAX_LABEL_LENGTH = 24
_MAX_NAMED_LEVELS = 4
_MAX_RUNS_IN_PRICE = 6
_FAR_FROM_BUTTON = 64
_MAX_OTHER_TEXT = 30
MAX_DISCOUNT = 5  # No list price is this many times the price.


@dataclass(slots=True, eq=False)
class ShownAmount:
    """An amount of money in sight."""

    index: int  # Of its text run.
    value: Decimal
    currency: str
    is_list_price: bool  # It is struck out, or labelled as a former or a recommended price.
    is_other: bool  # It is a saving, postage, an instalment or the like.
    is_alone: bool  # Its line has a word or two more at most.
    has_terms: bool  # Words that the lexicon lacks go with it, which may name a club or a trade-in.
    row: Node | None  # Of a table, or one of several choices.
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
        return offer.price == self.value and may_be_same(offer.currency, self.currency)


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
        amounts = [amount for line in self._lines for amount in islice(self._in(line), _MAX_IN_LINE)]
        amounts.sort(key=lambda amount: amount.index)
        beside = [
            [each for each in amounts if self._area.are_close(amount.index, each.index)] for amount in amounts
        ]
        for amount, others in zip(amounts, beside, strict=True):
            if amount.features["price_named_list"]:  # Such a class means it only while there is a sale.
                amount.is_list_price |= any(
                    each.may_be_price and each.value < amount.value for each in others
                )
        for amount, others in zip(amounts, beside, strict=True):
            amount.features |= _by_neighbours(amount, others)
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
        if found[2] or (is_long and re.sub(r"\D", "", found[1]) in self._stated_digits):
            return True
        node = self._area.node_at(index)
        small = takewhile(lambda each: each.size <= _MAX_RUNS_IN_PRICE, islice(node.lineage(), 3))
        return node.is_within(NAMED_PRICE) and any("price" in self._area.names_of(each) for each in small)

    def _in(self, line: ShownLine) -> Iterator[ShownAmount]:
        text, done = _SIGN_AS_MARK.sub(r"\1\2,\3€", line.text), 0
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
                amount = self._amount(line.index_at(digits[0]), value, currency, before, text[end:])
                amount.features["price_bare"] = not (currency or re.search(_NO_CENTS, text[start:end]))
                yield amount

    def _value(self, text: str, digits: str) -> Decimal | None:
        """`1.299` has two readings. It is a fraction if the data or the page's other prices say so."""
        readings = possible_amounts(text) or possible_amounts(digits)
        if len(readings) > 1 and readings[0] not in self._stated:
            cents = re.compile(rf"\d{re.escape(digits[-4])}\d\d(?![\d%])")
            is_stated = readings[1] in self._stated and digits[-4] == ","
            if is_stated or any(cents.search(line.text) for line in self._lines):
                return min(readings)
        return readings[0] if readings and 0 < readings[0] < MAX_PRICE else None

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
        is_choice = node.is_within(CHOICE)
        is_chosen = node.is_within(_CHOSEN)
        # The column with the price and the button may come before the one with the name.
        buttons = self._buttons()
        is_in_buy_box = bool(buttons) and max(index, *buttons) < area.name.start
        anchor = buttons[0] if is_in_buy_box else area.name.start
        headings = bisect_right(self._headings, index) - bisect_right(self._headings, anchor)
        if area.is_in_name(index):  # The dash of "Sofa - £50" is no minus.
            before = before.rstrip(" -")
        if is_on_button := says_buy(before) and node.is_within("button, a"):  # "Add to cart - £50"
            before = ""
        to_button = min((area.distance(index, each) for each in buttons), default=_FAR_FROM_BUTTON)
        to_name = area.distance(area.name.start, index)
        other_text = len(before) + len(after.partition(currency or "\n")[0])
        features = {
            "price_distance": log2(1 + (min(to_button, to_name) if is_in_buy_box else to_name)),
            "price_in_buy_box": is_in_buy_box and to_button < to_name,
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
            "price_in_choice": is_choice and not is_chosen,
            "price_in_chosen": is_chosen,
            "price_in_card": area.is_in_card(node),
            "price_on_button": is_on_button,
            "price_without_tax": _is_net(before, after),
            "price_named_other": not is_named_list and is_other_amount(names, "", ""),
            "price_named_list": is_named_list,
        }
        is_list = self._sales.is_struck(index) or is_list_price("", before)
        is_other = not is_list and (is_other_amount("", before, after) or is_rate(after))
        is_alone = other_text <= _MAX_LABEL_LENGTH / 2
        has_terms = not is_current and _has_terms(area.tree.text_runs[index].text)
        row = next((each for each in area.branch(node) if each.tag in _ROWS), None)
        return ShownAmount(index, value, currency, is_list, is_other, is_alone, has_terms, row, features)

    def _own_nodes(self, node: Node) -> list[Node]:
        """The elements that hold this amount and no other."""
        around = self._area.branch(node)[1:_MAX_NAMED_LEVELS]
        return [node, *takewhile(self._sales.holds_one_amount, around)]


def _is_net(before: str, after: str) -> bool:
    """Words between two amounts belong to the first, unless a colon ends them."""
    follows = lexicon.search(r"^\W{0,3}?\b<price.net>\b(?! ?:)|^ ?<price.net>\b", after.lower())
    return bool(follows or lexicon.search(r"(?:^\W*+(?<! )<price.net>|\b<price.net> ?:)\W*$", before.lower()))


def _has_terms(text: str) -> bool:
    """Whether a text has more to say than an amount and its label. One word may be any language's "from"."""
    for price in reversed(list(find_prices(text))):
        text = f"{text[: price.start]} {text[price.end :]}"
    return len(re.findall(r"[^\W\d]{3,}", lexicon.pattern(_PLAIN_LABEL).sub("", text.lower()))) > 1


def _by_neighbours(amount: ShownAmount, neighbours: list[ShownAmount]) -> Features:
    alike = [each for each in neighbours if may_be_same(each.currency, amount.currency)]
    listed = [each.value / amount.value for each in alike if each.is_list_price]
    plain = [each for each in alike if each.may_be_price]
    ratios = [each.value / amount.value for each in plain]
    # The lower of two is the price of a sale, unless it lacks tax, has terms or is in another row.
    reduced = [
        each.value / amount.value
        for each in plain
        if each.row is amount.row
        and each.has_terms <= amount.has_terms
        and not each.features["price_without_tax"]
    ]
    earlier = neighbours[: neighbours.index(amount)]
    return {
        "price_beside_list_price": any(1 < ratio < MAX_DISCOUNT for ratio in listed),
        "price_beside_lower": any(1 < ratio * MAX_DISCOUNT < MAX_DISCOUNT for ratio in reduced),
        "price_beside_far_higher": any(ratio >= MAX_DISCOUNT for ratio in ratios + listed),
        "price_with_terms": amount.has_terms
        and any(
            not each.has_terms and 1 < ratio < MAX_DISCOUNT for each, ratio in zip(plain, ratios, strict=True)
        ),
        "price_converted": any(each.may_be_price and each.is_alone and each not in alike for each in earlier),
    }
