"""Small pages of one made-up shop, and short ways to learn from them and read them."""

from sitesift import extract
from sitesift.document.parsed import ParsedPage
from sitesift.model.pages import Page


def parsed(markup, url=""):
    return ParsedPage(Page.of_markup(markup, url))


def framed(main, head="<title>Corner shop</title>"):
    return f"""<!doctype html><html><head>{head}</head><body>
    <nav><a href="/">Home</a> <a href="/kitchen">Kitchen</a> <a href="/help">Help</a></nav>
    <main>{main}</main>
    <footer><p>Free delivery from 50.00 EUR. Returns within 30 days.</p></footer></body></html>"""


def product(name="Steel kettle", price="19.99", stock="In stock", more=""):
    offer = (
        f'<p class="offer">Price: <span class="amount">{price}</span> EUR</p>' if price is not None else ""
    )
    stock = f'<p class="stock">{stock}</p>' if stock else ""
    features = "<ul><li>Two years of warranty</li><li>Ships in a plain box</li><li>Made to last</li></ul>"
    return framed(f"<h1>{name}</h1>{offer}{stock}{features}{more}", f"<title>{name} | Corner shop</title>")


def learned(markup, /, **example):
    """Through the file, as every wrapper but a script's goes."""
    return learned_from((markup, example))


def learned_from(*lessons):
    pages, examples = zip(*lessons, strict=True)
    return reloaded(extract.learn(list(map(parsed, pages)), examples))


def taught(wrapper, markup, /, **example):
    return reloaded(extract.teach(wrapper, parsed(markup), example))


def reloaded(wrapper):
    return extract.load(extract.dump(wrapper))


def values(wrapper, markup):
    (row,) = wrapper.read(parsed(markup))
    return {name: found.value for name, found in row.items()}


def carried(example_page, value, page):
    """What a wrapper that learned `value` from one page finds on another."""
    return values(learned(example_page, field=value), page)["field"]


def data_sheet(number):
    """One of three pages with fifteen fields."""
    rows = "".join(f"<tr><th>Fact {letter}<td>{ord(letter)}{number}" for letter in "ABCDEFGHIJKLMN")
    return f"<!doctype html><h1>Model {'XYZ'[number]}</h1><table>{rows}</table>"
