"""Tell a page of an example's template from an error or a login page with the same menus and footer."""

from collections import defaultdict
from collections.abc import Iterable

from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.shapes import shape_of

# On 16 sites, pages of the same template kept 0.55 or more in 98% of cases, and those with a login
# form in place of their content at most 0.35.
_CLEARLY_KEPT = 0.45
_BARELY_KEPT = 0.2
# What is looked at is the innermost node around each value that has this many segments.
_MIN_SEGMENTS = 15
_FORMATTING_TAGS = frozenset({"a", "b", "em", "font", "i", "strong"})
_FRAME_TAGS = frozenset({"nav", "footer", "head"})


class TemplateSignature:
    """The kinds of element that stand around the values of an example page, and what they say."""

    def __init__(self, sample: PageIndex, spans: Iterable[ValueSpan]) -> None:
        self._size = len(sample.segments)
        regions = dict.fromkeys(_region(span.node) for span in spans)
        segments = [each for node in regions for each in sample.segments[node.start : node.end]]
        content = [each for each in segments if _FRAME_TAGS.isdisjoint(each.node.path.split("/"))]
        self._texts: dict[tuple[str, tuple[str, ...]], set[str]] = defaultdict(set)
        for each in content or segments:
            node = next(
                node for node in each.node.lineage() if node.classes or node.tag not in _FORMATTING_TAGS
            )
            self._texts[node.path, node.classes].add(each.text)

    def fits(self, page: PageIndex, clear_values: int) -> bool:
        """Whether the page is of this template. If it keeps little of it, it must show its values clearly."""
        if not self._texts:
            return clear_values > 0
        reworded = [kind for kind, texts in self._texts.items() if page.by_text.keys().isdisjoint(texts)]
        kept = 1 - len(reworded) / len(self._texts)
        shares_text = kept > 0
        for path, classes in reworded:
            if kept < _CLEARLY_KEPT:
                kept += _kept(page, path, classes, self._texts[path, classes]) / len(self._texts)
        return kept >= _CLEARLY_KEPT or (
            kept >= _BARELY_KEPT and clear_values + shares_text >= 2 and len(page.segments) * 2 > self._size
        )


def _region(node: Node) -> Node:
    return next(each for each in node.lineage() if each.end - each.start >= _MIN_SEGMENTS or each.depth <= 1)


def _kept(page: PageIndex, path: str, classes: tuple[str, ...], texts: set[str]) -> float:
    """How far the page has an element of the sample: 1 with the same classes, less for the tags alone."""
    if path == "/text/line":  # Plain text has only the form of its lines to go by.
        return float(not set(map(shape_of, texts)).isdisjoint(map(shape_of, page.by_text)))
    nodes = page.tree.at(path)
    if any(node.classes == classes for node in nodes):
        return 1.0
    if any(node.classes for node in nodes):
        return 0.5
    return 0.25 if path.replace("/div", "") in page.paths_without_divs else 0.0
