"""What kind of page is this, and so what should a watch of it follow?"""

from enum import StrEnum
from functools import cached_property

from sitesift.document.parsed import ParsedPage
from sitesift.extract.lists import ItemList
from sitesift.extract.lists.discovery import MarkupList
from sitesift.extract.lists.entries import has_entries
from sitesift.extract.lists.following import ListChooser
from sitesift.extract.lists.main_list import evidence
from sitesift.extract.products import find_offer, read_product
from sitesift.lexicon.values import currency_sign
from sitesift.model.changes import Record

_MAX_APPENDIX_SHARE = 0.15  # Of the page's text. At 0.3, real categories and press lists are lost.
_MIN_ARTICLE_PROSE = 1.5  # As `evidence` has it: about 400 characters.


class PageKind(StrEnum):
    PRODUCT = "price"
    LIST = "items"
    TEXT = "main_content"
    OTHER = "whole"

    @property
    def option(self) -> str | None:
        """The watch option that suits the kind."""
        return None if self is PageKind.OTHER else self.value


class PageProfile:
    """What a watch could follow on a page, as its first check would read it."""

    def __init__(self, page: ParsedPage) -> None:
        self.page = page

    @cached_property
    def kind(self) -> PageKind:
        """In doubt it is text: a watch of text tells of a new item, but one of items misses an edit."""
        product = read_product(self.page)
        if product and product["price"]:
            return PageKind.PRODUCT
        listed = self.default_list
        if listed and listed.is_main and has_entries(listed) and not _follows_an_article(listed):
            return PageKind.LIST
        if product and product["stock"]:
            return PageKind.PRODUCT
        return PageKind.TEXT if self.page.is_html else PageKind.OTHER

    @cached_property
    def possible_kinds(self) -> list[PageKind]:
        """Its kind, and then what else it could be watched as. Most pages have some list of no interest."""
        listed, is_text = self.default_list, self.kind is PageKind.TEXT
        # The offer of a category would be that of one of its cards.
        is_category = self.kind is PageKind.LIST and listed and any("price" in item for item in listed.items)
        is_possible = {
            PageKind.PRODUCT: not is_category and self.offer,
            PageKind.LIST: listed and listed.items and (listed.is_main or (is_text and has_entries(listed))),
            PageKind.TEXT: self.page.is_html,
            PageKind.OTHER: True,
        }
        return [self.kind, *(kind for kind in PageKind if is_possible[kind] and kind is not self.kind)]

    def describe(self, kind: PageKind) -> str:
        """What a watch of this kind would follow, in the words that the Add screen and `add` share."""
        if kind is PageKind.PRODUCT and self.offer:
            return _describe_offer(self.offer)
        if kind is PageKind.LIST and self.default_list:
            count = len(self.default_list.items)
            return f"{count:,} item{'s' * (count != 1)}: tell me of new ones"
        return "This text, without menus and footer" if kind is PageKind.TEXT else "The whole page"

    @cached_property
    def offer(self) -> Record | None:
        """What `--price` would follow."""
        offer = find_offer(self.page)
        return offer if offer["price"] or offer["stock"] else None

    @cached_property
    def default_list(self) -> ItemList | None:
        """What `--items` would follow."""
        return self.lists.choose()

    @cached_property
    def lists(self) -> ListChooser:
        return ListChooser(self.page)


def _follows_an_article(listed: ItemList) -> bool:
    """A shop may open a category with an essay, so a list with prices never does."""
    if not isinstance(listed, MarkupList) or listed.features["prices"] > 0.5:
        return False
    said = evidence(listed.page, listed.series, listed.features)
    return said["share"] < _MAX_APPENDIX_SHARE and said["prose_before"] > _MIN_ARTICLE_PROSE


def _describe_offer(offer: Record) -> str:
    """Such as "Price €17.49, in stock"."""
    price, currency, stock = (str(offer[name] or "") for name in ("price", "currency", "stock"))
    if not price:
        return f"{stock}, with no price shown"
    sign = currency_sign(currency)
    amount = f"{price} {sign}" if sign.isalpha() else sign + price
    return f"Price {amount}" + (f", {stock.lower()}" if stock else "")
