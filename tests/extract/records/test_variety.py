"""Lists whose records are not all built alike."""

import json

import pytest

from sitesift import extract
from sitesift.extract.records.discovery import find_item_links, find_records
from sitesift.extract.records.learning import learn_records
from tests.extract.records.lists import card, each, groups, site_page, table, things, values


def wanted(items, *names):
    return [{name: item[name] for name in names} for item in items]


def stored(wrapper):
    return extract.load(extract.dump(wrapper))


def taught(page, examples):
    return stored(learn_records([(page, examples)]))


def grid(items, draw=card):
    return site_page(f'<div class="grid">{each(items, draw)}</div>')


ODD_CARDS = {
    "a wrapper more": lambda i: (
        card(i)
        .replace("<h3", '<div class="inner"><div class="body"><h3')
        .replace("<button", "</div></div><button")
    ),
    "a class of its own": lambda i: card(i).replace('"card"', '"featured wide"'),
    "a badge that is named a label": lambda i: card(i).replace("<h3", "<em class=label>Club price</em><h3"),
    "a larger heading": lambda i: card(i).replace("<h3", "<header><h2").replace("</h3>", "</h2></header>"),
    "no link": lambda i: card(i).replace(f'<a href="{i["link"]}">{i["name"]}</a>', i["name"]),
}


@pytest.mark.parametrize("on_example_page", [True, False])
@pytest.mark.parametrize("difference", ODD_CARDS)
def test_cards_that_differ_a_little_from_the_examples_are_read(difference, on_example_page):
    def draw(item):
        return ODD_CARDS[difference](item) if item["number"] % 3 == 2 else card(item)

    first, second = things(0), things(1)
    wrapper = taught(grid(first, draw if on_example_page else card), wanted(first[:2], "name", "price"))
    assert values(wrapper, grid(second, draw)) == wanted(second, "name", "price")


def test_the_links_of_odd_cards_are_gathered_too():
    page = grid(things(1), lambda i: ODD_CARDS["a class of its own"](i) if i["number"] == 0 else card(i))
    assert values(find_item_links(page), page) == wanted(things(1), "link")


LINE = "<li><span class=dish>{name}</span> <span class=cost>{price}</span></li>"
ROW = "<tr><td>{name}<td>{price}"
GROUPS = {
    "sections": lambda name, items: f"<section><h2>{name}</h2><ul>{each(items, LINE)}</ul></section>",
    "named sections": lambda name, items: (
        f'<div class="{name.split()[0]}"><div class=top><h2>{name}</h2></div>'
        f'<ul class="{name.split()[0]}s">{each(items, LINE)}</ul></div>'
    ),
    "flat": lambda name, items: f"<h2>{name}</h2><ul id='{name[:3]}'>{each(items, LINE)}</ul>",
    "folded": lambda name, items: f"<details><summary>{name}</summary><ul>{each(items, LINE)}</ul></details>",
    "nested unevenly": lambda name, items: (
        f"<section><h2>{name}</h2>{'<div>' * (name != 'Starters')}<ul>{each(items, LINE)}</ul></section>"
    ),
    "tables": lambda name, items: f"<h2>{name}</h2>" + table(each(items, ROW), "<th>Dish<th>Price"),
    "captioned tables": lambda name, items: f"<table><caption>{name}</caption>{each(items, ROW)}</table>",
    "cards": lambda name, items: (
        f'<div class="{name.split()[0]}"><h2>{name}</h2><div class=grid>{each(items, card)}</div></div>'
    ),
}


def grouped_page(layout, items):
    return site_page("".join(GROUPS[layout](*group) for group in groups(items)))


@pytest.mark.parametrize("fields", [("name", "price"), ("group", "name", "price")])
@pytest.mark.parametrize("layout", GROUPS)
def test_examples_from_the_first_group_give_the_records_of_all(layout, fields):
    first, second = things(0, 11), things(1, 14)
    wrapper = taught(grouped_page(layout, first), wanted(first[:2], *fields))
    assert values(wrapper, grouped_page(layout, second)) == wanted(second, *fields)


@pytest.mark.parametrize("layout", GROUPS)
def test_with_no_examples_the_heading_of_each_group_is_a_field(layout):
    wrapper = stored(find_records([grouped_page(layout, things(0, 11))]))
    rows = values(wrapper, grouped_page(layout, things(1, 14)))
    assert [row["section"] for row in rows] == [item["group"] for item in things(1, 14)]


TITLES = {
    "cell": "<tr><td>{}<td>{price}",
    "bold in a cell": "<tr><td><div class=what>{}<p class=by>{maker}</p></div><td>{price}",
    "heading": "<li><h3>{}</h3><p class=cost>{price}</p></li>",
    "line": "<li>{} <i class=cost>{price}</i></li>",
}


@pytest.mark.parametrize("examples", [0, 2])
@pytest.mark.parametrize("inner", ["{}", "<span class=name>{}</span>"])
@pytest.mark.parametrize("place", TITLES)
def test_a_title_is_one_field_with_or_without_its_link(place, inner, examples):
    def page(items):
        def draw(item):
            title = inner.format(item["name"])
            title = title if item["number"] % 3 == 2 else f"<a href={item['link']}>{title}</a>"
            return TITLES[place].format(title, **item)

        return site_page(
            ("<table>{}</table>" if "cell" in place else "<ul>{}</ul>").format(each(items, draw))
        )

    wrapper = extract.learn([page(things(0))], [wanted(things(0)[:examples], "name", "price")])
    rows, names = values(stored(wrapper), page(things(1))), [item["name"] for item in things(1)]
    columns = [[row[name] for row in rows] for name in wrapper.fields]
    assert [column for column in columns if set(names) & set(column)] == [names]


@pytest.mark.parametrize("examples", [0, 2])
@pytest.mark.parametrize(
    "lines", ["{}<br>{}", "<p>{}</p><p>{}</p>", "<div class=l>{}</div><div class=l>{}</div>"]
)
def test_a_cell_keeps_all_its_lines(lines, examples):
    def page(items):
        cells = (lines.format(i["maker"], i["code"] * (i["number"] > 1)) for i in items)
        return site_page(table("".join(map("<tr><td>{0[name]}<td>{1}<td>{0[price]}".format, items, cells))))

    given = [{"Name": item["name"], "Maker": item["maker"]} for item in things(0)[:examples]]
    rows = values(stored(extract.learn([page(things(0))], [given])), page(things(1)))
    assert [row["Maker"] for row in rows][2:] == [f"{i['maker']} {i['code']}" for i in things(1)[2:]]


def counties(spanning):
    rows = (
        f"<tr><td>{i['name']}"
        + (f"<td colspan=2>{i['maker']}" if i["number"] in spanning else f"<td>{i['maker']}<td>{i['group']}")
        + f"<td>{i['code']}"
        for i in things(0)
    )
    return site_page(table("".join(rows), "<th>County<th>Seat<th>Town<th>Code"))


@pytest.mark.parametrize("spanning", [{3}, {2, 3, 5, 8}, {2, 3, 4, 5, 6, 7}])
def test_a_cell_that_spans_columns_belongs_to_each(spanning):
    expected = [
        {
            "County": i["name"],
            "Seat": i["maker"],
            "Town": i["maker" if i["number"] in spanning else "group"],
            "Code": i["code"],
        }
        for i in things(0)
    ]
    for wrapper in (find_records([counties(spanning)]), taught(counties(set()), expected[:2])):
        assert values(wrapper, counties(spanning)) == expected


def test_a_wrapper_of_the_first_release_gives_a_spanning_cell_to_its_first_column_alone():
    data = json.loads(extract.dump(find_records([counties(set())])))
    del data["layouts"][0]["pattern"]["spans"]
    for reader in data["layouts"][0]["readers"].values():
        del reader["variants"]
    assert values(extract.load(json.dumps(data)), counties({3}))[3]["Town"] is None


COPIES = {
    "hidden": "<span class=price hidden>{}</span>",
    "hidden by a class": '<span class="price d-none">{}</span>',
    "for screen readers": '<span class="price sr-only">{}</span>',
    "in a panel": "<div class=quick-view><span class=price>{}</span></div>",
    "struck out": "<span class=price><s>{}</s></span>",
    "in an attribute": '<meta itemprop=price content="{}">',
}


@pytest.mark.parametrize("gone", [{3}, set(range(9))])
@pytest.mark.parametrize("copy", COPIES)
def test_a_value_that_is_gone_is_not_read_from_a_second_copy(copy, gone):
    def page(items, gone):
        def draw(item):
            shown = f'<span class="price">{item["price"]}</span>'
            return card(item).replace(
                shown, shown * (item["number"] not in gone) + COPIES[copy].format(item["price"])
            )

        return grid(items, draw)

    wrapper = taught(page(things(0), ()), wanted(things(0)[:2], "name", "maker", "price"))
    prices = [row["price"] for row in values(wrapper, page(things(1), gone))]
    assert prices == [None if item["number"] in gone else item["price"] for item in things(1)]
