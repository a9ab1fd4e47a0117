"""A small catalogue on a loopback site."""

from tests.extract.records.lists import card, each, site_page, things

ITEMS = things(5, 10)
NAMES = [item["name"] for item in ITEMS]
PAGER = '<a href="/list?page=2">2</a> <a href="/list?page=3">3</a> <a href="/list?page={}">Next</a>'


def item_page(item):
    return site_page(
        '<h2 class="name">{name}</h2><p>Price: <span class="price">{price}</span></p>'
        '<p>Code: <span class="code">{code}</span></p>'.format_map(item)
    ).page.body


def index_page(items, pager=""):
    return site_page(f'<div class="grid">{each(items, card)}</div>{pager}').page.body


def stock(site, pager='<a href="/list?page={}">Next »</a>'):
    """Three index pages, of four, four and two items."""
    for number in (1, 2, 3):
        page = index_page(ITEMS[4 * number - 4 : 4 * number], pager.format(number + 1) if number < 3 else "")
        site["/list" if number == 1 else f"/list?page={number}"] = page
    for item in ITEMS:
        site[item["link"]] = item_page(item)
    return site.url("/list")
