"""Wrappers survive renamed classes, added wrappers, inserted banners and reordered blocks, all at once."""

from collections import Counter
from random import Random

from tests.extract.pages import learned, values
from tests.extract.redesigns import redesigned

WORDS = "oak tin blue linen river amber north cedar plain stone copper willow harbour meadow".split()  # noqa: SIM905
SPECIFICATIONS = (
    ("table", "<tr><th>{}</th><td>{}</td></tr>"),
    ("dl", "<dt>{}</dt><dd>{}</dd>"),
    ("ul", "<li>{}: {}</li>"),
    ("div", "<div class=row><span class=key>{}</span> <span class=value>{}</span></div>"),
)
PRICES = (
    "<p class=offer>Price: <span class=amount>{}</span> EUR</p>",
    "<div class=cost>€{}</div>",
    "<div class=buy><strong>{}</strong> <button>Add to basket</button></div>",
)


def phrase(random, words):
    return " ".join(random.sample(WORDS, words)).capitalize()


def made_up_item(random):
    return {
        "name": phrase(random, 3),
        "maker": f"{phrase(random, 1)} Works",
        "price": f"{random.randrange(5, 900)}.{random.randrange(10, 99)}",
        "weight": f"{random.randrange(100, 900)} g",
        "code": f"{random.choice('KTX')}-{random.randrange(1000, 9999)}",
        "about": f"{phrase(random, 9)}. {phrase(random, 8)}.",
        "uses": [f"{word.capitalize()} rooms" for word in random.sample(WORDS, random.randrange(2, 6))],
    }


def page_of(item, site, random):
    """`site` chooses the template, and `random` whatever else differs between its pages."""
    design = Random(site)
    container, row = design.choice(SPECIFICATIONS)
    optional = [("Colour", phrase(random, 1)), ("Load", f"{random.randrange(900, 999)} g")]
    rows = [*random.sample(optional, random.randrange(3)), ("Weight", item["weight"]), ("Code", item["code"])]
    price, heading = design.choice(PRICES), design.choice(["h1", "h2"])
    others = (made_up_item(random) for _ in range(random.randrange(2, 5)))
    cards = "".join(
        f"<li class=card><a href=/>{each['name']}</a> <span>€{each['price']}</span></li>" for each in others
    )
    return f"""<!doctype html><title>Corner shop</title>
    <header class=top><a href=/>Home</a> <a href=/all>Everything</a> <span>Basket: 0.00</span></header>
    <main><div class=summary><{heading} class=name>{item["name"]}</{heading}>
      <p class=maker>Made by <a href=/maker>{item["maker"]}</a></p>{price.format(item["price"])}</div>
    <section class=about><h3>About</h3><p>{item["about"]}</p></section>
    <section class=facts><h3>Details</h3>
      <{container}>{"".join(row.format(*each) for each in rows)}</{container}></section>
    <section class=uses><h3>Good for</h3>
      <ul>{"".join(f"<li>{use}</li>" for use in item["uses"])}</ul></section>
    <section class=more><h3>Others bought</h3><ul>{cards}</ul></section></main>
    <footer class=bottom><p>Free delivery from 50.00 EUR.</p><p>Returns within 30 days.</p></footer>"""


def test_nearly_all_values_are_still_right_and_hardly_any_is_wrong():
    outcomes = Counter()
    for site in range(40):
        random = Random(site)
        example = made_up_item(random)
        wrapper = learned(page_of(example, site, random), **example)
        for _ in range(5):
            item = made_up_item(random)
            for name, value in values(wrapper, redesigned(page_of(item, site, random), random)).items():
                outcomes["right" if value == item[name] else "null" if value is None else "wrong"] += 1
    assert outcomes["right"] >= 0.95 * outcomes.total(), outcomes
    assert outcomes["wrong"] < 0.01 * outcomes.total(), outcomes
