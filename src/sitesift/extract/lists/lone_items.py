"""The first item or two of a list, which are too few to be found by what repeats."""

from sitesift.document.tree import Node
from sitesift.extract.lists.headings import is_under_other_items
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.zones import Zone

_MAX_ITEMS = 2


def lone_items(page: ListPage) -> list[Node]:
    """The rows under a table's headers, or else cards with a linked heading, or else linked bullets."""

    def is_content(node: Node) -> bool:
        is_below_title = not page.title or node.start >= page.title.end
        is_apart = page.zones.of(node) & (Zone.APART | Zone.FORM) or is_under_other_items(page, node)
        return is_below_title and not is_apart and is_whole_item(page, node)

    def is_linked(node: Node) -> bool:
        return is_content(node) and bool(page.targets(ListItem.of(node)))

    rows = (row for row in page.tree.select("tr") if (grid := page.grid(row)) and grid.headers)
    found = (
        list(filter(is_content, rows))
        or [_card_of(page, heading) for heading in page.headings if is_linked(heading)]
        or list(filter(is_linked, page.tree.select("li")))
    )
    return found if len(found) <= _MAX_ITEMS else []


def is_whole_item(page: ListPage, node: Node) -> bool:
    """Not a table's headers, nor the one cell that says that it is empty."""
    if node.tag != "tr":
        return node.has_text
    grid = page.grid(node)
    return node.has_text and len(node.children) > 1 and not (grid and grid.is_header(node))


def _card_of(page: ListPage, heading: Node) -> Node:
    """The heading with what stands beside it."""
    card = heading
    while card.size == heading.size and card.parent and page.count_headings(ListItem.of(card.parent)) == 1:
        card = card.parent
    return card
