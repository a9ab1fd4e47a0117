"""The headings that stand over a list, and over its groups of items."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

from sitesift.document.tree import BREAK, Node, common_ancestor
from sitesift.extract.lists.page import ListItem, ListPage, classes_of
from sitesift.extract.lists.zones import Zone

MAX_HEADING_LENGTH = 120
_MAX_BESIDE_HEADING = 4  # Text runs, such as a count and a link to see all.
_MAX_LOOKED_AT = 40  # Headings before a node.


def heading_over(page: ListPage, node: Node) -> Node | None:
    """The nearest heading before the node that is not the title of some other card or box."""
    for heading in page.headings_before(node.start)[:_MAX_LOOKED_AT]:
        if page.length(heading) <= MAX_HEADING_LENGTH and _stands_over(page, heading, node):
            return heading
    return None


def _stands_over(page: ListPage, heading: Node, node: Node) -> bool:
    if page.zones.of(heading) & ~page.zones.of(node) & (Zone.APART & ~Zone.MENU):
        return False
    if heading.is_within("a[href]") and heading is not page.title and node.start > heading.end:
        return False
    # The part of the page that holds the heading and not the node is a section's header, if it is short.
    box = heading
    while box.parent and box.parent.end <= node.start:
        box = box.parent
    if box.size == heading.size or heading is page.title:
        return True
    if box.size > heading.size + _MAX_BESIDE_HEADING or box.tag == "article":
        return False
    return not (classes := classes_of(box)) or all(classes_of(above) != classes for above in node.lineage())


def is_under_other_items(page: ListPage, node: Node) -> bool:
    """Whether the heading just before the node says "Related", "Most read" or the like."""
    if not any(heading.end <= node.start for heading in page.headings_of_other_items):
        return False
    return heading_over(page, node) in page.headings_of_other_items


def list_heading(page: ListPage, items: Sequence[ListItem], *, is_main: bool) -> str | None:
    """What a person would call the list. A main list is what its page is called."""
    table = next((node for node in items[0].head.lineage() if node.tag == "table"), None)
    if table and (caption := table.children[0]).tag == "caption" and caption.has_text:
        return page.tree.text_of(caption)
    heading = heading_over(page, items[0].head)
    if heading and any(group_headings(page, items)):
        whole = common_ancestor(items[0].head, items[-1].head)
        heading = heading_over(page, whole if whole.start <= heading.start else heading)
    if is_main and page.title and not page.zones.of(page.title) & Zone.MENU:
        heading = page.title
    elif is_main and not heading:
        heading = page.title or next(iter(page.tree.select("head > title")), None)
    return _first_line(page, heading) if heading and heading.has_text else None


def _first_line(page: ListPage, heading: Node) -> str:
    """Some headings hold a whole toolbar."""
    breaks = (at for at in range(heading.start + 1, heading.end) if page.tree.text_runs[at].gap == BREAK)
    end = next(breaks, heading.end) if page.length(heading) > MAX_HEADING_LENGTH else heading.end
    return without_separator(page.tree.text(heading.start, end))


def without_separator(heading: str) -> str:
    """A template may spell the colon after a kicker even where the heading has none."""
    return heading.removeprefix(":").lstrip()


def group_headings(page: ListPage, items: Sequence[ListItem]) -> list[Node | None]:
    """For each item, the heading of its group. All are None unless the list has several groups."""
    headings: list[Node | None] = []
    heading, end = None, 0
    for item, between in zip(items, _headings_between(page, items), strict=True):
        if item.start >= end:
            heading = None
        if between and _stands_over(page, between, item.head):
            heading, end = between, common_ancestor(between, item.head).end
        headings.append(heading)
    return headings if 1 < len(set(filter(None, headings))) < len(items) else [None] * len(items)


def _headings_between(page: ListPage, items: Sequence[ListItem]) -> Iterator[Node | None]:
    """For each item, the last heading between it and the item before."""
    ends, done = [heading.end for heading in page.headings], 0
    for item in items:
        at = bisect_right(ends, item.start)
        heading = page.headings[at - 1] if at else None
        if item.head.tag == "tr" and (title := _title_row(page, item, done)):
            heading = title
        yield (
            heading
            if heading and heading.start >= done and page.length(heading) <= MAX_HEADING_LENGTH
            else None
        )
        done = item.end


def _title_row(page: ListPage, item: ListItem, done: int) -> Node | None:
    """The row just before the item, if that is one cell across the table."""
    if item.start <= done:
        return None
    row = next(
        (node for node in page.tree.text_runs[item.start - 1].node.lineage() if node.tag == "tr"), None
    )
    is_title = row and row.end == item.start and len(row.children) == 1 < len(item.head.children)
    return row if is_title else None
