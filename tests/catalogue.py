"""A shop with index pages and a page for each item, whose stock a test can change."""

from urllib.parse import parse_qs, urlsplit

from tests.extract.records.lists import things

PER_PAGE = 4


def framed(main, title="Corner shop"):
    return f"""<!doctype html><html><head><title>{title}</title></head><body>
<header><nav><a href="/">Home</a> <a href="/list">Shop</a> <a href="/about">About us</a></nav></header>
<main>{main}</main><footer><p>Open daily. Postage is 4.90 €</p></footer></body></html>"""


class Catalogue:
    def __init__(self, site, count=10):
        self.site, self.url = site, site.url("/list")
        goods = [thing | {"stock": "In stock"} for thing in things(5, count + 5)]
        self.items, self.spare = goods[:count], goods[count:]
        self.always_has_next = False
        site["/list"] = self.index
        for item in goods:
            self.serve(item)

    def serve(self, item):
        self.site[item["link"]] = lambda _: self.item_page(item)

    def index(self, request):
        number = int(parse_qs(urlsplit(request.path).query).get("page", "1")[0])
        has_next = self.always_has_next or PER_PAGE * number < len(self.items)
        pager = f'<a rel="next" href="/list?page={number + 1}">Next</a>' * has_next
        return self.index_of(self.items[PER_PAGE * (number - 1) : PER_PAGE * number], pager)

    def index_of(self, items, pager=""):
        return framed(f'<h1>Catalogue</h1><div class="grid">{"".join(map(self.card, items))}</div>{pager}')

    def card(self, item):
        return (
            '<div class="card"><h3><a href="{link}">{name}</a></h3><span class="price">{price}</span></div>'
        ).format_map(item)

    def item_page(self, item):
        main = """<div class="product"><h1>{name}</h1><p class="price">{price}</p>
<p class="availability">{stock}</p><button>Add to cart</button>
<table><tr><th>Maker</th><td>{maker}</td></tr><tr><th>Code</th><td>{code}</td></tr></table></div>"""
        return framed(main.format_map(item), f"{item['name']} | Corner shop")

    def add(self, position=0):
        self.items.insert(position, self.spare.pop())
        return self.items[position]

    @property
    def names(self):
        return [item["name"] for item in self.items]
