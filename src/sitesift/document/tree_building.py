"""Build the `PageTree` of a page, whatever its format."""

import json
import re
from collections.abc import Set
from contextlib import suppress
from typing import Any

import turbohtml
from turbohtml import CData, Element, Text

from sitesift.document.embedded import JSON_DECODER
from sitesift.document.html.tree import HtmlTree
from sitesift.document.limits import MAX_DATA_DEPTH, check_size, refusal, too_deep
from sitesift.document.parsed import ParsedPage
from sitesift.document.reading import read_parsed
from sitesift.document.schema_org import without_tags
from sitesift.document.text import normalise
from sitesift.document.tree import SCRIPT_PATH, Node, PageTree, TextRun
from sitesift.model.options import Scope

_NOT_IN_TAGS = re.compile(r"[\s/\ud800-\udfff]")
_WORD = re.compile(r"[^\W_]+")
# In an array, an item's name may lie this many levels below it, as in {"product": {"name": …}, "price": …}.
_NAME_DEPTH = 2


def build_tree(source: ParsedPage, *, subdocuments: bool = True) -> PageTree:
    check_size(source.page)
    for name in source.likely_formats():
        try:
            if name == "html":
                return build_html_tree(source, subdocuments=subdocuments)
            return _READERS.get(name, _read_lines)(source)
        except (json.JSONDecodeError, turbohtml.HTMLParseError):
            continue
        except RecursionError:
            raise too_deep(source.page, MAX_DATA_DEPTH) from None
    raise AssertionError("the last format is text or binary, which cannot be malformed")


def build_html_tree(source: ParsedPage, *, subdocuments: bool = True) -> PageTree:
    tree = PageTree() if source.dom.root is None else HtmlTree(source.dom.root, subdocuments=subdocuments)
    for data in source.embedded.json_ld:
        with suppress(RecursionError):
            _add_linked_data(tree, data)
    return tree


def build_script_tree(source: ParsedPage) -> PageTree:
    add_script_data(tree := PageTree(), source, {SCRIPT_PATH})
    return tree


def add_script_data(tree: PageTree, source: ParsedPage, paths: Set[str]) -> None:
    """Add what lies at or under the paths. Each datum stands under its name, as in /script/state/price."""
    builder = _ScriptTreeBuilder(tree, paths)
    with _Opened(tree, SCRIPT_PATH.lstrip("/"), tree.root) as node:
        for data in source.script_data:
            if not data.is_json_ld:  # The page's own tree has that.
                with suppress(ValueError, RecursionError):
                    value = JSON_DECODER.decode(data.json)
                    builder.add(data.name or "data", {"item": value} if type(value) is list else value, node)


class _ScriptTreeBuilder:
    """Adds a part of the data, since a wrapper stores its example's tree, and an app's state is large."""

    def __init__(self, tree: PageTree, paths: Set[str]) -> None:
        self._tree, self._paths = tree, paths
        self._on_the_way = {path[:at] for path in paths for at, sign in enumerate(path) if sign == "/"}

    def add(self, key: str, data: Any, parent: Node, reach: int = 0) -> None:
        """`reach` is for how many more levels even what is off the paths is added."""
        tag, names = _tag_and_names(key)
        path = f"{parent.path}/{tag}"
        if path in self._paths or parent.path in self._paths:
            reach = MAX_DATA_DEPTH
        elif path in self._on_the_way:
            reach = max(reach, _NAME_DEPTH + 1 if names or isinstance(data, list) else 1)
        for item in _listed(data) if reach else ():
            with _Opened(self._tree, tag, parent, names=names) as node:
                if isinstance(item, dict | list):
                    for inner_key, value in item.items() if isinstance(item, dict) else [("item", item)]:
                        self.add(inner_key, value, node, reach - 1)
                else:
                    _add_scalar(self._tree, item, node)


def _tag_and_names(key: str) -> tuple[str, tuple[str, ...]]:
    """A key with digits, such as `Product:17`, is an id: it names the node, and its like share a tag."""
    key = _tag_for(key)
    tag = _WORD.sub(lambda word: word[0] if word[0].isalpha() else "0", key)
    return tag, (f"#{key}",) if any(map(str.isdigit, key)) else ()


def _read_json(source: ParsedPage) -> PageTree:
    tree = PageTree()
    _add_json(tree, "json", JSON_DECODER.decode(source.text), tree.root)
    return tree


def _read_xml(source: ParsedPage) -> PageTree:
    tree = PageTree()
    if (root := turbohtml.parse_xml(source.text.lstrip()).root) is not None:
        with _Opened(tree, "xml", tree.root) as node:
            _add_xml(tree, root, node)
    return tree


def _read_lines(source: ParsedPage) -> PageTree:
    tree = PageTree()
    read = read_parsed(source, Scope())
    if read.format == "binary":
        raise refusal(source.page, "is not text, so it has no values to extract")
    with _Opened(tree, "text", tree.root) as whole:
        for block in read.blocks:
            with _Opened(tree, "line", whole) as line:
                _add_text(tree, block.text, line)
    return tree


_READERS = {"json": _read_json, "xml": _read_xml, "feed": _read_xml}


def _add_xml(tree: PageTree, element: Element, parent: Node) -> None:
    with _Opened(tree, element.tag, parent, element) as node:
        for child in element:
            if isinstance(child, Element):
                _add_xml(tree, child, node)
            elif isinstance(child, Text | CData):
                _add_text(tree, child.data, node)


def _add_linked_data(tree: PageTree, data: Any) -> None:
    """Each thing that JSON-LD describes stands under its type, as in /json/Product/offers/price."""
    for thing in _listed(data):
        if isinstance(thing, dict) and "@graph" in thing:
            _add_linked_data(tree, thing["@graph"])
        elif isinstance(thing, dict):
            kind = next(iter(_listed(thing.get("@type", []))), "Thing")
            with _Opened(tree, "json", tree.root) as node:
                _add_json(tree, str(kind).rpartition("/")[2], _without_markup(thing), node)


def _without_markup(data: Any) -> Any:
    """Drop HTML tags and `@` keys, and flatten sections so that a recipe's steps always have one path."""
    if isinstance(data, dict):
        return {key: _without_markup(value) for key, value in data.items() if not key.startswith("@")}
    if isinstance(data, list):
        sections = (each.get("itemListElement", each) if isinstance(each, dict) else each for each in data)
        return [_without_markup(item) for section in sections for item in _listed(section)]
    return without_tags(data) if isinstance(data, str) else data


def _add_json(tree: PageTree, key: str, data: Any, parent: Node) -> None:
    """An array repeats its key, as XML would, so that one value and several have the same path."""
    for item in _listed(data):
        with _Opened(tree, key, parent) as node:
            if isinstance(item, dict):
                for inner_key, value in item.items():
                    _add_json(tree, inner_key, value, node)
            elif isinstance(item, list):
                _add_json(tree, "item", item, node)
            else:
                _add_scalar(tree, item, node)


def _add_scalar(tree: PageTree, value: object, node: Node) -> None:
    if value is not None:
        _add_text(tree, value if isinstance(value, str) else json.dumps(value), node)


def _listed(data: Any) -> list[Any]:
    return data if isinstance(data, list) else [data]


def _add_text(tree: PageTree, raw: str, node: Node) -> None:
    lines = raw.encode(errors="replace").decode().splitlines()  # JSON can spell half a surrogate pair.
    tree.text_runs += (TextRun(text, node) for text in map(normalise, lines) if text)


def _tag_for(key: str) -> str:
    return key if key.isalnum() else _NOT_IN_TAGS.sub("_", key) or "_"


class _Opened:
    """Adds a node, which holds all the text that is added within the `with` block."""

    __slots__ = ("_node", "_tree")

    def __init__(
        self,
        tree: PageTree,
        tag: str,
        parent: Node,
        element: Element | None = None,
        names: tuple[str, ...] | None = None,
    ) -> None:
        if parent.path.count("/") > MAX_DATA_DEPTH:
            raise RecursionError
        self._tree, self._node = tree, Node(_tag_for(tag), parent, len(tree.text_runs), element, names)
        tree.added.append(self._node)

    def __enter__(self) -> Node:
        return self._node

    def __exit__(self, *_: object) -> None:
        self._node.end = self._tree.root.end = len(self._tree.text_runs)
