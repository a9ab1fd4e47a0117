"""The stock phrases that a user lists in a file, a line each, as in `Out of stock: nema na zalihi`."""

import re
from collections.abc import Sequence
from pathlib import Path

from sitesift.document.decoding import decode
from sitesift.document.text import normalise, shorten
from sitesift.errors import InputError
from sitesift.lexicon.folding import lacks_word_edges, lowered
from sitesift.model.pages import Page

_SETTING = "SITESIFT_STOCK_WORDS"
_AROUND_PHRASE = "\"'“”„‘’«» \0"
_MAX_BYTES = 1_000_000


def read_phrases(file: str, states: Sequence[str]) -> list[tuple[re.Pattern[str], str]]:
    """Each phrase with its state, the longest first. InputError if the file is faulty."""
    by_letters = {_letters(state): state for state in states}
    phrases: dict[str, str] = {}
    for number, line in enumerate(map(normalise, _text_of(file).splitlines()), 1):
        if not line or line.startswith("#"):
            continue
        label, _, phrase = line.replace("：", ":").partition(":")
        state, phrase = by_letters.get(_letters(label)), lowered(phrase.strip(_AROUND_PHRASE))
        if not (state and phrase):
            raise InputError(
                f"{_SETTING}: line {number} of {file} is {shorten(line, 60)!r}: write a state, a colon and"
                f" a phrase. The states are {', '.join(states)}"
            )
        if phrases.setdefault(phrase, state) != state:
            raise InputError(f"{_SETTING}: line {number} of {file} gives {phrase!r} a second state: keep one")
    return [(_as_words(phrase), phrases[phrase]) for phrase in sorted(phrases, key=len, reverse=True)]


def _text_of(file: str) -> str:
    try:
        with Path(file).expanduser().open("rb") as stream:
            body = stream.read(_MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"{_SETTING} names {file}, which cannot be read: {error.strerror}") from error
    if len(body) > _MAX_BYTES:
        raise InputError(f"{_SETTING} names {file}, which is over 1 MB: give a list of phrases")
    return decode(Page(body, content_type="text/plain"))


def _as_words(phrase: str) -> re.Pattern[str]:
    return re.compile(re.escape(phrase) if lacks_word_edges(phrase) else rf"(?<!\w){re.escape(phrase)}(?!\w)")


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.lower()))
