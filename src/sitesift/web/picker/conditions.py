"""Turn the choices made beside picked values into a rule."""

from collections.abc import Sequence
from typing import NamedTuple

from sitesift.errors import InputError
from sitesift.lexicon.values import parse_price
from sitesift.rules.parser import quote
from sitesift.web.picker.picking import MEANINGFUL_NAMES

_VERBS = {"drops": "drops", "rises": "rises", "below": "<", "above": ">"}


class AlertCondition(NamedTuple):
    """When a value should alert."""

    name: str
    alert: str  # "drops", "rises", "below" or "above". Anything else means at every change.
    limit: str


def rule_for(conditions: Sequence[AlertCondition]) -> str | None:
    """The rule for these conditions, or None if every change should alert."""
    if not any(condition.alert in _VERBS for condition in conditions):
        return None
    return " or ".join(map(_clause, conditions))


def _clause(condition: AlertCondition) -> str:
    subject = condition.name if MEANINGFUL_NAMES.fullmatch(condition.name) else quote(condition.name)
    if condition.alert not in ("below", "above"):
        return f"{subject} {_VERBS.get(condition.alert, 'changes')}"
    if (limit := parse_price(condition.limit)) is None:
        raise InputError(
            f"the limit for {condition.name} is {condition.limit!r}: "
            "give a plain number, such as 1299 or 19.99"
        )
    return f"{subject} {_VERBS[condition.alert]} {limit.amount:f}"
