"""Conditions on the change as a whole: which way it goes, and how big it is."""

import re
from decimal import Decimal

from sitesift.model.changes import Change, Kind, Op
from sitesift.rules.field_conditions import Comparison
from sitesift.rules.text_conditions import relevant_changes
from sitesift.rules.verdicts import Condition, Facts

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
    return any(change.item and change.op is Op.ADDED for change in relevant_changes(facts.changes))


def removed_items(facts: Facts) -> bool:
    return any(change.item and change.op is Op.REMOVED for change in relevant_changes(facts.changes))


def size(comparison: Comparison, limit: Decimal, unit: str) -> Condition:
    """A condition on how much changed, in words, characters, lines or %. An edit counts its longer side."""

    def measure(text: str) -> int:
        if unit == "lines":
            return bool(text)
        return len(text) if unit == "characters" else len(_WORD.findall(text))

    def condition(facts: Facts) -> bool:
        changes = (change for change in facts.changes_since_alert() if change.kind is Kind.CONTENT)
        sides = [(measure(added), measure(removed)) for added, removed in map(_added_and_removed, changes)]
        changed = Decimal(sum(map(max, sides)))
        if unit != "%":
            return comparison(changed, limit)
        before = measure(facts.text) - sum(added - removed for added, removed in sides)
        return comparison(changed * 100 / max(before, 1), limit)

    return condition


def _directions(facts: Facts) -> tuple[bool, bool]:
    """Whether any text was added, and whether any was removed."""
    sides = [
        _added_and_removed(change) for change in relevant_changes(facts.changes) if change.op is not Op.MOVED
    ]
    return any(added for added, _ in sides), any(removed for _, removed in sides)


def _added_and_removed(change: Change) -> tuple[str, str]:
    if change.words is None:
        return change.new or "", change.old or ""
    added, removed = (
        " ".join(text.strip() for op, text in change.words if op == side).strip()
        for side in ("added", "removed")
    )
    return added, removed
