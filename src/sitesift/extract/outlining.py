"""Build the outline of a page."""

from turbohtml import Element, Text

from sitesift.document.tree import parse_html
from sitesift.extract.outline import BREAK, GLUED, SPACE, Box, Outline, Segment
from sitesift.model.pages import Page

try:
    from sitesift.document.text import normalise
except ImportError:

    def normalise(text: str) -> str:
        return " ".join(text.split())


_UNSEEN = frozenset("script style noscript template svg iframe".split())
_INLINE = frozenset(
    """a abbr b bdi bdo big cite code data del dfn em font i img ins kbd label mark nobr q s samp small span
    strike strong sub sup time tt u var wbr""".split()
)


def outline_of(page: Page) -> Outline:
    outline = Outline()
    if (html := parse_html(page).root) is not None:
        _add_html(outline, html)
    outline.root.end = len(outline.segments)
    return outline


def _add_html(outline: Outline, html: Element) -> None:
    """One loop with no calls of our own and no recursion: most of the time of a read is spent here."""
    segments, boxes = outline.segments, outline.boxes
    box, gap = outline.root, BREAK
    nodes = iter((html,))
    paused = []
    while True:
        for node in nodes:
            if type(node) is Text:
                raw = node.data
                if not raw.isspace() and (text := normalise(raw)):
                    segments.append(Segment(text, box, gap or (SPACE if raw[0].isspace() else GLUED)))
                    gap = SPACE if raw[-1].isspace() else GLUED
                else:
                    gap = gap or SPACE
            elif type(node) is Element and (tag := node.tag) not in _UNSEEN:
                if tag not in _INLINE:
                    gap = BREAK
                box = Box(tag, box, len(segments), node)
                boxes.append(box)
                paused.append(nodes)
                nodes = iter(node)
                break
        else:
            if box.parent is None:
                return
            if box.tag not in _INLINE:
                gap = BREAK
            box.end = len(segments)
            box, nodes = box.parent, paused.pop()
