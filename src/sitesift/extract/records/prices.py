"""Follow a list's prices through a sale, which only some of its records may have."""

from collections.abc import Iterable, Sequence

from sitesift.document.html.visibility import looks_struck
from sitesift.document.tree import Node, PageTree, ValueSpan
from sitesift.extract.records.columns import Column
from sitesift.extract.sales import PriceRole, Sales, is_amount
from sitesift.lexicon.values import find_prices, is_price

Reading = tuple[str, Node]  # A value, and the node that it was read from.


def role_of(tree: PageTree, examples: Iterable[tuple[Node, Reading]]) -> PriceRole | None:
    """What a field's examples, each with its record, say. None unless all are prices."""
    roles = []
    for record, (value, node) in examples:
        sales = Sales(tree, record)
        amount = sales.amount_of(value, node.start, node.end)
        if not amount or not (is_price(amount.span.value(tree)) or amount.value.as_tuple().exponent == -2):
            return None
        roles.append(sales.role_of(amount, value))
    if not roles:
        return None
    return PriceRole(roles[0].bare, all(role.struck for role in roles), any(role.on_sale for role in roles))


def guessed_role(tree: PageTree, column: Column, readings: Sequence[Reading]) -> PriceRole | None:
    """For a wrapper from before roles were stored. A column that is all struck out was meant to be."""
    if not (column.samples and all(map(is_price, column.samples)) and readings):
        return None
    sales = Sales(tree)
    struck = any(looks_struck(tag, " ".join(column.names)) for tag in column.path.split("/")) or all(
        sales.is_struck(index) for _, node in readings for index in range(node.start, node.end)
    )
    return PriceRole(bare=not any(any(find_prices(value)) for value, _ in readings), struck=struck)


def is_old_price(tree: PageTree, record: Node, read: Reading) -> bool:
    value, node = read
    amount = Sales(tree, record).amount_of(value, node.start, node.end)
    return amount is not None and amount.struck


def price_to_pay(tree: PageTree, record: Node, read: Reading | None, role: PriceRole) -> ValueSpan | None:
    """The record's price, if a sale has made what was `read` wrong, or has left nothing to read."""
    sales = Sales(tree, record)
    if read:
        value, node = read
        if is_amount(value) and not (role.on_sale or sales.has_struck(record.start, record.end)):
            return None
        amount = sales.amount_of(value, node.start, node.end)
        if amount and not (amount.struck or amount.is_other):
            return amount.spelled(role) if role.on_sale and is_price(value) == role.bare else None
        if price := sales.current_price(node.start, node.end):
            return price.spelled(role)
    price = sales.current_price(record.start, record.end)
    if role.on_sale and not price:
        price = sales.only_price(record.start, record.end)
    return price.spelled(role) if price else None
