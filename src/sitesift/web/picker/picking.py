"""Turn a click on a page into a named value, or into a region with a stable selector."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from sitesift import lexicon
from sitesift.document import Document
from sitesift.document.dom import Dom, Element, lineage
from sitesift.document.html.regions import ASIDE_TAGS
from sitesift.document.selectors import select_nodes
from sitesift.document.text import normalise
from sitesift.errors import InputError
from sitesift.extract import learn
from sitesift.extract.extractor import unused_name
from sitesift.lexicon.values import is_price, parse_price

MAX_PICKED_CHARACTERS = 2000
_LABEL = re.compile(r"([^\W\d_]+(?: [^\W\d_]+){0,2}) ?[:：] ?$")
# Build tools put digits, underscores and runs of capitals in the names that they change at every release.
_LASTING_NAME = re.compile(r"(?!css-|sc-|jsx-|is-|active$)[A-Za-z][a-z]+(?:(?:-{1,2}|__?|[A-Z])[a-z]+)*\d?")
_LANDMARKS = ASIDE_TAGS | {"html", "head", "body", "main", "article", "header", "table", "h1"}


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


def lasting_selector(element: Element, tree: Dom) -> str:
    """A selector of this element alone: by its id or class, or by its place under an element with one."""
    steps: list[str] = []
    for current in lineage(element):
        for name in _lasting_names(current):
            if len(tree.select(selector := " > ".join([name, *steps]))) == 1:
                return selector
        steps.insert(0, _step(current))
    return element.css_path()


def _lasting_names(element: Element) -> Iterator[str]:
    if not element.tag.replace("-", "").isalnum():
        return
    if _LASTING_NAME.fullmatch(element.attr("id") or ""):
        yield f"#{element.attr('id')}"
    yield from (f"{element.tag}.{name}" for name in _classes(element))
    if element.tag in _LANDMARKS:
        yield element.tag


def _classes(element: Element) -> list[str]:
    return list(filter(_LASTING_NAME.fullmatch, (element.attr("class") or "").split()))


def _step(element: Element) -> str:
    """What tells the element from its siblings."""
    siblings = [node for node in element.parent or () if isinstance(node, Element)]
    if not element.tag.replace("-", "").isalnum():
        return f":nth-child({siblings.index(element) + 1})"
    peers = [sibling for sibling in siblings if sibling.tag == element.tag]
    for name in _classes(element):
        if sum(peer.has_class(name) for peer in peers) == 1:
            return f"{element.tag}.{name}"
    return f"{element.tag}:nth-of-type({peers.index(element) + 1})" if len(peers) > 1 else element.tag
