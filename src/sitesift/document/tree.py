"""A page of any format as a tree of nodes over a flat sequence of text runs."""

import re
import sys
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from copy import copy
from itertools import accumulate, takewhile
from typing import NamedTuple, Self, TypeVar, cast

from propcache import cached_property

from sitesift.document.dom import Element
from sitesift.document.html.visibility import CONCEALED, STRUCK_OUT, element_style, looks_hidden
from sitesift.document.html.vocabulary import INLINE, SUBDOCUMENTS, names_in
from sitesift.document.segments import TextStyle

K = TypeVar("K")
V = TypeVar("V")

# What stands between a text run and the one before it.
GLUED, SPACE, BREAK = "", " ", "\n"
SCRIPT_PATH = "/script"  # Under this stands the data of a page's scripts.
NO_CHILDREN: list["Node"] = []  # For leaves to share, which on a large page saves megabytes.

# Attributes that, like class and id, say what an element is for.
_NAMING_ATTRIBUTES = names_in(
    "itemprop property name data-testid data-test data-test-id data-qa data-cy data-automation-id"
)


class Node:
    """An element, or a key of JSON data. It holds the text runs from `start` up to `end`."""

    __slots__ = ("_names", "children", "element", "end", "parent", "path", "start", "tag")

    def __init__(
        self,
        tag: str,
        parent: "Node | None",
        start: int,
        element: Element | None = None,
        names: tuple[str, ...] | None = None,
    ) -> None:
        self.tag = tag
        self.parent = parent
        self.path: str = f"{parent.path}/{tag}" if parent else tag  # Such as "/html/body/p/span".
        self.start = self.end = start
        self.children: list[Node] = []
        self.element = element  # None in JSON, plain text and a wrapper's stored pages.
        self._names = names
        if parent:
            parent.children.append(self)

    def __repr__(self) -> str:
        return f"<{self.path}{''.join(self.names)} {self.start}:{self.end}>"

    @property
    def names(self) -> tuple[str, ...]:
        """Such as ".amount", "#price" and "[itemprop=price]". Read on first use."""
        if self._names is None:
            self._names = tuple(map(sys.intern, _names_of(self.element))) if self.element is not None else ()
        return self._names

    @property
    def size(self) -> int:
        """How many text runs it holds."""
        return self.end - self.start

    @property
    def has_text(self) -> bool:
        return self.end > self.start

    @property
    def siblings(self) -> list["Node"]:
        """Its parent's children, itself among them."""
        return self.parent.children if self.parent else [self]

    def lineage(self) -> Iterator["Node"]:
        """This node, its parent, and so on up to the root."""
        node: Node | None = self
        while node:
            yield node
            node = node.parent

    @property
    def is_data(self) -> bool:
        """Whether it is data for programs, such as JSON-LD or `meta`. Such a node is found by its key."""
        return self.tag == "meta" or not self.path.startswith(("/html", "/text"))

    @property
    def is_script_data(self) -> bool:
        return self.path.startswith(SCRIPT_PATH)

    @property
    def is_inline(self) -> bool:
        return self.tag in INLINE

    @property
    def style(self) -> TextStyle | None:
        return None if self.element is None else element_style(self.element)

    @property
    def looks_hidden(self) -> bool:
        """Whether this element itself seems to be out of sight. A guess: see `PageTree.hidden`."""
        return self.element is not None and looks_hidden(self.element)

    @property
    def depth(self) -> int:
        return self.path.count("/")

    @property
    def classes(self) -> tuple[str, ...]:
        """Its names without the id, which no other node shares."""
        return tuple([name for name in names if name[0] != "#"]) if (names := self.names) else ()

    @property
    def kind(self) -> tuple[str, ...]:
        """Its tag and classes, which the like items of a list share."""
        return self.tag, *self.classes

    def steps(self) -> Iterator["Node"]:
        """The lineage without the `div`s that only wrap one other node, which a redesign adds at will."""
        return (node for node in self.lineage() if node is self or not node.is_redundant_div)

    @property
    def is_redundant_div(self) -> bool:
        """Whether it is a `div` that holds one element and no other text."""
        only = self.children[0] if self.tag == "div" and len(self.children) == 1 else None
        return only is not None and (only.start, only.end) == (self.start, self.end)

    def with_same_text(self) -> Iterator["Node"]:
        """This node, and the ancestors that hold the same text."""
        return takewhile(lambda node: (node.start, node.end) == (self.start, self.end), self.lineage())

    def attribute(self, name: str) -> str | None:
        return None if self.element is None else " ".join((self.element.attr(name) or "").split()) or None

    @property
    def attribute_names(self) -> list[str]:
        return [] if self.element is None else list(self.element.attrs)

    def is_within(self, selector: str) -> bool:
        """Whether this element or one around it matches a CSS selector."""
        return self.element is not None and self.element.closest(selector) is not None

    def contains(self, selector: str) -> bool:
        return self.element is not None and self.element.select_one(selector) is not None


class TextRun:
    """The text between two tags."""

    __slots__ = ("gap", "node", "text")

    def __init__(self, text: str, node: Node, gap: str = BREAK) -> None:
        self.text = text  # Never empty; NFC, with white space collapsed.
        self.node = node  # The innermost one.
        self.gap = gap


class PageTree:
    """A page's nodes and text. The root holds `html`, `json`, `xml` or `text`; JSON-LD follows `html`."""

    has_styles = True  # Whether `hidden` and `struck` are known.

    def __init__(self) -> None:
        self.root = Node("", None, 0)
        self.text_runs: list[TextRun] = []
        self.added: list[Node] = []  # The nodes that were not made from the DOM on demand.

    @property
    def nodes(self) -> list[Node]:
        """All but the root, in document order. The look-ups below are quicker than a search of these."""
        return self.added

    def at(self, path: str) -> list[Node]:
        return self._by_path.get(path, [])

    @property
    def paths(self) -> Set[str]:
        return self._by_path.keys()

    def attribute_values(self, name: str) -> list[str]:
        """What the page's elements have in this attribute."""
        root = self.root.children[0].element if self.root.children else None
        is_name = re.fullmatch("[a-z][a-z-]*", name)  # A damaged wrapper may hold anything.
        return cast("list[str]", root.xpath(f"//@{name}")) if root is not None and is_name else []

    def select(self, selector: str) -> list[Node]:
        """The HTML elements that match a CSS selector."""
        return []

    @cached_property
    def hidden(self) -> Set[int]:
        """The indexes of the text runs that the page's markup hides. Folded text is not hidden."""
        return frozenset()

    @cached_property
    def concealed(self) -> Set[int] | None:
        """Likewise those that a style hides. None for a stored page that did not record them."""
        return text_runs_in(node for node in self.select(CONCEALED) if node.style is TextStyle.CONCEALED)

    @cached_property
    def struck(self) -> Set[int]:
        """The indexes of the text runs that are struck out."""
        return text_runs_in(self.select(STRUCK_OUT))

    def is_struck(self, index: int) -> bool:
        """As `index in self.struck`, without a search of the whole page where the text run has an element."""
        node = self.text_runs[index].node
        return node.is_within(STRUCK_OUT) if node.element is not None else index in self.struck

    def is_concealed(self, index: int) -> bool:
        """As `index in self.concealed`, likewise."""
        node = self.text_runs[index].node
        if node.element is None:
            return index in (self.concealed or ())
        return node.is_within(CONCEALED) and any(up.style is TextStyle.CONCEALED for up in node.lineage())

    def is_shown(self, start: int, end: int) -> bool:
        """Whether it is certain that none of these text runs is hidden."""
        return self.has_styles and (not self.hidden or self.hidden.isdisjoint(range(start, end)))

    def is_hidden(self, node: Node) -> bool:
        """Whether the node has text, and all of it is hidden."""
        return node.start in self.hidden and node.has_text and self.hidden >= text_runs_in([node])

    @cached_property
    def without_hidden(self) -> "PageTree":
        """The same nodes, over text runs in which the hidden ones are empty."""
        shown, gap = copy(self), GLUED
        shown.text_runs = []
        for index, text_run in enumerate(self.text_runs):
            gap = max(gap, text_run.gap, key=(GLUED, SPACE, BREAK).index)
            if index in self.hidden:
                shown.text_runs.append(TextRun("", text_run.node, GLUED))
            else:
                shown.text_runs.append(TextRun(text_run.text, text_run.node, gap))
                gap = GLUED
        return shown

    def paths_to(self, tag: str) -> list[str]:
        ending = f"/{tag}"
        return [path for path in self._by_path if path.endswith(ending)]

    @cached_property
    def has_subdocuments(self) -> bool:
        return any(map(self.paths_to, SUBDOCUMENTS))

    def paths_like(self, node: Node) -> list[str]:
        """The paths that differ from the node's only in their `div`s, which a redesign adds at will."""
        bare = node.path.replace("/div", "")
        return [path for path in self.paths_to(node.tag) if path.replace("/div", "") == bare]

    def named(self, name: str, limit: int) -> list[Node]:
        """The first nodes that have this among their `names`."""
        return self.by_name.get(name, [])[:limit]

    @cached_property
    def by_name(self) -> dict[str, list[Node]]:
        return grouped((name, node) for node in self.nodes for name in node.names)

    @cached_property
    def _by_path(self) -> dict[str, list[Node]]:
        return grouped((node.path, node) for node in self.added)

    def text(self, start: int, end: int) -> str:
        """What the text runs from `start` up to `end` say, on one line."""
        if end - start == 1 and start < len(self.text_runs):
            return self.text_runs[start].text
        return joined(self.text_runs[start:end])

    def text_of(self, node: Node) -> str:
        return self.text(node.start, node.end)

    def text_runs_of(self, part: "Node | ValueSpan") -> list[TextRun]:
        return self.text_runs[part.start : part.end]

    def span(self, start: int, end: int, lead: str = "", tail: str = "") -> "ValueSpan":
        node = common_ancestor(self.text_runs[start].node, self.text_runs[end - 1].node)
        return ValueSpan(node, start, end, lead, tail)

    def part(self, span: "ValueSpan", start: int, end: int) -> "ValueSpan":
        """The span of the characters from `start` up to `end` of a span's uncut text."""
        text = span.uncut(self)
        start += len(text[start:end]) - len(text[start:end].lstrip())
        end = start + len(text[start:end].rstrip())
        if span.attribute:
            return span._replace(lead=text[:start], tail=text[end:])
        text_runs = self.text_runs_of(span)
        lengths = (len(each.gap + each.text) for each in text_runs[1:])
        ends = list(accumulate(lengths, initial=len(text_runs[0].text)))
        first, last = bisect_right(ends, start), bisect_left(ends, end)
        lead, tail = text[ends[first] - len(text_runs[first].text) : start], text[end : ends[last]]
        return self.span(span.start + first, span.start + last + 1, lead, tail)


class ValueSpan(NamedTuple):
    """Where one value stands: the text runs from `start` up to `end`, or else an attribute of the node."""

    node: Node  # The innermost one that holds it all.
    start: int
    end: int
    lead: str = ""  # What its first text run says before the value,
    tail: str = ""  # and what its last says after.
    attribute: str = ""

    @classmethod
    def of(cls, node: Node, attribute: str = "") -> Self:
        """All of a node's text, or all of one of its attributes."""
        return cls(node, node.start, node.start if attribute else node.end, attribute=attribute)

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def is_in_body(self) -> bool:
        """Whether it is text of the page itself, and not an attribute, data or the `title` element."""
        return not (self.attribute or self.node.is_data or self.node.tag == "title")

    def value(self, tree: PageTree) -> str:
        text = self.uncut(tree)
        return text[len(self.lead) : len(text) - len(self.tail)].strip()

    def shown_value(self, tree: PageTree) -> str:
        if tree.is_shown(self.start, self.end):
            return self.value(tree)
        return self.shown(tree).value(tree.without_hidden)

    def shown(self, tree: PageTree) -> "ValueSpan":
        """The same value as a span of `tree.without_hidden`."""
        span = tree.part(self, len(self.lead), len(self.uncut(tree)) - len(self.tail))
        lead = "" if span.start in tree.hidden else span.lead
        return span._replace(lead=lead, tail="" if span.end - 1 in tree.hidden else span.tail)

    def uncut(self, tree: PageTree) -> str:
        if self.attribute:
            return self.node.attribute(self.attribute) or ""
        return tree.text(self.start, self.end)


def joined(text_runs: Iterable[TextRun]) -> str:
    return "".join([f" {each.text}" if each.gap else each.text for each in text_runs]).lstrip()


def grouped(pairs: Iterable[tuple[K, V]]) -> dict[K, list[V]]:
    """The values of each key, in their order."""
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return dict(groups)


def text_runs_in(parts: Iterable[Node | ValueSpan]) -> set[int]:
    """The indexes of the text runs that any of the nodes or spans holds."""
    return {index for part in parts for index in range(part.start, part.end)}


def overlaps(first: Node | ValueSpan, second: Node | ValueSpan) -> bool:
    """Whether the two share a text run. One with no text, such as an image, need only touch the other."""
    shared = min(first.end, second.end) - max(first.start, second.start)
    return shared >= bool(first.size and second.size)


def common_ancestor(first: Node, second: Node) -> Node:
    """The innermost node that is, or holds, each of the two."""
    around_first = set(first.lineage())
    return next(node for node in second.lineage() if node in around_first)


def _names_of(element: Element) -> Iterator[str]:
    for attribute in element.attrs:
        if attribute == "class":
            yield from (f".{name}" for name in (element.attr("class") or "").split())
        elif attribute == "id":
            yield from (f"#{name}" for name in (element.attr("id") or "").split()[:1])
        elif attribute in _NAMING_ATTRIBUTES:
            yield f"[{attribute}={'_'.join((element.attr(attribute) or '').split())}]"


def selector_for(name: str) -> str:
    """The CSS selector of the elements that have one of `Node.names`."""
    attribute, _, value = name[1:-1].partition("=")
    if name[:1] in (".", "#"):
        attribute, value = "class" if name[0] == "." else "id", name[1:]
    escaped = "".join(sign if sign.isalnum() else f"\\{ord(sign):06x}" for sign in value)
    return f'[{attribute if attribute in _NAMING_ATTRIBUTES or attribute == "id" else "class"}~="{escaped}"]'
