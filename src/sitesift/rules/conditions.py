"""Rules that say which changes alert, such as `price < 15 and stock = "In stock"`.

rule   = all ("or" all)*
all    = single ("and" single)*
single = "not" single | "(" rule ")" | clause
"""

from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from reprlib import Repr

from sitesift.errors import InputError
from sitesift.rules.clauses import read_clause
from sitesift.rules.field_conditions import field_key
from sitesift.rules.tokens import RuleToken, tokenize
from sitesift.rules.tokens import quote as quote
from sitesift.rules.verdicts import Condition, all_of, any_of, negated
from sitesift.rules.verdicts import Facts as Facts

MAX_RULE_CHARACTERS = 10_000
MAX_NESTING = 20

_AND, _OR = ("and", "&&"), ("or", "||")


@dataclass(frozen=True, slots=True)
class Rule:
    """A parsed rule."""

    fields: tuple[str, ...]  # The names that it uses, as they were typed.
    _condition: Condition

    def holds(self, facts: Facts) -> bool:
        """Whether to alert. True also when unknown, since a missed alert costs more than a false one."""
        facts = replace(facts, changes_since_alert=cache(facts.changes_since_alert))
        if self.fields and facts.records:
            by_row = (replace(facts, alerted_fields=then, fields=row) for then, row in facts.records)
            return any(self._condition(one) is not False for one in by_row)
        return self._condition(facts) is not False

    def came_true(self, before: Facts, after: Facts) -> bool:
        """Whether the rule was certainly false before, and is certainly true after."""
        return self._condition(before) is False and self._condition(after) is True

    def check_fields(self, followed: Collection[str]) -> None:
        """Refuse a rule on a field that the watch does not follow: it would never alert."""
        known = set(map(field_key, followed))
        for name in self.fields:
            if field_key(name) not in known:
                advice = f"choose from {', '.join(followed)}" if followed else "add --field or --price"
                if name.lower() == "size":
                    advice = "for the size of a change, give a unit, as in size >= 20 words"
                raise InputError(f"the rule uses the field {name!r}, which the watch lacks: {advice}")


@lru_cache(maxsize=1024)
def parse_rule(text: str) -> Rule:
    if len(text) > MAX_RULE_CHARACTERS:
        raise InputError(f"a rule has {len(text):,} characters: the limit is {MAX_RULE_CHARACTERS:,}")
    try:
        return _Parser(tokenize(text)).rule()
    except InputError as error:
        shown = Repr()
        shown.maxstring = 60
        raise InputError(f"in the rule {shown.repr(text)}, {error}") from None


class _Parser:
    """Recursive descent over the grammar above."""

    def __init__(self, tokens: list[RuleToken]) -> None:
        self._tokens = deque(tokens)
        self._fields: list[str] = []

    def rule(self) -> Rule:
        condition = self._any(0)
        if self._tokens:
            stray = self._tokens[0].text
            raise InputError(f"{stray[:30]!r} is out of place: check the parentheses, and quote any text")
        return Rule(tuple(dict.fromkeys(self._fields)), condition)

    def _any(self, depth: int) -> Condition:
        parts = [self._all(depth)]
        while self._take(*_OR):
            parts.append(self._all(depth))
        return lambda facts: any_of(part(facts) for part in parts)

    def _all(self, depth: int) -> Condition:
        parts = [self._single(depth)]
        while self._take(*_AND):
            parts.append(self._single(depth))
        return lambda facts: all_of(part(facts) for part in parts)

    def _single(self, depth: int) -> Condition:
        if depth > MAX_NESTING:
            raise InputError(f"the nesting is over {MAX_NESTING} deep: use fewer parentheses")
        if self._take("not"):
            return negated(self._single(depth + 1))
        if not self._take("("):
            return self._clause()
        condition = self._any(depth + 1)
        if not self._take(")"):
            raise InputError("a ( is never closed")
        return condition

    def _clause(self) -> Condition:
        tokens = []
        while self._tokens and self._tokens[0].word not in (*_AND, *_OR, "(", ")"):
            tokens.append(self._tokens.popleft())
        if not tokens:
            raise InputError("a condition is missing: write one such as price < 15")
        condition, field = read_clause(tokens)
        if field is not None:
            self._fields.append(field)
        return condition

    def _take(self, *words: str) -> RuleToken | None:
        return self._tokens.popleft() if self._tokens and self._tokens[0].word in words else None
