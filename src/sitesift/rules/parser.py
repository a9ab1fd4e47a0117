"""Parse the rules that say which changes alert, such as `price < 15 and stock = "In stock"`.

rule   = all ("or" all)*
all    = single ("and" single)*
single = "not" single | "(" rule ")" | clause
clause = subject verb operand | a phrase such as "new items"
"""

import operator
import re
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, lru_cache, partial
from itertools import groupby
from reprlib import Repr
from reprlib import repr as brief
from typing import NamedTuple

from sitesift.errors import InputError
from sitesift.lexicon.values import is_quantity, possible_amounts
from sitesift.model.changes import Importance, Op
from sitesift.rules import conditions
from sitesift.rules.conditions import Condition, Facts, all_of, any_of, field_key, negated

MAX_RULE_CHARACTERS = 10_000
MAX_NESTING = 20

_AND, _OR = ("and", "&&"), ("or", "||")
_JOINTS = (*_AND, *_OR, "(", ")")  # What stands between clauses.

# Each opening mark, with those that may close it. Phones and word processors curl quotes as they please.
_QUOTES = {'"': '"', "'": "'", "“": '”“"', "”": '”"', "„": '“”"', "‘": "’'", "’": "’", "«": "»", "»": "«"}
_BARE = re.compile(
    r"""[<>=!]=|=[<>]|<>|&&|\|\||[()<>=≤≥≠]|(?:[^\s()<>=≤≥≠!&|"“”„«»]|!(?!=)|&(?!&)|\|(?!\|))+"""
)


@dataclass(frozen=True, slots=True)
class Rule:
    """A parsed rule."""

    fields: tuple[str, ...]  # The names that it uses, as they were typed.
    _condition: Condition
    _clauses: tuple[str, ...] = ()  # As the grammar sees them.

    @property
    def asks_for_items(self) -> bool:
        return any(clause in _CHANGE_CONDITIONS and clause.endswith(" items") for clause in self._clauses)

    @property
    def asks_for_importance(self) -> bool:
        return any(clause.startswith(("importance ", "major changes")) for clause in self._clauses)

    @property
    def asks_for_size(self) -> bool:
        return any(clause.startswith("size ") for clause in self._clauses)

    @property
    def asks_for_removals(self) -> bool:
        return any(re.match(r"(?:only |the )?remov(?:ed|als)\b", clause) for clause in self._clauses)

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
                if name.lower() == "importance":
                    advice = "for that of a change, write importance >= normal or importance >= major"
                raise InputError(f"the rule uses the field {name!r}, which the watch lacks: {advice}")


def rule_of(when: str | None) -> Rule | None:
    """A watch's rule, if it has one."""
    return parse_rule(when) if when else None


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


class RuleToken(NamedTuple):
    text: str
    quoted: bool = False

    @property
    def word(self) -> str:
        """What it means to the grammar: nothing, if it is quoted."""
        return "" if self.quoted else self.text.lower()


class Clause(NamedTuple):
    condition: Condition
    field: str | None = None


class _Parser:
    """Recursive descent over the grammar above."""

    def __init__(self, tokens: list[RuleToken]) -> None:
        self._tokens = deque(tokens)
        self._fields: list[str] = []
        self._clauses: list[str] = []

    def rule(self) -> Rule:
        condition = self._any(0)
        if self._tokens:
            stray = self._tokens[0].text
            raise InputError(f"{stray[:30]!r} is out of place: check the parentheses, and quote any text")
        return Rule(tuple(dict.fromkeys(self._fields)), condition, tuple(self._clauses))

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
        while self._tokens and self._tokens[0].word not in _JOINTS:
            tokens.append(self._tokens.popleft())
        if not tokens:
            raise InputError("a condition is missing: write one such as price < 15")
        condition, field = read_clause(tokens)
        self._clauses.append(_words(tokens))
        if field is not None:
            self._fields.append(field)
        return condition

    def _take(self, *words: str) -> RuleToken | None:
        return self._tokens.popleft() if self._tokens and self._tokens[0].word in words else None


def _spellings(meanings: Mapping[str, str]) -> dict[str, str]:
    return {way: meaning for meaning, ways in meanings.items() for way in [meaning, *ways.split(", ")]}


_ORDERS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_ORDER_WORDS = _spellings(
    {
        "<": "below, under, less than, lower than",
        "<=": "≤, =<, at most",
        ">": "above, over, more than, greater than, higher than",
        ">=": "≥, =>, at least",
    }
)
_VERBS = (
    _ORDER_WORDS
    | {f"is {way}": sign for way, sign in _ORDER_WORDS.items()}
    | {f"{verb} {way}": "<" for verb in ("drops", "falls", "goes") for way in ("below", "under")}
    | {f"{verb} {way}": ">" for verb in ("rises", "goes") for way in ("above", "over")}
    | _spellings(
        {
            "=": "==, is, equals, becomes, changes to",
            "!=": "≠, <>, is not, isn't, isn’t",
            "contains": "contain, includes",
            "lacks": "lack, does not contain, doesn't contain, doesn’t contain, not contains",
            "matches": "match",
            "does not match": "doesn't match, doesn’t match, not matches",
            "drops": "drop, dropped, falls, decreases, goes down",
            "rises": "rise, increases, goes up",
            "changes": "changed",
        }
    )
)
_NEGATIONS = {"!=": "=", "lacks": "contains", "does not match": "matches"}
_FINDERS = {"contains": conditions.phrase_finder, "matches": conditions.pattern_finder}
_DIRECTIONS = {"drops": -1, "rises": 1, "changes": 0}
_TEXTS = {
    "": conditions.page_text,
    "text": conditions.page_text,
    "page": conditions.page_text,
    "added": conditions.added_text,
    "removed": conditions.removed_text,
}
_CHANGE_CONDITIONS = {
    "only additions": conditions.text_changed(added=True, removed=False),
    "only removals": conditions.text_changed(added=False, removed=True),
    "additions": conditions.text_changed(added=True),
    "removals": conditions.text_changed(removed=True),
    "new items": conditions.items(Op.ADDED),
    "only new items": conditions.items(Op.ADDED),
    "removed items": conditions.items(Op.REMOVED),
    "major changes": conditions.importance(operator.ge, Importance.MAJOR),
}
_UNITS = _spellings({"words": "word", "characters": "character, chars", "lines": "line", "%": "percent"})
_SIZE = re.compile(r"(.*\d) ?(%|[a-z]+)")
_STEP = re.compile(r"(?:by )?(?:(more than |over |> )|at least |>= )?(.*?)( ?%| percent)?$", re.I | re.S)


def read_clause(tokens: Sequence[RuleToken]) -> Clause:
    if on_change := _CHANGE_CONDITIONS.get(_words(tokens)):
        return Clause(on_change)
    subject, verb, rest = _split(tokens)
    if verb in _NEGATIONS:
        condition, name = _read(subject, _NEGATIONS[verb], rest)
        return Clause(negated(condition), name)
    return _read(subject, verb, rest)


def _split(tokens: Sequence[RuleToken]) -> tuple[Sequence[RuleToken], str, Sequence[RuleToken]]:
    """The subject, the first verb in its longest spelling, and the rest. Only a search needs no subject."""
    for start in range(len(tokens)):
        for end in range(min(start + 3, len(tokens)), start, -1):
            verb = _VERBS.get(_words(tokens[start:end]))
            if verb and (start or _NEGATIONS.get(verb, verb) in _FINDERS):
                return tokens[:start], verb, tokens[end:]
    raise InputError(
        f"{brief(_text(tokens))} is not a whole condition: "
        'write one such as price < 15, price drops 10%, text contains "sale" or new items'
    )


def _read(subject: Sequence[RuleToken], verb: str, rest: Sequence[RuleToken]) -> Clause:
    if not rest and verb not in _DIRECTIONS:
        raise InputError(f"nothing follows {verb}: add {'a number' if verb in _ORDERS else 'a text'}")
    if texts := _TEXTS.get(_words(subject).removeprefix("the ").removesuffix(" text")):
        if verb not in _FINDERS:
            raise InputError(
                f"after {_text(subject)}, write contains, lacks or matches; or quote a field's name"
            )
        return Clause(conditions.found_in(texts, _FINDERS[verb](_operand(rest))))
    measure = _SIZE.fullmatch(_words(rest))
    if _words(subject) == "size" and verb in _ORDERS and measure and measure[2] in _UNITS:
        return Clause(conditions.size(_ORDERS[verb], _number(measure[1]), _UNITS[measure[2]]))
    if _words(subject) == "importance" and verb in _ORDERS and not is_quantity(_text(rest)):
        return Clause(conditions.importance(_ORDERS[verb], _importance(_text(rest))))
    name = _operand(subject[1:] if len(subject) > 1 and subject[0].word == "the" else subject)
    return Clause(_on_field(name, verb, rest), name)


def _on_field(name: str, verb: str, rest: Sequence[RuleToken]) -> Condition:
    if verb in _DIRECTIONS:
        return conditions.moves(name, _DIRECTIONS[verb], _step(_text(rest)) if rest else None)
    text = _operand(rest)
    if verb in _FINDERS:
        return conditions.found_in(partial(conditions.field_text, name), _FINDERS[verb](text))
    if verb in _ORDERS:
        return conditions.compares(name, _ORDERS[verb], _number(text))
    if not rest[0].quoted and is_quantity(text) and len(possible_amounts(text)) == 1:
        return conditions.compares(name, operator.eq, _number(text))
    return conditions.equals(name, "" if _words(rest) in ("empty", "missing") else text)


def _importance(text: str) -> Importance:
    try:
        return Importance(text.lower())
    except ValueError:
        raise InputError(f"{brief(text)} is no importance: choose from {', '.join(Importance)}") from None


def _step(text: str) -> conditions.Threshold:
    exceeded, amount, percent = _STEP.findall(text)[0]
    return conditions.Threshold(abs(_number(amount)), bool(percent), operator.gt if exceeded else operator.ge)


def _number(text: str) -> Decimal:
    match possible_amounts(text) if is_quantity(text) else []:
        case [number]:
            return number
        case [whole, fraction]:
            raise InputError(f"{brief(text)} reads two ways: write {whole}, or {fraction} for a fraction")
    raise InputError(f"{brief(text)} is not a number: write one such as 15 or 14.99")


def _operand(tokens: Sequence[RuleToken]) -> str:
    """One quoted text, or plain words."""
    if len(tokens) > 1 and any(t.quoted or (t.word in _VERBS and not t.word.isalpha()) for t in tokens):
        raise InputError(f"{brief(_text(tokens))} is more than one thing: put and or or between conditions")
    return _text(tokens)


def _text(tokens: Sequence[RuleToken]) -> str:
    return " ".join(token.text for token in tokens)


def _words(tokens: Sequence[RuleToken]) -> str:
    """The tokens as the grammar sees them, in which a quoted text matches nothing."""
    return " ".join(token.word or '"' for token in tokens)


def with_fields_renamed(rule: str, names: Mapping[str, str]) -> str:
    """The rule with new names for the fields that are keys of `names`. If it has none, it stays as typed."""
    new_names = {field_key(old): new for old, new in names.items()}
    tokens, renamed = tokenize(rule), []
    for is_joint, group in groupby(tokens, key=lambda token: token.word in _JOINTS):
        clause = list(group)
        while clause and (is_joint or clause[0].word == "not"):
            renamed.append(clause.pop(0))
        if clause and (new := new_names.get(field_key(read_clause(clause).field or ""))):
            clause[: len(_split(clause)[0])] = [RuleToken(new, quoted=True)]
        renamed += clause
    if renamed == tokens:
        return rule
    return " ".join(quote(token.text) if token.quoted else token.text for token in renamed)


def quote(text: str) -> str:
    """`text` as a rule spells it. Backslashes are plain characters, and a quote is doubled."""
    return '"' + text.replace('"', '""') + '"'


def tokenize(rule: str) -> list[RuleToken]:
    tokens = []
    rest = rule
    while rest := rest.lstrip():
        if closing := _QUOTES.get(rest[0]):
            # A quote that a letter follows is an apostrophe, as in 'it's here'.
            apostrophe = rf"|[{closing}](?=\w)" if "'" in closing or "’" in closing else ""
            found = re.match(rf".((?:[^{closing}]|{closing[0] * 2}{apostrophe})*+)[{closing}]", rest)
            if not found:
                raise InputError(f"the quote {rest[0]} is never closed")
            tokens.append(RuleToken(found[1].replace(closing[0] * 2, closing[0]), quoted=True))
        else:
            found = _BARE.match(rest)
            assert found, "whatever opens no quote is a sign or starts a word"
            tokens.append(RuleToken(found[0]))
        rest = rest[found.end() :]
    return tokens
