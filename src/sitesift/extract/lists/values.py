"""Quick tests of what kind of value an item's text is."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from sitesift import lexicon
from sitesift.lexicon.folding import fold
from sitesift.lexicon.values import find_prices, parse_date

_MAX_DATE_LENGTH = 60
_MAX_OTHER_WORDS = 2  # Beside a date, as in "Posted on" or a time zone.
_MAX_UNIT_LENGTH = 16
_MAX_DAY_LENGTH = 12
_SENTENCE_LENGTH = 90
_IN_DATES = ("month", "weekday", "period", "unit", "short_unit", "day", "particle")
RATING = re.compile(
    r"(?:^|\s)(?:[0-5][.,]\d+ ?/ ?|[0-5](?:[.,]\d+)? (?:[^\W\d]+ ){1,3})5(?![\w:.]| ?[ap]m)", re.I
)
_DIGIT = re.compile(r"\d")
_WORD = re.compile(r"[^\W\d]+")
_IN_FIGURES = re.compile(
    r"(?<![\d.,/-])(?:\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?([-/.])\d\d?\1(?:\d\d){1,2}|[0-3]\d\.[01]\d\.)(?![\d,])"
    r"|\d[月월] ?\d\d?[日일]"
)
_TIME_OF_DAY = re.compile(r"(?<![\d:])[0-2]?\d(?::[0-5]\d(?!\d)| ?[ap]\.?m\b)", re.IGNORECASE)
_ORDINAL = re.compile(r"\d(?:st|nd|rd|th|er)\b")
_NUMBERS = re.compile(r"\d+")


def may_be_price(text: str) -> bool:
    """Whether the text holds an amount with its currency."""
    return bool(_DIGIT.search(text)) and _has_price(_NUMBERS.sub("1", text))


@lru_cache(maxsize=4096)  # The texts of a column differ mostly in their numbers.
def _has_price(template: str) -> bool:
    return any(find_prices(template))


def is_date(text: str) -> bool:
    """Whether the text is a date, with or without its year, or an age such as "2 hours ago"."""
    if len(text) > _MAX_DATE_LENGTH:
        return False
    if not _DIGIT.search(text):
        return len(text) <= _MAX_DAY_LENGTH and fold(text) in _words_of("day")
    words = _words_in(text)
    if RATING.search(text) or sum(word not in _words_of(*_IN_DATES) for word in words) > _MAX_OTHER_WORDS:
        return False
    if _IN_FIGURES.search(text):
        return True
    if not _words_of("month").isdisjoint(words):
        return len(text) > 4 and not may_be_price(text)
    if not _words_of("day", "weekday").isdisjoint(words):
        return len(_TIME_OF_DAY.findall(text)) == 1  # Two are opening hours.
    return _is_age(_NUMBERS.sub("{0}", fold(text)), words) or (len(words) == 3 and bool(parse_date(text)))


def says_more_than_date(text: str) -> bool:
    return not _words_of(*_IN_DATES).issuperset(_words_in(text))


def _words_in(text: str) -> list[str]:
    return _WORD.findall(_ORDINAL.sub("0", fold(text)))


def usual_kind(texts: Iterable[str]) -> str:
    """What most of the values are: price, date, number, sentence or words."""
    kinds = list(map(_kind_of, texts))
    return max(kinds, key=kinds.count)


@lru_cache(maxsize=4096)
def _kind_of(text: str) -> str:
    if len(text) > _SENTENCE_LENGTH:
        return "sentence"
    if is_date(text):
        return "date"
    if not _DIGIT.search(text):
        return "words"
    letters = sum(map(len, _WORD.findall(text)))
    if letters > _MAX_UNIT_LENGTH and 2 * letters > len(text):
        return "words"
    if may_be_price(text):
        return "price"
    return "words" if letters and not text.lstrip("(#+-")[:1].isdigit() else "number"


def is_time_of_day(text: str) -> bool:
    return bool(_TIME_OF_DAY.search(text)) and len(_WORD.findall(text)) <= _MAX_OTHER_WORDS


def _is_age(template: str, words: list[str]) -> bool:
    if template in _words_of("past"):
        return True
    is_past = not set(words).isdisjoint(lexicon.words("time.particle.ago_after"))
    return is_past and not _words_of("unit", "short_unit").isdisjoint(words)


@cache
def _words_of(*groups: str) -> frozenset[str]:
    return frozenset(word for group in groups for word in lexicon.meanings(f"time.{group}"))
