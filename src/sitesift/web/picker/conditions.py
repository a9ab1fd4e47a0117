"""Turn the choices made beside picked values into a rule."""

from collections.abc import Sequence
from typing import NamedTuple

from sitesift.errors import InputError
from sitesift.lexicon.values import parse_price
from sitesift.rules.conditions import quote
from sitesift.web.picker.picking import TELLING_NAMES

_VERBS = {"drops": "drops", "rises": "rises", "below": "<", "above": ">"}


class AlertCondition(NamedTuple):
    """When a value should alert."""

    name: str
    alert: str  # "drops", "rises", "below" or "above". Anything else means at every change.
    limit: str


def rule_for(wishes: Sequence[AlertCondition]) -> str | None:
    """None where every change should alert."""
    if not any(wish.alert in _VERBS for wish in wishes):
        return None
    return " or ".join(map(_clause, wishes))


def _clause(wish: AlertCondition) -> str:
    subject = wish.name if TELLING_NAMES.fullmatch(wish.name) else quote(wish.name)
    if wish.alert not in ("below", "above"):
        return f"{subject} {_VERBS.get(wish.alert, 'changes')}"
    if (limit := parse_price(wish.limit)) is None:
        raise InputError(
            f"the limit for {wish.name} is {wish.limit!r}: give a plain number, such as 1299 or 19.99"
        )
    return f"{subject} {_VERBS[wish.alert]} {limit.amount:f}"
