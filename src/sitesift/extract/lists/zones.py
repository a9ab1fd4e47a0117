"""Where on its page a list stands: in the frame, beside the content, in a carousel, or out of sight."""

import re
from functools import lru_cache

from sitesift.document.html.regions import (
    ASIDE_WORDS,
    FRAME_ROLES,
    FRAME_TAGS,
    LAYOUT_WORDS,
    regions_named,
)
from sitesift.document.html.visibility import MAY_LOOK_HIDDEN, hyphenated
from sitesift.document.html.vocabulary import names_in
from sitesift.document.tree import Node, PageTree
from sitesift.extract.lists.weights import ItemWeights


class Zone:
    """Bits, which are plain numbers because a page's every container combines them."""

    FRAME = 1
    ASIDE = 2
    CAROUSEL = 4
    HIDDEN = 8
    MENU = 16
    COMMENTS = 32
    FORM = 64
    MAIN = 128
    ARTICLE = 256
    APART = FRAME | ASIDE | CAROUSEL | HIDDEN | MENU | COMMENTS


_OF_TAGS = {
    **dict.fromkeys(FRAME_TAGS | {"select", "datalist", "svg", "head"}, Zone.FRAME),
    "header": Zone.MENU,
    "aside": Zone.ASIDE,
    "dialog": Zone.HIDDEN,
    "fieldset": Zone.FORM,
    "main": Zone.MAIN,
    "article": Zone.ARTICLE,
}
_OF_ROLES = {
    **dict.fromkeys(FRAME_ROLES | {"menu", "tablist"}, Zone.FRAME),
    "complementary": Zone.ASIDE,
    "dialog": Zone.HIDDEN,
    "main": Zone.MAIN,
}
_OF_KINDS = {"frame": Zone.MENU, "sidebar": Zone.ASIDE, "consent": Zone.HIDDEN}
_OF_WORDS = {
    **dict.fromkeys(ASIDE_WORDS - {"sidebar", "aside"}, Zone.ASIDE),
    **dict.fromkeys(names_in("upsell upsells crosssell recently suggested suggestions"), Zone.ASIDE),
    **dict.fromkeys(names_in("nav navbar navigation menu megamenu submenu dropdown footer"), Zone.MENU),
    **dict.fromkeys(names_in("filter filters facet facets refinement refinements"), Zone.FORM),
    **dict.fromkeys(
        names_in("carousel slide slides slider swiper slick splide glide owl flickity"), Zone.CAROUSEL
    ),
    **dict.fromkeys(names_in("comments commentlist reviews testimonials faq faqs"), Zone.COMMENTS),
}
_WORD = re.compile("[a-z]+")
_TAXONOMY = ("category-", "tag-", "product_cat-", "product_tag-")  # WordPress spells a post's subjects so.


class Zones:
    """The zones that each node lies in."""

    def __init__(self, tree: PageTree) -> None:
        self._known: dict[Node, int] = {tree.root: 0}
        self._hidden = {node for node in tree.select(MAY_LOOK_HIDDEN) if node.size > 1 and node.looks_hidden}
        landmarks = tree.select("main, [role=main]")[:1] or tree.select("h1")[:1]
        # What holds the page's content is no sidebar, whatever its classes say of the layout.
        self._around_content = {above for node in landmarks for above in node.lineage()}
        # Nor is what holds much of the text from there on.
        self._start = landmarks[0].start if landmarks else 0
        self._content_size = max(tree.root.end - self._start, 1)

    def of(self, node: Node) -> int:
        if (zones := self._known.get(node)) is None:
            assert node.parent
            zones = self._known[node] = self.of(node.parent) | self._own(node)
        return zones

    def _own(self, node: Node) -> int:
        if (element := node.element) is None or node.tag in ("html", "body"):
            return 0
        zones = _zones_of(node.tag, element.attr("role"), element.attr("class"), element.attr("id"))
        share = node.size / self._content_size if node.start >= self._start else 0
        if share > ItemWeights.max_aside_share:
            zones &= ~(Zone.ASIDE | Zone.FORM)
        if node in self._hidden and share <= ItemWeights.max_hidden_share:
            zones |= Zone.HIDDEN
        if node in self._around_content and node.tag != "header":
            return zones & (Zone.MAIN | Zone.ARTICLE)
        return zones


@lru_cache(maxsize=8192)
def _zones_of(tag: str, role: str | None, classes: str | None, identifier: str | None) -> int:
    zones = _OF_TAGS.get(tag, 0) | _OF_ROLES.get(role or "", 0)
    for name in f"{classes or ''} {identifier or ''}".split():
        zones |= _zones_of_name(name)
    return zones


@lru_cache(maxsize=8192)
def _zones_of_name(name: str) -> int:
    words, zones = _WORD.findall(hyphenated(name)), 0
    if LAYOUT_WORDS.isdisjoint(words) and not name.startswith(_TAXONOMY) and "[" not in name:
        for kind in regions_named(name):
            zones |= _OF_KINDS.get(kind, 0)
        for word in words:
            zones |= _OF_WORDS.get(word, 0)
    return zones
