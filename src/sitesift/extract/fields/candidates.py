"""The few places on a page that are worth comparing with a place on another."""

from collections.abc import Iterator
from itertools import islice

from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.fields.contexts import Context
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.fields.surveys import PageIndex
from sitesift.extract.shapes import likeness

# Of the places that one clue points to, the nearest this many are compared. More gained nothing on 16 sites.
_MOST = 16
_RARE = 5
_ALIKE = 0.7


def likely(pairing: Pairing, old: Context) -> Iterator[Context]:
    """What alignment suggests, or its neighbours if it looks wrong, and what follows the same words."""
    page = pairing.page
    if (counterpart := pairing.counterpart(old.index)) is not None:
        yield page.context_at(counterpart)
        if likeness(old.text, page.segments[counterpart].text) < _ALIKE:
            yield from map(
                page.context_at, (*page.worded(counterpart, -1, 1), *page.worded(counterpart, 1, 1))
            )
    yield from after_same_words(old, page)
    if pairing.goes_by_name(old):
        near = (
            range(index - _MOST, index + _MOST) for index in page.by_text.get(old.record_name, [])[:_RARE]
        )
        cells = (page.context_at(index) for each in near for index in each if 0 <= index < len(page.segments))
        yield from (cell for cell in cells if cell.record_name == old.record_name)


def after_same_words(old: Context, other: PageIndex) -> Iterator[Context]:
    if old.previous is None:
        return
    for index in other.by_text.get(old.survey.segments[old.previous].text, [])[:_MOST]:
        yield from map(other.context_at, other.worded(index, 1, 1))
        if (as_far := index + old.index - old.previous) < len(other.segments):
            yield other.context_at(as_far)


def possible(old: Context, other: PageIndex, counterpart: int | None) -> Iterator[Context]:
    """Whatever has anything in common with it."""
    near = _expected(old, other, counterpart)
    indices = (
        *_with_same_markup(old, other, near),
        *_with_same_name(old, other),
        *_with_same_words(old, other),
        *range(len(other.segments))[max(near - 2, 0) : near + 3],
    )
    return (context for context in map(other.context_at, indices) if context.box.is_data == old.box.is_data)


def with_attribute(pairing: Pairing, old: Context, attribute: str) -> Iterator[Context]:
    page = pairing.page
    paths = page.outline.paths_to(old.box.tag)
    boxes = [box for path in paths for box in page.outline.at(path) if box.attribute(attribute)]
    same_path = [box for box in boxes if box.path == old.box.path]
    same_names = [box for box in boxes if box.names == old.box.names]
    near = _expected(old, page, pairing.counterpart(old.index))
    return (
        page.context(box, box.start)
        for group in (same_names, same_path, boxes)
        for box in nearest(group, near)
    )


def with_same_key(pairing: Pairing, span: ValueSpan) -> list[Context]:
    """Data has keys, so nothing else is considered. In a long array, the words around a key tell which."""
    page = pairing.page
    boxes = [
        box
        for box in same_key(page, span)
        if (box.attribute(span.attribute) if span.attribute else box.end > box.start)
    ]
    if len(boxes) > _MOST:
        old = pairing.sample.start_of(span)
        named = page.by_text.get(old.record_name)
        boxes = nearest(boxes, named[0] if named else _expected(old, page, pairing.counterpart(span.start)))
    return [page.context(box, box.start) for box in boxes]


def same_key(survey: PageIndex, span: ValueSpan) -> list[Node]:
    paths = survey.outline.paths_to("meta") if span.box.tag == "meta" else [span.box.path]
    return [box for path in paths for box in survey.outline.at(path) if box.names == span.box.names]


def nearest(boxes: list[Node], index: int) -> list[Node]:
    return sorted(boxes, key=lambda box: abs(box.start - index))[:_MOST]


def _expected(old: Context, other: PageIndex, counterpart: int | None) -> int:
    return (
        old.index * len(other.segments) // max(len(old.survey.segments), 1)
        if counterpart is None
        else counterpart
    )


def _with_same_markup(old: Context, other: PageIndex, near: int) -> list[int]:
    """The same path; or after a redesign, when nothing has that, the same path but for its `div`s."""
    boxes = other.outline.at(old.box.path)
    if len(boxes) < len(old.survey.outline.at(old.box.path)):
        boxes = [box for path in other.outline.paths_like(old.box) for box in other.outline.at(path)]
    boxes = [box for box in boxes if box.end > box.start]
    indices = [index for box in nearest(boxes, near) for index in _starts_in(box, other)]
    return sorted(indices, key=lambda index: abs(index - near))[:_MOST]


def _starts_in(box: Node, survey: PageIndex) -> Iterator[int]:
    yield box.start
    yield from (index for index in range(box.start + 1, box.end) if survey.segments[index].box is box)


def _with_same_name(old: Context, other: PageIndex) -> Iterator[int]:
    for name in islice(old.names, _RARE):
        if len(boxes := other.outline.named(name, _RARE + 1)) <= _RARE:
            yield from (index for box in boxes for index in range(box.start, box.end)[:_RARE])


def _with_same_words(old: Context, other: PageIndex) -> Iterator[int]:
    """The same text, the same label at its start, or the same text after it."""
    yield from other.by_text.get(old.text, [])[:_RARE]
    if old.inner_label:
        opening = old.text[: len(old.inner_label) + 1]
        yield from islice(
            (index for index, each in enumerate(other.segments) if each.text.startswith(opening)), _MOST
        )
    for following in old.survey.worded(old.index, 1, 1):
        for index in other.by_text.get(old.survey.segments[following].text, [])[:_RARE]:
            yield from other.worded(index, -1, 1)
