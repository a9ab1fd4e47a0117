"""The stories of a front page, found by their headlines, since each of its parts is built otherwise."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from sitesift.document.html.vocabulary import HEADINGS
from sitesift.document.text import count_words, normalise
from sitesift.document.tree import Node
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.headings import group_headings, is_under_other_items
from sitesift.extract.lists.page import ListItem, ListPage, target_of
from sitesift.extract.lists.weights import ItemWeights
from sitesift.extract.lists.zones import Zone
from sitesift.model.changes import Record

_HEADINGS = ", ".join(sorted(HEADINGS))
_MAX_CARD_DEPTH = 5
_MAX_CARD_SIZE = 20  # Text runs.
_MAX_HEADLINE_LENGTH = 200
_SLUG = re.compile(r"[^\W_]+(?:[-_+][^\W_]+){2,}")
_IDENTIFIER = re.compile(r"\d{4,}|(?<![a-z\d])(?=[a-z]*\d)[a-z\d]{10,}")


class Story(NamedTuple):
    link: Node
    url: str
    title: str
    has_heading: bool

    @property
    def has_identifier(self) -> bool:
        return LinkForm.of(self.url).has_identifier


class LinkForm(NamedTuple):
    """What the addresses of a site's stories have in common."""

    host: str
    has_slug: bool
    has_identifier: bool

    @classmethod
    def of(cls, url: str) -> "LinkForm":
        host = url.split("/", 3)[2] if url.startswith(("http://", "https://", "//")) else ""
        path = (url.partition(host)[2] if host else url).partition("?")[0]
        return cls(host, bool(_SLUG.search(path)), bool(_IDENTIFIER.search(path)))


class StoryList(MarkupList):
    """Some items of a main list, and the stories that it lacks."""

    def __init__(self, main: MarkupList, kept: Sequence[ListItem], stories: Sequence[Story]) -> None:
        super().__init__(main.page, main.series, main.features, None)
        self.is_main = main.is_main
        self._stories = _by_card(main.page, stories, kept)
        self.members = sorted([*kept, *self._stories], key=lambda item: item.start)

    @cached_property
    def items(self) -> list[Record]:
        records = super().items
        stories = map(self._stories.get, self.members)
        return [
            {"title": None, "url": None}
            | record
            | ({"title": story.title, "url": story.url} if story else {})
            for record, story in zip(records, stories, strict=True)
        ]


def with_stories(main: MarkupList) -> MarkupList:
    """The list with the page's other stories. They replace it, if its items are sections or lead nowhere."""
    said, page = main.features, main.page
    if said["table"] or said["posts"] or said["prices"] > 0.5:
        return main
    stories = list(_stories(page))
    headed = [story for story in stories if story.has_heading]
    holders = Counter(_holder(main.members, story.link) for story in headed)
    strays = holders.pop(None, 0)
    is_of_sections = said["headlines"] < 0.5 and holders.total() >= 2 * len(main.members)
    if is_of_sections or said["links"] < 0.5:
        is_front_page = (len(headed) if is_of_sections else strays) >= ItemWeights.min_stories
        like = _like(stories, [story.url for story in headed]) if is_front_page else []
        return StoryList(main, (), like) if like else main
    known = {page.url(target) for item in main.members for target in page.targets(item)}
    free = [each for each in stories if each.url not in known and _holder(main.members, each.link) is None]
    others = _like(free, [page.url(target) for target in main.targets if target]) if free else []
    of_groups = set(group_headings(page, main.members)) if others else set()
    others = [story for story in others if of_groups.isdisjoint(story.link.lineage()) or story.has_identifier]
    return StoryList(main, main.members, others) if others else main


def _stories(page: ListPage) -> Iterator[Story]:
    """Each page that a headline in the content leads to, once."""
    seen = set()
    for link in page.tree.select("a[href]"):
        target = target_of(link.element) if link.element else ""
        if not target or target in seen or page.zones.of(link) & (Zone.APART | Zone.FORM):
            continue
        title, has_heading = _headline(page, link, target)
        min_words = ItemWeights.min_heading_words if has_heading else ItemWeights.min_headline_words
        is_headline = count_words(title) >= min_words and len(title) <= _MAX_HEADLINE_LENGTH
        if is_headline and not (page.tree.is_hidden(link) or is_under_other_items(page, link)):
            seen.add(target)
            yield Story(link, page.url(target), title, has_heading)


def _headline(page: ListPage, link: Node, target: str) -> tuple[str, bool]:
    """The text that heads a link, and whether it is a heading. A link within a sentence has none."""
    assert link.element
    text_of = page.tree.text_of
    if not link.has_text:  # It is laid over its card.
        cards = (node for node in islice(link.lineage(), _MAX_CARD_DEPTH) if node.has_text)
        card = next(cards, None)
        headings = _headings_in(page, card) if card and card.size <= _MAX_CARD_SIZE else []
        is_own = card and len(headings) == 1 and target == page.targets(ListItem.of(card))[0]
        label = normalise(link.element.attr("aria-label") or "")
        return (label or text_of(headings[0]), True) if is_own else ("", False)
    if headings := _headings_in(page, link):
        return max(map(text_of, headings), key=len), True
    line = next((node for node in link.lineage() if not node.is_inline), link)
    if link.is_within(_HEADINGS):
        return text_of(link), True
    return (text_of(link) if link.size == line.size == 1 else ""), False


def _headings_in(page: ListPage, node: Node) -> list[Node]:
    first = bisect_right(page.headings, node.start - 1, key=lambda heading: heading.start)
    inside = page.headings[first : first + page.count_headings(ListItem.of(node))]
    return [heading for heading in inside if heading.end <= node.end]


def _like(stories: Sequence[Story], urls: Sequence[str]) -> list[Story]:
    """Those whose address is like many of these. Without a heading, it must share a folder with one too."""
    counts = Counter(map(LinkForm.of, urls))
    forms = {
        form
        for form, count in counts.items()
        if count >= ItemWeights.min_form_share * len(urls) and any(form[1:])
    }
    folders = set(map(_folder, urls))
    return [
        story
        for story in {story.url: story for story in reversed(stories)}.values()
        if (form := LinkForm.of(story.url)) in forms
        and (story.has_heading or (form.has_identifier and _folder(story.url) in folders))
    ]


def _folder(url: str) -> str:
    return url.partition("//")[2].partition("/")[2].partition("/")[0]


def _holder(items: Sequence[ListItem], link: Node) -> ListItem | None:
    """The item that a link is in. The place of one with no text may be the edge of two items."""
    at = bisect_right(items, link.start, key=lambda item: item.start)
    nodes = set(link.lineage())
    near = items[max(at - 2, 0) : at]
    return next(
        (
            item
            for item in near
            if not nodes.isdisjoint(item.nodes) or (link.has_text and item.end > link.start)
        ),
        None,
    )


def _by_card(page: ListPage, stories: Sequence[Story], kept: Sequence[ListItem]) -> dict[ListItem, Story]:
    """A story's card is the largest small node that holds no other story, and no item."""
    holding = Counter(node for story in stories for node in story.link.lineage())
    holding.update(node for item in kept for node in item.head.lineage())
    cards = {}
    for story in stories:
        around = islice(story.link.lineage(), _MAX_CARD_DEPTH)
        own = [node for node in around if holding[node] == 1 and 0 < node.size <= _MAX_CARD_SIZE]
        if own:
            cards[ListItem.of(own[-1])] = story
    return cards
