"""The offer that a page shows to people: the likeliest price near the product's name, and its stock."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from itertools import islice, pairwise, takewhile
from math import inf, log2
from operator import itemgetter

from sitesift import lexicon
from sitesift.document.dom import Dom, Element
from sitesift.document.html.regions import FRAME_TAGS, OTHER_ITEMS
from sitesift.document.html.visibility import MAY_LOOK_HIDDEN, STRUCK_OUT, hyphenated, looks_struck
from sitesift.document.tree import BREAK, Node, PageTree, text_runs_in
from sitesift.extract.products.stock import Offer, Stock, stock_in_words
from sitesift.extract.sales import Sales, is_other_amount, is_rate
from sitesift.extract.shapes import jaccard
from sitesift.lexicon.values import find_prices

# Classes and ids, of the amount's own elements and of the regions around it.
_CURRENT_NAME = r"\b<price.current_class>\b"
_OTHER_REGION = re.compile(
    rf"{OTHER_ITEMS}|up.?sell|cross.?sell|accessor|recently|also|sponsored"
    r"|mini.?(?:cart|basket)|(?<!to.)(?:cart|basket).(?:total|drawer|summary|preview)"
)
_MAY_LOOK_STRUCK = f"{STRUCK_OUT}, [class*=old i], [class*=was i], [class*=strik i], [class*=through i]"
_CONTROLS = "select, textarea, dialog"  # Their text is about something that has not been chosen or opened.

_MAX_LINE_LENGTH = 160  # An amount or a stock word in a longer line is part of a description.
_MAX_CARD_LENGTH = 300
_MAX_LABEL_LENGTH = 40
_MAX_STOCK_DISTANCE = 60  # Lines from the price.
# What an unlabelled amount scores 2 lines below the name, and 30 lines below.
_MIN_SCORE, _MIN_SCORE_IN_A_SHOP = -1.6, -5.0


def shown_offer(tree: PageTree) -> Offer:
    lines = _lines(tree)
    return _OfferFinder(tree, lines).offer() if lines else Offer()


def may_be_struck(dom: Dom, price: Decimal) -> bool:
    """A quick test, which spares most pages their tree: whether the price's last digits look struck out."""
    digits = str(int(price))[-3:]  # No separator of thousands parts these.
    return any(digits in element.text and _looks_struck(element) for element in dom.select(_MAY_LOOK_STRUCK))


def sale_price(tree: PageTree, stated: Decimal) -> Decimal | None:
    """The price that the page shows, if that replaces the `stated` one, which is only shown struck out."""
    if (shown := shown_offer(tree).price) in (None, stated):
        return None
    sales = Sales(tree)
    olds = [each for each in sales.amounts(0, len(tree.text_runs)) if each.value == stated]
    if not all(each.struck or each.is_other for each in olds):
        return None
    return shown if any(new and new.value == shown for new in map(sales.new_price, olds)) else None


def _looks_struck(element: Element) -> bool:
    return element.closest(STRUCK_OUT) is not None or looks_struck(element.tag, element.attr("class") or "")


@dataclass(slots=True)
class _JoinedText:
    """The text runs of one line as one text, in which a price that spans elements is whole."""

    text: str = ""
    starts: list[int] = field(default_factory=list)
    nodes: list[Node] = field(default_factory=list)

    def node_at(self, offset: int) -> Node:
        return self.nodes[bisect_right(self.starts, offset) - 1]

    def add(self, text: str, node: Node) -> None:
        self.text += self._separator(text) if self.text else ""
        self.starts.append(len(self.text))
        self.nodes.append(node)
        self.text += text

    def _separator(self, text: str) -> str:
        """Shops set the cents in an element of their own, often with no decimal mark."""
        end = self.text[-2:]
        if end[-1].isdigit() and re.fullmatch(r"\d\d ?\D{0,3}", text):
            has_cents = re.search(r"[.,]\d\d$", self.text[-3:])
            return " " if has_cents else "," if self.text[-4:-3] == "." else "."
        if re.fullmatch(r"\d[.,]", end) and text[0].isdigit():
            return ""
        return "" if end[-1].isdigit() and text[0] in ".," else " "


def _lines(tree: PageTree) -> list[_JoinedText]:
    """The lines that are in sight, and the labels of `input` buttons, in document order."""
    unseen = {*tree.select(_CONTROLS), *(node for node in tree.select(MAY_LOOK_HIDDEN) if node.looks_hidden)}
    lines: list[tuple[int, _JoinedText]] = []
    for button in tree.select("input[type=submit], input[type=image]"):
        label = button.attribute("alt") or button.attribute("value")
        if label and unseen.isdisjoint(button.lineage()):
            lines.append((button.start, _JoinedText(label, [0], [button])))
    line = None
    for index in sorted(text_runs_in(tree.select("body")) - text_runs_in(unseen)):
        text_run = tree.text_runs[index]
        if line is None or text_run.gap == BREAK or _block_of(text_run.node) is not _block_of(line.nodes[-1]):
            lines.append((index, line := _JoinedText()))
        line.add(text_run.text, text_run.node)
    return [line for _, line in sorted(lines, key=itemgetter(0))]


def _block_of(node: Node) -> Node:
    """The innermost block around a node. A `label` counts as one, since it is about one choice."""
    return next(each for each in node.lineage() if each.tag == "label" or not each.is_inline)


class _OfferFinder:
    """Scores the amounts and the stock words of a page by their labels and their distance from the name."""

    def __init__(self, tree: PageTree, lines: list[_JoinedText]) -> None:
        self._tree, self._lines = tree, lines
        self._name_at = _index_of_name(tree, lines)
        self._around_name = set(islice(lines[self._name_at].nodes[0].lineage(), 1, None))
        self._is_other_region = cache(self._judge_region)
        self._cards_in = cache(self._find_cards)
        self._own = {  # The lines that may be about the product.
            index: line
            for index, line in enumerate(lines)
            if len(line.text) <= _MAX_LINE_LENGTH
            and not any(map(self._is_other_region, self._up_to_the_name(line.nodes[0])))
        }

    def offer(self) -> Offer:
        nothing = (-inf, self._name_at, None)
        score, price_at, amount = max(self._scored_amounts(), key=itemgetter(0), default=nothing)
        stated = self._stated_stock(price_at, _MAX_LINE_LENGTH if amount else _MAX_LABEL_LENGTH)
        buy = lexicon.pattern("<stock.buy>")
        button = next((line.nodes[0] for line in self._own.values() if buy.search(line.text.lower())), None)
        # Any page may name an amount. Only a shop's is trusted when it is unlabelled or far from the name.
        if score < (_MIN_SCORE_IN_A_SHOP if stated or button else _MIN_SCORE):
            return Offer(None, stated)
        can_buy = button and not button.is_within("[disabled], [aria-disabled=true], .disabled")
        return Offer(amount, stated or (Stock.IN if can_buy else None))

    def _stated_stock(self, price_at: int, max_length: int) -> Stock | None:
        """The stock state nearest to the price. That of one size or colour is not the product's."""
        for index in sorted(self._own, key=lambda index: _distance(price_at, index)):
            text, node = self._own[index].text, self._own[index].nodes[0]
            if _distance(price_at, index) > _MAX_STOCK_DISTANCE:
                break
            if len(text) > max_length or "?" in text or node.is_within("label, [role=option]"):
                continue
            if stock := stock_in_words(text[: 2 * _MAX_LABEL_LENGTH]):
                return stock
        return None

    def _scored_amounts(self) -> Iterator[tuple[float, int, Decimal | None]]:
        for index, line in self._own.items():
            done = 0
            for start, end, digits, price in find_prices(line.text):
                before = line.text[done:start] if start else self._label_above(index)
                node, done = line.node_at(digits[0]), end
                if price and price.amount > 0 and not self._is_other_amount(node, before, line.text[end:]):
                    yield self._score(index, node, before, len(line.text) - end + start), index, price.amount

    def _label_above(self, index: int) -> str:
        above = self._lines[index - 1].text if index and index - 1 != self._name_at else ""
        return above if len(above) <= _MAX_LABEL_LENGTH / 2 and not any(find_prices(above)) else ""

    def _is_other_amount(self, node: Node, before: str, after: str) -> bool:
        names = self._own_names(node)
        # A class such as `has-old-price` may stand on what holds both prices.
        is_struck = node.is_within(STRUCK_OUT) or (
            looks_struck(node.tag, names) and not node.contains(STRUCK_OUT)
        )
        return is_struck or is_other_amount(names, before, after) or is_rate(after)

    def _score(self, index: int, node: Node, before: str, other_text: int) -> float:
        """How likely an amount is to be the price. Doubling its distance from the name costs one point."""
        names = self._own_names(node)
        is_named = bool(
            lexicon.pattern("<price.class_name>").search(names)
            or lexicon.pattern(r"<price.label>\W*$", re.IGNORECASE).search(before)
        )
        return (
            -log2(1 + _distance(self._name_at, index))
            + 2.5 * is_named
            + 1.5 * bool(lexicon.pattern(_CURRENT_NAME).search(names) or node.is_within("ins"))
            - 1.0 * bool(lexicon.pattern("<price.regular>").search(f"{names} {before.lower()}"))
            - 2.0 * (other_text > 30 and not is_named)
            - 3.0 * node.is_within("a[href]")
        )

    def _own_names(self, node: Node) -> str:
        """The classes and ids of the elements that hold this amount and no other."""
        around = list(islice(self._up_to_the_name(node), 1, 4))
        own = (each for each in around if len(list(find_prices(self._opening(each)[:_MAX_CARD_LENGTH]))) <= 1)
        return " ".join(map(_names, (node, *own)))

    def _up_to_the_name(self, node: Node) -> Iterator[Node]:
        """The node's lineage, short of the first ancestor that also holds the product's name."""
        return takewhile(lambda each: each not in self._around_name, node.lineage())

    def _opening(self, node: Node) -> str:
        """All of the node's text if it could be a card, and else enough to show that it is too long."""
        return self._tree.text(node.start, min(node.end, node.start + _MAX_CARD_LENGTH + 1))

    def _judge_region(self, node: Node) -> bool:
        """Whether it is the site's frame, a list of other products, or a card that links to one."""
        if node.tag in FRAME_TAGS or _OTHER_REGION.search(_names(node)):
            return True
        if node.tag == "header":
            return not node.is_within("main, article, section")
        return self._is_card(node) and node.parent is not None and node in self._cards_in(node.parent)

    def _find_cards(self, parent: Node) -> set[Node]:
        """The children that are cards, and stand next to another of their kind."""
        pairs = (pair for pair in pairwise(parent.children) if pair[0].tag == pair[1].tag)
        return {card for pair in pairs if all(map(self._is_card, pair)) for card in pair}

    def _is_card(self, node: Node) -> bool:
        has_link = node.tag == "a" or node.contains("a[href]:not([href^='#'])")
        if not has_link or not (node.tag == "li" or node.contains("img, h2, h3, h4")):
            return False
        return len(text := self._opening(node)) <= _MAX_CARD_LENGTH and any(find_prices(text))


def _distance(start: int, end: int) -> int:
    """In lines. Going up counts more, since what belongs to something mostly comes after it."""
    return end - start if end >= start else 4 * (start - end)


def _names(node: Node) -> str:
    attributes = ("class", "id", "itemprop", "data-testid", "data-test")
    return hyphenated(" ".join(filter(None, map(node.attribute, attributes))))


def _index_of_name(tree: PageTree, lines: list[_JoinedText]) -> int:
    """The line that names the product: a heading, if one has the title's words, or any line that has."""
    title_words = set(re.findall(r"\w+", "".join(map(tree.text_of, tree.select("title")[:1])).lower()))

    def score(index: int) -> float:
        words, node = set(re.findall(r"\w+", lines[index].text.lower())), lines[index].nodes[0]
        heading = 0.6 * node.is_within("h1") + 0.2 * node.is_within("h2")
        return jaccard(words, title_words) + heading - 0.5 * node.is_within("a[href], nav")

    return max(range(len(lines)), key=score)
