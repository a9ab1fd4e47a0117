"""Find the words that make a text matter: those that forbid, oblige or deny, and periods and prices."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import StrEnum
from functools import cache
from itertools import chain
from typing import NamedTuple

from sitesift import lexicon
from sitesift.lexicon.folding import UNSPACED, fold, lacks_word_edges, lowered
from sitesift.lexicon.values import FIGURE, find_prices, has_currency

# A word, a figure, or one character of a script without spaces. Indic vowel signs are no letters to `\w`.
_WORD = re.compile(rf"{FIGURE}|[{UNSPACED}]|(?:[^\W\d_{UNSPACED}]|[\u0900-\u0963\u0981-\u09e3]|'(?=t\b))+")
_ASCII_WORD = re.compile(rf"{FIGURE}|[a-z]+(?:'t\b)?", re.ASCII)  # The same, and quicker.
_PERCENTAGE = re.compile(rf"{FIGURE} ?[%％]")
# The unit may come a word later, as in "thirty (30) calendar days".
_AFTER_A_FIGURE = re.compile(rf"{FIGURE}\)?(?=[ -]?([^\W\d]+)(?: ([^\W\d]+))?)")
_MAX_WORDS_OF_AN_AGE = 5
_DIGIT = re.compile(r"\d")


class Cue(StrEnum):
    """The last part of a topic under `clause` in the lexicon."""

    PROHIBITION = "prohibition"
    OBLIGATION = "obligation"
    PERMISSION = "permission"
    NEGATION = "negation"
    STAKE = "stake"


class _Phrases(NamedTuple):
    by_first_word: dict[str, list[tuple[list[str], Cue]]]  # The longest first.
    unspaced: re.Pattern[str]


class _Value(NamedTuple):
    written: str
    spelling: str


def words_of(text: str) -> list[str]:
    """In lower case, and without punctuation."""
    text = lowered(text)
    return (_ASCII_WORD if text.isascii() else _WORD).findall(text)


def cues_in(text: str) -> Counter[Cue]:
    return Counter(cue for _, cue in _find_cues(text))


def _find_cues(text: str) -> Iterator[tuple[str, Cue]]:
    """Each phrase, with what it does."""
    words = words_of(text)
    if text.lstrip()[:1].isupper() and (command := _command(words)):
        yield command, Cue.PROHIBITION
    yield from _among_words(words)
    if lacks_word_edges(text):
        for phrase in _phrases().unspaced.findall(text):
            yield phrase, Cue(lexicon.meanings("clause.cue")[phrase])


def _among_words(words: list[str]) -> list[tuple[str, Cue]]:
    """Of "must not" and "must" the longer counts, and of "you may" and "may not" the prohibition."""
    by_first_word = _phrases().by_first_word
    found: list[tuple[str, Cue]] = []
    taken = 0
    for at in [at for at, word in enumerate(words) if word in by_first_word]:
        for phrase, cue in by_first_word[words[at]]:
            if words[at : at + len(phrase)] == phrase and (at >= taken or cue is Cue.PROHIBITION):
                if at < taken:
                    found.pop()
                found.append((" ".join(phrase), cue))
                taken = at + len(phrase)
                break
    return found


def values_in(text: str) -> list[str]:
    """The periods, prices and percentages that a text names, each spelled one way."""
    return [value.spelling for value in _values(text)]


def is_period_in_words(text: str) -> bool:
    """Whether it opens as "six months" does. The word for one may be no more than an article."""
    amount, unit, *_ = *words_of(fold(text)), "", ""
    is_several = lexicon.meanings("time.amount").get(amount, "1") != "1"
    return is_several and unit in lexicon.meanings("time.unit") and not _is_an_age(text)


def point_of(text: str) -> str:
    """The words that a quotation must reach, in lower case: those that forbid, or else the first value."""
    prohibitions = (phrase for phrase, cue in _find_cues(text) if cue is Cue.PROHIBITION)
    return next(chain(prohibitions, (lowered(value.written) for value in _values(text))), "")


def _values(text: str) -> Iterator[_Value]:
    if not _DIGIT.search(text):
        return
    if not _is_an_age(text):
        yield from _periods(lowered(text))
    yield from (_Value(percentage, percentage) for percentage in _PERCENTAGE.findall(text))
    for found in find_prices(text) if has_currency(text) else ():
        written = text[found.start : found.end]
        yield _Value(written, str(found.price or written))


def _command(words: list[str]) -> str | None:
    """The words that forbid only where they open a sentence: "Do not"."""
    openings = (" ".join(words[:length]) for length in (1, 2))
    return next((opening for opening in openings if opening in lexicon.words("clause.command")), None)


def _is_an_age(text: str) -> bool:
    """Such as "3 hours ago", on its own."""
    words = words_of(text)
    particles = (*lexicon.words("time.particle.ago_before"), *lexicon.words("time.particle.ago_after"))
    return len(words) <= _MAX_WORDS_OF_AN_AGE and any(
        f" {each} " in f" {' '.join(words)} " for each in particles
    )


def _periods(text: str) -> Iterator[_Value]:
    units = lexicon.meanings("time.unit")
    for found in _AFTER_A_FIGURE.finditer(text):
        first, second = found.groups("")
        candidates = (first[:3], first[:2], first[:1]) if lacks_word_edges(first) else (first, second)
        if unit := next(filter(None, map(units.get, candidates)), None):
            written = text[found.start() : found.end(1)]
            yield _Value(written, f"{found[0].rstrip(')')} {unit}")


@cache
def _phrases() -> _Phrases:
    """Looking words up is many times quicker than a pattern with the phrases of every language."""
    by_first_word, unspaced = defaultdict(list), []
    for phrase, cue in sorted(lexicon.meanings("clause.cue").items(), key=lambda entry: -len(entry[0])):
        if lacks_word_edges(phrase):
            unspaced.append(phrase)
        else:
            words = words_of(phrase)
            by_first_word[words[0]].append((words, Cue(cue)))
    return _Phrases(dict(by_first_word), re.compile("|".join(unspaced)))
