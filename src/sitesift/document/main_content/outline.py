"""A page's elements and its blocks of text, and which holds which.

An element is the index of its start tag among the page's tokens, so that no tree is walked.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count

from sitesift.document.html.blocks import Passage
from sitesift.document.html.tags import TagRole
from sitesift.document.html.tokens import Tokens

ROOT = 0


class Outline:
    def __init__(self, tokens: Tokens, roles: Sequence[TagRole]) -> None:
        """Make it before the blocks are gathered, which empties the hidden texts."""
        self.tags, self.roles = tokens.tags, roles
        self._filled = list(compress(count(), map(str.strip, tokens.texts)))
        self.parents = parents = [ROOT] * len(roles)  # For an end tag, the element that it closes.
        self.ends = ends = list(range(len(roles)))
        innermost = ROOT
        for at, role in enumerate(roles):
            parents[at] = innermost
            if role.depth_change > 0:
                innermost = at
            elif role.depth_change:
                ends[innermost], innermost = at, parents[innermost]
        ends[ROOT] = len(roles)

    def holder(self, passage: Passage) -> int:
        """The innermost element that holds all of a passage's text."""
        start, end = passage.start, passage.end
        first, stop = bisect_right(self._filled, start), bisect_right(self._filled, end)
        # A control's value is no text between tags.
        element, last = (self._filled[first], self._filled[stop - 1]) if first < stop else (start + 1, end)
        element = self.parents[element]
        while self.ends[element] < last:
            element = self.parents[element]
        return element

    def lineage(self, element: int) -> Iterator[int]:
        """The element, its parent, and so on up to the root."""
        while element != ROOT:
            yield element
            element = self.parents[element]
        yield ROOT

    def around(self, elements: Iterable[int]) -> list[int]:
        """These elements and all that hold them, but for the root, in the page's order."""
        found, parents = {ROOT}, self.parents
        for element in elements:
            while element not in found:
                found.add(element)
                element = parents[element]
        return sorted(found)[1:]
