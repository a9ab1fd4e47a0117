"""Where a page tells of its product: in a reply's data, in metadata, in scripts and in sight."""

from functools import cached_property

from sitesift.document.page_url import page_url
from sitesift.document.parsed import ParsedPage
from sitesift.document.tree import PageTree
from sitesift.document.tree_building import build_html_tree
from sitesift.extract.products.area import ProductArea
from sitesift.extract.products.names import PageTitles, ShownName, shown_names
from sitesift.extract.products.offers import Offer, StatedProduct
from sitesift.extract.products.plain_data import product_in_reply, product_in_scripts
from sitesift.extract.products.shown import ShownProduct
from sitesift.extract.products.structured import stated_products


class ProductSources:
    """Each is read on first use, and none depends on how the weights stand but `shown`."""

    def __init__(self, page: ParsedPage) -> None:
        self.page = page
        self.url = page_url(page)
        self.reply = None if page.is_html else product_in_reply(page)
        # Servers mislabel pages, and a fragment of one has few tags.
        self.has_markup = page.is_html or (not self.reply and next(page.likely_formats()) in ("text", "xml"))
        self._shown_by_name: dict[tuple[int, int], ShownProduct] = {}

    @cached_property
    def tree(self) -> PageTree:
        return self.page.tree if self.page.is_html else build_html_tree(self.page)

    @cached_property
    def titles(self) -> PageTitles:
        return PageTitles(self.page)

    @cached_property
    def stated(self) -> list[StatedProduct]:
        """In a reply or in metadata, the most trusted first."""
        if not self.has_markup:
            return [self.reply] if self.reply else []
        return stated_products(self.page, self.titles)

    @property
    def priced_offers(self) -> list[Offer]:
        return [offer for product in self.stated for offer in product.offers if offer.price]

    @cached_property
    def in_scripts(self) -> StatedProduct | None:
        """Slow to read, and so asked for last."""
        return product_in_scripts(self.page, self.titles) if self.page.is_html else None

    @property
    def shown(self) -> ShownProduct | None:
        """What is in sight around the likeliest name. None if the page has no text."""
        if not (name := max(self._names, key=lambda name: name.score, default=None)):
            return None
        if (span := (name.start, name.end)) not in self._shown_by_name:
            prices = {offer.price for offer in self.priced_offers if offer.price}
            self._shown_by_name[span] = ShownProduct(ProductArea(self.tree, name), prices)
        return self._shown_by_name[span]

    @cached_property
    def _names(self) -> list[ShownName]:
        if not self.has_markup:
            return []
        stated = [product.name.casefold() for product in self.stated if product.name]
        return shown_names(self.tree, [*stated[:1], *self.titles.titles])
