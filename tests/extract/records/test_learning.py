import random

import pytest

from sitesift import extract
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, MismatchError
from sitesift.extract.records.learning import learn_records
from sitesift.model.pages import Page
from tests.extract import redesigns
from tests.extract.pages import parsed
from tests.extract.records.lists import SHAPES, learned, shown, site_page, table, values

OTHER_PAGES = [
    site_page("<h2>Sign in</h2><form><p>Name</p><input><p>Password</p><input type=password></form>"),
    site_page("<h2>Not found</h2><p>That page is gone.</p><p>Try the search.</p>"),
    parsed("<h1>502 Bad Gateway</h1><hr><center>nginx</center>"),
    parsed("<table><tr><th>Team<th>Won<tr><td>Rovers<td>3<tr><td>United<td>2</table><ul><li>a<li>b</ul>"),
    ParsedPage(Page(b"")),
]


@pytest.mark.parametrize("shape", SHAPES)
def test_two_records_give_all_the_others(shape):
    for seed, count in [(0, 9), (1, 14), (2, 5), (3, 2), (4, 1)]:
        page, records = shown(shape, seed, count)
        assert values(learned(shape), page) == records


# Only a record with a blank cell can show what a blank means.
@pytest.mark.parametrize("shape", sorted(SHAPES.keys() - {"blank_cells_that_mean_ditto"}))
def test_the_examples_need_not_be_neighbours(shape):
    page, records = shown(shape, 1, 12)
    assert values(learned(shape, (0, 7)), page) == records


@pytest.mark.parametrize(
    "shape", ["cards", "grid_rows", "plain_table", "rowspans", "definition_list", "many_tags"]
)
def test_one_example_is_enough_where_the_markup_shows_what_a_record_is(shape):
    page, records = shown(shape, 1, 12)
    assert values(learned(shape, (0,)), page) == records


@pytest.mark.parametrize("shape", SHAPES)
def test_a_page_of_another_template_does_not_match(shape):
    for page in OTHER_PAGES:
        with pytest.raises(MismatchError, match="does not match this wrapper"):
            learned(shape).read(page)


@pytest.mark.parametrize(
    ("shape", "markup"),
    [
        ("plain_table", table("")),
        ("plain_table", table("<tr><td colspan=3>Nothing today")),
        ("cards", '<div class="grid"></div>'),
        ("cards", "<h2>Sorry</h2><p>No results for your search.</p>"),
        ("items_without_classes", "<ul></ul>"),
    ],
)
def test_a_list_with_no_records_gives_no_rows(shape, markup):
    assert learned(shape).read(site_page(markup)) == []


def test_a_column_that_is_gone_gives_null():
    page = site_page(table("<tr><td>Red lamp<td>5.00 €<tr><td>Old stool<td>6.00 €", "<th>Name<th>Price"))
    assert values(learned("plain_table"), page)[1] == {"name": "Old stool", "maker": None, "price": "6.00 €"}


def test_records_survive_renamed_classes_and_added_wrappers():
    right = wrong = expected = 0
    for number, shape in enumerate(SHAPES):
        page, records = shown(shape, 1, 10)
        ways = (redesigns.rename_classes, redesigns.add_wrappers)
        found = values(
            learned(shape),
            parsed(redesigns.redesigned(page.text, random.Random(number), ways)),
        )
        right += sum(record in found for record in records)
        wrong += sum(record not in records for record in found)
        expected += len(records)
    assert right >= 0.95 * expected
    assert wrong <= 0.01 * expected


def test_a_link_may_be_given_as_the_browser_copies_it():
    page, records = shown("cards", 0)
    wrapper = learn_records(
        [(page, [{"link": f"https://shop.example{each['link']}"} for each in records[:2]])]
    )
    assert values(wrapper, page) == [{"link": record["link"]} for record in records]


def test_a_value_that_is_not_there_is_named_with_the_nearest_text():
    page, records = shown("cards", 0)
    with pytest.raises(InputError, match=f"nearest text there is '{records[0]['name']}'"):
        learn_records([(page, [{"name": records[0]["name"] + "x"}, {"name": records[1]["name"]}])])


def test_a_value_of_another_record_is_refused():
    page, records = shown("cards", 0)
    with pytest.raises(InputError, match="not with the rest of its record"):
        learn_records([(page, [records[0] | {"price": records[5]["price"]}, records[1]])])


def test_teaching_adds_a_field_and_another_layout():
    page, records = shown("grid_rows", 0)
    wrapper = extract.teach(learned("grid_rows"), page, [{"maker": shown("cards", 0)[1][0]["maker"]}])
    assert all(row["name"] and row["maker"] for row in values(wrapper, shown("grid_rows", 2)[0]))
    page, records = shown("plain_table", 0)
    wrapper = extract.teach(wrapper, page, records[:2]).renamed("maker", "brand").without("price")
    for shape in ("plain_table", "cards"):
        page, records = shown(shape, 1)
        assert values(wrapper, page) == [{"name": each["name"], "brand": each["maker"]} for each in records]


def books(*lines):
    items = (f"<li><h3>Book {title}</h3>{line}</li>" for title, line in zip("ABCDE", lines, strict=False))
    return site_page(f"<ul>{''.join(items)}</ul>")


@pytest.mark.parametrize(
    ("taught", "later"),
    [("<p class=by>Unknown</p>",) * 2, ("<p class='by note'>Reprint</p>", "<p class='by note'>Signed</p>")],
)
def test_a_null_that_is_taught_holds_for_records_like_it(taught, later):
    ann, bo, cy = (f"<p class=by>{name}</p>" for name in ("Ann Berg", "Bo Lind", "Cy Moe"))
    examples = [{"title": "Book A", "author": "Ann Berg"}, {"title": "Book B", "author": "Bo Lind"}]
    wrapper = learn_records([(books(ann, bo, cy), examples)])
    assert all(row["author"] for row in values(wrapper, books(cy, bo, later)))
    wrapper = extract.teach(wrapper, books(ann, taught, cy), [{"title": "Book B", "author": None}])
    wrapper = extract.load(extract.dump(wrapper))
    assert [row["author"] for row in values(wrapper, books(cy, bo, later))] == ["Cy Moe", "Bo Lind", None]


def test_each_value_has_a_confidence_and_a_place():
    page, _ = shown("cards", 1)
    cells = [found for row in learned("cards").read(page) for found in row.values()]
    assert all(found.confidence > 0.8 if found.value else found.confidence == 0 for found in cells)
    assert learned("cards").locate(page)[1].places("price")[0].endswith("span:nth-of-type(2)")


def test_an_array_in_a_json_page_is_a_list():
    def page(*names):
        items = ",".join(f'{{"name": "{name}", "stock": {len(name)}}}' for name in names)
        return ParsedPage(
            Page(f'{{"total": 3, "items": [{items}]}}'.encode(), content_type="application/json")
        )

    wrapper = learn_records(
        [(page("Lamp", "Stool", "Radio set"), [{"n": "Lamp", "s": "4"}, {"n": "Stool", "s": "5"}])]
    )
    assert values(wrapper, page("Rug", "Kettle")) == [{"n": "Rug", "s": "3"}, {"n": "Kettle", "s": "6"}]


@pytest.mark.parametrize("given", [(), (0, 1), (1501, 1502)])
def test_a_table_that_is_learned_from_a_sample_is_read_whole(given):
    records = [{"part": f"Part {number}", "price": f"${number}.50"} for number in range(2500)]
    rows = "".join("<tr><td>{part}<td>{price}".format_map(record) for record in records)
    page = site_page(f"<table><tr><th>part<th>price{rows}</table>")
    assert values(extract.learn([page], [[records[number] for number in given]]), page) == records
