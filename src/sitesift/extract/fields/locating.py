"""Find the place on a page that corresponds to a marked place on an example page."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import NamedTuple

from sitesift.extract.fields.contexts import Context, Survey
from sitesift.extract.fields.pairing import Pairing
from sitesift.extract.fields.sales import in_the_same_role, sale_pair
from sitesift.extract.fields.signals import Question, agreement
from sitesift.extract.outline import Box, Span
from sitesift.extract.shapes import likeness

# With this much agreement, no wider search and no rival can do better by enough to matter.
SURE = 0.85
LEAST = 0.3
RIVAL_MARGIN = 0.05
# A path, a name or a text that occurs more often than this points nowhere in particular.
_MOST_CANDIDATES = 30


class Located(NamedTuple):
    context: Context
    agreement: float


def locate(pairing: Pairing, spans: tuple[Span, ...]) -> Located | None:
    """Where the first of the spans is on the page, if it is there at all."""
    span = spans[0]
    old = start_of(pairing.sample, span)

    def best(candidates: Iterable[Context]) -> Located | None:
        scored = (
            Located(new, agreement(Question(pairing, old, new, bool(span.lead))))
            for new in dict.fromkeys(candidates)
        )
        return max(scored, key=lambda located: located.agreement, default=None)

    if span.box.is_data:
        return _by_key(pairing, span, best)
    if span.attribute:
        found = best(_with_attribute(pairing, old, span.attribute))
    else:
        likely = list(_likely(pairing, old, pairing.page))
        found = best(likely)
        if found is None or found.agreement < SURE:
            found = best([*likely, *_possible(old, pairing.page, pairing.counterpart(old.index))])
    if found is None or found.agreement < LEAST:
        return None
    if found.agreement < SURE and not span.attribute and _has_rival(pairing, spans, found):
        return None
    return found._replace(context=in_the_same_role(old, found.context)) if len(spans) == 1 else found


def start_of(survey: Survey, span: Span) -> Context:
    return survey.context(span.box, span.start) if span.attribute else survey.context_at(span.start)


def _by_key(pairing, span, best):
    """Data has keys, so only what stands under the same key is considered."""
    page = pairing.page
    paths = (
        [path for path in page.by_path if path.endswith("/meta")]
        if span.box.tag == "meta"
        else [span.box.path]
    )
    boxes = [box for path in paths for box in page.by_path.get(path, []) if box.names == span.box.names]
    if span.attribute:
        boxes = [box for box in boxes if box.attribute(span.attribute)]
    else:
        boxes = [box for box in boxes if box.end > box.start]
    if len(boxes) == 1:
        return Located(page.context(boxes[0], boxes[0].start), 0.95)
    found = best(page.context(box, box.start) for box in boxes[:_MOST_CANDIDATES])
    return found


def _with_attribute(pairing: Pairing, old: Context, attribute: str) -> Iterator[Context]:
    page = pairing.page
    boxes = [box for box in page.outline.boxes if box.tag == old.box.tag and box.attribute(attribute)]
    near = _expected_index(old, page, pairing.counterpart(old.index))
    same_path = [box for box in boxes if box.path == old.box.path]
    same_names = [box for box in boxes if box.names == old.box.names]
    for group in (boxes, same_path, same_names):
        yield from (page.context(box, box.start) for box in _nearest(group, near))


def _likely(pairing: Pairing, old: Context, page: Survey) -> Iterator[Context]:
    """What alignment suggests, and what follows the same words."""
    if (counterpart := pairing.counterpart(old.index)) is not None:
        yield page.context_at(counterpart)
        if likeness(old.text, page.segments[counterpart].text) < 0.7:
            yield from map(
                page.context_at, (*page.worded(counterpart, -1, 1), *page.worded(counterpart, 1, 1))
            )
    yield from _after_same_words(old, page)


def _after_same_words(old: Context, other: Survey) -> Iterator[Context]:
    if old.previous is not None:
        for index in other.by_text.get(old.survey.segments[old.previous].text, [])[:_MOST_CANDIDATES]:
            yield from map(other.context_at, other.worded(index, 1, 1))
            if index + old.index - old.previous < len(other.segments):
                yield other.context_at(index + old.index - old.previous)


def _possible(old: Context, other: Survey, counterpart: int | None) -> Iterator[Context]:
    """What has the same path, the same rare name, the same opening words, or the same text after it."""
    near = _expected_index(old, other, counterpart)
    indices = [index for box in other.by_path.get(old.box.path, []) for index in _starts_in(box, other)]
    indices = sorted(indices, key=lambda index: abs(index - near))[:_MOST_CANDIDATES]
    for name in islice(old.names, 6):
        if len(boxes := other.by_name.get(name, [])) <= 5:
            indices += (index for box in boxes for index in range(box.start, box.end)[:6])
    if old.inner_label:
        opening = old.text[: len(old.inner_label) + 1]
        same = (index for index, segment in enumerate(other.segments) if segment.text.startswith(opening))
        indices += islice(same, _MOST_CANDIDATES)
    for following in old.survey.worded(old.index, 1, 1):
        for index in other.by_text.get(old.survey.segments[following].text, [])[:3]:
            indices += other.worded(index, -1, 1)
    indices += other.by_text.get(old.text, [])[:3]
    if len(indices) < _MOST_CANDIDATES:
        same_tag = (index for index, segment in enumerate(other.segments) if segment.box.tag == old.box.tag)
        indices += sorted(same_tag, key=lambda index: abs(index - near))[:10]
    indices += range(len(other.segments))[max(near - 2, 0) : near + 3]
    return (context for context in map(other.context_at, indices) if not context.box.is_data)


def _starts_in(box: Box, survey: Survey) -> Iterator[int]:
    """Its first segment, and those that are its own."""
    own = (
        index
        for index in range(box.start, box.end)[:200]
        if survey.segments[index].box is box or index == box.start
    )
    return islice(own, _MOST_CANDIDATES)


def _expected_index(old: Context, other: Survey, counterpart: int | None) -> int:
    if counterpart is not None:
        return counterpart
    return old.index * len(other.segments) // max(len(old.survey.segments), 1)


def _nearest(boxes: list[Box], index: int) -> list[Box]:
    return sorted(boxes, key=lambda box: abs(box.start - index))[:_MOST_CANDIDATES]


def _has_rival(pairing: Pairing, spans: tuple[Span, ...], found: Located) -> bool:
    """Whether what was found is more like something else on the sample: a neighbour of a value that is gone."""
    new, span = found.context, spans[0]
    rivals = [*_after_same_words(new, pairing.sample), *_possible(new, pairing.sample, span.start)]
    if (pair := sale_pair(start_of(pairing.sample, span))) and pair[0].index == span.start:
        rivals = [rival for rival in rivals if rival is not pair[1]]
    return any(
        agreement(Question(pairing, rival, new, bool(span.lead))) > found.agreement + RIVAL_MARGIN
        for rival in dict.fromkeys(rivals)
        if not span.start <= rival.index < spans[-1].end
    )
