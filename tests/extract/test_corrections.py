import pytest

from sitesift.errors import InputError
from sitesift.extract import dump, learn, load
from sitesift.extract.corrections import CellId, CellValue, add_field, correct
from tests.extract.pages import parsed


class Table:
    """A wrapper, as it is read back from its file, and the corrections that it has had."""

    def __init__(self, pages, example):
        self.pages = list(map(parsed, pages))
        self.wrapper = learn(self.pages[:1], [example])
        self.corrections = {}

    def column(self, name):
        rows = (
            (n, row) for n, page in enumerate(self.pages) for row in load(dump(self.wrapper)).locate(page)
        )
        return {CellId(n, row.start): CellValue(row.data[name]) for n, row in rows}

    def values(self, name):
        return [each.value for each in self.column(name).values()]

    def correct(self, name, row, value, selector=""):
        column = self.column(name)
        corrections = self.corrections | {list(column)[row]: CellValue(value, selector)}
        self.wrapper = correct(self.wrapper, name, self.pages, column, corrections)
        self.corrections = corrections


def item(name, details):
    return f"<title>Shop</title><main><h1>{name}</h1>{details}<p>We post on every working day.</p></main>"


def stocked(name, here, there):
    return item(name, f"<p>Here: <b id=here>{here}</b></p><p>At the depot: <b id=there>{there}</b></p>")


def test_the_other_pages_follow_a_correction_and_the_other_columns_stay():
    table = Table(
        [stocked("Jug", 4, 9), stocked("Cup", 5, 12), stocked("Pan", 7, 3)], {"name": "Jug", "left": "4"}
    )
    table.correct("left", 1, "12")
    assert (table.values("left"), table.values("name")) == (["9", "12", "3"], ["Jug", "Cup", "Pan"])


def test_of_two_places_with_one_text_the_clicked_one_is_learned():
    table = Table([stocked("Jug", 4, 9), stocked("Cup", 5, 5)], {"name": "Jug"})
    for selector, first in (("#here", "4"), ("#there", "9")):
        table.wrapper = add_field(table.wrapper, selector, table.pages, CellId(1), CellValue("5", selector))
        assert table.values(selector) == [first, "5"]


def test_filling_a_gap_fills_its_like_and_keeps_the_cells_that_were_right():
    usual, odd = "<p>Maker: <b class=maker>{}</b></p>", "<table><tr><th>Sold by<td><i>{}</i></table>"
    makers = ["Holm", "Dahl and sons", "Weir", "Moss works"]
    pages = [item(f"Jug {n}", (odd if n % 2 else usual).format(each)) for n, each in enumerate(makers)]
    table = Table(pages, {"name": "Jug 0", "maker": "Holm"})
    assert table.values("maker") == ["Holm", None, "Weir", None]
    table.correct("maker", 3, "Moss works")
    assert table.values("maker") == makers


def test_a_cell_can_be_emptied_and_an_earlier_correction_holds():
    pages = [stocked("Jug", 4, 9), stocked("Cup", 5, 12), stocked("Pan", 7, "ask us")]
    table = Table(pages, {"name": "Jug", "left": "4"})
    table.correct("left", 1, "12")
    table.correct("left", 2, None)
    assert table.values("left") == ["9", "12", None]


def cards(*details):
    items = (
        f"<li class=card><h3>Item {n}</h3>{each}<p>Ships in {n + 1} days</p>"
        for n, each in enumerate(details)
    )
    return f"<title>Shop</title><main><h1>All</h1><ul>{''.join(items)}</ul></main>"


def test_an_odd_card_is_mended_on_every_page_and_the_usual_ones_stay():
    usual, odd = "<b class=maker>{}</b>".format, "<div class=partner><em>Sold by {}</em></div>".format
    pages = [
        cards(usual("Holm"), usual("Dahl"), odd("Weir"), usual("Moss")),
        cards(odd("Berg"), usual("Lind"), usual("Falk"), usual("Aune")),
    ]
    table = Table(pages, [{"name": "Item 0", "maker": "Holm"}, {"name": "Item 1", "maker": "Dahl"}])
    table.correct("maker", 4, "Berg")
    assert table.values("maker") == ["Holm", "Dahl", "Weir", "Moss", "Berg", "Lind", "Falk", "Aune"]
    table.correct("maker", 1, None)
    assert table.values("maker") == ["Holm", None, "Weir", "Moss", "Berg", "Lind", "Falk", "Aune"]


def test_corrections_that_no_rule_can_both_keep_are_refused():
    page = cards(*(f"<b>{n}1</b> <i>{n}2</i>" for n in range(1, 5)))
    table = Table([page], [{"name": "Item 0", "size": "11"}, {"name": "Item 1", "size": "21"}])
    table.correct("size", 0, "12")
    with pytest.raises(InputError, match="earlier corrections"):
        table.correct("size", 1, "21")


def test_emptying_a_cell_empties_those_with_the_same_mistake():
    def sold(number, note):
        return item(f"Jug {number}", f"<p class=facts><b>{note}</b></p>")

    notes = ["Holm", "Dahl", "See all our offers", "Weir", "See all the offers"]
    table = Table([sold(*each) for each in enumerate(notes)], {"maker": "Holm"})
    assert table.values("maker") == notes
    table.correct("maker", 2, None)
    assert table.values("maker") == ["Holm", "Dahl", None, "Weir", None]


def test_a_cell_that_looks_like_the_others_is_emptied_by_its_text_and_can_be_filled_again():
    pages = [stocked("Jug", 4, 9), stocked("Cup", 0, 12), stocked("Pan", 7, 3)]
    table = Table(pages, {"name": "Jug", "left": "4"})
    table.correct("left", 1, None)
    assert table.values("left") == ["4", None, "7"]
    [restocked] = load(dump(table.wrapper)).locate(parsed(stocked("Cup", 6, 12)))
    assert restocked.data["left"] == "6"
    table.correct("left", 1, "0")
    assert table.values("left") == ["4", "0", "7"]


def test_emptying_a_cell_empties_those_with_its_very_text():
    pages = [stocked("Jug", 4, 9), stocked("Cup", 0, 12), stocked("Pan", 0, 3), stocked("Lid", 7, 3)]
    table = Table(pages, {"name": "Jug", "left": "4"})
    table.correct("left", 1, None)
    assert table.values("left") == ["4", None, None, "7"]
