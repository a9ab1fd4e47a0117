"""In a sale two prices stand together, and often only a style page says which is struck out."""

import re
from collections.abc import Iterator
from decimal import Decimal

from sitesift import lexicon
from sitesift.document.tree import common_ancestor
from sitesift.extract.fields.contexts import Context
from sitesift.lexicon.values import is_price, parse_price

# A sale takes off less than this share. A far smaller amount beside a price is postage or an instalment.
_MAX_REDUCTION = Decimal("0.75")
_MAX_SEGMENTS_AROUND = 8


def in_the_same_role(old: Context, new: Context) -> Context:
    """`new`, or the price beside it: the lower of the two, unless `old` is the higher of two."""
    pair = sale_pair(new)
    if not pair:
        return new
    old_pair = sale_pair(old)
    return pair[1] if old_pair and old is old_pair[1] else pair[0]


def sale_pair(context: Context) -> tuple[Context, Context] | None:
    """The lower and the higher price, if this is one of two that stand together with no words between."""
    if (amount := _amount(context)) is None:
        return None
    others = [(other, price) for other in _beside(context) if (price := _amount(other))]
    if len(others) != 1:
        return None
    ((other, price),) = others
    low, high = sorted((amount, price))
    if not high * (1 - _MAX_REDUCTION) < low < high:
        return None
    return (context, other) if amount == low else (other, context)


def _amount(context: Context) -> Decimal | None:
    text = lexicon.pattern("^<price.qualifier>:? ", re.IGNORECASE).sub("", context.text)
    price = parse_price(text) if is_price(text) else None
    return price.amount if price else None


def _beside(context: Context) -> Iterator[Context]:
    page, hidden = context.page, context.page.tree.hidden
    for step in (-1, 1):
        for other in map(page.context_at, page.worded(context.index, step, 1)):
            node = common_ancestor(context.node, other.node)
            is_near = node.end - node.start <= _MAX_SEGMENTS_AROUND and node.tag not in ("tr", "ul", "tbody")
            if is_near and not node.is_data and (other.index in hidden) == (context.index in hidden):
                yield other
