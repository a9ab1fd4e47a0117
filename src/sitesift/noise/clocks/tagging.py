"""Reduce a text to the kinds of its words, so that one pattern serves every language."""

import re
from collections.abc import Iterable, Mapping
from typing import TypeVar

_Meaning = TypeVar("_Meaning")
# Scripts that put no space between words, or none before a particle.
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_LETTER = rf"[^\W\d_{_UNSPACED}]"


def meanings(words_by_meaning: Mapping[_Meaning, str]) -> dict[str, _Meaning]:
    return {
        word.replace("_", " "): meaning
        for meaning, words in words_by_meaning.items()
        for word in words.split()
    }


def fold(text: str) -> str:
    """Lower case and plain punctuation, with every character left at its index."""
    return text.replace("İ", "i").lower().replace("’", "'").replace("（", "(").replace("）", ")")


class WordTagger:
    """Overwrites each known word of a folded text with its mark, a capital: "9 march" is "9 MMMMM"."""

    def __init__(self, words_by_mark: Mapping[str, Iterable[str]]) -> None:
        self._marks = {word: mark * len(word) for mark, words in words_by_mark.items() for word in words}
        # A plain word is looked up. Only phrases, and words that no space sets apart, must be spelled out.
        spelled = [word for word in self._marks if not word.isalpha() or word[0] >= "\u3040"]
        spelled.sort(key=len, reverse=True)
        closed = [re.escape(word) for word in spelled if word[-1].isalpha() and word[-1] < "\u3040"]
        unclosed = [re.escape(word) for word in spelled if not word[-1].isalpha() or word[-1] >= "\u3040"]
        self._word = re.compile(f"(?:{'|'.join(closed)})(?!{_LETTER})|{'|'.join(unclosed)}|{_LETTER}+")

    def __call__(self, text: str) -> str:
        return self._word.sub(lambda word: self._marks.get(word[0], word[0]), text)
