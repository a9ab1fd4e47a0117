"""Which images belong to the main content. The model cannot judge them, so they follow their text."""

import re
from bisect import bisect
from collections.abc import Mapping, Sequence

from sitesift.document.html.blocks import Passage
from sitesift.document.html.images import describe_image, image_source
from sitesift.document.html.tags import attributes_of
from sitesift.document.main_content.layout import MARKED_AS_FRAME, Layout
from sitesift.document.main_content.names import PartOf, naming_of

_NO_PLACE_FOR_A_PICTURE = MARKED_AS_FRAME | int(PartOf.CONTROL | PartOf.OUT_OF_SIGHT)
_LOGO = re.compile(r"(?<![a-z])logo(?![a-z])")
_ORNAMENT = re.compile(r"(?<![a-z])(?:icon|avatar|spinner|spacer|divider)s?(?![a-z])")
_BLANK = describe_image({})
_MAX_ICON = 48  # Pixels.


def is_main_image(passage: Passage, layout: Layout, is_main: Sequence[bool]) -> bool:
    """For an image, a video, a drawing's title, or another block that is no text of the body."""
    at, text, outline = passage.start, passage.text, layout.outline
    name = outline.roles[at].name
    if name in ("img", "source") and (text == _BLANK or _is_decorative(attributes_of(outline.tags[at]))):
        return False
    if name == "title" and (_LOGO.search(text.lower()) or _ORNAMENT.search(text.lower())):
        return False
    for element in outline.lineage(at):
        if span := layout.spans.get(element):
            after = bisect(layout.starts, at, *span)
            return any(is_main[max(after - 1, span[0]) : min(after + 1, span[1])])
        if naming_of(outline.tags[element]).parts & _NO_PLACE_FOR_A_PICTURE:
            break
    return False


def _is_decorative(attributes: Mapping[str, str]) -> bool:
    if attributes.get("role") in ("presentation", "none"):
        return True
    name = image_source(attributes).partition("?")[0].rpartition("/")[2].lower()
    is_unnamed = not attributes.get("alt", "").strip()
    names = f"{name} {attributes.get('class', '').lower()}"
    if _LOGO.search(names) or (is_unnamed and _ORNAMENT.search(names)):
        return True
    # A small image that has a name may be a tick in a table, or a rating.
    sizes = [
        int(size)
        for key in ("width", "height")
        if re.fullmatch("[0-9]{1,4}", size := attributes.get(key, ""))
    ]
    return is_unnamed and (name.endswith(".svg") or max(sizes, default=_MAX_ICON + 1) <= _MAX_ICON)
