"""Turn a click on a page into a named value."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sitesift import lexicon
from sitesift.document import Document
from sitesift.document.dom import Dom, Element, lineage
from sitesift.document.selectors import select_nodes
from sitesift.document.text import normalise
from sitesift.errors import InputError
from sitesift.extract import learn
from sitesift.extract.extractor import unused_name
from sitesift.lexicon.values import is_price, parse_price

MAX_PICKED_CHARACTERS = 2000
_LABEL = re.compile(r"([^\W\d_]+(?: [^\W\d_]+){0,2}) ?[:：] ?$")


@dataclass(frozen=True, slots=True)
class Pick:
    """A value that someone pointed at."""

    name: str
    value: str
    selector: str = ""  # Of the element that was pointed at, where the page has elements.

    @property
    def is_number(self) -> bool:
        return parse_price(self.value) is not None


def page_heading(document: Document) -> Pick | None:
    """A value that can be offered without being pointed at."""
    headings = document.dom.select("h1") if document.dom else []
    picks = (Pick("title", normalise(h1.to_text()), h1.css_path()) for h1 in headings)
    return next((pick for pick in picks if pick.value), None)


def pick_value(document: Document, text: str, selector: str, taken: Collection[str]) -> Pick:
    """The value under a name that suits it, and that is not `taken`."""
    value = normalise(text)
    if document.format == "json" and any(block.text == value for block in document.blocks):
        value = value.partition(": ")[2] or value  # A whole line starts with its key.
    if not 0 < len(value) <= MAX_PICKED_CHARACTERS:
        raise InputError(f"a value has 1 to {MAX_PICKED_CHARACTERS:,} characters: watch more as a region")
    name = unused_name(next(_names(document, value, selector)), taken)
    spelled = learn([document.source], [{name: value}]).samples[name]  # Raises if it cannot be followed.
    return Pick(name, spelled if isinstance(spelled, str) else value, selector)


def _names(document: Document, value: str, selector: str) -> Iterator[str]:
    """Names for a picked value, the best first: its label, "price", then words in its markup."""
    element = element_at(document.dom, selector) if document.dom and selector else None
    around = lineage(element)[:3] if element else []
    lines = [normalise(each.text) for each in around] or [block.text for block in document.blocks]
    line = next((line for line in lines if value in line and line != value), "")
    if label := _LABEL.search(line.partition(value)[0][-60:]):
        yield label[1].casefold().replace(" ", "_")
    price, number = parse_price(line[:80]), parse_price(value)
    if is_price(value) or (price and price.currency and number and number.amount == price.amount):
        yield "price"
    for each in around:
        hints = " ".join(each.attr(key) or "" for key in ("itemprop", "class", "id")).lower()
        yield from ["title"] if each.tag == "h1" else lexicon.pattern("<field.followed>").findall(hints)
    yield "value"


def element_at(tree: Dom, selector: str) -> Element | None:
    return next((node for node in select_nodes(tree, [selector]) if isinstance(node, Element)), None)
