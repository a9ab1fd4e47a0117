"""Turn what someone pointed at on a page into the options of a watch."""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import turbohtml
from turbohtml import Element, Text

from sitesift.document import Document
from sitesift.document.selectors import select_nodes
from sitesift.document.text import normalise, shorten
from sitesift.document.tree import parse_html
from sitesift.document.values import parse_price
from sitesift.errors import InputError, MismatchError
from sitesift.extract import dump, learn, load, teach
from sitesift.extract.extractor import Extractor, check_field_name
from sitesift.extract.offers import find_offer
from sitesift.extract.shapes import is_price
from sitesift.model.options import WatchOptions
from sitesift.model.pages import Page
from sitesift.monitor.pointing.regions import lasting_selector, lineage
from sitesift.rules.conditions import quote

MOST_PICKED_VALUES = 30
MOST_PICKED_CHARACTERS = 2000
_OTHER_DIGITS = str.maketrans("123456789", "234567891")
_TELLING_NAMES = re.compile(r"price|stock|availability|title|rating|status|version|date|author|count")
_VERBS = {"drops": "drops", "rises": "rises", "below": "<", "above": ">"}
_LABEL = re.compile(r"([^\W\d_]+(?: [^\W\d_]+){0,2}) ?[:：] ?$")


@dataclass(frozen=True, slots=True)
class Pick:
    name: str
    value: str
    selector: str = ""  # Of the element that was pointed at, where the page has elements.

    @property
    def is_number(self) -> bool:
        return parse_price(self.value) is not None


class Wish(NamedTuple):
    """When a value should alert."""

    name: str
    alert: str  # "drops", "rises", "below" or "above". Anything else means at every change.
    limit: str


@dataclass(frozen=True, slots=True)
class Region:
    selector: str
    text: str  # How it starts.


@dataclass(frozen=True, slots=True)
class Likely:
    """Values that can be offered without being pointed at."""

    price: str | None = None
    stock: str | None = None
    title: Pick | None = None


def likely_values(document: Document) -> Likely:
    if document.tree is None:
        return Likely()
    price, stock = (value if isinstance(value, str) else None for value in find_offer(document.page).values())
    headings = (Pick("title", normalise(h1.to_text()), h1.css_path()) for h1 in document.tree.select("h1"))
    return Likely(price, stock, next((heading for heading in headings if heading.value), None))


def pick_value(document: Document, text: str, selector: str, taken: Collection[str]) -> Pick:
    """The value under a name that suits it, and that is not `taken`."""
    value = normalise(text)
    if document.format == "json" and any(block.text == value for block in document.blocks):
        value = value.partition(": ")[2] or value  # A whole line starts with its key.
    if not 0 < len(value) <= MOST_PICKED_CHARACTERS:
        raise InputError(f"a value has 1 to {MOST_PICKED_CHARACTERS:,} characters: watch more as a region")
    wish = next(_names(document, value, selector))
    numbered = (wish if number == 1 else f"{wish}_{number}" for number in count(1))
    name = next(name for name in numbered if name not in taken)
    spelled = learn([document.page], [{name: value}]).samples[name]  # Raises if it cannot be followed.
    return Pick(name, spelled if isinstance(spelled, str) else value, selector)


def pick_region(document: Document, selector: str) -> Region:
    if document.tree is None or not (element := _element(document.tree, selector)):
        raise InputError("that is no part of the page: click another")
    return Region(lasting_selector(element, document.tree), shorten(normalise(element.to_text()), 90))


def wrapper_for(page: Page, picks: Sequence[Pick], known: str | None = None) -> str | None:
    """A wrapper that follows the picked values, and the fields of the `known` one."""
    if len(picks) > MOST_PICKED_VALUES:
        raise InputError(f"{len(picks)} values are picked: the limit is {MOST_PICKED_VALUES}")
    extractor = load(known) if known else None
    if extractor and extractor.of_records:
        raise InputError("this watch follows a list of records: add fields to its wrapper under Extract")
    for pick in picks:
        check_field_name(pick.name)
        if extractor and pick.name in extractor.fields:
            raise InputError(f"two values are named {pick.name!r}: give each a name of its own")
        extractor = _following(extractor, page, pick)
    return dump(extractor) if extractor else None


def learned_fields(options: WatchOptions) -> list[str]:
    return load(options.wrapper).fields if options.wrapper else []


def with_only_fields(options: WatchOptions, kept: Collection[str]) -> dict[str, Any]:
    """The edit that drops the wrapper's other fields."""
    names = {name: name for name in learned_fields(options) if name in kept}
    if not options.wrapper or list(names) == learned_fields(options):
        return {}
    return {"wrapper": dump(load(options.wrapper).with_fields(names)) if names else None, "fields": None}


def rule_for(wishes: Sequence[Wish]) -> str | None:
    """None where every change should alert."""
    if not any(wish.alert in _VERBS for wish in wishes):
        return None
    return " or ".join(map(_clause, wishes))


def _clause(wish: Wish) -> str:
    subject = wish.name if _TELLING_NAMES.fullmatch(wish.name) else quote(wish.name)
    if wish.alert not in ("below", "above"):
        return f"{subject} {_VERBS.get(wish.alert, 'changes')}"
    if (limit := parse_price(wish.limit)) is None:
        raise InputError(
            f"the limit for {wish.name} is {wish.limit!r}: give a plain number, such as 1299 or 19.99"
        )
    return f"{subject} {_VERBS[wish.alert]} {limit.amount:f}"


def _following(known: Extractor | None, page: Page, pick: Pick) -> Extractor:
    """The same text may stand in several places. Changing the picked one shows which is being followed."""

    def taught(example: Page, value: str) -> Extractor:
        return teach(known, example, {pick.name: value}) if known else learn([example], [{pick.name: value}])

    plain = taught(page, pick.value)
    altered = _altered(page, pick)
    if altered is None or _reads(plain, pick.name, *altered):
        return plain
    try:
        exact = taught(*altered)
    except InputError:
        return plain
    return exact if _reads(exact, pick.name, page, pick.value) else plain


def _altered(page: Page, pick: Pick) -> tuple[Page, str] | None:
    """The page with another value of the same form in the picked place, and that value."""
    if not pick.selector or not (element := _element(tree := parse_html(page), pick.selector)):
        return None
    texts = [node for node in element.descendants if isinstance(node, Text)]
    other = pick.value.translate(_OTHER_DIGITS)
    if whole := next((text for text in texts if pick.value in normalise(text.data)), None):
        other += "x" * (other == pick.value)
        whole.data = re.sub(r"\s+", " ", whole.data).replace(pick.value, other, 1)
    else:  # As where a price has its cents in an element of their own.
        for text in texts:
            text.data = text.data.translate(_OTHER_DIGITS)
    return Page.of_markup(tree.html, page.address), other


def _reads(extractor: Extractor, name: str, page: Page, value: str) -> bool:
    try:
        found = extractor.read(page)[0][name].value
    except MismatchError:
        return False
    return isinstance(found, str) and found.replace(" ", "") == value.replace(" ", "")


def _names(document: Document, value: str, selector: str) -> Iterator[str]:
    """The best first."""
    element = _element(document.tree, selector) if document.tree and selector else None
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
        yield from ["title"] if each.tag == "h1" else _TELLING_NAMES.findall(hints)
    yield "value"


def _element(tree: turbohtml.Document, selector: str) -> Element | None:
    return next((node for node in select_nodes(tree, [selector]) if isinstance(node, Element)), None)
