"""What a page calls its product, and where it shows that name."""

import re
from typing import NamedTuple

from sitesift.document.html.visibility import MAY_LOOK_HIDDEN
from sitesift.document.parsed import ParsedPage
from sitesift.document.schema_org import one_line
from sitesift.document.text import shorten
from sitesift.document.tree import Node, PageTree
from sitesift.extract.products.stock import says_buy
from sitesift.extract.products.weights import Features, ProductWeights, weigh
from sitesift.lexicon.values import has_currency

_MAX_HEADINGS = 20
_MAX_NAME_LENGTH = 300
_MIN_NAME_LENGTH = 4
_MAX_RUNS_TO_PRICE = 25
_MAX_PRICE_LENGTH = 30
_MAX_RUNS_IN_NAME = 4
_MAX_RUNS_TO_BUTTON = 80
_MAX_BUTTONS = 200
_SEPARATOR = re.compile(" [-–—|:] ")
_WORD = re.compile(r"\w+")
_SUBHEADING = "h2, h3, [itemprop=name]"
_NAMED = ":is({})".format(
    ", ".join(
        f"[{attribute}*='product{joint}{word}' i]"
        for attribute in ("class", "id")
        for joint in ("", "-", "_", "__")
        for word in ("name", "title")
    )
)
_NAVIGATION = "a[href], nav, footer, [class*=breadcrumb i], [id*=breadcrumb i]"


class PageTitles:
    """The page's title, its title for sharing, and its main headings, all in folded case."""

    def __init__(self, page: ParsedPage) -> None:
        titles = [
            page.embedded.meta.get("og:title", ""),
            *(each.text for each in page.dom.select("title:not(svg *)")[:1]),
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

    def end_with(self, name: str) -> bool:
        """Whether the last of a title's several parts has it, where the site's name usually stands."""
        return any(
            name.casefold() in part for title in self.titles for part in _SEPARATOR.split(title)[1:][-1:]
        )

    def open(self, name: str) -> bool:
        """Whether the name starts with a main heading, as that of a variant does."""
        return name.casefold().startswith(tuple(self.headings))

    def match(self, name: str) -> bool:
        return self._likeness(name) >= ProductWeights.min_likeness_to_match

    def resemble(self, name: str) -> bool:
        return self.hold(name) or self._likeness(name) >= ProductWeights.min_likeness_to_resemble

    def _likeness(self, name: str) -> float:
        name = name.casefold()
        parts = (part for title in self.titles for part in [title, *_SEPARATOR.split(title)[:1]])
        return max((likeness(name, text) for text in [*parts, *self.headings]), default=0.0)


def likeness(first: str, second: str) -> float:
    """From 0 to 1: the share of the longer text that is the shorter one, or of their words that both have."""
    shorter, longer = sorted((first, second), key=len)
    if shorter in longer:
        return len(shorter) / len(longer) if shorter else 0.0
    words, other_words = set(_WORD.findall(shorter)), set(_WORD.findall(longer))
    return len(words & other_words) / (len(words | other_words) or 1)


class ShownName(NamedTuple):
    """A text that may be the product's name."""

    node: Node
    start: int
    end: int
    is_plausible: bool  # Its markup or its words speak for it, and not its place alone.
    features: Features

    @property
    def score(self) -> float:
        return weigh(self.features)

    def text(self, tree: PageTree, titles: PageTitles) -> str:
        """Without a badge or words for screen readers beside it. Nothing if it is unlikely to be the name."""
        if not self.is_plausible:
            return ""
        whole = tree.text(self.start, self.end)
        if self.features["name_likeness"] < ProductWeights.min_likeness_to_resemble and titles.end_with(
            whole
        ):
            return ""  # It is the shop's logo.
        longest = max((each.text for each in tree.text_runs[self.start : self.end]), key=len)
        is_all = len(longest) * 2 > len(whole) and titles.start_with(longest) and not titles.start_with(whole)
        return shorten(longest if is_all else whole, _MAX_NAME_LENGTH)


def shown_names(tree: PageTree, names: list[str]) -> list[ShownName]:
    """The main headings, and the texts that are a good part of one of these case-folded names."""
    if (body := _body_of(tree)) is None:
        return []
    spans = {(node.start, node.end): node for node in tree.select("h1")[:_MAX_HEADINGS] if node.has_text}
    button = None
    if not any(
        likeness(tree.text(*span).casefold(), name) >= ProductWeights.min_likeness_of_heading
        for span in spans
        for name in names
    ):
        headings = [
            *tree.select(_SUBHEADING)[:_MAX_HEADINGS],
            *tree.select(f"{_NAMED}:not(a, a *)")[:_MAX_HEADINGS],
        ]
        spans |= {(node.start, node.end): node for node in headings if node.has_text}
        button = first_buy_button(tree)
        spans |= {(index, index + 1): tree.text_runs[index].node for index in _parts_of(names, tree, body)}
    spans = spans or {(body.start, body.start + 1): tree.text_runs[body.start].node}
    found = []
    for (start, end), node in spans.items():
        text = tree.text(start, min(end, start + _MAX_RUNS_TO_PRICE))[:_MAX_NAME_LENGTH].casefold()
        alike = max((likeness(text, name) for name in names), default=0.0)
        in_h1, is_named = node.is_within("h1"), node.size <= _MAX_RUNS_IN_NAME and node.is_within(_NAMED)
        is_plausible = in_h1 or is_named or alike >= ProductWeights.min_likeness_to_resemble
        features = {
            "name_likeness": alike,
            "name_in_h1": in_h1,
            "name_in_subheading": node.is_within(_SUBHEADING),
            "name_named": is_named,
            "name_before_button": is_plausible
            and button is not None
            and 0 < button - start <= _MAX_RUNS_TO_BUTTON,
            "name_after_button": not in_h1 and button is not None and button < start,
            "name_in_navigation": node.is_within(_NAVIGATION) or node.contains("a[href]"),
            "name_hidden": _looks_hidden(node),
            "name_before_price": len(spans) > 1 and has_price_after(tree, start, _MAX_RUNS_TO_PRICE),
        }
        found.append(ShownName(node, start, end, is_plausible, features))
    return found


def has_price_after(tree: PageTree, start: int, count: int) -> bool:
    """A quick test of this many text runs, which takes no account of what is hidden."""
    texts = [
        each.text for each in tree.text_runs[start : start + count] if len(each.text) <= _MAX_PRICE_LENGTH
    ]
    return any(map(has_currency, texts))


def first_buy_button(tree: PageTree) -> int | None:
    """The index of its text run. A quick search, which takes no account of what is hidden."""
    buttons = tree.select("button:not(header *, nav *)")[:_MAX_BUTTONS]
    starts = (each.start for each in buttons if each.has_text)
    return next((start for start in starts if says_buy(tree.text_runs[start].text)), None)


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
    words = set(_WORD.findall(joined))

    def is_part(text: str) -> bool:
        own = _WORD.findall(text)
        return text in joined or (len(own) > 2 and 3 * sum(map(words.__contains__, own)) > 2 * len(own))

    found = [
        index for index, text in texts if shortest <= len(text) <= len(joined) and is_part(text.casefold())
    ]
    found.sort(key=lambda index: -len(tree.text_runs[index].text))  # A menu has many short parts.
    return found[:_MAX_HEADINGS]
