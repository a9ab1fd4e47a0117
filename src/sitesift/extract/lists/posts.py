"""What the posts of a thread have: a body of free text, an author, and a link to the post itself."""

import re
from collections import Counter
from collections.abc import Sequence

from sitesift.document.html.vocabulary import HEADINGS, names_in
from sitesift.document.tree import Node
from sitesift.extract.lists.page import ListItem, ListPage, classes_of
from sitesift.extract.lists.values import is_date, may_be_price
from sitesift.extract.lists.weights import ItemWeights

_MAX_SAMPLE_SIZE = 12
_MAX_FIGURE_LENGTH = 30
_IN_PROSE = names_in("p li ul ol blockquote pre code") | HEADINGS
_PROFILE = re.compile(r"(?:^|[/?=])(?:u|users?|members?|memberlist|profile)(?:[/;]|\.php)|/[@~][^/]+/?$")
_POST_NUMBER = re.compile(r"#\d+")


def is_profile(target: str) -> bool:
    """Whether a link leads to the page of one of a site's users."""
    return bool(_PROFILE.search(target))


def profile_share(page: ListPage, items: Sequence[ListItem]) -> float:
    return sum(any(map(is_profile, page.targets(item))) for item in items) / len(items)


def bodies_of(page: ListPage, items: Sequence[ListItem]) -> list[Node | None]:
    """For each item, the element that holds its free text. All are None unless the list has such text.

    Its paragraphs, links and quotations are the writer's and not the template's, so they are one value.
    """
    sample = items[:_MAX_SAMPLE_SIZE]
    boxes = [box for item in sample if (box := _around_longest_text(page, item))]
    for kind, count in Counter(map(_kind_of, boxes)).most_common(1):
        alike = [box for box in boxes if _kind_of(box) == kind]
        plain = sum(not _has_fields(page, box) for box in alike)
        if profile_share(page, sample) > 0.5:  # Many a post quotes another, with its date.
            is_body = count > 1 and plain > 0 and count >= ItemWeights.min_body_share * len(boxes)
        else:
            is_common = count >= ItemWeights.min_body_share * len(sample)
            is_body = is_common and 2 * plain >= count and _are_free_text(alike)
        if is_body:
            return [_first_of_kind(item, kind) for item in items]
    return [None] * len(items)


def permalink_of(page: ListPage, item: ListItem, body: Node | None) -> str:
    """The link on a post's date or number, with its fragment. Empty if it has none."""
    for at in range(item.start, item.end):
        text, element = page.texts[at], page.tree.text_runs[at].node.element
        if element is None or (body and body.start <= at < body.end):
            continue
        if is_date(text) or _POST_NUMBER.fullmatch(text):
            link = element.closest("a[href]")
            target = (link.attr("href") or "").strip() if link else ""
            if len(target) > 1 and not is_profile(target) and not target.startswith("javascript:"):
                return target
    return ""


def _kind_of(node: Node) -> tuple[str, str]:
    return node.tag, node.attribute("itemprop") or classes_of(node).strip().partition(" ")[0]


def _is_box(node: Node) -> bool:
    return not node.is_inline and node.tag not in _IN_PROSE and bool(_kind_of(node)[1])


def _around_longest_text(page: ListPage, item: ListItem) -> Node | None:
    longest = max(range(item.start, item.end), key=lambda at: len(page.texts[at]), default=None)
    if longest is None or len(page.texts[longest]) < ItemWeights.min_body_length:
        return None
    node = page.tree.text_runs[longest].node
    quotations = [each for each in node.lineage() if each.tag == "blockquote" and each.start > item.start]
    box = next(filter(_is_box, (quotations[-1] if quotations else node).lineage()), None)
    return (
        box if box and item.start < box.start and not node.is_within("a[href]") else None
    )  # Else a headline.


def _are_free_text(boxes: list[Node]) -> bool:
    """The parts of a card have boxes of their own, and are about as many in all cards."""
    is_uneven = 2 * len({box.size for box in boxes}) > min(len(boxes), _MAX_SAMPLE_SIZE // 2)
    return is_uneven and 2 * sum(any(map(_is_box, box.children)) for box in boxes) < len(boxes)


def _has_fields(page: ListPage, box: Node) -> bool:
    short = (text for text in page.texts[box.start : box.end] if len(text) <= _MAX_FIGURE_LENGTH)
    return bool(page.count_headings(ListItem.of(box))) or any(is_date(t) or may_be_price(t) for t in short)


def _first_of_kind(item: ListItem, kind: tuple[str, str]) -> Node | None:
    waiting = [*item.nodes[::-1]]
    while waiting:
        node = waiting.pop()
        if node.has_text and _kind_of(node) == kind:
            return node
        waiting += node.children[::-1]
    return None
