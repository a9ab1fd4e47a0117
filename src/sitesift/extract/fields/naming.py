"""Name a field that was found with no examples, from what its page calls it."""

import re
from collections.abc import Iterator
from itertools import islice

from sitesift import lexicon
from sitesift.document.tree import Node, ValueSpan
from sitesift.extract.extractor import unused_name
from sitesift.extract.fields.columns import CandidateField
from sitesift.extract.fields.page_index import PageIndex
from sitesift.extract.shapes import has_letters, shape_of
from sitesift.lexicon.values import is_price

_WORDS = re.compile(r"[A-Z]?[a-z]+\d*|[^\W_]+")
_MAX_WORDS = 4
# Keys that say little by themselves: the key above them says whose they are.
_VAGUE_KEYS = frozenset({"name", "text", "value", "url", "item"})


def name_columns(columns: list[CandidateField]) -> dict[str, CandidateField]:
    named: dict[str, CandidateField] = {}
    for number, column in enumerate(columns, 1):
        options = list(filter(None, map(_snake_case, _candidate_names(column)))) or [f"field_{number}"]
        named[next((name for name in options if name not in named), unused_name(options[0], named))] = column
    return named


def best_name(column: CandidateField) -> str:
    return next(filter(None, map(_snake_case, _candidate_names(column))), "")


def is_meaningful(name: str) -> bool:
    """Whether it names one of the things that people most often want from a page."""
    return any(word in lexicon.words("field.of_page") for word in name.split("_"))


def naming_key(node: Node) -> Node:
    """The key that says what a value of JSON is: `author` rather than the `name` within it."""
    is_nested = node.parent and node.parent.depth > 1 and not node.parent.tag[:1].isupper()
    return node.parent if node.parent and is_nested and node.tag in _VAGUE_KEYS else node


def _candidate_names(column: CandidateField) -> Iterator[str]:
    """Names for the column, the best first."""
    firsts = (each.first for each in (column, *column.duplicates) if not each.whole)
    places = [(page, spans[0]) for page, spans in firsts]
    is_heading = any(node.tag == "h1" for _, span in places for node in span.node.lineage())
    opens_title = all(
        page.main_heading is None and page.title.startswith(values[0])
        for page, values in column.values.items()
    )
    if is_heading or (opens_title and not column.whole):
        yield "title"
    for source in (_key, _label, _class):
        yield from (source(page, span) for page, span in places)
    if all(map(is_price, column.texts())):
        yield "price"
    if column.many:
        yield from (page.context_at(span.start).heading for page, span in places if not span.node.is_data)
    if column.whole and (whole := best_name(column.whole)):
        is_amount = all(shape_of(text).strip("9.,") == "" for text in column.texts())
        yield f"{whole} {'amount' if is_amount else 'part'}"


def _label(page: PageIndex, span: ValueSpan) -> str:
    if span.node.is_data:
        return ""
    context = page.context_at(span.start)
    return (context.inner_label if span.lead else "") or context.label


def _key(page: PageIndex, span: ValueSpan) -> str:
    """The value's key in JSON-LD, microdata or Open Graph."""
    node = span.node
    if node.is_data and node.tag != "meta":
        return naming_key(node).tag
    keys = ("[itemprop=", "[property=", "[name=") if node.tag == "meta" else ("[itemprop=", "[property=")
    names = (name for each in node.with_same_text() for name in each.names if name.startswith(keys))
    return re.split("[=:]", next(names, ""))[-1]


def _class(page: PageIndex, span: ValueSpan) -> str:
    if span.node.tag == "title":
        return "page title"
    names = (name for node in islice(span.node.lineage(), 3) for name in node.names)
    words = (word.lower() for name in names for word in reversed(_WORDS.findall(name)))
    return next(filter(is_meaningful, words), "")


def _snake_case(text: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    return "_".join(words).casefold() if len(words) <= _MAX_WORDS and has_letters(text) else ""
