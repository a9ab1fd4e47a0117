"""Pages with a list: a press office, a shop, a table and a feed."""

from tests.sites import Response

RELEASES = [
    "Bridge closes for repairs",
    "Library opens on Sundays",
    "New mayor is sworn in",
    "Harbour fees go up",
    "Flood wall is finished",
    "Market moves to the square",
    "School gets a sports hall",
    "Night buses run again",
    "Old mill becomes a museum",
    "Lido reopens in May",
    "Bin days change at Easter",
    "Cycle lane reaches the station",
]


def slug(title):
    return title.lower().replace(" ", "-")


def page(content, title="Press office", beside=""):
    return f"""<!doctype html><meta charset=utf-8><title>{title}</title>
<nav><a href="/">Home</a> <a href="/about">About</a> <a href="/contact">Contact</a></nav>
<main><h1>{title}</h1>{content}</main>{beside}<footer><p>Town hall, 1 High Street</p></footer>"""


def card(number, query="", comments=3, title=None):
    link = f'<a href="/news/{slug(RELEASES[number])}{query}">{title or RELEASES[number]}</a>'
    return f"""<div class="release"><h3>{link}</h3><p>What the council decided, in release {number}.</p>
<span class="talk">{comments + number} comments</span></div>"""


def press(*numbers, beside="", **how):
    return page("".join(card(number, **how) for number in numbers), beside=beside)


def shop(**prices):
    """A price may be followed by a badge, as in `Jug="9.00 Sold out"`."""
    cards = ""
    for name, offer in prices.items():
        price, _, badge = offer.partition(" ")
        cards += f"""<li class="product"><img src="/{name}.jpg" alt=""><h2><a href="/p/{name}">{name}</a></h2>
<span class="price">${price}</span>{badge and f"<em>{badge}</em>"}</li>"""
    return page(f"<ul>{cards}</ul>", "Kitchen")


def table(headers, *rows):
    head = "".join(f"<th>{header}</th>" for header in headers)
    body = "".join(f"<tr>{''.join(f'<td>{cell}</td>' for cell in row)}</tr>" for row in rows)
    return page(f"<table><tr>{head}</tr>{body}</table>", "Price list")


def feed(*numbers, note=""):
    entries = "".join(
        f"<item><title>{RELEASES[number]}</title><link>/news/{number}</link><guid>n{number}</guid>"
        f"<description>Release number {number}.{note * (number == 1)}</description></item>"
        for number in numbers
    )
    body = f'<?xml version="1.0"?><rss version="2.0"><channel><title>Town</title>{entries}</channel></rss>'
    return Response(body, headers={"Content-Type": "application/rss+xml"})
