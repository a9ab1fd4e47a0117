"""Conditions on a field's value: what it is, and how far it has moved since the last alert."""

from collections.abc import Callable, Iterable
from decimal import Decimal
from itertools import product
from typing import NamedTuple, TypeAlias

from sitesift.lexicon.values import possible_amounts
from sitesift.model.changes import Record
from sitesift.rules.text_conditions import folded
from sitesift.rules.verdicts import Condition, Facts, Verdict, any_of

Comparison: TypeAlias = Callable[[Decimal, Decimal], bool]


class Threshold(NamedTuple):
    """How far a value must move."""

    amount: Decimal
    percent: bool
    reached: Comparison


def values_of(record: Record, name: str) -> list[str]:
    """A field's values: one, many or none. Its name may be in another letter case."""
    if name not in record:
        name = next((key for key in record if field_key(key) == field_key(name)), name)
    value = record.get(name)
    return [text for text in ([value] if isinstance(value, str) else value or []) if text.strip()]


def field_key(name: str) -> str:
    return folded(name.replace("_", " "))


def compares(name: str, comparison: Comparison, limit: Decimal) -> Condition:
    def condition(facts: Facts) -> Verdict:
        values = values_of(facts.fields, name)
        if not values and values_of(facts.alerted_fields, name):
            return None  # It may be past the limit, where we can no longer see it.
        return any_of(
            _unanimous(comparison(number, limit) for number in possible_amounts(text)) for text in values
        )

    return condition


def equals(name: str, text: str) -> Condition:
    return lambda facts: folded(text) in map(folded, values_of(facts.fields, name) or [""])


def moves(name: str, direction: int, step: Threshold | None) -> Condition:
    """The condition that a field moved since the last alert: -1 for down, 1 for up and 0 for either."""

    def far_enough(old: Decimal, new: Decimal) -> bool:
        distance = (new - old) * direction if direction else abs(new - old)
        if step is None or distance <= 0:
            return distance > 0
        return step.reached(distance, abs(old) * step.amount / 100 if step.percent else step.amount)

    def condition(facts: Facts) -> Verdict:
        old, new = ("\n".join(values_of(record, name)) for record in (facts.alerted_fields, facts.fields))
        if old == new or not (direction or step):
            return old != new
        olds, news = possible_amounts(old), possible_amounts(new)
        # If both values are ambiguous, the page means them in the same way.
        pairs = zip(olds, news, strict=True) if len(olds) == len(news) else product(olds, news)
        return _unanimous(far_enough(*pair) for pair in pairs)

    return condition


def _unanimous(verdicts: Iterable[bool]) -> Verdict:
    """The verdict that every reading of a number gives, or else unknown."""
    distinct = set(verdicts)
    return distinct.pop() if len(distinct) == 1 else None
