"""How alike two texts are in form, whatever they say: `$1,299.00` is like `€17.49` and unlike `Sold out`."""

import re
from collections.abc import Sequence
from functools import lru_cache

from rapidfuzz.distance import Indel, Prefix

from sitesift.align import split_words
from sitesift.extract.weights import MatchWeights
from sitesift.lexicon.values import CURRENCY_SIGN, FIGURE

_DIGITS_OR_NOT = re.compile(rf"{FIGURE}|\D+")
_WORDS = re.compile(r"[^\W\d]+(?: [^\W\d]+)*")
_CURRENCY = re.compile(CURRENCY_SIGN)
_DIGITS = re.compile(r"\d+")
MIN_PROSE_LENGTH = 80  # A text of this many characters is sentences rather than a name or a figure.


def tokens_of(text: str) -> list[str]:
    """The places where a value may start or end: as `split_words`, with `250g` parted into `250` and `g`."""
    tokens: list[str] = []
    for word in split_words(text):
        tokens += [word] if len(word) == 1 or word.isalpha() else _DIGITS_OR_NOT.findall(word)
    return tokens


def kind_of(token: str) -> str:
    """One sign for all numbers, one for all words and one for all currencies; else the token's first."""
    first = token[0]
    if first.isdigit():
        return "9"
    if first.isalpha():
        return "a"
    return "$" if _CURRENCY.match(first) else first


@lru_cache(maxsize=4096)
def shape_of(text: str) -> str:
    """Such as `$9.9` or `a: 9 a`. Any run of words is one `a`."""
    return _CURRENCY.sub("$", _DIGITS.sub("9", _WORDS.sub("a", text[:MIN_PROSE_LENGTH])))


def likeness(first: str, second: str) -> float:
    """How alike two texts are in form and in length, from 0 to 1."""
    if not first or not second:
        return float(first == second)
    form = Indel.normalized_similarity(shape_of(first), shape_of(second))
    shorter, longer = sorted((len(first), len(second)))
    length: float = (shorter / longer) ** MatchWeights.length_exponent
    return MatchWeights.form_share * form + (1 - MatchWeights.form_share) * length


def shared_start(texts: Sequence[str]) -> str:
    first, last = min(texts), max(texts)
    return first[: Prefix.similarity(first, last)]


def shared_end(texts: Sequence[str]) -> str:
    return shared_start([text[::-1] for text in texts])[::-1]


def has_digits(text: str) -> bool:
    return any(map(str.isdigit, text))


def has_letters(text: str) -> bool:
    return any(map(str.isalpha, text))


def has_words(text: str) -> bool:
    """Whether the text has a letter or a digit."""
    return any(map(str.isalnum, text))
