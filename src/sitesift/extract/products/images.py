"""The picture of a product whose data names none."""

import re

from sitesift.document.page_url import resolved_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import Node
from sitesift.extract.products.area import ProductArea
from sitesift.extract.products.names import likeness
from sitesift.extract.products.weights import ProductWeights

_SOURCES = (
    "data-zoom-image",
    "data-src",
    "data-lazy-src",
    "data-original",
    "src",
)  # Lazy loading comes first.
_NO_PHOTO = (
    "[src$='.svg' i], [src*=logo i], [class*=logo i], [src*=icon i], [class*=icon i], [src*=sprite i],"
    " [src*=button i], [src*=btn i]"
)
_OF_THE_SITE = re.compile(r"(?i)logo|\b(?:social|default|global|placeholder)\b")
_MAX_IMAGES = 80
_MAX_RUNS_AWAY = 40
_MIN_WIDTH = 100


def shown_image(page: ParsedPage, area: ProductArea, name: str) -> str:
    """The one offered for sharing; else one that bears the name; else the nearest to the name."""
    meta = page.embedded.meta
    for reference in meta.get("og:image", ""), meta.get("twitter:image", ""):
        if not _OF_THE_SITE.search(reference) and (url := resolved_url(page, reference)):
            return url
    name, name_at = name.casefold(), area.name.start
    images = area.tree.select(f"img:not({_NO_PHOTO}, nav *, footer *)")[:_MAX_IMAGES]
    named = {
        image: likeness((image.attribute("alt") or "").casefold(), name)
        >= ProductWeights.min_likeness_to_match
        for image in images
    }
    near = (each for each in images if named[each] or abs(each.start - name_at) <= _MAX_RUNS_AWAY)
    for image in sorted(
        filter(_may_be_photo, near), key=lambda each: (not named[each], abs(each.start - name_at))
    ):
        urls = (resolved_url(page, image.attribute(source) or "") for source in _SOURCES)
        if (named[image] or area.is_own(image)) and (url := next(filter(None, urls), None)):
            return url
    return ""


def _may_be_photo(image: Node) -> bool:
    width = image.attribute("width") or ""
    return not (width.isdecimal() and len(width) < 4 and int(width) < _MIN_WIDTH)
