"""Fields with many values."""

import json

import pytest

from sitesift.errors import InputError
from tests.extract.pages import carried, framed, learned_from, values

OLD, NEW = (
    ["2 eggs", "100 g flour", "1 cup milk"],
    ["1 leek", "3 potatoes", "50 g butter", "1,5 l stock", "salt"],
)


def recipe(ingredients, after="<h2>Method</h2><ol><li>Mix it all well.</li><li>Cook until done.</li></ol>"):
    return framed(f"<h1>Dinner</h1><div class=recipe><h2>Ingredients</h2>{ingredients}{after}</div>")


def each(pattern, items, between=""):
    return between.join(pattern.format(item, n=n) for n, item in enumerate(items, 1))


def bullets(items, pattern="<li>{}</li>"):
    return f"<ul>{each(pattern, items)}</ul>"


LAYOUTS = {
    "list": bullets,
    "ticks": lambda items: bullets(items, "<li id=i{n}><span class=tick>▢</span> {}</li>"),
    "numbers": lambda items: each("<p>{n}. {}</p>", items),
    "links": lambda items: f"<p>{each('<a href=/{n}>{}</a>', items, ' | ')}</p>",
    "commas": lambda items: f"<p>You need: {', '.join(items)}</p>",
    "and": lambda items: f"<p>{', '.join(items[:-1])} and {items[-1]}.</p>",
    "breaks": lambda items: f"<p>{'<br>'.join(items)}</p>",
    "column": lambda items: f"<table>{each('<tr><td>{n}</td><td>{}</td><td>Buy</td></tr>', items)}</table>",
    "parts": lambda items: bullets(f"<b>{item[:1]}</b><i>{item[1:]}</i>" for item in items),
    "images": lambda items: f"<div>{each('<img src=/{n}.png alt={!r}>', items)}</div>",
    "meta": lambda items: f"<meta name=keywords content={'; '.join(items)!r}>",
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("count", [2, 5])
def test_a_list_may_have_any_length(layout, count):
    assert carried(recipe(layout(OLD)), OLD, recipe(layout(NEW[:count]))) == NEW[:count]


def test_a_list_of_one_is_still_a_list_and_an_absent_one_is_null():
    assert carried(recipe(bullets(OLD)), OLD, recipe(bullets(["salt"]))) == ["salt"]
    assert carried(recipe(bullets(OLD)), OLD, recipe("")) is None


def grouped(*groups):
    return recipe(
        "".join(
            f"<div class=group>{name and f'<h3>{name}</h3>'}{bullets(items)}</div>" for name, items in groups
        )
    )


def test_a_list_may_come_in_groups_on_either_page():
    assert carried(grouped(("", OLD)), OLD, grouped(("Soup", NEW[:3]), ("Topping", NEW[3:]))) == NEW
    assert carried(grouped(("Soup", NEW[:3]), ("Topping", NEW[3:])), NEW, grouped(("", OLD))) == OLD


def test_a_list_ends_at_the_heading_of_another_that_is_built_alike():
    def page(ingredients, tools):
        return recipe(bullets(ingredients), f"<h2>Tools</h2>{bullets(tools)}")

    assert carried(page(OLD, ["Pan", "Whisk"]), OLD, page(NEW, ["Pot"])) == NEW
    assert carried(page(OLD, ["Pan", "Whisk"]), ["Pan", "Whisk"], page(NEW, ["Pot", "Lid", "Ladle"])) == [
        "Pot",
        "Lid",
        "Ladle",
    ]


def test_items_may_differ_in_their_inner_markup():
    old = bullets(["<a href=/>2 eggs</a>", "100 g <a href=/>flour</a>", "1 cup milk"])
    assert carried(recipe(old), OLD, recipe(bullets(["1 leek", "<b>salt</b>"]))) == ["1 leek", "salt"]


@pytest.mark.parametrize("example", [OLD[:2], OLD[::-1], [*OLD, "a pinch of nothing"]])
def test_an_example_list_may_be_short_disordered_or_partly_wrong(example):
    assert carried(recipe(bullets(OLD)), example, recipe(bullets(NEW))) == NEW


def test_a_list_that_is_mostly_not_on_the_page_is_refused():
    with pytest.raises(InputError, match="'2 legs' is not on the page; the nearest text there is '2 eggs'"):
        carried(recipe(bullets(OLD)), ["2 legs", "1 cup milk", "sand"], "")


@pytest.mark.parametrize(
    "layout", [bullets, lambda names: f"<p>By {each('<a href=/{n}>{}</a>', names, ' and ')}</p>"]
)
def test_one_example_value_stands_for_its_whole_row(layout):
    old, two, one = (recipe(layout(names)) for names in (["Ann Lee"], ["Bo Berg", "Cy Dean"], ["Di Eck"]))
    assert carried(old, "Ann Lee", two) == ["Bo Berg", "Cy Dean"]
    assert carried(old, "Ann Lee", one) == "Di Eck"


def test_a_page_with_several_values_teaches_how_to_part_them():
    def page(genres):
        return framed(f"<h1>Film</h1><p class=genre>{genres}</p>")

    wrapper = learned_from(
        (page("Drama"), {"genre": "Drama"}), (page("Crime, War"), {"genre": ["Crime", "War"]})
    )
    assert values(wrapper, page("Comedy, Music, Family")) == {"genre": ["Comedy", "Music", "Family"]}


@pytest.mark.parametrize(
    "pattern",
    [
        "<p><span class=street>{}</span> <span class=town>{}</span> <span class=tel>{}</span></p>",
        "<p>{}<br>{}<br>{}</p>",
    ],
)
def test_the_values_of_a_field_may_be_unlike_things(pattern):
    old, new = (
        framed(pattern.format(*parts))
        for parts in (("2 Mill Lane", "Leeds", "555-0101"), ("9 Dock Road", "Hull", "555-0199"))
    )
    assert carried(old, ["2 Mill Lane", "Leeds"], new) == ["9 Dock Road", "Hull"]


def test_steps_in_data_may_come_in_sections_and_hold_markup():
    def page(steps):
        data = json.dumps({"@type": "Recipe", "recipeInstructions": steps})
        return framed(f'<h1>Dinner</h1><script type="application/ld+json">{data}</script>')

    sections = [
        {"itemListElement": [{"text": "Chop &amp; <b>fry</b>."}]},
        {"itemListElement": [{"text": "Serve."}]},
    ]
    assert carried(page([{"text": "Mix."}, {"text": "Bake."}]), ["Mix.", "Bake."], page(sections)) == [
        "Chop & fry.",
        "Serve.",
    ]


def test_the_values_of_a_field_may_stand_apart():
    def page(phone, mobile):
        return framed(
            f"<h1>Inn</h1><p>Desk: {phone}</p><div class=more><h2>At night</h2><b>{mobile}</b></div>"
        )

    assert carried(page("555-01", "777-02"), ["555-01", "777-02"], page("555-98", "777-99")) == [
        "555-98",
        "777-99",
    ]
