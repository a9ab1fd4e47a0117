"""What a page calls its product, and where it shows that name."""

import re
from typing import NamedTuple

from sitesift.document.html.visibility import MAY_LOOK_HIDDEN
from sitesift.document.parsed import ParsedPage
from sitesift.document.schema_org import one_line
from sitesift.document.text import shorten
from sitesift.document.tree import Node, PageTree
from sitesift.extract.products.weights import Features, ProductWeights, weigh
from sitesift.lexicon.values import has_currency

_MAX_HEADINGS = 20
_MAX_NAME_LENGTH = 300
_MIN_NAME_LENGTH = 4
_MAX_RUNS_TO_PRICE = 25
_MAX_PRICE_LENGTH = 30
_NAVIGATION = "a[href], nav, footer, [class*=breadcrumb i], [id*=breadcrumb i]"


class PageTitles:
    """The page's title, its title for sharing, and its main headings, all in folded case."""

    def __init__(self, page: ParsedPage) -> None:
        titles = [
            page.embedded.meta.get("og:title", ""),
            *(each.text for each in page.dom.select("title")[:1]),
        ]
        self.as_written = list(filter(None, (one_line(title[:_MAX_NAME_LENGTH]) for title in titles)))
        self.titles = [title.casefold() for title in self.as_written]
        headings = (" ".join(heading.text.split()) for heading in page.dom.select("h1")[:_MAX_HEADINGS])
        self.headings = [heading[:_MAX_NAME_LENGTH].casefold() for heading in headings if heading]

    def hold(self, name: str) -> bool:
        """Whether one of them has the whole name in it."""
        return any(name.casefold() in text for text in self.titles + self.headings)

    def start_with(self, name: str) -> bool:
        return any(title.startswith(name.casefold()) for title in self.titles)

    def open(self, name: str) -> bool:
        """Whether the name starts with a main heading, as that of a variant does."""
        return name.casefold().startswith(tuple(self.headings))

    def match(self, name: str) -> bool:
        return self._likeness(name) >= ProductWeights.min_likeness_to_match

    def resemble(self, name: str) -> bool:
        return self.hold(name) or self._likeness(name) >= ProductWeights.min_likeness_to_resemble

    def _likeness(self, name: str) -> float:
        name = name.casefold()
        parts = (part for title in self.titles for part in [title, *re.split(" [-–—|:] ", title)[:1]])
        return max((likeness(name, text) for text in [*parts, *self.headings]), default=0.0)


def likeness(first: str, second: str) -> float:
    """From 0 to 1: the share of the longer text that is the shorter one, or of their words that both have."""
    shorter, longer = sorted((first, second), key=len)
    if shorter in longer:
        return len(shorter) / len(longer) if shorter else 0.0
    words, other_words = set(re.findall(r"\w+", shorter)), set(re.findall(r"\w+", longer))
    return len(words & other_words) / (len(words | other_words) or 1)


class ShownName(NamedTuple):
    """A text that may be the product's name."""

    node: Node
    start: int
    end: int
    features: Features

    @property
    def score(self) -> float:
        return weigh(self.features)

    def text(self, tree: PageTree, titles: PageTitles) -> str:
        """Without a badge or words for screen readers beside it. Nothing if it is unlikely to be the name."""
        if not (self.features["name_in_h1"] or self.features["name_likeness"]):
            return ""
        whole = tree.text(self.start, self.end)
        longest = max((each.text for each in tree.text_runs[self.start : self.end]), key=len)
        is_all = len(longest) * 2 > len(whole) and titles.start_with(longest) and not titles.start_with(whole)
        return shorten(longest if is_all else whole, _MAX_NAME_LENGTH)


def shown_names(tree: PageTree, names: list[str]) -> list[ShownName]:
    """The main headings, and the texts that are a good part of one of these case-folded names."""
    if (body := _body_of(tree)) is None:
        return []
    spans = {(node.start, node.end): node for node in tree.select("h1")[:_MAX_HEADINGS] if node.has_text}
    if not any(
        likeness(tree.text(*span).casefold(), name) >= ProductWeights.min_likeness_of_heading
        for span in spans
        for name in names
    ):
        headings = tree.select("h2, h3, [itemprop=name]")[:_MAX_HEADINGS]
        spans |= {(node.start, node.end): node for node in headings if node.has_text}
        spans |= {(index, index + 1): tree.text_runs[index].node for index in _parts_of(names, tree, body)}
    spans = spans or {(body.start, body.start + 1): tree.text_runs[body.start].node}
    found = []
    for (start, end), node in spans.items():
        text = tree.text(start, min(end, start + _MAX_RUNS_TO_PRICE))[:_MAX_NAME_LENGTH].casefold()
        features = {
            "name_likeness": max((likeness(text, name) for name in names), default=0.0),
            "name_in_h1": node.is_within("h1"),
            "name_in_subheading": node.is_within("h2, h3, [itemprop=name]"),
            "name_in_navigation": node.is_within(_NAVIGATION) or node.contains("a[href]"),
            "name_hidden": _looks_hidden(node),
            "name_before_price": len(spans) > 1 and has_price_after(tree, start, _MAX_RUNS_TO_PRICE),
        }
        found.append(ShownName(node, start, end, features))
    return found


def has_price_after(tree: PageTree, start: int, count: int) -> bool:
    """A quick test of this many text runs, which takes no account of what is hidden."""
    texts = [
        each.text for each in tree.text_runs[start : start + count] if len(each.text) <= _MAX_PRICE_LENGTH
    ]
    return any(map(has_currency, texts))


def _body_of(tree: PageTree) -> Node | None:
    """None if it has no text."""
    nodes = (node for html in tree.root.children[:1] for node in html.children)
    return next((node for node in nodes if node.tag == "body" and node.has_text), None)


def _looks_hidden(node: Node) -> bool:
    return node.is_within(MAY_LOOK_HIDDEN) and any(each.looks_hidden for each in node.lineage())


def _parts_of(names: list[str], tree: PageTree, body: Node) -> list[int]:
    joined = "\n".join(names)
    shortest = max(_MIN_NAME_LENGTH, min(map(len, names), default=0) // 4)
    texts = enumerate((text_run.text for text_run in tree.text_runs_of(body)), body.start)
    found = [
        index for index, text in texts if shortest <= len(text) <= len(joined) and text.casefold() in joined
    ]
    return found[:_MAX_HEADINGS]
