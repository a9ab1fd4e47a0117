"""Conditions on the change as a whole: which way it goes, and how big it is."""

import re
from decimal import Decimal

from sitesift.model.changes import Change, Kind, Op
from sitesift.rules.amounts import Comparison
from sitesift.rules.facts import Condition, Facts
from sitesift.rules.phrases import telling

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


def only_additions(facts: Facts) -> bool:
    return _directions(facts) == (True, False)


def only_removals(facts: Facts) -> bool:
    return _directions(facts) == (False, True)


def additions(facts: Facts) -> bool:
    return _directions(facts)[0]


def removals(facts: Facts) -> bool:
    return _directions(facts)[1]


def new_items(facts: Facts) -> bool:
    return any(change.item and change.op is Op.ADDED for change in telling(facts.changes))


def removed_items(facts: Facts) -> bool:
    return any(change.item and change.op is Op.REMOVED for change in telling(facts.changes))


def size(comparison: Comparison, limit: Decimal, unit: str) -> Condition:
    """`unit` is words, characters, lines or %. What was replaced counts once, by its longer side."""

    def measure(text: str) -> int:
        if unit == "lines":
            return bool(text)
        return len(text) if unit == "characters" else len(_WORD.findall(text))

    def condition(facts: Facts) -> bool:
        changes = (change for change in facts.changes_since_alert() if change.kind is Kind.CONTENT)
        sides = [(measure(came), measure(went)) for came, went in map(_came_and_went, changes)]
        changed = Decimal(sum(map(max, sides)))
        if unit != "%":
            return comparison(changed, limit)
        before = measure(facts.text) - sum(came - went for came, went in sides)
        return comparison(changed * 100 / max(before, 1), limit)

    return condition


def _directions(facts: Facts) -> tuple[bool, bool]:
    """Whether any text came, and whether any went."""
    sides = [_came_and_went(change) for change in telling(facts.changes) if change.op is not Op.MOVED]
    return any(came for came, _ in sides), any(went for _, went in sides)


def _came_and_went(change: Change) -> tuple[str, str]:
    if change.words is None:
        return change.new or "", change.old or ""
    came, went = (
        " ".join(text.strip() for op, text in change.words if op == side).strip()
        for side in ("added", "removed")
    )
    return came, went
