"""A product's page, a press list and terms of one small site, each with a part of another kind."""

MENU = ("Shop", "Press", "Terms", "Contact")
RELEASES = (
    "Second kiln is lit in the old mill",
    "Apprentices show their work at the town hall",
    "Glazes are now free of lead and cadmium",
    "Workshop opens its doors on Saturdays",
    "Clay comes from the quarry next door again",
    "Teapot wins a prize for how it pours",
)
FAIRS = ("Spring fair in the market square", "Potters' weekend by the harbour", "Winter market at the abbey")
_CLAUSES = {
    "Orders": "An order binds us once we have confirmed it in writing. Until then either of us may withdraw",
    "Delivery": "We send what is in stock within a week, and tell you at once if a firing has held it up",
    "Returns": "You may send back anything that is unused within {days} days, and we repay its price in full",
    "Liability": "We answer for damage that we cause on purpose or by gross neglect, and for no other",
}


def _slug(title):
    return "-".join(title.lower().split())


def _page(title, main, menu, aside=""):
    links = "".join(f'<li><a href="/{_slug(name)}">{name}</a></li>' for name in menu)
    return f"""<!doctype html><html lang="en"><head><title>{title} | Mill Pottery</title></head><body>
<header><nav><ul>{links}</ul></nav></header><main><h1>{title}</h1>{main}</main>{aside}
<footer><p>© Mill Pottery. All rights reserved.</p></footer></body></html>"""


def _links(titles):
    return "".join(f'<li><a href="/more/{_slug(title)}">{title}</a></li>' for title in titles)


def _cards(count):
    return "".join(
        f'<div class="card"><a href="/products/cup-{n}"><img src="/cup-{n}.png" alt="">'
        f'<h3>Cup number {n}</h3></a><span class="price">€{n + 5}.90</span></div>'
        for n in range(count)
    )


def product(price="17.49", menu=MENU, days=3):
    return _page(
        "Steel kettle",
        f"""<p><span class="price" id="price">€{price}</span></p><p class="stock">In stock</p>
<form action="/cart"><input name="quantity" value="1"><button>Add to cart</button></form>
<p>Ships in <b id="days">{days} days</b></p>
<p>It holds two litres, whistles when the water boils, and has a handle that stays cool on any stove.</p>
<section><h2>You may also like</h2><div class="carousel">{_cards(8)}</div></section>""",
        menu,
    )


def category():
    return _page("Cups", f'<p>24 products</p><div class="grid">{_cards(24)}</div>', MENU)


def press(releases=RELEASES, menu=MENU, fairs=FAIRS, hours="nine"):
    items = "".join(
        f'<article class="release"><h2><a href="/press/{_slug(title)}">{title}</a></h2>'
        f"<time>{len(title) % 28 + 1} March 2026</time><p>Our news in brief: {title.lower()}.</p></article>"
        for title in releases
    )
    aside = f"""<aside><section><h2>Fairs</h2><ul id="fairs">{_links(fairs)}</ul></section>
<section id="office"><h2>Press office</h2><p>We answer questions from journalists on every working day,
from {hours} in the morning until the kilns are cold.</p></section></aside>"""
    return _page("Press releases", f'<div id="releases">{items}</div>', menu, aside)


def terms(days=14, menu=MENU):
    clauses = "".join(
        f"<h2>{name}</h2><p>{text.format(days=days)}. This holds for all that we sell, here or at a fair.</p>"
        for name, text in _CLAUSES.items()
    )
    return _page(
        "Terms of sale", clauses, menu, f"<aside><h2>Related</h2><ul>{_links(RELEASES)}</ul></aside>"
    )
