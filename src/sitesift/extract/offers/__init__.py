"""The price and the stock state of a product page, with no example."""

from sitesift.document.tree import parse_html
from sitesift.model.changes import Record
from sitesift.model.pages import Page


def find_offer(page: Page) -> Record:
    price = parse_html(page).select_one('[itemprop=price], meta[property$="price:amount"]')
    return {"price": price and (price.attr("content") or price.text.strip()), "stock": None}
