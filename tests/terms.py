"""The terms of a made-up allotment society, in a site's frame."""


def terms(*, stamp="3 May 2025", days=30, menu="News", shed='"shed"', banned=(), end="", style=""):
    links = "".join(f"<li><a href=/{name}>{name}</a></li>" for name in ("Home", menu, "Contact") if name)
    rules = "".join(f"<li>{rule}</li>" for rule in ("sublet your plot", "park on the paths", *banned))
    return f"""<!doctype html><title>Legal</title><nav><ul>{links}</ul></nav>
<main class="{style}"><h1>Terms of the plots</h1><p>Last updated: {stamp}</p>
<p>These terms apply to everyone who rents a plot from the society, and to the guests that they bring.</p>
<h2>Conduct</h2><p>You may not:</p><ul>{rules}</ul>
<h2>Refunds</h2><p>Rent is refunded within {days} days of the day that you leave.</p>
<h2>Tools</h2><p>The {shed} by the gate holds spades and forks, which every tenant is welcome to borrow.</p>
{end}</main><footer><a href=/about>About the society</a></footer>"""
