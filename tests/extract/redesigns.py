"""Redesign any page at random, in the four ways that sites do, and leave its values as they are."""

import turbohtml
from turbohtml import Element

_BLOCKS = "div, section, article, aside, header, footer, nav, main, p, ul, ol, dl, table, h1, h2, h3"
_CONTAINERS = "body, main, article, section, div"
_BANNERS = (
    "<aside class='promo'>Gift cards from 10.00 EUR</aside>",
    "<div class='notice'><h2>Summer sale</h2><p>Everything from <span>$4.99</span> until 30 June</p></div>",
    "<div><p>We use cookies.</p><ul><li><a href=/y>Accept</a></li><li><a href=/n>Decline</a></li></ul></div>",
    "<p>Call us: <b>(555) 010-0199</b></p>",
)


def rename_classes(tree, random):
    """Every class gets a new name, as when a site is rebuilt with generated ones."""
    names = {}
    for element in tree.select("[class]"):
        old = element.attr("class").split()
        element.attrs["class"] = [names.setdefault(name, f"x{random.getrandbits(24):x}") for name in old]


def add_wrappers(tree, random):
    for element in tree.select(f"body :is({_BLOCKS})"):
        if random.random() < 0.15 and element.parent.matches(_CONTAINERS):
            element.wrap(Element("div", {"class": f"w{random.randrange(5)}"}))


def insert_banners(tree, random):
    blocks = tree.select(f":is({_CONTAINERS}) > :is({_BLOCKS})")
    for element in random.sample(blocks, min(len(blocks), max(3, len(blocks) // 30))):
        element.insert_adjacent_html("beforebegin", random.choice(_BANNERS))


def reorder_blocks(tree, random):
    """Blocks of several texts change places. A heading or a label is not parted from what it names."""
    for container in tree.select(_CONTAINERS):
        children = [child for child in container if isinstance(child, Element) and child.text.strip()]
        blocks = [
            child for child in children if child.matches(_BLOCKS) and len(list(child.stripped_strings)) > 1
        ]
        kinds = {(block.tag, block.attr("class")) for block in blocks}
        if len(kinds) == len(blocks) > 1 and random.random() < 0.3:
            first, second = random.sample(blocks, 2)
            placeholder = Element("div")
            first.replace_with(placeholder)
            second.replace_with(first)
            placeholder.replace_with(second)


WAYS = (reorder_blocks, rename_classes, add_wrappers, insert_banners)


def redesigned(markup, random, ways=WAYS):
    tree = turbohtml.parse(markup)
    for way in ways:
        way(tree, random)
    return tree.html
