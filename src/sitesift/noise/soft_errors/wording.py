"""The kinds of soft error, and how to find and weigh their phrases in a text."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import cache
from typing import NamedTuple

from sitesift import lexicon
from sitesift.lexicon.folding import lacks_word_edges

_NON_ASCII_PUNCTUATION = re.compile(r"[^\x00-\x7f](?<!\w)")
_ASCII_PUNCTUATION_TO_SPACE = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_CLAUSE_END = re.compile(r"[|:!?·•»–—…。，！：｜\n]|[.,](?:\s|$)|\s-+\s|(?<![ -~])[-_]")
_STATUS_CODES = frozenset(map(str, [*range(400, 411), 429, 451, *range(500, 510), *range(520, 531)]))
# A phrase of this many bytes is not there by chance.
_MIN_LONG_PHRASE_BYTES = 20
_MAX_SIGNATURE_LENGTH = 40


class ErrorKind(Enum):
    """What a server sent in place of the page, and what the user can do about it."""

    BOT_WALL = "a bot wall", "try --impersonate or --browser", "check less often, or try --proxy"
    CONSENT_WALL = "a consent wall", "accept it in a browser and pass its --cookies"
    LOGIN = "a login page", "log in with a browser and pass its --cookies"
    REDIRECT = "a page that only redirects", "watch the address that it leads to"
    APP_SHELL = "a page that its scripts fill", "try --browser", "add a --step that waits for it"
    PLACEHOLDER = "a parked or default page", "check that the site is still at this address"
    MAINTENANCE = "a maintenance notice", "wait for the site to return"
    NOT_FOUND = "a not-found page", "check the address"
    ERROR = "an error page", "check the address if this lasts"
    BLANK = "an empty page", "check the address if this lasts"
    CUT_OFF = "only the first part of the page", "check the connection if this lasts"
    BINARY = "binary data instead of a page", "check the address if this lasts"

    def __init__(self, description: str, advice: str, advice_in_browser: str = "") -> None:
        self.description = description
        self.advice = advice
        self.advice_in_browser = advice_in_browser or advice


class Sign(NamedTuple):
    """Evidence that a page is a soft error."""

    kind: ErrorKind
    phrase: str = ""  # From the lexicon, never from the page, so it is safe to show.
    certain: bool = False  # It counts on a page of any length.


def phrases_anywhere(text: str) -> list[Sign]:
    """The phrases anywhere in `text`, the longest first."""
    kinds = lexicon.meanings("soft_error.phrases")
    found = sorted(_phrases_in(_words(text)), key=lambda phrase: (-len(phrase), phrase))
    return [Sign(ErrorKind[kinds[phrase].upper()], phrase) for phrase in found]


def phrases_as_clauses(text: str) -> Iterator[Sign]:
    """The phrases that are most of a clause: "Sorry, page not found", but not "Why a page is not found"."""
    if not is_suspicious(text):
        return
    clauses = [words for clause in _CLAUSE_END.split(text) if (words := _words(clause))]
    for words in clauses:
        clause = " ".join(words)
        if signs := phrases_anywhere(clause):
            for sign in signs:
                clause = clause.replace(sign.phrase, " ")
            rest = "".join(word for word in clause.split() if word not in _fillers() and not word.isdigit())
            if len(rest) <= len(signs[0].phrase) * (1.5 if lacks_word_edges(signs[0].phrase[0]) else 0.3):
                yield signs[0]
    yield from filter(None, map(_bare_error, clauses))


def long_phrases(text: str) -> list[Sign]:
    """The phrases in `text` that are too long to be there by chance."""
    return [sign for sign in phrases_anywhere(text) if len(sign.phrase.encode()) >= _MIN_LONG_PHRASE_BYTES]


def server_signature(text: str) -> Sign | None:
    """The sign, if `text` begins as a server's or a framework's own page does."""
    start = " ".join(_words(text[:_MAX_SIGNATURE_LENGTH]))
    for words, kind in lexicon.meanings("soft_error.signature").items():
        if start.startswith(words):
            return Sign(ErrorKind[kind.upper()], certain=True)
    return None


def is_suspicious(text: str) -> bool:
    """Whether `text` has any phrase, error word or status code, and so deserves a closer look."""
    words = _words(text)
    has_code_or_word = not (_STATUS_CODES.isdisjoint(words) and _error_words().isdisjoint(words))
    return has_code_or_word or any(_phrases_in(words)) or server_signature(text) is not None


def has_status_code(text: str) -> bool:
    return not _STATUS_CODES.isdisjoint(_words(text))


def has_error_word(text: str) -> bool:
    return not _error_words().isdisjoint(_words(text))


def mentions_the_site(text: str) -> bool:
    """Whether `text` names the site or its server. If not, "unavailable" may be said of a product."""
    lowered = text.lower()
    return any(stem in lowered for stem in ("404", "503", *lexicon.words("soft_error.site")))


def is_refusal(sign: Sign) -> bool:
    """Whether a login phrase turns the visitor away, as "session expired" does and "sign in" does not."""
    return any(word in sign.phrase.split() for word in lexicon.words("soft_error.refusal"))


def _bare_error(words: list[str]) -> Sign | None:
    """The sign of a clause such as "Error", "Error 503" or "404"."""
    codes = [word for word in words if word in _STATUS_CODES]
    if not all(word in _fillers() or word in codes for word in words):
        return None
    if "404" in codes:
        return Sign(ErrorKind.NOT_FOUND, "404")
    if not _error_words().isdisjoint(words) or {"403", "502", "503", "504"} & set(codes):
        return Sign(ErrorKind.ERROR, " ".join(["error", *codes[:1]]))
    return None


def _phrases_in(words: list[str]) -> Iterator[str]:
    """Only the phrases whose words are all there are searched for, which keeps normal pages cheap."""
    distinct, spaced, by_word = set(words), f" {' '.join(words)} ", _phrases_by_word()
    for word in by_word.keys() & distinct:
        for phrase in by_word[word]:
            if distinct.issuperset(phrase.split()) and f" {phrase} " in spaced:
                yield phrase
    if lacks_word_edges(spaced):
        yield from (phrase for phrase in by_word[""] if phrase in spaced)


@cache
def _phrases_by_word() -> dict[str, list[str]]:
    """By their longest word. Those of scripts without spaces are under the empty string."""
    phrases = defaultdict(list)
    for phrase in lexicon.meanings("soft_error.phrases"):
        phrases["" if lacks_word_edges(phrase[0]) else max(phrase.split(), key=len)].append(phrase)
    return phrases


@cache
def _error_words() -> frozenset[str]:
    return frozenset(lexicon.words("soft_error.error"))


@cache
def _fillers() -> frozenset[str]:
    return _error_words().union(lexicon.words("soft_error.filler"))


def _words(text: str) -> list[str]:
    """The runs of letters and digits, in lower case. A regular expression takes several times as long."""
    lowered = text.lower() if text.isascii() else _NON_ASCII_PUNCTUATION.sub(" ", text.lower())
    return lowered.encode().translate(_ASCII_PUNCTUATION_TO_SPACE).decode().split()
