"""See through the wrappers that a redesign puts around some of a list's elements and not others."""

from collections.abc import Collection, Iterator, Sequence

from sitesift.document.tree import Node, PageTree, TextRun, common_ancestor
from sitesift.extract.records.sheet import HEADINGS, TEXT, names_of

_BLOCKS = HEADINGS | {"div", "section", "article", "p", "ul", "ol", "dl", "table", "figure"}


def shells_near(outline: PageTree, records: Sequence[Node]) -> set[str]:
    """The kinds of shell in and around the records."""
    return {kind for _, kind in _shells_near(outline, records)}


def has_strange_shells(outline: PageTree, records: Sequence[Node], known: Collection[str]) -> bool:
    """Whether a shell of no known kind lies among the records, or may hide more of them."""
    first, last = records[0], records[-1]
    strange = (box for box, kind in _shells_near(outline, records) if kind not in known)
    return any(first.start <= box.start <= last.end or _holds(box, first.tag) for box in strange)


def unwrapped(outline: PageTree, known: Collection[str]) -> PageTree:
    """A copy without the shells that are of no `known` kind."""
    copy = PageTree()
    copy.root.end = outline.root.end
    twins = {outline.root: copy.root}
    for box, parent in _with_parents(outline):
        if (kind := _shell(box)) and kind not in known:
            twins[box] = twins[parent]
        else:
            twins[box] = twin = Node(box.tag, twins[parent], box.start, box.element)
            twin.end = box.end
            copy.boxes.append(twin)
    copy.segments = [TextRun(each.text, twins[each.box], each.gap) for each in outline.segments]
    return copy


def _shells_near(outline: PageTree, records: Sequence[Node]) -> Iterator[tuple[Node, str]]:
    scope = list(common_ancestor(records[0], records[-1]).lineage())[:4][-1]
    divs = [box for box in outline.boxes if box.tag == "div"]
    inside = (box for box in divs if scope.start <= box.start and box.end <= scope.end)
    return ((box, kind) for box in (*inside, *scope.lineage()) if (kind := _shell(box)))


def _holds(shell: Node, tag: str) -> bool:
    return tag == TEXT or shell.element is None or shell.element.find(tag) is not None


def _with_parents(outline: PageTree) -> Iterator[tuple[Node, Node]]:
    return ((box, box.parent) for box in outline.boxes if box.parent)


def _shell(box: Node) -> str | None:
    """A shell is a `div` that holds one block and nothing else."""
    if box.tag != "div" or len(box.children) != 1:
        return None
    inner = box.children[0]
    if inner.tag not in _BLOCKS or (inner.start, inner.end) != (box.start, box.end):
        return None
    return f"div{''.join(names_of(box)[:1])} {inner.tag}"
