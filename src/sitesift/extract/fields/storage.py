"""Fields as JSON. What is stored is evidence, the example pages and the marks on them, and never a weight.

A page is a list of `elements`, each a tag with its names, and an `outline` with a row for each text run:
how many elements end before it, the numbers of those that start, and its text after the gap before it.
`hidden` and `struck` give ranges of text runs. A page without them may have hidden any text.
"""

from collections.abc import Collection, Iterator, Set
from itertools import chain
from typing import Any, TypeVar

from sitesift.document.text import shorten
from sitesift.document.tree import BREAK, GLUED, SPACE, Node, PageTree, TextRun, ValueSpan, text_runs_in
from sitesift.extract.extractor import check_field_name
from sitesift.extract.fields.marks import FieldMark, MarkedField, TrialCounts, marked_spans
from sitesift.extract.fields.page_index import PageIndex

T = TypeVar("T")

# Of a text that is no value, this much is enough to tell a label or a shape.
MAX_STORED_TEXT = 100
_MAX_DEPTH = 1_000


class StoredNode(Node):
    """A node of a stored example page. It has only the attributes that hold values."""

    __slots__ = ("attributes",)

    def __init__(self, tag: str, parent: Node, start: int, names: tuple[str, ...]) -> None:
        super().__init__(tag, parent, start, None, names)
        self.attributes: dict[str, str] = {}

    def attribute(self, name: str) -> str | None:
        return self.attributes.get(name)


def to_json(fields: Collection[MarkedField]) -> dict[str, Any]:
    spans = marked_spans(fields)
    pages = {sample: number for number, sample in enumerate(spans)}
    nodes = {node: number for sample in pages for number, node in enumerate(sample.tree.nodes)}
    stored = [
        {"name": field.name, "many": field.many, "marks": [_mark(each, pages, nodes) for each in field.marks]}
        | ({"wrong_texts": list(field.wrong_texts)} if field.wrong_texts else {})
        for field in fields
    ]
    return {"fields": stored, "pages": [_page(sample.tree, marked) for sample, marked in spans.items()]}


def _mark(mark: FieldMark, pages: dict[PageIndex, int], nodes: dict[Node, int]) -> dict[str, Any]:
    spans = [_span(span, mark.sample.tree, nodes[span.node]) for span in mark.spans]
    evidence = {**mark.trials._asdict(), "decoy": mark.decoy, "heeds_absence": mark.heeds_absence}
    return {"page": pages[mark.sample], **{key: each for key, each in evidence.items() if each}, "at": spans}


def _span(span: ValueSpan, tree: PageTree, node: int) -> dict[str, Any]:
    text = span.uncut(tree)
    words = {"lead": span.lead, "value": text[len(span.lead) : len(text) - len(span.tail)], "tail": span.tail}
    place = {"attribute": span.attribute} if span.attribute else {"segments": [span.start, span.end]}
    return {**{key: each for key, each in words.items() if each}, "element": node, **place}


def _page(tree: PageTree, marked: list[ValueSpan]) -> dict[str, Any]:
    whole = text_runs_in(marked)
    elements: dict[str, int] = {}
    rows: list[list[int | str]] = []
    row: list[int | str] = [0]
    for step in _walk(tree):
        if isinstance(step, Node):
            row.append(elements.setdefault(" ".join((step.tag, *step.names)), len(elements)))
        elif step is not None:
            text_run = tree.text_runs[step]
            text = text_run.text if step in whole else shorten(text_run.text, MAX_STORED_TEXT)
            rows.append([*row, text_run.gap + text])
            row = [0]
        elif len(row) > 1:
            rows.append(row)
            row = [1]
        else:
            row[0] = int(row[0]) + 1
    styles = {"hidden": _ranges(tree.hidden), "struck": _ranges(tree.struck)} if tree.has_styles else {}
    if tree.concealed is not None:
        styles["concealed"] = _ranges(tree.concealed)
    return {"elements": list(elements), "outline": rows, **styles}


def _ranges(indexes: Set[int]) -> list[list[int]]:
    starts = sorted(index for index in indexes if index - 1 not in indexes)
    ends = sorted(index + 1 for index in indexes if index + 1 not in indexes)
    return list(map(list, zip(starts, ends, strict=True)))


def _walk(tree: PageTree) -> Iterator[Node | int | None]:
    """In document order: a node as it starts, the index of a text run, and None as a node ends."""
    at, path = 0, [tree.root]
    for node in (*tree.nodes, None):
        while path[-1] is not (node.parent if node else tree.root):
            yield from range(at, at := path.pop().end)
            yield None
        if node:
            yield from range(at, at := node.start)
            yield node
            path.append(node)


def from_json(data: dict[str, Any]) -> list[MarkedField]:
    """Raises an error such as KeyError or ValueError for what `to_json` cannot have written."""
    samples = [PageIndex(_read_page(page)) for page in _checked(data["pages"], list)]
    fields = []
    for field in _checked(data["fields"], list):
        check_field_name(field["name"])
        marks = tuple(_read_mark(mark, samples) for mark in _checked(field["marks"], list))
        _require(any(not mark.decoy for mark in marks))
        wrong_texts = tuple(map(_text, _checked(field.get("wrong_texts", []), list)))
        fields.append(MarkedField(field["name"], marks, _checked(field["many"], bool), wrong_texts))
    _require(0 < len(fields) == len({field.name for field in fields}))
    return fields


def _read_page(page: dict[str, Any]) -> PageTree:
    elements = [(tag, tuple(names)) for tag, *names in (_text(each).split(" ") for each in page["elements"])]
    tree = PageTree()
    text_runs, path = tree.text_runs, [tree.root]
    for ended, *rest in page["outline"]:
        _require(0 <= ended < len(path) < _MAX_DEPTH and len(rest) < _MAX_DEPTH)
        for _ in range(ended):
            path.pop().end = len(text_runs)
        for step in rest:
            if isinstance(step, str):
                gap = step[0] if step[0] in (BREAK, SPACE) else GLUED
                _require(len(path) > 1 and not _text(step).isspace())
                text_runs.append(TextRun(step[len(gap) :], path[-1], gap))
            else:
                tag, names = elements[_count(step)]
                _require(bool(tag))
                path.append(StoredNode(tag, path[-1], len(text_runs), names))
                tree.added.append(path[-1])
    for node in path:
        node.end = len(text_runs)
    tree.concealed = _read_ranges(page["concealed"], len(text_runs)) if "concealed" in page else None
    tree.has_styles = "hidden" in page
    if tree.has_styles:
        tree.hidden, tree.struck = (_read_ranges(page[key], len(text_runs)) for key in ("hidden", "struck"))
    return tree


def _read_ranges(ranges: object, count: int) -> set[int]:
    edges = [(_count(start), _count(end)) for start, end in _checked(ranges, list)]
    flat = [*chain.from_iterable(edges), count]
    _require(flat == sorted(flat))
    return {index for start, end in edges for index in range(start, end)}


def _read_mark(mark: dict[str, Any], samples: list[PageIndex]) -> FieldMark:
    sample = samples[_count(mark["page"])]
    spans = tuple(_read_span(span, sample.tree) for span in _checked(mark["at"], list))
    _require(len({span.attribute for span in spans}) == 1)
    _require([span.start for span in spans] == sorted(span.start for span in spans))
    trials = TrialCounts(*(_count(mark.get(key, 0)) for key in TrialCounts._fields))
    decoy, heeds_absence = (_checked(mark.get(key, False), bool) for key in ("decoy", "heeds_absence"))
    return FieldMark(sample, spans, trials, decoy, heeds_absence)


def _read_span(data: dict[str, Any], tree: PageTree) -> ValueSpan:
    node = tree.nodes[_count(data["element"])]
    lead, value, tail = _text(data.get("lead", "")), _text(data["value"]), _text(data.get("tail", ""))
    if "attribute" in data and isinstance(node, StoredNode):
        span = ValueSpan(node, node.start, node.start, lead, tail, _text(data["attribute"]))
        node.attributes[span.attribute] = lead + value + tail
    else:
        start, end = map(_count, data["segments"])
        _require(node.start <= start < end <= node.end)
        span = ValueSpan(node, start, end, lead, tail)
    _require(bool(value.strip()) and span.uncut(tree) == lead + value + tail)
    return span


def _text(value: object) -> str:
    text = _checked(value, str)
    text.encode()  # Half a surrogate pair could never be written out again.
    return text


def _count(value: object) -> int:
    number = _checked(value, int)
    _require(0 <= number < 2**31)
    return number


def _checked(value: object, kind: type[T]) -> T:
    if type(value) is not kind:
        raise TypeError(kind)
    return value


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("not as it was written")
