"""Spell text one way, so that equal texts compare equal."""

import re
import unicodedata

from sitesift.lexicon.folding import UNSPACED

# In Persian, the Indic scripts and emoji, the two joiners are part of the spelling.
_JOINED = "[\u0600-\u0dff\u2600-\u27bf\ufe0f\U0001f000-\U0001faff][\u200c\u200d]"
_INVISIBLE = re.compile(f"[\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff](?<!{_JOINED})")
_LONG_TEXT = 2000
# All that `str.split` splits at, but for the plain space.
_OTHER_SPACES = "\t\n\v\f\r\x1c\x1d\x1e\x1f\x85\xa0\u1680\u2028\u2029\u202f\u205f\u3000" + "".join(
    map(chr, range(0x2000, 0x200B))
)
_LETTER = rf"[^\W{UNSPACED}]"
# The first test is quick, and settles most spaces: those between two words of ASCII.
_IDLE_SPACE = re.compile(rf" (?a:(?<!\w \b))(?<!{_LETTER} (?={_LETTER}))")


def normalise(text: str) -> str:
    """NFC, with white space collapsed and zero-width characters dropped."""
    text = _collapsed(text)
    if text.isascii():
        return text
    text, dropped = _INVISIBLE.subn("", text)
    return unicodedata.normalize("NFC", _collapsed(text) if dropped else text)


def _collapsed(text: str) -> str:
    if len(text) < _LONG_TEXT:
        return " ".join(text.split())
    for space in _OTHER_SPACES:  # The same, without making a string of each word.
        text = text.replace(space, " ")
    return " ".join(filter(None, map(str.strip, text.split("  "))))


def comparison_key(text: str) -> str:
    """Keep only the spaces between two words: drop those in `$ 5`, or in wrapped Japanese."""
    return _IDLE_SPACE.sub("", text)


def squeeze(text: str) -> str:
    return "".join(text.split())


def shorten(text: str, max_length: int) -> str:
    return text if len(text) <= max_length else text[: max_length - 1].rstrip() + "…"


def count_words(text: str) -> int:
    """In a script that puts no spaces between words, two characters count as one."""
    return len(text.split()) + (0 if text.isascii() else len(re.findall(f"[{UNSPACED}]", text)) // 2)
