"""Which item of which list is it in? `read`, wrappers learned with no examples and `gather` all ask here."""

from collections.abc import Iterator
from math import log, log1p
from typing import NamedTuple

from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import text_runs_in
from sitesift.extract.lists.completion import complete
from sitesift.extract.lists.headings import is_under_other_items, list_heading
from sitesift.extract.lists.page import ListItem, ListPage
from sitesift.extract.lists.ranking import Features, ranked, weighted_sum
from sitesift.extract.lists.series import Series, find_series
from sitesift.extract.lists.weights import MainListWeights, RankingWeights
from sitesift.extract.lists.zones import Zone

_PROSE_LENGTH = 120
_SHARED_FEATURES = ("links", "prices", "dates", "images", "table", "long", "in_article")
_PAGED = (
    "[rel~=next], [class*=pagina], [class*=pager], [class*=load-more], select[name*=sort], [class*=sort-by]"
)
_DECLARED = {
    "says_article": {"article", "newsarticle", "blogposting", "techarticle", "recipe"},
    "says_product": {"product", "productgroup", "og:product"},
    "says_list": {"itemlist", "collectionpage", "searchresultspage", "product.group", "offercatalog"},
}


class FoundItems(NamedTuple):
    """A list of a page."""

    items: list[ListItem]
    series: Series  # The items that are built alike, from which the rest were found.
    is_main: bool


class ListDiscovery:
    """Finds the lists of an HTML page."""

    def __init__(self, source: ParsedPage) -> None:
        self.page = ListPage(source)
        self.candidates = ranked(self.page, find_series(self.page))

    def lists(self) -> Iterator[FoundItems]:
        """The best first. No text is in two of them."""
        taken: set[int] = set()
        for series, features in self.candidates:
            if taken and not _is_worth_showing(features):
                return
            if sum(item.start in taken or item.end - 1 in taken for item in series.items) * 2 >= len(
                series.items
            ):
                continue
            items = [item for item in complete(self.page, series, features) if item.start not in taken]
            if len(items) > 1:
                is_main = (
                    not taken and weighted_sum(MainListWeights, self.evidence(series, features, items)) > 0
                )
                yield FoundItems(items, series, is_main)
                taken.update(index for item in items for index in range(item.start, item.end))

    def heading(self, found: FoundItems) -> str | None:
        page = self.page
        fallback = page.tree.text_of(page.title) if page.title and found.is_main else None
        return list_heading(page, found.items) or fallback

    def evidence(self, series: Series, features: Features, items: list[ListItem]) -> Features:
        """What tells whether the page is there for this list."""
        page = self.page
        frame = text_runs_in(page.tree.select("head, nav, footer, body > header, select"))
        frame.update(range(page.tree.root.children[0].end, len(page.texts)))
        frame.update(index for item in items for index in range(item.start, item.end))
        outside = [len(text) for index, text in enumerate(page.texts) if index not in frame]
        inside = sum(map(page.length, items))
        start = page.title.end if page.title else items[0].start
        declared = self._declared_types()
        return {
            "bias": 1.0,
            "rank": weighted_sum(RankingWeights, features),
            "count": log(len(items)),
            "share": inside / (inside + sum(outside)),
            "prose": log1p(sum(length for length in outside if length >= _PROSE_LENGTH) / _PROSE_LENGTH),
            "text_before": log1p(sum(map(len, page.texts[start : items[0].start])) / _PROSE_LENGTH),
            "apart": float(bool(series.zones & Zone.APART)),
            "other_items": float(is_under_other_items(page, items[0].head)),
            "paged": float(page.source.dom.select_one(_PAGED) is not None),
            **{name: features[name] for name in _SHARED_FEATURES},
            **{name: float(not types.isdisjoint(declared)) for name, types in _DECLARED.items()},
        }

    def _declared_types(self) -> set[str]:
        """What the page's metadata says that it is. Several products are a list."""
        tree = self.page.tree
        types = [thing.tag.lower() for data in tree.root.children[1:] for thing in data.children]
        types = ["itemlist" if types.count(name) > 2 and name == "product" else name for name in types]
        metas = self.page.source.dom.select('meta[property="og:type"]')
        return {*types, *((meta.attr("content") or "").lower() for meta in metas)}


def _is_worth_showing(features: Features) -> bool:
    return weighted_sum(RankingWeights, features) > 5
