import pytest

from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError
from sitesift.extract.records.discovery import find_item_links, find_records
from sitesift.model.pages import Page
from tests.extract.pages import parsed
from tests.extract.records.lists import shown, things, values

FOUND_WHOLE = [
    "cards",
    "grid_rows",
    "cards_with_adverts_and_a_sidebar",
    "cards_in_table_cells",
    "items_without_classes",
    "plain_table",
    "table_of_divs",
    "rowspans",
    "repeated_header_rows",
    "tabs_that_restate_the_list",
    "two_rows_and_a_spacer",
    "definition_list",
    "flat_run_of_headings",
    "labelled_lines",
    "labelled_pairs",
    "layout_tables_and_font_tags",
    "many_tags",
]


@pytest.mark.parametrize("shape", FOUND_WHOLE)
def test_one_page_is_enough_to_find_every_field_of_its_main_list(shape):
    wrapper = find_records([shown(shape, 1, 12)[0]])
    page, records = shown(shape, 2, 10)
    rows = values(wrapper, page)
    columns = [[row[name] for row in rows] for name in wrapper.fields]
    for name in records[0]:
        assert [record[name] for record in records] in columns


@pytest.mark.parametrize(
    ("shape", "names"),
    [
        ("plain_table", ["Name", "Maker", "Price"]),
        ("header_in_plain_cells_and_a_total", ["Article", "Made by", "Cost"]),
        ("labelled_lines", ["title", "Added", "Maker"]),
        ("cards", ["title", "link", "price", "brand", "image"]),
    ],
)
def test_fields_are_named_by_headers_labels_or_markup(shape, names):
    assert find_records([shown(shape, 1)[0]]).fields == names


def test_stacked_headers_are_joined():
    head = "<tr><th colspan=4>League<tr><th rowspan=2>Team<th colspan=2>Goals<th rowspan=2>Pts"
    head += "<tr><th>For<th>Against"
    page = parsed(f"<table>{head}<tr><td>Rovers<td>3<td>1<td>6<tr><td>United<td>2<td>5<td>0</table>")
    assert find_records([page]).fields == ["Team", "Goals For", "Goals Against", "Pts"]


@pytest.mark.parametrize("markup", ["", "<h1>Hello</h1><p>Just one line.</p>"])
def test_a_page_with_no_list_is_refused(markup):
    with pytest.raises(InputError, match="no list or table"):
        find_records([parsed(markup)])


@pytest.mark.parametrize(
    "shape",
    ["cards", "grid_rows", "two_rows_and_a_spacer", "lines_of_text_with_links", "values_in_attributes"],
)
def test_the_links_of_the_items_are_told_from_those_of_the_menu(shape):
    page, _ = shown(shape, 1)
    assert values(find_item_links(page), page) == [{"link": item["link"]} for item in things(1)]


def test_the_inner_rows_of_a_grid_are_no_records():
    card = (
        "<div class='row product'><div class='col name'><h2>Phone {0}</h2></div><div class='col offer'>"
        "<div class=row><div class='col price'><span>${1}</span></div><a href=/{0}>More</a></div></div></div>"
    )
    cards = "".join(card.format(name, 100 + number) for number, name in enumerate("ABCDEF"))
    page = parsed(f"<main>{cards}</main>")
    assert [(row["name"], row["price"]) for row in values(find_records([page]), page)] == [
        (f"Phone {name}", f"${100 + number}") for number, name in enumerate("ABCDEF")
    ]


def test_the_titles_of_a_feed_are_a_field():
    items = "".join(
        f"<item><title>{name}</title><link>/{name}</link></item>" for name in ("Jug", "Pot", "Pan")
    )
    page = ParsedPage(Page(f"<rss><channel><title>Shop</title>{items}</channel></rss>".encode()))
    assert values(find_records([page]), page)[1] == {"title": "Pot", "link": "/Pot"}
