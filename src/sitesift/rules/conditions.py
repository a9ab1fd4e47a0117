"""The conditions that a rule is made of, on fields, on text and on the change as a whole.

Their logic has three values: true, false and unknown.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from itertools import product
from typing import NamedTuple, TypeAlias

from sitesift.document.patterns import compiled
from sitesift.errors import InputError
from sitesift.lexicon.values import possible_amounts
from sitesift.model.changes import Change, Importance, Kind, Op, Record
from sitesift.model.items import ItemChanges

Comparison: TypeAlias = Callable[[Decimal, Decimal], bool]

MAX_MATCH_SECONDS = 1.0

Finder: TypeAlias = Callable[[str], list[str]]  # Every match in a text. TimeoutError if it takes too long.

_PLAIN_MARKS = str.maketrans("‘’“”„–—", '\'\'"""--', "\u00ad\u200b\u2060\ufeff")

# Chinese and Japanese have no spaces, so each of their characters counts as a word.
_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\s\u3040-\u30ff\u3400-\u9fff]+")


@dataclass(frozen=True, slots=True)
class Facts:
    """All that a rule can refer to: the fields, the text and the changes of one check."""

    fields: Record = field(default_factory=dict)
    alerted_fields: Record = field(default_factory=dict)  # As of the last alert, or else the first check.
    text: Callable[[], str] = str  # The new page, a block a line. Lazy, since most rules do not ask.
    changes: Sequence[Change] = ()
    changes_since_alert: Callable[[], Sequence[Change]] = tuple  # Lazy: it costs a read and a diff.
    items: ItemChanges | None = None  # Where the watch remembers the items of a list.
    # Of a wrapper of records: each added or changed row, as it was at the last alert and as it is.
    records: Sequence[tuple[Record, Record]] = ()


# None is "unknown". It stays so through `not`, and a rule whose result is unknown alerts.
Verdict: TypeAlias = bool | None
Condition: TypeAlias = Callable[[Facts], Verdict]


def any_of(verdicts: Iterable[Verdict]) -> Verdict:
    result: Verdict = False
    for verdict in verdicts:
        if verdict:
            return True
        if verdict is None:
            result = None
    return result


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    return opposite(any_of(map(opposite, verdicts)))


def opposite(verdict: Verdict) -> Verdict:
    return None if verdict is None else not verdict


def negated(condition: Condition) -> Condition:
    return lambda facts: opposite(condition(facts))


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
        verdicts = ((comparison(number, limit) for number in possible_amounts(text)) for text in values)
        return any_of(map(_unanimous, verdicts))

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


def folded(text: str) -> str:
    """`text` for comparing, with one letter case, single spaces, and plain quotes and dashes."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_PLAIN_MARKS).casefold().split())


def phrase_finder(phrase: str) -> Finder:
    if not (wanted := folded(phrase)):
        raise InputError("the phrase is empty")
    return lambda text: [wanted] * _folded_page(text).count(wanted)


def pattern_finder(pattern: str) -> Finder:
    expression = compiled(pattern)
    return lambda text: [found[0] for found in expression.finditer(text, timeout=MAX_MATCH_SECONDS)]


def found_in(texts: Callable[[Facts], tuple[str, str]], find: Finder) -> Condition:
    """The condition that `find` matches. `texts` gives where to search, and a text of matches to ignore."""

    def condition(facts: Facts) -> Verdict:
        text, known = texts(facts)
        try:
            return bool(Counter(find(text)) - Counter(find(known) if known else ()))
        except (TimeoutError, MemoryError):
            return None

    return condition


def page_text(facts: Facts) -> tuple[str, str]:
    return facts.text(), ""


def field_text(name: str, facts: Facts) -> tuple[str, str]:
    return "\n".join(values_of(facts.fields, name)), ""


def added_text(facts: Facts) -> tuple[str, str]:
    """The new and the old text of the changed blocks.

    They are whole, since an edit from "Out of stock" to "In stock" adds that phrase by changing one word.
    """
    changes = _relevant(facts.changes)
    return "\n".join(c.new for c in changes if c.new), "\n".join(c.old for c in changes if c.old)


def removed_text(facts: Facts) -> tuple[str, str]:
    new, old = added_text(facts)
    return old, new


def _relevant(changes: Sequence[Change]) -> Sequence[Change]:
    """The changes of content, without the markup that came with them; or all, if content did not change."""
    return [change for change in changes if change.kind is Kind.CONTENT] or changes


_folded_page = lru_cache(maxsize=2)(folded)  # A rule may look for many phrases in the same text.


def text_changed(*, added: bool | None = None, removed: bool | None = None) -> Condition:
    """The condition that text was or was not added, and was or was not removed. None allows either."""

    def condition(facts: Facts) -> bool:
        changes = (change for change in _relevant(facts.changes) if change.op is not Op.MOVED)
        sides = list(map(_added_and_removed, changes))
        has_added, has_removed = any(new for new, _ in sides), any(old for _, old in sides)
        return added in (None, has_added) and removed in (None, has_removed)

    return condition


def items(op: Op) -> Condition:
    """The condition that an item of a list was added, or removed."""

    def condition(facts: Facts) -> bool:
        if facts.items is not None:
            return bool(facts.items.added if op is Op.ADDED else facts.items.removed)
        return any(change.item and change.op is op for change in _relevant(facts.changes))

    return condition


def importance(comparison: Comparison, limit: Importance) -> Condition:
    """A condition on the most important of the changes."""

    def condition(facts: Facts) -> Verdict:
        levels = [Decimal(change.importance.level) for change in facts.changes]
        return comparison(max(levels), Decimal(limit.level)) if levels else None

    return condition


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
        before = measure(facts.text()) - sum(added - removed for added, removed in sides)
        return comparison(changed * 100 / max(before, 1), limit)

    return condition


def _added_and_removed(change: Change) -> tuple[str, str]:
    if change.words is None:
        return change.new or "", change.old or ""
    added, removed = (
        " ".join(text.strip() for op, text in change.words if op == side).strip()
        for side in ("added", "removed")
    )
    return added, removed
