"""Find the phrases of failed pages in a text, and weigh how much of it they are."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from sitesift.noise.soft_errors.phrases import (
    ERROR_WORDS,
    FILLERS,
    PHRASES,
    REFUSALS,
    SIGNATURES,
    SITE_STEMS,
    Trouble,
)

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = re.compile("[\u3040-\u9fff\uac00-\ud7af]")
_CLAUSE_END = re.compile(r"[|:!?·•»–—…。，！：｜\n]|[.,](?:\s|$)|\s-+\s|(?<![ -~])[-_]")
_CODES = frozenset(map(str, [*range(400, 411), 429, 451, *range(500, 510), *range(520, 531)]))
_ERROR_WORDS_AND_CODES = ERROR_WORDS | _CODES
_SIGNATURES = tuple(SIGNATURES)

# A text is searched only for the phrases whose longest word it has: that keeps normal pages cheap.
_BY_WORD: dict[str, list[str]] = defaultdict(list)
for _phrase in PHRASES:
    _BY_WORD["" if _UNSPACED.match(_phrase) else max(_phrase.split(), key=len)].append(_phrase)

_KEY_WORDS = _ERROR_WORDS_AND_CODES.union(_BY_WORD, (max(words.split(), key=len) for words in SIGNATURES))

# A phrase this long is not said in passing.
_TELLING_LENGTH = 20


class Sign(NamedTuple):
    trouble: Trouble
    phrase: str = ""  # Our own words, never the page's, so it is safe to show.
    certain: bool = False  # However much else the page says.


def mentioned(text: str) -> list[Sign]:
    """The phrases anywhere in `text`, the longest first."""
    words = _words(text)
    spaced = f" {' '.join(words)} "
    found = [
        phrase for word in _BY_WORD.keys() & words for phrase in _BY_WORD[word] if f" {phrase} " in spaced
    ]
    if not text.isascii() and _UNSPACED.search(text):
        found += (phrase for phrase in _BY_WORD[""] if phrase in spaced)
    return [
        Sign(PHRASES[phrase], phrase) for phrase in sorted(found, key=lambda phrase: (-len(phrase), phrase))
    ]


def announced(text: str) -> Iterator[Sign]:
    """The phrases that are most of a clause: "Sorry, page not found", but not "Why a page is not found"."""
    if not is_worrying(text):
        return
    clauses = [words for clause in _CLAUSE_END.split(text) if (words := _words(clause))]
    for words in clauses:
        clause = " ".join(words)
        if signs := mentioned(clause):
            for sign in signs:
                clause = clause.replace(sign.phrase, " ")
            rest = "".join(word for word in clause.split() if word not in FILLERS and not word.isdigit())
            if len(rest) <= len(signs[0].phrase) * (1.5 if _UNSPACED.match(signs[0].phrase) else 0.3):
                yield signs[0]
    yield from filter(None, map(_bare_error, clauses))


def telling(text: str) -> list[Sign]:
    return [sign for sign in mentioned(text) if len(sign.phrase.encode()) >= _TELLING_LENGTH]


def signature(text: str) -> Sign | None:
    start = " ".join(_words(text[:40]))
    if not start.startswith(_SIGNATURES):
        return None
    return next(Sign(SIGNATURES[words], certain=True) for words in _SIGNATURES if start.startswith(words))


def is_worrying(text: str) -> bool:
    """Whether a closer look might find a sign."""
    words = _words(text)
    if _KEY_WORDS.isdisjoint(words) and (text.isascii() or not _UNSPACED.search(text)):
        return False
    return bool(not _ERROR_WORDS_AND_CODES.isdisjoint(words) or mentioned(text) or signature(text))


def has_error_word(text: str) -> bool:
    return not ERROR_WORDS.isdisjoint(_words(text))


def speaks_of_the_site(text: str) -> bool:
    lowered = text.lower()
    return any(stem in lowered for stem in SITE_STEMS)


def is_refusal(sign: Sign) -> bool:
    return any(word in sign.phrase.split() for word in REFUSALS)


def _bare_error(words: list[str]) -> Sign | None:
    """A clause such as "Error", "Error 503" or "404"."""
    codes = [word for word in words if word in _CODES]
    if not all(word in FILLERS or word in codes for word in words):
        return None
    if "404" in codes:
        return Sign(Trouble.NOT_FOUND, "404")
    if not ERROR_WORDS.isdisjoint(words) or {"403", "502", "503", "504"} & set(codes):
        return Sign(Trouble.ERROR, " ".join(["error", *codes[:1]]))
    return None


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
