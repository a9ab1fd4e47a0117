"""Add to a series the items that differ from it: a lead story, a card with a badge, another section."""

import re
from bisect import bisect_right, insort
from collections import Counter
from collections.abc import Iterable, Iterator

from sitesift.document.html.vocabulary import ELEMENTS, HEADINGS
from sitesift.document.tree import Node, selector_for
from sitesift.extract.lists.headings import is_under_other_items
from sitesift.extract.lists.page import ListItem, ListPage, target_of
from sitesift.extract.lists.ranking import Features, parts_of, sample_of
from sitesift.extract.lists.series import Series
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.lists.zones import Zone

_HEADLINES = ", ".join(["article a[href]", *(f"{tag} a[href], a[href] {tag}" for tag in sorted(HEADINGS))])
_MAX_GROWTH = 4  # An odd item has at most so many times the text runs of the largest other.
_MIN_HEADLINE_LENGTH = 12
_SLUG = re.compile(r"[^\W_]+(?:[-_+][^\W_]+){2,}")
_IDENTIFIER = re.compile(r"\d{4,}")


def complete(page: ListPage, series: Series, features: Features) -> list[ListItem]:
    """All the items of the series' list, in the page's order."""
    return _Completion(page, series, features).items()


class _Completion:
    def __init__(self, page: ListPage, series: Series, features: Features) -> None:
        self._page, self._series, self._features = page, series, features
        sample = sample_of(series.items)
        counts = Counter(part for item in sample for part in set(parts_of(page, item)))
        self._usual = {part for part, count in counts.items() if 2 * count > len(sample)}
        self._is_linked = features["links"] > 0.5
        targets = [set(self._page.targets(item)) for item in sample]
        self._forms = {_form_of(target) for each in targets for target in each}
        self._max_links = _MAX_GROWTH + 2 * sorted(map(len, targets))[len(targets) // 2]
        self._max_size = _MAX_GROWTH * max(item.end - item.start for item in series.items)
        self._items: list[ListItem] = []
        self._targets: set[str] = set()

    def items(self) -> list[ListItem]:
        series = self._series
        self._add_series()
        if len(series.items[0].nodes) == 1 and series.tag != "tr" and self._items:
            self._add(ListItem.of(node) for node in self._siblings())
            self._add(ListItem.of(node) for node in self._cousins())
            if self._is_linked and max(self._features["prices"], self._features["profiles"]) < 0.5:
                self._add(ListItem.of(node) for node in self._stories())
        return self._items

    def _add_series(self) -> None:
        page, groups = self._page, self._series.groups
        wanted = [group for group in groups if not is_under_other_items(page, group[0].head)] or groups
        items = [item for group in self._without_copies(wanted) for item in group]
        shown = [item for item in items if not page.tree.is_hidden(item.head)]
        for item in shown if len(shown) > 1 else items:
            targets = self._page.targets(item)
            if self._is_item(item, targets):
                self._items.append(item)
                self._targets.update(targets)
        self._items.sort(key=_start)

    def _without_copies(self, groups: list[list[ListItem]]) -> Iterator[list[ListItem]]:
        """A page may hold its list again for another view, or for another size of screen."""
        text, is_hidden = self._page.tree.text, self._series.zones & Zone.HIDDEN
        seen: set[tuple[str, ...]] = set()
        for group in groups:
            keys = [
                ("" if is_hidden else text(item.start, item.start + 1), *self._page.targets(item)[:1])
                for item in group
            ]
            if len(keys[0]) == 1 or sum(key in seen for key in keys) < ItemWeights.min_copy_share * len(keys):
                yield group
            seen.update(keys)

    def _is_item(self, item: ListItem, targets: list[str]) -> bool:
        """Whether a member of the series is no advertisement, heading or pager that has its class."""
        if self._features["table"] or len(self._usual) < 2:
            return True
        shared = self._shared_parts(item)
        if shared >= ItemWeights.min_twin_likeness:
            return True
        is_sponsored = any(
            _SLUG.search(target.partition("?")[0]) for target in targets[:1]
        )  # On another host.
        if not self._has_essentials(item, targets) and not (is_sponsored and len(set(targets)) == 1):
            return False
        is_story = self._is_linked and item.end > item.start + 1 and self._features["prices"] < 0.5
        return is_story or 3 * shared > 1

    def _has_essentials(self, item: ListItem, targets: list[str]) -> bool:
        """Whether it has a link like the items' and, if they are goods, a picture."""
        if self._is_linked and self._forms.isdisjoint(map(_form_of, targets)):
            return False
        if len(set(targets)) > self._max_links:
            return False
        return min(self._features["prices"], self._features["images"]) <= 0.5 or bool(item.elements("img"))

    def _shared_parts(self, item: ListItem) -> float:
        return len(self._usual.intersection(parts_of(self._page, item))) / (len(self._usual) or 1)

    def _add(self, items: Iterable[ListItem]) -> None:
        """Those that are new. An item whose links the list has already is a second copy."""
        for item in items:
            targets = self._page.targets(item)
            if not (self._is_linked and self._targets.issuperset(targets)):
                insort(self._items, item, key=_start)
                self._targets.update(targets)

    def _siblings(self) -> Iterator[Node]:
        for container in dict.fromkeys(item.head.parent for item in self._items[:]):
            for node in container.children if container else ():
                if self._is_free(node) and self._likeness(node) >= ItemWeights.min_sibling_likeness:
                    yield from [node] if self._is_single(node) else []

    def _cousins(self) -> Iterator[Node]:
        """The nodes of the items' kind in other containers."""
        tree, series = self._page.tree, self._series
        if series.name:
            nodes = tree.select(selector_for(f".{series.name}"))
        else:
            named = [part for part in self._usual if part not in ELEMENTS]
            nodes = tree.select(series.tag) if len(named) > 1 and series.tag in ("li", "article") else []
            nodes = nodes or (tree.at(series.items[0].head.path) if len(self._usual) > 2 else [])
        for node in nodes:
            if node.tag == series.tag and self._is_free(node) and self._is_single(node):
                is_alike = self._likeness(node) >= ItemWeights.min_cousin_likeness
                if is_alike and not is_under_other_items(self._page, node):
                    yield node

    def _stories(self) -> Iterator[Node]:
        """The nodes around headlines that link to pages like the items', whatever their markup."""
        for node in self._page.tree.select(_HEADLINES):
            if not self._is_free(node) or self._page.length(node) < _MIN_HEADLINE_LENGTH:
                continue
            link = node.element and node.element.closest("a[href]")
            target = target_of(link) if link else ""
            if target and target not in self._targets and self._leads_to_item(node, target):
                story = self._around(node, target)
                is_story = (
                    story.tag == "article" or story.contains(", ".join(HEADINGS)) or story.tag in HEADINGS
                )
                if is_story and not is_under_other_items(self._page, story):
                    yield story

    def _leads_to_item(self, headline: Node, target: str) -> bool:
        """A headline's link must be like the items', unless it is in an `article` as they are."""
        form = _form_of(target)
        if self._series.tag == "article" and headline.is_within("article"):
            return any(form[0] == each[0] for each in self._forms)
        return form in self._forms and any(form[1:])

    def _around(self, node: Node, target: str) -> Node:
        """The largest node that holds this headline and no other."""
        while node.tag != "article" and node.parent and self._is_free(node.parent):
            others = set(self._page.targets(ListItem.of(node.parent))) - {target}
            if any(_form_of(other) == _form_of(target) for other in others) and node.parent.tag != "article":
                break
            node = node.parent
        return node

    def _is_free(self, node: Node) -> bool:
        """Whether the node lies where the list does, and is no part of an item, nor holds one."""
        at = bisect_right(self._items, node.end - 1, key=_start)
        if (at and self._items[at - 1].end > node.start) or not 0 < node.size <= self._max_size:
            return False
        zones = self._page.zones.of(node) & ~self._series.zones
        return not zones & (Zone.APART | Zone.FORM) and not self._page.tree.is_hidden(node)

    def _is_single(self, node: Node) -> bool:
        """Whether the node is one item, and not a row or a box of several."""
        counts = Counter(parts_of(self._page, ListItem.of(node)))
        return len(self._usual) < 2 or any(counts[part] == 1 for part in self._usual)

    def _likeness(self, node: Node) -> float:
        """The share of the items' usual parts that the node has, or 0 if it lacks what an item must have."""
        item, is_bare = ListItem.of(node), len(self._usual) < 2
        if is_bare and node.tag != self._series.tag:
            return 0.0
        shared = self._shared_parts(item)
        is_twin = shared >= ItemWeights.min_twin_likeness and not is_bare and node.tag == self._series.tag
        return shared if is_twin or self._has_essentials(item, self._page.targets(item)) else 0.0


def _start(item: ListItem) -> int:
    return item.start


def _form_of(target: str) -> tuple[str, bool, bool]:
    """What the URLs of a list's items have in common: the host, and whether a slug or a number names one."""
    host = target.split("/", 3)[2] if target.startswith(("http://", "https://", "//")) else ""
    rest = target.partition(host)[2] if host else target
    return host, bool(_SLUG.search(rest)), bool(_IDENTIFIER.search(rest))
