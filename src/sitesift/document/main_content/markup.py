"""Which tags belong to the frame, so that its links and classes are not compared either."""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from sitesift.document.html.blocks import Passage
from sitesift.document.main_content.names import PartOf, naming_of
from sitesift.document.main_content.outline import ROOT, Outline

_CONTAINER = int(PartOf.MAIN | PartOf.ARTICLE)
_CODE = ("script", "style", "link")


def frame_elements(
    outline: Outline, left_out: Iterable[Passage], content: bytearray
) -> Iterator[tuple[int, int]]:
    """The start and stop, among the tags, of the outermost elements that hold only what was left out.

    `content` is 1 for each tag that main content follows.
    """
    ends, done = outline.ends, 0
    for passage in left_out:
        start = passage.start
        if start < done - 1:
            continue
        if not passage.marked:  # An image, or the numbering of a list.
            if ends[start] == start:
                yield start, start + 1
            continue
        outermost = ROOT
        for element in outline.lineage(outline.holder(passage)):
            if element == ROOT or content.find(1, element, ends[element]) >= 0:
                break
            outermost = element
        if outermost != ROOT:
            done = ends[outermost] + 1
            yield outermost, done


def beside_the_content(outline: Outline, content: bytearray) -> Iterator[tuple[int, int]]:
    """Likewise for all but the code outside the content's box. Inside it, a rule or a video may belong."""
    first, last = content.find(1), content.rfind(1)
    if first < 0:
        return
    around = [element for element in outline.lineage(first) if outline.ends[element] > last][:-1]
    containers = (
        at for at, element in enumerate(around) if naming_of(outline.tags[element]).parts & _CONTAINER
    )
    for inner, outer in pairwise(around[next(containers, 0) :]):
        for start, stop in ((outer + 1, inner), (outline.ends[inner] + 1, outline.ends[outer])):
            code = [at for at in range(start, stop) if outline.tags[at].startswith(_CODE)]
            yield from (
                (before + 1, after)
                for before, after in pairwise([start - 1, *code, stop])
                if before + 1 < after
            )
