"""The few places on a page that are worth comparing with a place on another."""

from collections.abc import Iterator
from itertools import islice

from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.fields.alignment import PageAlignment
from sitesift.extract.fields.page_index import Context, PageIndex
from sitesift.extract.shapes import likeness

# Of the places that one clue points to, the nearest this many are compared. More gained nothing on 16 sites.
_MAX_PER_CLUE = 16
_MAX_RARE_COUNT = 5
_ALIKE = 0.7


def likely(alignment: PageAlignment, old: Context) -> Iterator[Context]:
    """The place that alignment suggests, its neighbours if it looks wrong, and those after the same words."""
    page = alignment.page
    if (counterpart := alignment.counterpart(old.index)) is not None:
        yield page.context_at(counterpart)
        if likeness(old.text, page.segments[counterpart].text) < _ALIKE:
            yield from map(
                page.context_at,
                (*page.word_segments(counterpart, -1, 1), *page.word_segments(counterpart, 1, 1)),
            )
    yield from after_same_words(old, page)
    if alignment.matches_by_name(old):
        near = (
            range(index - _MAX_PER_CLUE, index + _MAX_PER_CLUE)
            for index in page.by_text.get(old.record_name, [])[:_MAX_RARE_COUNT]
        )
        cells = (page.context_at(index) for each in near for index in each if 0 <= index < len(page.segments))
        yield from (cell for cell in cells if cell.record_name == old.record_name)


def after_same_words(old: Context, other: PageIndex) -> Iterator[Context]:
    if old.previous is None:
        return
    for index in other.by_text.get(old.page.segments[old.previous].text, [])[:_MAX_PER_CLUE]:
        yield from map(other.context_at, other.word_segments(index, 1, 1))
        if (as_far := index + old.index - old.previous) < len(other.segments):
            yield other.context_at(as_far)


def possible(old: Context, other: PageIndex, counterpart: int | None) -> Iterator[Context]:
    """Every place that shares markup, a name, words or a position with `old`."""
    near = _expected(old, other, counterpart)
    indices = (
        *_with_same_markup(old, other, near),
        *_with_same_name(old, other),
        *_with_same_words(old, other),
        *range(len(other.segments))[max(near - 2, 0) : near + 3],
    )
    return (context for context in map(other.context_at, indices) if context.node.is_data == old.node.is_data)


def with_attribute(alignment: PageAlignment, old: Context, attribute: str) -> Iterator[Context]:
    page = alignment.page
    paths = page.tree.paths_to(old.node.tag)
    nodes = [node for path in paths for node in page.tree.at(path) if node.attribute(attribute)]
    same_path = [node for node in nodes if node.path == old.node.path]
    same_names = [node for node in nodes if node.names == old.node.names]
    near = _expected(old, page, alignment.counterpart(old.index))
    return (
        page.context(node, node.start)
        for group in (same_names, same_path, nodes)
        for node in nearest(group, near)
    )


def with_same_key(alignment: PageAlignment, span: ValueSpan) -> list[Context]:
    """The places in JSON, XML or `meta` with the span's key; in a long array, only the nearest."""
    page = alignment.page
    nodes = [
        node
        for node in same_key(page, span)
        if (node.attribute(span.attribute) if span.attribute else node.end > node.start)
    ]
    if len(nodes) > _MAX_PER_CLUE:
        old = alignment.sample.start_of(span)
        named = page.by_text.get(old.record_name)
        nodes = nearest(nodes, named[0] if named else _expected(old, page, alignment.counterpart(span.start)))
    return [page.context(node, node.start) for node in nodes]


def same_key(page: PageIndex, span: ValueSpan) -> list[Node]:
    paths = page.tree.paths_to("meta") if span.node.tag == "meta" else [span.node.path]
    return [node for path in paths for node in page.tree.at(path) if node.names == span.node.names]


def nearest(nodes: list[Node], index: int) -> list[Node]:
    return sorted(nodes, key=lambda node: abs(node.start - index))[:_MAX_PER_CLUE]


def _expected(old: Context, other: PageIndex, counterpart: int | None) -> int:
    return (
        old.index * len(other.segments) // max(len(old.page.segments), 1)
        if counterpart is None
        else counterpart
    )


def _with_same_markup(old: Context, other: PageIndex, near: int) -> list[int]:
    """The segments at the same path; if a redesign left few, at the same path but for its `div`s."""
    nodes = other.tree.at(old.node.path)
    if len(nodes) < len(old.page.tree.at(old.node.path)):
        nodes = [node for path in other.tree.paths_like(old.node) for node in other.tree.at(path)]
    nodes = [node for node in nodes if node.end > node.start]
    indices = [index for node in nearest(nodes, near) for index in _starts_in(node, other)]
    return sorted(indices, key=lambda index: abs(index - near))[:_MAX_PER_CLUE]


def _starts_in(node: Node, page: PageIndex) -> Iterator[int]:
    yield node.start
    yield from (index for index in range(node.start + 1, node.end) if page.segments[index].node is node)


def _with_same_name(old: Context, other: PageIndex) -> Iterator[int]:
    for name in islice(old.names, _MAX_RARE_COUNT):
        if len(nodes := other.tree.named(name, _MAX_RARE_COUNT + 1)) <= _MAX_RARE_COUNT:
            yield from (index for node in nodes for index in range(node.start, node.end)[:_MAX_RARE_COUNT])


def _with_same_words(old: Context, other: PageIndex) -> Iterator[int]:
    """The segments with the same text, the same label at their start, or the same text after them."""
    yield from other.by_text.get(old.text, [])[:_MAX_RARE_COUNT]
    if old.inner_label:
        opening = old.text[: len(old.inner_label) + 1]
        yield from islice(
            (index for index, each in enumerate(other.segments) if each.text.startswith(opening)),
            _MAX_PER_CLUE,
        )
    for following in old.page.word_segments(old.index, 1, 1):
        for index in other.by_text.get(old.page.segments[following].text, [])[:_MAX_RARE_COUNT]:
            yield from other.word_segments(index, -1, 1)
