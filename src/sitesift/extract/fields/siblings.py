"""Where the example page had one author, another page may have three."""

from collections.abc import Iterable, Iterator

from sitesift.document.tree import BREAK, Node, PageTree, ValueSpan
from sitesift.extract.shapes import has_words, likeness

_CONNECTIVES = frozenset({"and", "e", "en", "et", "i", "och", "og", "und", "y"})
_MIN_LIKENESS = 0.4


def with_siblings(sample: PageTree, example: ValueSpan, page: PageTree, found: ValueSpan) -> list[ValueSpan]:
    """What was found, with the others in its row if the example's row had just the one."""
    if example.attribute or example != ValueSpan(example.box, example.box.start, example.box.end):
        return [found]
    value = example.value(sample)
    for old, new in zip(example.box.with_same_text(), found.box.with_same_text(), strict=False):
        if old.tag != new.tag or len(_row(sample, old)) > 1:
            break
        spans = [ValueSpan(box, box.start, box.end) for box in _row(page, new)]
        if len(spans) > 1 and all(likeness(value, span.value(page)) > _MIN_LIKENESS for span in spans):
            return spans
    return [found]


def _row(outline: PageTree, box: Node) -> list[Node]:
    siblings = [each for each in box.parent.children if each.end > each.start] if box.parent else [box]
    at = siblings.index(box)
    before = list(_next_in_row(outline, box, reversed(siblings[:at])))
    return [*reversed(before), box, *_next_in_row(outline, box, siblings[at + 1 :])]


def _next_in_row(outline: PageTree, box: Node, siblings: Iterable[Node]) -> Iterator[Node]:
    """Siblings that are built alike, with no more than a comma or an `and` between them."""
    for sibling in siblings:
        if (sibling.tag, sibling.names) != (box.tag, box.names):
            if any(has_words(outline.segments[at].text) for at in range(sibling.start, sibling.end)):
                return
            continue
        first, second = sorted((box, sibling), key=lambda each: each.start)
        between = outline.text(first.end, second.start)
        if has_words(between) and between.strip(" ,") not in _CONNECTIVES:
            return
        is_inline = outline.segments[second.start].gap != BREAK
        if not (box.tag in ("li", "a", "dd") or box.is_data or (between and is_inline)):
            return
        yield (box := sibling)
