"""Spell a text one way, so that a word of time is found however a page writes it."""

import re
import unicodedata
from collections.abc import Sequence

# Thai, Lao, Myanmar, Khmer, kana and Han put no spaces between words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
)
# The letters and combining marks of scripts that put spaces between words, as a regular expression.
# It takes in ² and the like, so that m² is not the word m.
LETTER = (
    "[A-Za-zª²³µ¹º¼-¾À-ÖØ-öø-\u0587\u05d0-\u05f2\u0620-\u065f\u066e-\u06d3\u0900-\u0963\u0971-\u0dff"
    "\u1e00-\u1fff]"
)

# Marks of direction, joiners, and the optional vowel points of Hebrew and Arabic.
_IGNORED = re.compile("[\u05b0-\u05bd\u061c\u0640\u064b-\u0655\u200b-\u200f\u202a-\u202e\u2066-\u2069]")
# Arabic-Indic, Persian, Devanagari, Bengali, Thai and full-width.
_DIGITS = [chr(ord(zero) + value) for zero in "٠۰०০๐０" for value in range(10)]
_PLAIN = {digit: str(unicodedata.digit(digit)) for digit in _DIGITS} | dict(
    zip("\xa0\u202f’׳־（）،॰أإآيك", "  ''-(),.ااایک", strict=True)
)
_VARIANT = re.compile(f"[{''.join(_PLAIN)}]")


def lacks_word_edges(text: str) -> bool:
    """Whether it has a script without spaces, or Korean, which joins particles to its words."""
    return not text.isascii() and re.search(f"[{UNSPACED}\uac00-\ud7af]", text) is not None


def fold(text: str) -> str:
    """`text` in lower case, with ASCII digits and plain punctuation, and without marks that are optional."""
    if text.isascii():
        return text.lower()
    lower = _IGNORED.sub("", text).replace("İ", "i").lower()
    return _VARIANT.sub(lambda variant: _PLAIN[variant[0]], lower)


def lowered(text: str) -> str:
    """`text` in lower case and with plain apostrophes, as the words of shops are listed. Its length stays."""
    return text.lower() if text.isascii() else text.replace("İ", "i").replace("’", "'").lower()


def original_offsets(text: str) -> Sequence[int]:
    """For each index of `fold(text)`, and for its end, the index in `text`."""
    if not _IGNORED.search(text):
        return range(len(text) + 1)
    return [index for index in range(len(text) + 1) if not _IGNORED.match(text, index)]
