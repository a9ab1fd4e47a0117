"""What a page shows of its product's stock: in words, and by its buy button."""

import re
from collections.abc import Iterator
from itertools import islice
from math import log2
from typing import NamedTuple

from sitesift import lexicon
from sitesift.document.tree import Node
from sitesift.extract.products.area import CHOICE, ProductArea, alike_beside
from sitesift.extract.products.stock import MAX_BUTTON_LENGTH, UNAVAILABLE, Stock, find_stock_phrase, says_buy
from sitesift.extract.products.weights import Features, ProductWeights, weigh
from sitesift.lexicon.folding import lowered

_MAX_STATEMENT_LENGTH = 100
_MAX_SIZE_LENGTH = 8
_MAX_DISTANCE = 90  # From the price.
_ELSEWHERE = r"\b<stock.elsewhere>"
_DISABLED = "[disabled], [aria-disabled=true], .disabled, button[class*=-disabled]"
_CHOICE_NAME = re.compile(r"\b(?:sizes?|swatch\w*|options?|colou?rs?|legend|tooltip)\b")


class BuyButton(NamedTuple):
    at: int  # The index of its text run, or of the one after it.
    is_enabled: bool


class StockStatement(NamedTuple):
    """Words in sight that give a stock state."""

    stock: Stock
    features: Features

    @property
    def score(self) -> float:
        return weigh(self.features)


def buy_buttons(area: ProductArea) -> list[BuyButton]:
    """The product's own, the nearest to its name first."""
    if not area.near:
        return []
    found = [(index, area.node_at(index)) for index, text in area.near if says_buy(text)]
    for node in area.tree.select("input[type=submit], input[type=image], input[type=button]"):
        label = node.attribute("alt") or node.attribute("value") or ""
        if says_buy(label) and not any(each.looks_hidden for each in area.branch(node)):
            found.append((node.start, node))
    buttons = [BuyButton(index, not node.is_within(_DISABLED)) for index, node in found if area.is_own(node)]
    return sorted(buttons, key=lambda button: area.distance(area.name.start, button.at))


def stock_statements(area: ProductArea, price_at: int) -> Iterator[StockStatement]:
    for index, text in area.around(price_at, _MAX_DISTANCE):
        phrase = find_stock_phrase(text) if len(text) <= _MAX_STATEMENT_LENGTH else None
        if not phrase or not area.is_own(node := area.node_at(index)):
            continue
        line = lowered(area.line_at(index).text)
        if "?" in text or lexicon.search(_ELSEWHERE, line) or _is_no_state(phrase.stock, lowered(text), line):
            continue
        names = " ".join(map(area.names_of, islice(area.branch(node), 3)))
        features = {
            "stock_words": 1.0,
            "stock_distance": log2(
                1 + min(area.distance(start, index) for start in (price_at, area.name.start))
            ),
            "stock_in_sentence": 1 - phrase.length / len(text),
            "stock_named": "stock" in names or "availab" in names,
            "stock_in_button": node.is_within("button"),
            "stock_in_link": node.is_within("a[href]"),
            "stock_of_choice": _is_choice(node, names) or _is_in_row_of_sizes(area, node),
            "stock_of_branch": _follows_a_branch(area, index),
            "stock_as_condition": _is_condition(line),
            "stock_in_name": area.is_in_name(index) and phrase.length < len(text),
        }
        is_denied = phrase.stock is Stock.IN and _is_denied(area, index)
        yield StockStatement(Stock.OUT if is_denied else phrase.stock, features)


def _is_condition(line: str) -> bool:
    return bool(lexicon.search(r"\b<stock.condition>\b", line))


def _is_no_state(stock: Stock, text: str, line: str) -> bool:
    """As in "tell me when it is in stock", and "6,881 sold"."""
    if stock is Stock.IN:
        return _is_condition(line)
    return " " not in text and bool(re.fullmatch(rf"(?:.*[/·|] )?\d[\d., ]*\+? {re.escape(text)}", line))


def _follows_a_branch(area: ProductArea, index: int) -> bool:
    """Whether the words may stand under a heading such as "Pick up in store"."""
    if (before := area.neighbour(index, -1)) is None:
        return False
    text = area.tree.text_runs[before].text
    is_short = len(text) <= MAX_BUTTON_LENGTH and not re.search(r"\d", text)
    return (
        is_short
        and bool(lexicon.search(_ELSEWHERE, lowered(text)))
        and not area.node_at(before).is_within("a, button")
    )


def _is_denied(area: ProductArea, index: int) -> bool:
    """As in "In stock: no", which may be two cells of a table."""
    _, colon, answer = area.tree.text_runs[index].text.partition(":")
    is_label = colon or area.node_at(index).is_within("th, td, dt")
    if is_label and not answer and (following := area.neighbour(index, 1)):
        answer = area.tree.text_runs[following].text
    return bool(lexicon.pattern(r" ?(?:0|<stock.denial>)\W*").fullmatch(answer.lower()))


def _is_choice(node: Node, names: str) -> bool:
    """Whether it is about one size or colour."""
    return node.is_within(CHOICE) or bool(_CHOICE_NAME.search(names))


def _is_in_row_of_sizes(area: ProductArea, node: Node) -> bool:
    """As in "S sold out", beside "M", where no class tells."""

    def is_size(item: Node) -> bool:
        text = area.tree.text_of(item) if 0 < item.size <= 3 else ""
        length = phrase.length if (phrase := find_stock_phrase(text)) else 0
        return length < len(text.strip(".!")) <= length + _MAX_SIZE_LENGTH and ":" not in text

    item = next((each for each in islice(area.branch(node), 3) if each.tag in ("li", "button")), None)
    return item is not None and is_size(item) and any(map(is_size, alike_beside(item)))


def mentions_sold_out(area: ProductArea) -> bool:
    """Whether such words stand near the name at all, even if hidden, or about one size."""
    start, end = area.name.start, max((index for index, _ in area.near), default=0)
    texts = (
        each.text for each in area.tree.text_runs[start : end + 1] if len(each.text) <= _MAX_STATEMENT_LENGTH
    )
    return any(phrase and phrase.stock in UNAVAILABLE for phrase in map(find_stock_phrase, texts))


def decide_stock(
    stated: Stock | None, statements: list[StockStatement], buttons: list[BuyButton]
) -> Stock | None:
    """Data goes stale, and pages hold words that a style sheet hides. So those two and the button vote."""
    votes: dict[Stock, float] = {}
    for statement in statements:
        if statement.score > votes.get(statement.stock, 0):
            votes[statement.stock] = statement.score
    if stated:
        votes[stated] = votes.get(stated, 0) + ProductWeights.stock_stated
    can_buy = any(button.is_enabled for button in buttons)
    if can_buy:
        votes.setdefault(Stock.IN, 0)
    for stock in votes:
        if can_buy and stock not in UNAVAILABLE:
            votes[stock] += ProductWeights.stock_button_enabled
        elif buttons and not can_buy and stock in UNAVAILABLE:
            votes[stock] += ProductWeights.stock_button_disabled
    return max(votes, key=votes.__getitem__, default=None)
