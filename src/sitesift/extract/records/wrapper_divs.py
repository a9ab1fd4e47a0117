"""Remove the wrapper `div`s that a redesign has added around some of a list's elements."""

from collections.abc import Collection, Iterator, Sequence

from sitesift.document.tree import Node, PageTree, TextRun, common_ancestor
from sitesift.extract.records.index import HEADINGS, TEXT

_BLOCKS = HEADINGS | {"div", "section", "article", "p", "ul", "ol", "dl", "table", "figure"}


def wrapper_divs_near(tree: PageTree, records: Sequence[Node]) -> set[str]:
    """The kinds of wrapper `div` in and around the records."""
    return {kind for _, kind in _wrappers_near(tree, records)}


def has_new_wrappers(tree: PageTree, records: Sequence[Node], known: Collection[str]) -> bool:
    """Whether a wrapper `div` of no known kind lies among the records, or may hold more of them."""
    first, last = records[0], records[-1]
    strange = (node for node, kind in _wrappers_near(tree, records) if kind not in known)
    return any(first.start <= node.start <= last.end or _holds(node, first.tag) for node in strange)


def unwrapped(tree: PageTree, known: Collection[str]) -> PageTree:
    """A copy of the tree without the wrapper `div`s that are of no `known` kind."""
    copy = PageTree()
    copy.root.end, copy.hidden, copy.struck = tree.root.end, tree.hidden, tree.struck
    copies = {tree.root: copy.root}
    for node in tree.nodes:
        parent = copies[node.parent or tree.root]
        if (kind := _wrapper_kind(node)) and kind not in known:
            copies[node] = parent
        else:
            copies[node] = copied = Node(node.tag, parent, node.start, node.element)
            copied.end = node.end
            copy.added.append(copied)
    copy.text_runs = [TextRun(each.text, copies[each.node], each.gap) for each in tree.text_runs]
    return copy


def _wrappers_near(tree: PageTree, records: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    scope = list(common_ancestor(records[0], records[-1]).lineage())[:4][-1]
    divs = [node for node in tree.nodes if node.tag == "div"]
    inside = (node for node in divs if scope.start <= node.start and node.end <= scope.end)
    return ((node, kind) for node in (*inside, *scope.lineage()) if (kind := _wrapper_kind(node)))


def _holds(div: Node, tag: str) -> bool:
    return tag == TEXT or div.element is None or div.element.find(tag) is not None


def _wrapper_kind(node: Node) -> str | None:
    """The class and the content's tag of a `div` that holds one block and nothing else."""
    if not node.is_redundant_div or (inner := node.children[0]).tag not in _BLOCKS:
        return None
    return f"div{''.join(node.classes[:1])} {inner.tag}"
