"""Read one clause of a rule: a subject, a verb, and what follows it."""

import operator
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from reprlib import repr as brief
from typing import NamedTuple

from sitesift.errors import InputError
from sitesift.lexicon.values import is_quantity, possible_amounts
from sitesift.rules import change_conditions, field_conditions, text_conditions
from sitesift.rules.tokens import RuleToken
from sitesift.rules.verdicts import Condition, negated


class Clause(NamedTuple):
    condition: Condition
    field: str | None = None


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
_FINDERS = {"contains": text_conditions.phrase_finder, "matches": text_conditions.pattern_finder}
_DIRECTIONS = {"drops": -1, "rises": 1, "changes": 0}
_TEXTS = {
    "": text_conditions.page_text,
    "text": text_conditions.page_text,
    "page": text_conditions.page_text,
    "added": text_conditions.added_text,
    "removed": text_conditions.removed_text,
}
_CHANGE_CONDITIONS = {
    "only additions": change_conditions.only_additions,
    "only removals": change_conditions.only_removals,
    "additions": change_conditions.additions,
    "removals": change_conditions.removals,
    "new items": change_conditions.new_items,
    "only new items": change_conditions.new_items,
    "removed items": change_conditions.removed_items,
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
        return Clause(text_conditions.found_in(texts, _FINDERS[verb](_operand(rest))))
    measure = _SIZE.fullmatch(_words(rest))
    if _words(subject) == "size" and verb in _ORDERS and measure and measure[2] in _UNITS:
        return Clause(change_conditions.size(_ORDERS[verb], _number(measure[1]), _UNITS[measure[2]]))
    name = _operand(subject[1:] if len(subject) > 1 and subject[0].word == "the" else subject)
    return Clause(_on_field(name, verb, rest), name)


def _on_field(name: str, verb: str, rest: Sequence[RuleToken]) -> Condition:
    if verb in _DIRECTIONS:
        return field_conditions.moves(name, _DIRECTIONS[verb], _step(_text(rest)) if rest else None)
    text = _operand(rest)
    if verb in _FINDERS:
        find = _FINDERS[verb](text)
        return text_conditions.found_in(
            lambda facts: ("\n".join(field_conditions.values_of(facts.fields, name)), ""), find
        )
    if verb in _ORDERS:
        return field_conditions.compares(name, _ORDERS[verb], _number(text))
    if not rest[0].quoted and is_quantity(text) and len(possible_amounts(text)) == 1:
        return field_conditions.compares(name, operator.eq, _number(text))
    return field_conditions.equals(name, "" if _words(rest) in ("empty", "missing") else text)


def _step(text: str) -> field_conditions.Threshold:
    exceeded, amount, percent = _STEP.findall(text)[0]
    return field_conditions.Threshold(
        abs(_number(amount)), bool(percent), operator.gt if exceeded else operator.ge
    )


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
