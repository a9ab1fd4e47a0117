"""Split text into the units of the second level of alignment."""

import re

from sitesift.lexicon.folding import UNSPACED

# Combining marks belong to the letter before them, but `\w` does not match them.
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u200c\u200d"
_THAI_MARKS = "\u0e31\u0e34-\u0e3a\u0e47-\u0e4e"
_WORD = re.compile(
    rf"(?:[^\W{UNSPACED}]++|[{_MARKS}]|(?<=\d)[.,:](?=\d)|(?<=\w)['’](?=\w))+|\s+|.[{_THAI_MARKS}]*",
    re.DOTALL,
)


def split_words(text: str) -> list[str]:
    """Words, runs of white space and single signs, which together spell `text`. `1,299.00` is one word."""
    return _WORD.findall(text)
