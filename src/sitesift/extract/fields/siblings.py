"""Where the example page had one author, another page may have three."""

from collections.abc import Iterable, Iterator

from sitesift import lexicon
from sitesift.document.tree import BREAK, Node, PageTree, ValueSpan
from sitesift.extract.shapes import has_words, likeness

_MIN_LIKENESS = 0.4


def with_siblings(sample: PageTree, example: ValueSpan, page: PageTree, found: ValueSpan) -> list[ValueSpan]:
    """What was found, with the others in its row if the example's row had just the one."""
    if example.attribute or example != ValueSpan(example.node, example.node.start, example.node.end):
        return [found]
    value = example.value(sample)
    for old, new in zip(example.node.with_same_text(), found.node.with_same_text(), strict=False):
        if old.tag != new.tag or len(_row(sample, old)) > 1:
            break
        spans = [ValueSpan(node, node.start, node.end) for node in _row(page, new)]
        if len(spans) > 1 and all(likeness(value, span.value(page)) > _MIN_LIKENESS for span in spans):
            return spans
    return [found]


def _row(tree: PageTree, node: Node) -> list[Node]:
    siblings = [each for each in node.parent.children if each.end > each.start] if node.parent else [node]
    at = siblings.index(node)
    before = list(_next_in_row(tree, node, reversed(siblings[:at])))
    return [*reversed(before), node, *_next_in_row(tree, node, siblings[at + 1 :])]


def _next_in_row(tree: PageTree, node: Node, siblings: Iterable[Node]) -> Iterator[Node]:
    """Siblings that are built alike, with no more than a comma or an `and` between them."""
    for sibling in siblings:
        if (sibling.tag, sibling.names) != (node.tag, node.names):
            if any(has_words(tree.segments[at].text) for at in range(sibling.start, sibling.end)):
                return
            continue
        first, second = sorted((node, sibling), key=lambda each: each.start)
        between = tree.text(first.end, second.start)
        if has_words(between) and between.strip(" ,") not in lexicon.words("list.conjunction"):
            return
        is_inline = tree.segments[second.start].gap != BREAK
        if not (node.tag in ("li", "a", "dd") or node.is_data or (between and is_inline)):
            return
        yield (node := sibling)
