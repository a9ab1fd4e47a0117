"""Pick a region of any page at random, and change the page around it and in it."""

from copy import copy
from typing import NamedTuple

import turbohtml
from turbohtml import Element, Text

from sitesift.document.anchors import anchor_of
from sitesift.document.html.vocabulary import BLOCKS, CELLS, SUBDOCUMENTS, UNSEEN
from tests.extract.redesigns import WAYS

MARK, _INSERTED = "data-region", "data-inserted"
_WITHOUT_TEXT = UNSEEN | SUBDOCUMENTS
_OTHER_TAGS = [
    ("h2", "h3"),
    ("h3", "h4"),
    ("section", "div"),
    ("article", "section"),
    ("ul", "ol"),
    ("b", "em"),
]
_NOTICES = (
    "<div class='recall'><h2>Recall</h2><p>Stop using the blue kettle at once.</p></div>",
    "<div><p>Recall: stop using the blue kettle at once.</p></div>",
    "<p class='warning'>Recall: stop using the <a href='/recall'>blue kettle</a> at once.</p>",
    "<section><h3>Recall</h3><ul><li>The blue kettle</li><li>The red kettle</li></ul></section>",
)


class Trial(NamedTuple):
    anchor: str
    page: turbohtml.Document
    region: Element | None  # None if it is gone.

    def is_region(self, element):
        """Whether it holds the region's text and no other. A banner that fell into it may be left out."""
        if element is None or self.region is None:
            return element is self.region
        own = {text for text in _texts(self.region) if _INSERTED not in text.parent.attrs}
        return not self.would_hide_more(element) and own <= set(_texts(element))

    def would_hide_more(self, element):
        inside = () if self.region is None else _texts(self.region)
        return element is not None and not set(_texts(element)).issubset(inside)


def _texts(element):
    texts = []
    for child in element:
        if isinstance(child, Element):
            texts += () if child.tag in _WITHOUT_TEXT else _texts(child)
        elif isinstance(child, Text) and child.data.strip():
            texts.append(child)
    return texts


def _rewrite(texts, random):
    for text in texts:
        length = max(3, round(len(text.data.strip()) * random.uniform(0.5, 1.8)))
        text.replace_with(Text("".join(random.choices("abcdeilmnorstu  ", k=length)) + "x"))


def _unnamed_copy(element, random):
    """Another of its kind, with other text."""
    twin = copy(element)
    for each in (twin, *twin.select("[id]")):
        each.attrs.pop("id", None)
    twin.attrs.pop(MARK, None)
    element.insert_before(twin)
    _rewrite(_texts(twin), random)
    return twin


def stays(region, random):
    pass


def is_edited(region, random):
    texts = _texts(region)
    _rewrite(random.sample(texts, len(texts) // 3), random)
    items = [child for child in region if isinstance(child, Element) and _texts(child)]
    if len(items) > 2:
        _unnamed_copy(items[0], random)
        if random.random() < 0.5:
            items[-1].extract()


def is_rewritten(region, random):
    """As a teaser is. It may keep its heading, and gain or lose an item."""
    texts = _texts(region)
    _rewrite(texts[len(texts) > 2 and random.random() < 0.4 :], random)
    items = [child for child in region if isinstance(child, Element) and _texts(child)]
    if len(items) > 2 and random.random() < 0.4:
        random.choice((Element.extract, lambda item: _unnamed_copy(item, random)))(items[-1])


def is_removed(region, random):
    region.extract()


def no_neighbour(region, random):
    pass


def a_notice(region, random):
    region.insert_adjacent_html(random.choice(("beforebegin", "afterend")), random.choice(_NOTICES))


def a_twin(region, random):
    twin = _unnamed_copy(region, random)
    if random.random() < 0.5:
        region.insert_after(twin)


def change_tags(tree, random):
    """Elements of a few kinds become others, as when a heading loses a level."""
    for old, new in random.sample(_OTHER_TAGS, 2):
        for element in tree.select(f"body {old}"):
            element.tag = new


def _picked(page, random):
    """A block that holds a text of the page, and less than most of the page."""
    texts = _texts(page.select_one("body"))
    for text in random.sample(texts, min(len(texts), 10)):
        around = (each for each in text.ancestors if isinstance(each, Element))
        by_size = {len(_texts(each)): each for each in around if each.tag in BLOCKS | CELLS}
        if blocks := [each for size, each in by_size.items() if size < 0.8 * len(texts)]:
            return random.choice(blocks)
    return None


def trial(markup, random, fate, neighbour=no_neighbour, ways=WAYS, turnover=0.1):
    """`turnover` is the share of the rest of the page's text that is new. None if the page has no region."""
    page = turbohtml.parse(markup)
    if page.select_one("body") is None or (region := _picked(page, random)) is None:
        return None
    anchor = anchor_of(region, page)
    region.attrs[MARK] = ""
    outside = [text for text in _texts(page.select_one("body")) if not text.parent.closest(f"[{MARK}]")]
    _rewrite(random.sample(outside, round(turnover * len(outside))), random)
    neighbour(region, random)
    fate(region, random)
    known = set(_texts(region))
    for way in ways:
        way(page, random)
    for text in set(_texts(region)) - known:
        text.parent.attrs[_INSERTED] = ""
    return Trial(anchor, page, page.select_one(f"[{MARK}]"))
