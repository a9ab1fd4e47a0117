"""The part of a page that is about its product: the text in sight around the name, less other products."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import compress, takewhile

from sitesift import lexicon
from sitesift.document.html.regions import FRAME_TAGS, OTHER_ITEMS
from sitesift.document.html.visibility import MAY_LOOK_HIDDEN, hyphenated
from sitesift.document.html.vocabulary import HEADINGS
from sitesift.document.tree import BREAK, Node, PageTree
from sitesift.extract.products.names import ShownName
from sitesift.lexicon.folding import lowered
from sitesift.lexicon.values import has_currency

_OTHER_REGION = re.compile(
    rf"{OTHER_ITEMS}|up.?sell|cross.?sell|accessor|recently|\balso|sponsored|together|suggest"
    r"|mini.?(?:cart|basket)|(?:cart|basket).(?:total|drawer|summary|preview)"
)
_CONTROLS = "select, textarea, dialog"  # Their text is about something that has not been chosen or opened.
CHOICE = "label, [role=option], [role=radio]"  # One size or colour.
_LINK = "a[href]:not([href^='#'], [href^='javascript:' i], [href=''])"
# The text runs of a sign, a whole number, a decimal mark and cents, between bars.
_SPLIT_PRICE = re.compile(r"(?:\D{1,3}\|)?\d[\d., ]*(?<![.,]\d\d)(?:\|[.,])?(?:\|[.,]?\d\d)?(?:\|?\D{1,3})?")
_NAMING_ATTRIBUTES = ("class", "id", "itemprop", "data-testid", "data-test", "data-price-type")

MAX_LINE_LENGTH = 160  # An amount or a stock word in a longer text is part of a description.
_MAX_DISTANCE = 270  # From the name.
_MAX_RUNS_APART = 6
_MAX_RUNS_IN_LINE = 12  # To each side.
_MAX_RUNS_IN_CARD, _MAX_CARD_LENGTH = 40, 400
_MAX_HEADING_LENGTH = 80
_UPWARD_COST = 3  # What belongs to something mostly comes after it.


@dataclass(slots=True)
class ShownLine:
    """The text runs of one line as one text, in which a price that spans elements is whole."""

    text: str = ""
    indexes: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)

    def index_at(self, offset: int) -> int:
        """That of the text run which a character comes from."""
        return self.indexes[bisect_right(self.starts, offset) - 1]

    def add(self, index: int, text: str) -> None:
        self.text += self._separator(text) if self.text else ""
        self.indexes.append(index)
        self.starts.append(len(self.text))
        self.text += text

    def _separator(self, text: str) -> str:
        """Shops set the cents in an element of their own, often with no decimal mark."""
        end = self.text[-2:]
        if end[-1].isdigit() and re.fullmatch(r"\d\d ?[^\d%]{0,4}", text):
            has_cents = re.search(r"[.,]\d\d$", self.text[-3:])
            return " " if has_cents else "," if self.text[-4:-3] == "." else "."
        if re.fullmatch(r"\d[.,]", end) and text[0].isdigit():
            return ""
        if end[-1].isdigit() and text[0].isdigit():  # "$25" and "199" are not 25,199.
            return "  "
        return "" if end[-1].isdigit() and text[0] in ".," else " "


class ProductArea:
    """Text runs are given by their indexes in the tree. Few need their nodes, which are slow to make."""

    def __init__(self, tree: PageTree, name: ShownName) -> None:
        self.tree, self.name = tree, name
        self._around_name = set(lineage := list(name.node.lineage()))
        self.body = next((node for node in lineage if node.tag == "body"), name.node)
        self._is_other: dict[Node, bool] = {}
        self._is_card: dict[Node, bool] = {}
        self._names: dict[Node, str] = {}

    @cached_property
    def in_sight(self) -> list[int]:
        """All of the page's text runs that show as it opens."""
        hidden = (node for node in self.tree.select(MAY_LOOK_HIDDEN) if node.has_text and node.looks_hidden)
        shown = bytearray(b"\1") * self.body.end
        for node in *self.tree.select(_CONTROLS), *hidden:
            if node not in self._around_name:  # Some pages hide all until their scripts have run.
                shown[node.start : node.end] = bytes(node.size)
        return list(compress(range(self.body.start, self.body.end), shown[self.body.start :]))

    @cached_property
    def near(self) -> list[tuple[int, str]]:
        """The short ones around the name, with their texts."""
        return self.around(self.name.start, _MAX_DISTANCE)

    def around(self, index: int, distance: int) -> list[tuple[int, str]]:
        """The short text runs within this distance of one, with their texts."""
        middle, text_runs = self._place(index), self.tree.text_runs
        around = self.in_sight[max(middle - distance // _UPWARD_COST, 0) : middle + distance]
        return [(each, text) for each in around if len(text := text_runs[each].text) <= MAX_LINE_LENGTH]

    def node_at(self, index: int) -> Node:
        return self.tree.text_runs[index].node

    def distance(self, start: int, end: int) -> int:
        """In text runs that are in sight."""
        steps = self._place(end) - self._place(start)
        return steps if steps >= 0 else -steps * _UPWARD_COST

    def is_in_name(self, index: int) -> bool:
        return self.name.start <= index < self.name.end

    def are_close(self, first: int, second: int, limit: int = _MAX_RUNS_APART) -> bool:
        """By default, whether two text runs stand as near each other as the two prices of a sale."""
        return abs(self._place(first) - self._place(second)) <= limit

    def has_cards_before(self, index: int | None) -> bool:
        """Whether the first price after the name is that of a card, and not the one at this index."""
        after = (each for each, text in self.near if each >= self.name.end and has_currency(text))
        first = next(after, None)
        return (
            first is not None and (index is None or first <= index) and self.is_in_card(self.node_at(first))
        )

    def has_card_beside_name(self) -> bool:
        small = takewhile(lambda each: each.size <= _MAX_RUNS_IN_CARD, self.name.node.lineage())
        beside = (each for node in small if node.parent for each in alike_beside(node))
        return any(map(self._looks_like_card, beside))

    def neighbour(self, index: int, step: int) -> int | None:
        """The text run in sight that stands this many places on."""
        place = self._place(index) + step
        return self.in_sight[place] if 0 <= place < len(self.in_sight) else None

    def line_at(self, index: int) -> ShownLine:
        shown, first = self.in_sight, self._place(index)
        last, low, high = (
            first,
            max(first - _MAX_RUNS_IN_LINE, 0),
            min(first + _MAX_RUNS_IN_LINE, len(shown) - 1),
        )
        while first > low and self._runs_on(shown[first - 1], shown[first]):
            first -= 1
        while last < high and self._runs_on(shown[last], shown[last + 1]):
            last += 1
        line = ShownLine()
        for each in shown[first : last + 1]:
            line.add(each, self.tree.text_runs[each].text[: 2 * MAX_LINE_LENGTH])
        return line

    def is_own(self, node: Node) -> bool:
        """Whether it lies outside the site's frame, lists of other products and their cards."""
        return not any(map(self._is_other_region, reversed(self.branch(node))))

    def is_in_card(self, node: Node) -> bool:
        """Whether it is in something like a card, though that may have none beside it."""
        return any(map(self._looks_like_card, self.branch(node)))

    def branch(self, node: Node) -> list[Node]:
        """The node's lineage, short of the first ancestor that also holds the product's name."""
        return list(takewhile(lambda each: each not in self._around_name, node.lineage()))

    def names_of(self, node: Node) -> str:
        """Its classes and the like, as `hyphenated` spells them."""
        if node not in self._names:
            self._names[node] = hyphenated(" ".join(filter(None, map(node.attribute, _NAMING_ATTRIBUTES))))
        return self._names[node]

    def _place(self, index: int) -> int:
        return bisect_left(self.in_sight, index)

    def _runs_on(self, before: int, index: int) -> bool:
        first, second = self.tree.text_runs[before], self.tree.text_runs[index]
        if second.gap != BREAK and _block_of(first.node) is _block_of(second.node):
            return True
        if first.text[-1].isdigit() and re.fullmatch(r"[.,]\d\d", second.text):
            return True
        # Style sheets put blocks side by side, as for the sign, the whole number and the cents.
        parent = _block_of(second.node).parent
        return parent is not None and parent.start <= before and _is_split_price(self.tree, parent)

    def _is_other_region(self, node: Node) -> bool:
        if node not in self._is_other:
            self._is_other[node] = self._judge_region(node)
        return self._is_other[node]

    def _judge_region(self, node: Node) -> bool:
        if node.tag in FRAME_TAGS or _names_other_region(self.names_of(node)):
            return True
        if node.tag == "header" and node.start < self.name.start:
            return not node.is_within("main, article, section")
        if node.size > 1 and self._is_headed_suggestions(node):
            return True
        return self._looks_like_card(node) and any(map(self._looks_like_card, alike_beside(node)))

    def _is_headed_suggestions(self, node: Node) -> bool:
        """Whether it opens with "You may also like" or the like, and goes on to no other section."""
        first = self.tree.text_runs[node.start]
        if len(first.text) > _MAX_HEADING_LENGTH or not lexicon.search(
            "^<product.others>", lowered(first.text)
        ):
            return False
        level = next((each.tag for each in first.node.lineage() if each.tag in HEADINGS), "h2")
        sections = self.tree.select(f"{level}:not(a *, :has(a))")
        return not any(first.node.end <= each.start < node.end for each in sections)

    def _looks_like_card(self, node: Node) -> bool:
        if node not in self._is_card:
            self._is_card[node] = (
                0 < node.size <= _MAX_RUNS_IN_CARD
                and node not in self._around_name
                and _links_to_an_item(node)
                and len(text := self.tree.text_of(node)) <= _MAX_CARD_LENGTH
                and has_currency(text)
            )
        return self._is_card[node]


def alike_beside(node: Node) -> list[Node]:
    """The siblings just before and after it, if they have its tag."""
    siblings = node.siblings
    place = siblings.index(node)
    beside = siblings[max(place - 1, 0) : place] + siblings[place + 1 : place + 2]
    return [each for each in beside if each.tag == node.tag]


@lru_cache(maxsize=4096)
def _names_other_region(names: str) -> bool:
    return bool(_OTHER_REGION.search(names)) and "add-to" not in names


def _links_to_an_item(node: Node) -> bool:
    """Whether it has a link with a picture or a title, or opens with one."""
    if node.tag == "a":
        return node.size > 1 and node.is_within(_LINK)
    if not node.contains(_LINK):
        return False
    if node.contains(f"{_LINK} :is(img, h2, h3, h4), :is(h2, h3, h4) {_LINK}"):
        return True
    first = next((child for child in node.children if child.has_text), None)
    return first is not None and first.start == node.start and first.tag == "a" and first.size < node.size


def _is_split_price(tree: PageTree, node: Node) -> bool:
    if not 1 < node.size <= 4:
        return False
    texts = [text_run.text for text_run in tree.text_runs_of(node)]
    return bool(_SPLIT_PRICE.fullmatch("|".join(texts)))


def _block_of(node: Node) -> Node:
    """The innermost block around a node. A `label` or a button counts as one, since it is one choice."""
    while node.is_inline and node.tag not in ("label", "button") and node.parent:
        node = node.parent
    return node
