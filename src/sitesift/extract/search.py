"""Find a value on a page, however the user's copy differs in spacing, letter case or Unicode form."""

import html
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice
from unicodedata import normalize

from rapidfuzz import fuzz, process

from sitesift.document.html.vocabulary import names_in
from sitesift.document.text import shorten
from sitesift.document.tree import Node, PageTree, ValueSpan
from sitesift.errors import InputError
from sitesift.extract.shapes import tokens_of
from sitesift.extract.weights import MatchWeights
from sitesift.model.urls import without_credentials

_LOOK_ALIKES = str.maketrans(
    "‘’‚′´`“”„‐‑‒–—−⁄", "''''''\"\"\"------/", "\u00ad\u200b\u200c\u200d\u2060\ufeff"
)
# A value such as "1" is everywhere. Real values occur far less often than this.
_MAX_OCCURRENCES = 300
_MAX_QUOTED = 80
# These attributes say how an element looks or behaves, and are never its value.
_NOT_VALUES = names_in(
    "class style id for rel type name property itemprop width height colspan rowspan tabindex"
)


def fold(text: str) -> str:
    """The text without white space, letter case and look-alike signs, for comparing spellings."""
    if text.isascii():
        return "".join(text.lower().split())
    return "".join(normalize("NFKD", text.translate(_LOOK_ALIKES)).casefold().translate(_LOOK_ALIKES).split())


class ValueFinder:
    """Finds where on one page a value that a user typed stands."""

    def __init__(self, tree: PageTree) -> None:
        self._tree = tree
        folded = [fold(text_run.text) for text_run in tree.text_runs]
        self._text = "".join(folded)
        self._starts = array("q", accumulate(map(len, folded), initial=0))

    def find(self, value: str) -> list[ValueSpan]:
        """Each place where the value stands as whole words, in text or in an attribute."""
        for wanted in dict.fromkeys((fold(value), fold(html.unescape(value)))):
            if wanted and (spans := [*self._in_text(wanted), *self._in_attributes(wanted, whole=True)]):
                return spans
        if len(wanted := fold(value)) >= MatchWeights.long_text and (spans := list(self._nearly(wanted))):
            return spans
        return (
            list(self._in_attributes(wanted, whole=False))
            if len(wanted) >= MatchWeights.min_in_an_address
            else []
        )

    def not_found(self, field: str, value: str, address: str = "") -> InputError:
        texts = [text_run.text for text_run in self._tree.text_runs]
        nearest = process.extractOne(value[:1000], texts, scorer=_closeness)
        advice = f"the nearest text there is {_quoted(nearest[0])}" if nearest else "it has no text at all"
        page = without_credentials(address) or "the page"
        return InputError(f"{field}: {_quoted(value)} is not on {page}; {advice}")

    def _in_text(self, wanted: str) -> Iterator[ValueSpan]:
        spans = (self._span(at, at + len(wanted)) for at in _offsets(self._text, wanted))
        return islice(filter(None, spans), _MAX_OCCURRENCES)

    def _span(self, start: int, end: int) -> ValueSpan | None:
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        opening, closing = self._tree.text_runs[first].text, self._tree.text_runs[last].text
        lead = _word_edges(opening).get(start - self._starts[first])
        stop = _word_edges(closing).get(end - self._starts[last])
        if lead is None or stop is None:
            return None
        return self._tree.span(first, last + 1, opening[:lead], closing[stop:])

    def _in_attributes(self, wanted: str, *, whole: bool) -> Iterator[ValueSpan]:
        for node, name, text, folded in self._attributes:
            if folded == wanted:
                yield ValueSpan.of(node, name)
            elif not whole and (at := folded.find(wanted)) >= 0:
                lead, stop = map(_word_edges(text).get, (at, at + len(wanted)))
                if lead is not None and stop is not None:
                    yield ValueSpan(node, node.start, node.start, text[:lead], text[stop:], name)

    @cached_property
    def _attributes(self) -> list[tuple[Node, str, str, str]]:
        return [
            (node, name, text, fold(text))
            for node in self._tree.nodes
            for name in node.attribute_names
            if name not in _NOT_VALUES and (text := node.attribute(name))
        ]

    def _nearly(self, wanted: str) -> Iterator[ValueSpan]:
        for node in self._tree.nodes:
            start, end = self._starts[node.start], self._starts[node.end]
            is_innermost = all(child.size < node.size for child in node.children)
            text = self._text[start:end] if len(wanted) / 2 < end - start < len(wanted) * 2 else ""
            if is_innermost and fuzz.ratio(wanted, text) >= MatchWeights.nearly_the_same:
                yield ValueSpan.of(node)


def _offsets(text: str, wanted: str) -> Iterator[int]:
    at = -1
    while (at := text.find(wanted, at + 1)) >= 0:
        yield at


@lru_cache(maxsize=16)
def _word_edges(text: str) -> dict[int, int]:
    """For each offset into the folded text that is not inside a word, the offset into `text`."""
    edges, folded, plain = {0: 0}, 0, 0
    for token in tokens_of(text):
        folded, plain = folded + len(fold(token)), plain + len(token)
        edges.setdefault(folded, plain)
    return edges


def _closeness(value: str, text: str, **_: object) -> float:
    """How near a text is to the value: higher if it holds something like it, and little else."""
    value, text = value.casefold(), text[:1000].casefold()
    whole = fuzz.ratio(value, text)
    return whole + (fuzz.partial_ratio(value, text) if len(text) > len(value) else whole)


def _quoted(text: str) -> str:
    return repr(shorten(text, _MAX_QUOTED))
