"""Find the series of a page: siblings of one kind, together with their like in containers built the same."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from statistics import median_low
from typing import TypeAlias

from sitesift.document.html.vocabulary import HEADINGS, POSITION_CLASS, names_in
from sitesift.document.tree import Node
from sitesift.extract.grid import Grid
from sitesift.extract.lists.page import ListItem, ListPage, classes_of
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.lists.zones import Zone

MAX_ITEM_NODES = 8
_FEW_SIBLINGS = 5
_MAX_CARD_SIZE = 40  # Text runs.
_MAX_CARD_LINKS = 3
_NEVER_ITEMS = names_in("dd th option thead tbody sup button label b i em strong code pre")
_WITHOUT_LISTS = names_in("pre code button label") | HEADINGS


_Kinds: TypeAlias = dict[tuple[str, str, int], list[int]]  # Where the siblings of each kind stand.


@dataclass(eq=False)
class Series:
    """Items of one kind. Each group is those of one container."""

    tag: str
    name: str  # The class that they share, if any.
    zones: int
    groups: list[list[ListItem]] = field(default_factory=list)
    items: list[ListItem] = field(default_factory=list)


def find_series(page: ListPage, *, thorough: bool = False) -> list[Series]:
    """If `thorough`, also those in the site's frame, the shortest ones, and those of linked pictures."""
    found: dict[Hashable, Series] = {}
    # Embedded data such as JSON-LD is no list, unless the whole page is data.
    waiting = [page.tree.root] if page.is_data else page.tree.root.children[:1]
    while waiting:
        container = waiting.pop()
        zones = page.zones.of(container)
        if container.tag == "head" or (zones and not thorough and _is_frame(container, zones)):
            continue
        children = [
            child
            for child in container.children
            if child.end > child.start or (thorough and child.contains("img"))
        ]
        cards: set[Node] = set()
        if len(children) > 1:
            for key, name, items in _groups(page, container, children):
                if (series := found.get((key, zones))) is None:
                    series = found[key, zones] = Series(items[0].head.tag, name, zones)
                series.groups.append(items)
                series.items += items
                cards.update(_cards(page, items))
        inner = (
            children
            if thorough
            else (each for each in children if _may_hold_list(each) and each not in cards)
        )
        waiting += [*inner][::-1]
    return list(found.values())


def _cards(page: ListPage, items: list[ListItem]) -> Iterator[Node]:
    """The items that are plainly one thing each, and so need no search for a list inside."""
    if len(items) >= _FEW_SIBLINGS and len(items[0].nodes) == 1:
        for item in items:
            if 1 < item.end - item.start <= _MAX_CARD_SIZE:
                links = len(set(page.targets(item)))
                if links == 1 or (0 < links <= _MAX_CARD_LINKS and page.count_headings(item) == 1):
                    yield item.head


def _may_hold_list(node: Node) -> bool:
    if node.end - node.start <= 2 or node.tag in _WITHOUT_LISTS:
        return False
    return node.tag != "p" or node.contains("br")  # The links of a sentence are no list.


def _is_frame(node: Node, zones: int) -> bool:
    """A part that is named a menu is the site's if it is all links, and may else be a restaurant's."""
    if (
        zones & Zone.MENU
        and node.element is not None
        and 2 * len(node.element.select("a, button")) > node.size
    ):
        return True
    return bool(zones & Zone.FRAME)


def _groups(
    page: ListPage, container: Node, children: list[Node]
) -> Iterator[tuple[Hashable, str, list[ListItem]]]:
    """Each kind of child that repeats: alone, and with the siblings that regularly follow it."""
    grid = page.grid(container)
    headers = tuple(grid.headers.values()) if grid else ()
    if grid and container.tag == "tr" and (headers or container.size <= 2 * len(children)):
        return  # These cells are fields.
    if grid and grid.header_rows:
        children = [child for child in children if not grid.is_header(child)]
    kinds = (
        _kinds_of_rows(grid, children) if grid and children and children[0].tag == "tr" else _kinds(children)
    )
    for (tag, name, width), indexes in kinds.items():
        if len(indexes) > 1 and (tag not in _NEVER_ITEMS or page.is_data):
            key = container.path, name or classes_of(container).partition(" ")[0], headers, tag, width
            if runs := _runs(children, indexes):
                yield (*key, "runs"), name, runs
            yield key, name, _with_loose_text(container, children, indexes)


def _kinds(siblings: Sequence[Node]) -> _Kinds:
    """A kind is a tag, and the class that most siblings share."""
    classes = [_steady_classes(classes_of(node)) for node in siblings]
    counts: dict[str, int] = {}
    for names in classes:
        for name in names:
            counts[name] = counts.get(name, 0) + 1
    kinds: _Kinds = {}
    for index, (node, names) in enumerate(zip(siblings, classes, strict=True)):
        name = max(names, key=counts.__getitem__) if names else ""
        # Among many siblings a unique class is chance. Among a few, it marks a part of the page.
        if name and counts[name] == 1 and len(siblings) >= _FEW_SIBLINGS:
            name = ""
        kinds.setdefault((node.tag, name, 0), []).append(index)
    return kinds


@lru_cache(maxsize=4096)
def _steady_classes(classes: str) -> list[str]:
    return [name for name in classes.split() if not POSITION_CLASS.search(name)]


def _kinds_of_rows(grid: Grid, rows: Sequence[Node]) -> _Kinds:
    """Rows differ in their number of cells too. Under headers, all that fill most columns are of one kind."""
    widths = [len(grid.rows.get(row, ())) for row in rows]
    usual = max(Counter(widths).items(), key=lambda each: each[0] * each[1])[0]
    kinds: _Kinds = {}
    for (tag, name, _), indexes in _kinds(rows).items():
        for index in indexes:
            is_full = bool(grid.headers) and 2 * widths[index] > usual
            kinds.setdefault((tag, "", 0) if is_full else (tag, name, widths[index]), []).append(index)
    return {kind: sorted(indexes) for kind, indexes in kinds.items()}


def _runs(children: list[Node], indexes: list[int]) -> list[ListItem]:
    """Each head with the siblings that follow it, if those are steady in number and unlike the head."""
    gaps = [after - before for before, after in pairwise(indexes)]
    head, length = children[indexes[0]], median_low(gaps)
    is_steady = sum(abs(gap - length) <= 1 for gap in gaps) >= ItemWeights.min_steady_runs * len(gaps)
    if head.tag == "dt":
        length = min(max(2, *gaps), MAX_ITEM_NODES)
    elif not (is_steady and 1 < length <= MAX_ITEM_NODES):
        return []
    if indexes[0] >= length and head.tag not in HEADINGS and head.tag != "dt":
        return []
    after = children[indexes[0] + 1]
    if head.size > 1 and _outline(after) == _outline(head):  # Stripes.
        return []
    ends = [*indexes[1:], indexes[-1] + length]
    return [ListItem.of(*children[start:end][: length + 1]) for start, end in zip(indexes, ends, strict=True)]


def _outline(node: Node) -> list[str]:
    return [node.tag, *(child.tag + classes_of(child) for child in node.children)]


def _with_loose_text(container: Node, children: list[Node], indexes: list[int]) -> list[ListItem]:
    """An item for each of these children. A link that begins a line takes the rest of that line."""
    nodes = [children[index] for index in indexes]
    if not nodes[0].is_inline or container.size == sum(child.size for child in children):
        return [ListItem((node,), node.start, node.end) for node in nodes]
    breaks = [child.start for child in container.children if child.tag == "br"]
    if not {node.start for node in nodes[1:]} <= set(breaks):
        return [ListItem((node,), node.start, node.end) for node in nodes]
    line_ends = dict(pairwise(dict.fromkeys([nodes[0].start, *breaks, container.end])))
    return [ListItem((node,), node.start, max(node.end, line_ends.get(node.start, 0))) for node in nodes]
