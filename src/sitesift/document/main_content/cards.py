"""Find cards: like siblings, each a few blocks long. A card is the range of its blocks."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence

from sitesift.document.main_content.layout import PRICED, Layout, totals
from sitesift.document.main_content.weights import ContentWeights as Weights

SEVERAL = 3
MAX_PRICED_CARD = 32  # Blocks.
_MAX_PRICE_LINE = 100  # Characters.


def partly_kept_cards(layout: Layout, is_main: Sequence[bool]) -> Iterator[range]:
    """Those of the lists in which many cards have a block that is kept."""
    kept = totals(is_main)
    mixed = {at for at, (start, stop) in layout.spans.items() if 1 < kept[stop] - kept[start] < stop - start}
    for siblings in _like_children(layout, mixed):
        cards = [card for card in siblings if len(card) <= MAX_PRICED_CARD]
        with_kept = sum(_has_any(kept, card) for card in cards)
        if len(cards) >= SEVERAL and with_kept >= Weights.like_cards * len(cards):
            yield from cards


def priced_cards(layout: Layout) -> Iterator[range]:
    """Those of the lists in which most cards have a link and a price."""
    links = totals(layout.is_link)
    prices = totals(len(text) <= _MAX_PRICE_LINE and bool(PRICED.search(text)) for text in layout.texts)
    lists = {at for at, (start, stop) in layout.spans.items() if prices[stop] - prices[start] >= SEVERAL}
    for siblings in _like_children(layout, lists):
        cards = [card for card in siblings if len(card) <= MAX_PRICED_CARD and layout.title not in card]
        offers = sum(_has_any(prices, card) and _has_any(links, card) for card in cards)
        if offers >= max(SEVERAL, Weights.like_cards * len(siblings)):
            yield from cards


def _like_children(layout: Layout, parents: Container[int]) -> Iterable[list[range]]:
    """The children of these elements, in groups that have the same tag and first name."""
    lists = defaultdict(list)
    for element, naming in layout.namings.items():
        if (parent := layout.outline.parents[element]) in parents:
            lists[parent, naming.words[:2]].append(range(*layout.spans[element]))
    return lists.values()


def _has_any(running: Sequence[float], card: range) -> bool:
    return running[card.stop] > running[card.start]
