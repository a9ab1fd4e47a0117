"""A screenshot, and the parts of it that a scope selects or leaves out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sitesift.align import align, gaps, matches
from sitesift.document.dom import Dom, DomNode, Element, lineage
from sitesift.document.html.frames import FRAME_MARK
from sitesift.document.html.scope import parts_of
from sitesift.document.parsed import ParsedPage
from sitesift.errors import PageError
from sitesift.model.element_boxes import MAX_NAME_LENGTH, ElementBox, boxes_in
from sitesift.model.options import Scope
from sitesift.model.visual import Rect


class UnreadableScreenshotError(PageError):
    """A screenshot is damaged, or larger than any that sitesift takes."""


@dataclass(frozen=True, slots=True)
class Screenshot:
    image: bytes = field(repr=False)
    selected: tuple[Rect, ...] | None = None  # None for all of it.
    ignored: tuple[Rect, ...] = ()


def scoped_screenshots(pages: Sequence[tuple[ParsedPage, bytes]], scope: Scope) -> list[Screenshot]:
    """Each page's image within the scope. If one has no boxes of elements, all are taken whole."""
    boxes = [boxes_in(image) for _, image in pages] if scope.names_parts else []
    if not (boxes and all(boxes)):
        return [Screenshot(image) for _, image in pages]
    return [_scoped(image, page.dom, its, scope) for (page, image), its in zip(pages, boxes, strict=True)]


def _scoped(image: bytes, dom: Dom, boxes: Sequence[ElementBox], scope: Scope) -> Screenshot:
    rects = _rects_by_element(dom, boxes)
    selected, ignored = map(_elements, parts_of(dom, scope))
    # What was not measured, such as the inside of a frame, is watched by way of the element around it.
    measured = (next(filter(rects.__contains__, path), None) for path in map(lineage, selected))
    return Screenshot(
        image,
        tuple(_covered(filter(None, measured), rects)) if scope.selects else None,
        tuple(_covered(ignored, rects)),
    )


def _rects_by_element(dom: Dom, boxes: Sequence[ElementBox]) -> dict[Element, Rect]:
    """The two lists may differ: a script can build a tree that no markup spells, or edit it meanwhile."""
    framed = set(dom.select(f"[{FRAME_MARK}], [{FRAME_MARK}] *"))  # The insides of frames are not measured.
    elements = [element for element in dom.select("*") if element not in framed]
    parsed, measured = list(map(_name, elements)), [box.name for box in boxes]
    pairs = list(matches(runs := align(parsed, measured)))
    for gap in gaps(runs, len(parsed), len(measured)):  # Where classes changed, the tags still agree.
        tags = (
            [names[at].partition(" ")[0] for at in rest]
            for names, rest in zip((parsed, measured), gap, strict=True)
        )
        pairs += ((gap.old[i], gap.new[j]) for i, j in matches(align(*tags)))
    rects = {elements[i]: boxes[j].rect for i, j in pairs}
    for frame in dom.select("iframe"):  # Its content follows it in the markup.
        content = frame.next_sibling
        if isinstance(content, Element) and content in framed and frame in rects:
            rects[content] = rects[frame]
    return rects


def _name(element: Element) -> str:
    words = f"{element.tag} {element.attr('id') or ''} {element.attr('class') or ''}".split()
    return " ".join(words)[:MAX_NAME_LENGTH]


def _elements(nodes: Iterable[DomNode | str]) -> Iterator[Element]:
    """A text stands for its element. What an XPath computes has no place on the page."""
    for node in nodes:
        if isinstance(node, Element):
            yield node
        elif not isinstance(node, str) and isinstance(node.parent, Element):
            yield node.parent


def _covered(elements: Iterable[Element], rects: dict[Element, Rect]) -> Iterator[Rect]:
    """An element of no size, such as one around floats, covers what its children do."""
    waiting, seen = list(elements), set()
    while waiting:
        if (element := waiting.pop()) in seen:
            continue
        seen.add(element)
        if (rect := rects.get(element)) and not rect.is_empty:
            yield rect
        else:
            waiting += (child for child in element.children if isinstance(child, Element))
