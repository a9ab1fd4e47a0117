"""The part of an item's value that stays, as against what moves while the item is the same."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from sitesift import lexicon
from sitesift.document.urls import link_target
from sitesift.extract.lists.values import is_date
from sitesift.extract.products.stock import Stock, find_stock_phrase
from sitesift.extract.shapes import has_digits, has_letters
from sitesift.lexicon.currencies import may_be_same
from sitesift.lexicon.folding import fold
from sitesift.lexicon.values import find_prices, parse_price
from sitesift.noise.clocks import mentions_time
from sitesift.noise.clocks.mentions import find_times
from sitesift.noise.clocks.relative_times import RelativeTime, Tense

MAX_LABEL_LENGTH = 40  # A longer text that speaks of stock or of a price is a remark.
_MAX_LINE_LENGTH = 400  # Counters and ages are not looked for in prose.
_COUNTED = "(?:<list.counter>|<page.comments>)"
_COUNTER = rf"(?:\d[\d.,]{{0,12}}[km+]? ?|\b<page.comment_count> ){_COUNTED}\b|\b{_COUNTED}:? ?\(?\d[\d.,]*"
_RANK = re.compile(r"^#?\d{1,3}[.)] ")
_WORD = re.compile(r"\w+")
_SITE = re.compile(r"^https?://(?:www\.)?", re.IGNORECASE)
_ID = re.compile(r"(?<![^\W_])(?:\d{3,}|(?=[a-f]*\d)[\da-f]{8,})(?![^\W_])")
_DAY_OR_YEAR = re.compile(r"(?:19|20)\d\d(?:[01]\d(?:[0-3]\d)?)?|\d\d[01]\d[0-3]\d")


def link_key(url: str) -> str:
    """One spelling for a link, whatever its scheme, its last slash and its tracking parameters."""
    path, mark, query = _SITE.sub("", link_target(url)).partition("?")
    return path.rstrip("/") + mark + query


def id_in_link(key: str) -> str:
    """The site and the longest id in a `link_key`, as "town.example/4412" of "town.example/fees-4412"."""
    site, _, path = key.partition("/")
    ids = [each for each in _ID.findall(path) if not _DAY_OR_YEAR.fullmatch(each)]
    return f"{site}/{max(ids, key=len)}" if ids else ""


def plain_words(text: str) -> str:
    """The text without letter case and punctuation, unless that is all it has."""
    return " ".join(_WORD.findall(fold(text))) or text


def stable_words(text: str) -> str:
    """As `plain_words`, and without its rank, counters, ages and prices."""
    folded = without_rank(without_passing(text))
    return " ".join(_WORD.findall(_without(folded, (found[:2] for found in find_prices(folded)))))


def without_rank(text: str) -> str:
    return _RANK.sub("", text)


@lru_cache(maxsize=2**15)  # Both versions of a long list, whose rows are first paired and then compared.
def without_passing(text: str) -> str:
    """Folded, and without its counters and ages."""
    folded = fold(text)
    return " ".join(_without(folded, _moving_parts(folded)).split())


def _without(text: str, spans: Iterable[tuple[int, int]]) -> str:
    for start, end in spans:
        text = text[:start] + " " * (end - start) + text[end:]
    return text


def only_aged(old: str, new: str) -> bool:
    """Whether a counter moved, or an age grew or turned into a date."""
    if not (has_passing_part(old) or has_passing_part(new)):
        return False
    is_same = plain_words(without_passing(old)) == plain_words(without_passing(new))
    return is_same or all(is_passing(text) or is_date(text) for text in (old, new))


def has_run_out(old: str, new: str) -> bool:
    """Whether a time gave way to words, as "2 days left" does to "Closed"."""
    is_wording = has_letters(new) and not (has_digits(new) or mentions_time(new))
    return is_wording and mentions_time(old)


@lru_cache(maxsize=4096)
def is_passing(text: str) -> bool:
    """Whether it is mostly counters and ages, as "120 points by ann 2 hours ago" is."""
    folded = fold(text)
    return 2 * sum(end - start for start, end in _moving_parts(folded)) >= len(folded) > 0


def has_passing_part(text: str) -> bool:
    return any(_moving_parts(fold(text)))


def _moving_parts(folded: str) -> Iterator[tuple[int, int]]:
    if len(folded) > _MAX_LINE_LENGTH:
        return
    yield from (found.span() for found in lexicon.pattern(_COUNTER).finditer(folded))
    for readings in find_times(folded):
        first = readings[0]
        if isinstance(first, RelativeTime):
            if any(isinstance(each, RelativeTime) and each.tense is not Tense.UNSTATED for each in readings):
                yield first.start, first.end
        elif first.days_from_today is not None:
            yield first.start, first.end


@lru_cache(maxsize=4096)
def stock_in(text: str) -> Stock | None:
    phrase = find_stock_phrase(text) if 0 < len(text) <= MAX_LABEL_LENGTH else None
    return phrase.stock if phrase else None


def is_same_stock(old: str, new: str) -> bool:
    """Any count but 0 is one state. An item that says nothing of its stock is taken to have some."""
    return _stock_state(old) == _stock_state(new)


def _stock_state(text: str) -> str:
    if stock := stock_in(text):
        return stock
    if has_digits(text):
        return Stock.IN if re.search("[1-9]", text) else Stock.OUT
    return plain_words(text) or Stock.IN


def is_same_price(old: str, new: str) -> bool:
    """Whatever its spelling: `$20` is `20.00 USD`."""
    was, now = parse_price(old), parse_price(new)
    if not (was and now):
        return plain_words(old) == plain_words(new)
    return was.amount == now.amount and may_be_same(was.currency or "", now.currency or was.currency or "")
