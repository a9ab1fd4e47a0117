"""Spell a watch's fields for people. To programs, a price and its currency are two fields."""

from collections.abc import Iterator
from typing import NamedTuple

from sitesift.diffing.records import value_text
from sitesift.model.changes import Record, has_offer, is_bare_price


class FieldMovement(NamedTuple):
    name: str
    was: str
    now: str
    is_comparable: bool = True  # Prices in two currencies are not.


def displayed_fields(fields: Record) -> Record:
    """With the currency as a part of the price."""
    if not has_offer(fields):
        return fields
    price, currency = fields["price"], fields["currency"]
    merged = {**fields, "price": f"{price} {currency}" if is_bare_price(price) and currency else price}
    del merged["currency"]
    return merged


def field_movements(old: Record, new: Record) -> Iterator[FieldMovement]:
    """Each field that had another value. A price has its currency once, unless that is what changed."""
    before, after = displayed_fields(old), displayed_fields(new)
    currencies = {record.get("currency") for record in (old, new) if has_offer(record)} - {None}
    for name in (name for name in after if name in before):
        if name == "price" and len(currencies) > 1:
            yield FieldMovement(name, value_text(before[name]), value_text(after[name]), is_comparable=False)
        elif old[name] != new[name]:
            yield FieldMovement(
                name, value_text(old[name] if new[name] else before[name]), value_text(after[name])
            )
