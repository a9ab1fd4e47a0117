"""Which tags belong to the frame, so that its links and classes are not compared either."""

from collections.abc import Iterator, Set
from itertools import pairwise

from sitesift.document.main_content.body import Body
from sitesift.document.main_content.layout import Layout
from sitesift.document.main_content.names import PartOf
from sitesift.document.main_content.outline import ROOT

_CONTAINER = int(PartOf.MAIN | PartOf.ARTICLE)
_CODE = ("script", "style", "link")


def frame_spans(body: Body, mask: bytearray, images: Set[int]) -> Iterator[tuple[int, int]]:
    """The start and stop, among the tags, of each stretch of frame. They may overlap."""
    layout, outline = body.layout, body.outline
    if layout is None:
        return
    yield from ((aid, outline.ends[aid] + 1) for aid in body.aids)
    left_out = (start for start, _, _, marked, _ in body.passages if not (marked or start in images))
    yield from ((at, at + 1) for at in left_out if not outline.roles[at].depth_change)

    with_images, done = set(outline.around(images)), 0
    for element in layout.namings:
        if (
            element >= done
            and element not in with_images
            and mask.find(1, element, outline.ends[element]) < 0
        ):
            done = outline.ends[element] + 1
            yield element, done

    # What has no text, such as a rule or an embedded video, is frame only outside the content's box.
    places = [*images, *(at for at in (mask.find(1), mask.rfind(1)) if at >= 0)]
    around = list(outline.lineage(_box(layout, min(places), max(places))))[:-1] if places else []
    for inner, outer in pairwise(around):
        for first, stop in ((outer + 1, inner), (outline.ends[inner] + 1, outline.ends[outer])):
            code = [at for at in range(first, stop) if outline.tags[at].startswith(_CODE)]
            yield from ((before + 1, after) for before, after in pairwise([first - 1, *code, stop]))


def _box(layout: Layout, first: int, last: int) -> int:
    """The `main` or `article` that holds these two tags, or else the innermost box of several blocks."""
    around = [
        each
        for each in layout.outline.lineage(first)
        if each in layout.namings and layout.outline.ends[each] > last
    ]
    marked = (element for element in around if layout.namings[element].parts & _CONTAINER)
    several = (element for element in around if len(range(*layout.spans[element])) > 1)
    return next(marked, None) or next(several, ROOT)
