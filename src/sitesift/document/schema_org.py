"""The schema.org items of a page, read one way whether they are JSON-LD, microdata or RDFa."""

import html
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import islice
from typing import Any

from sitesift.document.html.vocabulary import INLINE
from sitesift.document.text import normalise

_MAX_DEPTH = 12  # The deepest real price, of a variant of a product group in a graph, is at 7.
_MAX_ITEMS = 1_000
_MAX_VALUES_REFERRED_TO = 50_000
_LEADS_TO_THE_SUBJECT = ("graph", "mainentity", "about", "object", "itemreviewed")
# The ends of the names of these types, and of their subtypes.
ARTICLE_TYPE = re.compile(r"(?:article|blogposting|\breport)\b")
EVENT_TYPE = re.compile(r"(?<!broadcast)(?<!publication)(?:event|festival|hackathon)\b")
_TAG = re.compile(r"</?([a-zA-Z]\w*+)[^<>]*+>")


class SchemaItem:
    """A thing with properties. Their names are asked for in lower case, with no vocabulary before them."""

    def __init__(self, properties: Mapping[str, Any], graph: "_ItemGraph") -> None:
        self._properties = {_local_name(name): value for name, value in properties.items()}
        self._graph = graph
        # Each of a thousand offers asks its product for what it does not state itself.
        self._texts: dict[tuple[str, tuple[str, ...]], list[str]] = {}

    def __contains__(self, name: str) -> bool:
        return name in self._properties

    @property
    def types(self) -> list[str]:
        """Such as "product", for `https://schema.org/Product`."""
        return [_local_name(name) for names in self.texts("type") for name in names.split()]

    def values(self, name: str) -> list["str | SchemaItem"]:
        """A reference to an item is given as that item."""
        values = _flattened(self._properties.get(name))
        return [value if isinstance(value, str) else self._resolved(value) for value in values]

    def items(self, name: str) -> list["SchemaItem"]:
        return [value for value in self.values(name) if isinstance(value, SchemaItem)]

    def texts(self, name: str, inner: tuple[str, ...] = ("name", "id")) -> list[str]:
        """Each value on one line. An item stands for the first of its `inner` properties that is a text."""
        if (name, inner) not in self._texts:
            texts = (
                one_line(value) if isinstance(value, str) else value._own_text(inner)
                for value in self.values(name)
            )
            self._texts[name, inner] = list(dict.fromkeys(filter(None, texts)))
        return self._texts[name, inner]

    def text(self, *names: str) -> str:
        """The first value of the first of these properties that has one; else nothing."""
        return next((text for name in names if name in self for text in self.texts(name)), "")

    def url(self, name: str) -> str:
        return next(iter(self.texts(name, ("url", "contenturl", "id"))), "")

    def _own_text(self, names: tuple[str, ...]) -> str:
        values = (value for name in names for value in _flattened(self._properties.get(name)))
        return next((one_line(value) for value in values if isinstance(value, str)), "")

    def _resolved(self, properties: Mapping[str, Any]) -> "SchemaItem":
        item = SchemaItem(properties, self._graph)
        if known := self._graph.follow(item._own_text(("id",))):
            item._properties = known._properties | item._properties
        return item


class _ItemGraph:
    """The items of one syntax by their ids. References may form loops, so only so many are followed."""

    def __init__(self) -> None:
        self.by_id: dict[str, SchemaItem] = {}
        self._values_left = _MAX_VALUES_REFERRED_TO

    def follow(self, reference: str) -> SchemaItem | None:
        if item := self.by_id.get(reference):
            self._values_left -= sum(
                len(each) if isinstance(each, list) else 1 for each in item._properties.values()
            )
        return item if self._values_left > 0 else None


def top_items(data: list[Any]) -> list[SchemaItem]:
    """The items that one syntax states at its top, and those that they say the page is about."""
    graph = _ItemGraph()

    def with_subjects(value: object, depth: int) -> Iterator[SchemaItem]:
        for properties in _flattened(value) if depth <= _MAX_DEPTH else ():
            if not isinstance(properties, str):
                yield (item := SchemaItem(properties, graph))
                for name in _LEADS_TO_THE_SUBJECT:
                    yield from with_subjects(item._properties.get(name), depth + 1)

    items = list(islice(with_subjects(data, 0), _MAX_ITEMS))
    graph.by_id = {item.text("id"): item for item in items if item.text("id") and len(item._properties) > 2}
    return items


def without_tags(text: str) -> str:
    """Sites leave HTML in their data, at times escaped twice. A block's tag gives a new line."""
    if "<" in text or "&" in text:
        return html.unescape(_TAG.sub(lambda tag: "" if tag[1] in INLINE else "\n", html.unescape(text)))
    return text


def one_line(text: str) -> str:
    return normalise(without_tags(text).encode(errors="replace").decode())  # JSON can spell half a character.


def _flattened(value: object, depth: int = 0) -> list[str | dict[str, Any]]:
    if isinstance(value, str):
        return [value]
    if value is None or depth > _MAX_DEPTH:
        return []
    if isinstance(value, list):
        return [each for member in value for each in _flattened(member, depth + 1)]
    if isinstance(value, dict):
        return _flattened(value["@value"], depth + 1) if "@value" in value else [value]
    return [str(value).lower()]


@lru_cache(maxsize=1024)
def _local_name(name: str) -> str:
    return re.split("[/:#@]", name.strip().rstrip("/"))[-1].lower()
