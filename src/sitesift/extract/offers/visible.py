"""The offer that a page shows to people: the likeliest price near the product's name, and its stock."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from itertools import islice
from math import inf, log2
from operator import itemgetter

import turbohtml
from turbohtml import Element

from sitesift.extract.offers.lines import Line, visible_lines
from sitesift.extract.offers.stock import BUY, Offer, Stock, stock_worded
from sitesift.lexicon.values import parse_price

_CODE = "USD|EUR|GBP|CHF|CAD|AUD|NZD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|RON|TRY|INR|JPY|CNY|BRL|MXN|ZAR|AED"
_SIGN = rf"(?:[A-Z]{{0,2}}[$€£¥￥₹₽₴₺₩₪₫฿]|\b(?:{_CODE})\b)"
_AMOUNT = r"(?:\d{1,3}(?:[ '’]\d{3})+|\d+)(?:[.,]\d+)*"
_PRICE = re.compile(
    rf"(?:{_SIGN}|\b(?:kr|Rs|Rp|Fr)\b\.?) ?(?P<after>{_AMOUNT})"
    rf"|(?<![\d.,])(?P<before>{_AMOUNT})(?:[.,][-–])? ?"
    rf"(?:{_SIGN}(?!\d)|(?:kr|zł|Kč|Ft|lei|TL|руб|грн|[Ee]uros?)\b|[円元원])"
)
# What stands just before or after an amount that is not the price.
_OTHER_BEFORE = re.compile(
    r"(?:\b(?:was|save|savings?|list|retail|rrp|msrp|originally|original|compare|previous|lowest|shipping"
    r"|delivery|postage|over|above|under|spend|subtotal|total|cart|basket|used|refurbished"
    r"|club|members?|warranty|worth|payments of|deposit|coupon|voucher"
    r"|uvp|statt|sparen|versand\w*|warenkorb|au lieu de|économisez|livraison"
    r"|dès|antes|ahorra|env[ií]o|frete|risparmi|spedizione|adviesprijs|verzend\w*|dostawa|доставка)\b"
    r"|\d ?x(?: de)?|原价|原價|定価|送料)(?: price| at| costs?| from| prix)?\W*$|(?:^|\s)[-+−] ?$",
    re.IGNORECASE,
)
_OTHER_AFTER = re.compile(
    r" ?(?:(?:/ ?|(?:per|a|pro|par|al|por) )(?:month|mo|mth|week|wk|monat|mois|mes|mese|mês|мес|月)\b|off\b"
    r"|(?:/ ?|per |pro |par )\d* ?(?:kg|g|ml|l|litre|liter|oz|fl|lb|count)\b"
    r"|monthly|mtl|(?:for )?(?:shipping|delivery|postage)\b(?! incl)|versand|rabatt|cashback|or more"
    r"|[mb]illion)",
    re.IGNORECASE,
)
_PRICE_LABEL = re.compile(
    r"(?:price|now|preis|prix|precio|preço|prezzo|prijs|cena|цена|fiyat|pris|价|価格)\W*$", re.I
)
# Class names and ids, of the amount's own elements and of the regions around it.
_PRICE_NAME = re.compile(r"price|preis|prix|precio|prezzo|prijs|amount")
_CURRENT_NAME = re.compile(r"\b(?:sale|special|current|final|now|our|main|large|actual|offer)\b")
_OTHER_NAME = re.compile(
    r"\b(?:old|was|compare|rrp|msrp|uvp|original|previous|before|crossed|unit|save|savings?|shipping|delivery"
    r"|instal+ments?|monthly|club|member)\b|strike|line.through|list.?price|old.?price"
)
_OTHER_REGION = re.compile(
    r"related|recommend|similar|up.?sell|cross.?sell|carousel|accessor|recently|also|mini.?(?:cart|basket)|sponsored"
    r"|(?<!to.)(?:cart|basket).(?:total|drawer|summary|preview)"
)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z])|_")

_LONGEST_LINE = 160  # An amount or a stock word in a longer line is part of a description.
_LONGEST_CARD = 300
_LONGEST_LABEL = 40
_STOCK_REACH = 60  # Lines from the price.
# What an unlabelled amount scores 2 lines below the name, and 30 lines below.
_MIN_SCORE, _MIN_SCORE_IN_A_SHOP = -1.6, -5.0


class Storefront:
    """What the visible page says."""

    def __init__(self, tree: turbohtml.Document) -> None:
        self._lines = visible_lines(tree)
        self._name_at = _index_of_name(tree, self._lines)
        name = self._lines[self._name_at].elements[0] if self._lines else None
        self._around_name = set(name.ancestors) if name else set()
        self._is_elsewhere = cache(self._is_other_region)
        self._own = {
            index: line
            for index, line in enumerate(self._lines)
            if len(line.text) <= _LONGEST_LINE and not self._is_of_another(line.elements[0])
        }

    def offer(self) -> Offer:
        nothing = (-inf, self._name_at, None)
        score, price_at, amount = max(self._scored_amounts(), key=itemgetter(0), default=nothing)
        stated = self._stated_stock(price_at, longest=_LONGEST_LINE if amount else _LONGEST_LABEL)
        buttons = [line.elements[0] for line in self._own.values() if BUY.search(line.text.lower())]
        # Any page may name an amount. Only a shop's is trusted when it is unlabelled or far from the name.
        if score < (_MIN_SCORE_IN_A_SHOP if stated or buttons else _MIN_SCORE):
            return Offer(None, stated)
        can_buy = bool(buttons) and not buttons[0].closest("[disabled], [aria-disabled=true], .disabled")
        return Offer(amount, stated or (Stock.IN if can_buy else None))

    def _stated_stock(self, price_at: int, longest: int) -> Stock | None:
        """The word on it nearest to the price. One on a choice of size or colour is not the product's."""
        for index in sorted(self._own, key=lambda index: _distance(price_at, index)):
            line = self._own[index]
            if _distance(price_at, index) > _STOCK_REACH:
                break
            if (
                len(line.text) > longest
                or "?" in line.text
                or line.elements[0].closest("label, [role=option]")
            ):
                continue
            if stock := stock_worded(line.text[: 2 * _LONGEST_LABEL]):
                return stock
        return None

    def _scored_amounts(self) -> Iterator[tuple[float, int, Decimal | None]]:
        for index, line in self._own.items():
            done = 0
            for match in _PRICE.finditer(line.text):
                before = line.text[done : match.start()] if match.start() else self._label_above(index)
                done = match.end()
                element, price = line.element_at(match.start(match.lastgroup or 0)), parse_price(match[0])
                if (
                    price
                    and price.amount > 0
                    and not self._is_other_amount(element, before, line.text[done:])
                ):
                    yield (
                        self._score(index, element, before, len(line.text) - len(match[0])),
                        index,
                        price.amount,
                    )

    def _label_above(self, index: int) -> str:
        above = self._lines[index - 1].text if index and index - 1 != self._name_at else ""
        return above if len(above) <= _LONGEST_LABEL / 2 and not _PRICE.search(above) else ""

    def _is_other_amount(self, element: Element, before: str, after: str) -> bool:
        return bool(
            _OTHER_BEFORE.search(before)
            or _OTHER_AFTER.match(after)
            or element.closest("del, s, strike, [style*=line-through]")
            or _OTHER_NAME.search(self._own_names(element))
        )

    def _score(self, index: int, element: Element, before: str, other_text: int) -> float:
        """Each point is worth halving the distance from the name."""
        names = self._own_names(element)
        is_named = bool(_PRICE_NAME.search(names) or _PRICE_LABEL.search(before))
        return (
            -log2(1 + _distance(self._name_at, index))
            + 2.5 * is_named
            + 1.5 * bool(_CURRENT_NAME.search(names) or element.closest("ins"))
            - 1.0 * ("regular" in f"{names} {before.lower()}")
            - 2.0 * (other_text > 30 and not is_named)
            - 3.0 * bool(element.closest("a[href]"))
        )

    def _own_names(self, element: Element) -> str:
        """The names of the elements that hold this amount and no other."""
        parts = [element, *(part for part in islice(element.ancestors, 3) if part not in self._around_name)]
        own = (
            part for part in parts if part == element or len(_PRICE.findall(part.text[:_LONGEST_CARD])) <= 1
        )
        return " ".join(_names(part) for part in own if isinstance(part, Element))

    def _is_of_another(self, element: Element) -> bool:
        part: object = element
        while isinstance(part, Element) and part not in self._around_name:
            if self._is_elsewhere(part):
                return True
            part = part.parent
        return False

    def _is_other_region(self, part: Element) -> bool:
        """The site's frame, a shelf of other products, or one of a row of cards that link to them."""
        if part.tag in ("nav", "footer") or _OTHER_REGION.search(_names(part)):
            return True
        if part.tag == "header":
            return not part.closest("main, article, section")
        neighbours = (next(_elements(side), None) for side in (part.next_siblings, part.previous_siblings))
        return _is_card(part) and any(
            other and other.tag == part.tag and _is_card(other) for other in neighbours
        )


def _distance(start: int, end: int) -> int:
    """In lines. What belongs to something mostly comes after it."""
    return end - start if end >= start else 4 * (start - end)


def _is_card(part: Element) -> bool:
    link = part if part.tag == "a" else part.select_one("a[href]:not([href^='#'])")
    if not link or not (part.select_one("img, h2, h3, h4") or part.tag == "li"):
        return False
    text = " ".join(part.text.split())
    return len(text) <= _LONGEST_CARD and bool(_PRICE.search(text))


def _elements(nodes: Iterator[turbohtml.Node]) -> Iterator[Element]:
    return (node for node in nodes if isinstance(node, Element))


def _names(element: Element) -> str:
    names = (element.attr(name) or "" for name in ("class", "id", "itemprop", "data-testid", "data-test"))
    return _WORD_BREAK.sub("-", " ".join(names)).lower()


def _index_of_name(tree: turbohtml.Document, lines: list[Line]) -> int:
    """The line that names the product: a heading, if one has the title's words, or any line that has."""
    title = tree.select_one("title")
    title_words = set(re.findall(r"\w+", title.text.lower() if title else ""))

    def likeness(index: int) -> float:
        words = set(re.findall(r"\w+", lines[index].text.lower()))
        element = lines[index].elements[0]
        shared = len(words & title_words) / len(words | title_words) if words else 0
        is_link = element.closest("a[href], nav")
        return (
            shared
            + 0.6 * bool(element.closest("h1"))
            + 0.2 * bool(element.closest("h2"))
            - 0.5 * bool(is_link)
        )

    return max(range(len(lines)), key=likeness, default=0)
