"""Replace the words of time in a text by tags, so that one pattern serves every language."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from sitesift.lexicon.folding import LETTER

# A word, or one character of a script that puts no spaces between words.
TOKEN = re.compile(rf"({LETTER}+|[^\x00-\x7f])")
_MID_WORD = re.compile(rf"(?<={LETTER}){LETTER}|(?<=\d)\d")


class TokenizedText:
    """A folded text, split once for all the taggers."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.parts = TOKEN.split(text)  # The tokens and what stands between them, in order.
        self.tokens = set(self.parts[1::2])


class WordTagger:
    """Overwrites each known word of a folded text with its tag, a capital: "9 march" is "9 MMMMM".

    Every character keeps its index. A word that is listed under several tags gets the last.
    """

    def __init__(self, words_by_tag: Mapping[str, Iterable[str]]) -> None:
        self._tags = {word: tag * len(word) for tag, words in words_by_tag.items() for word in words}
        # A text is searched only for the phrases whose longest token it has.
        self._phrases: dict[str, list[str]] = defaultdict(list)
        for word in self._tags:
            if (tokens := TOKEN.findall(word)) != [word]:
                self._phrases[max(tokens, key=len)].append(word)

    def __call__(self, source: TokenizedText) -> str:
        text, parts, tokens = source.text, source.parts, source.tokens
        tagged = "".join(map(self._tags.get, parts, parts)) if self._tags.keys() & tokens else text
        pieces, done = [], 0
        for start, end in sorted(self._phrase_spans(text, tokens), key=lambda span: (span[0], -span[1])):
            if start >= done:
                pieces += [tagged[done:start], self._tags[text[start:end]]]
                done = end
        return "".join(pieces) + tagged[done:]

    def _phrase_spans(self, text: str, tokens: set[str]) -> Iterator[tuple[int, int]]:
        for token in self._phrases.keys() & tokens:
            for phrase in self._phrases[token]:
                start = -1
                while (start := text.find(phrase, start + 1)) >= 0:
                    if is_whole(text, start, start + len(phrase)):
                        yield start, start + len(phrase)


def is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span cuts no word and no number."""
    return not (_MID_WORD.match(text, start) or _MID_WORD.match(text, end))
