import pickle
from datetime import date

import pytest

from sitesift.api.wrappers import Wrapper, learn
from sitesift.errors import InputError
from tests.gather.shop import ITEMS, item_page

RESULTS = """<table><tr><th>Model<th>Sold<th>Price<th>Stock<th>source
<tr><td><a href="b/747.html">Boeing 747</a><td>15 March 2024<td>$1,299<td>3 left<td>x
<tr><td><a href="/a/380">Airbus 380</a><td>01/02/2024<td>1.299<td>1,299<td>y</table>"""


def test_a_wrapper_is_learned_edited_saved_and_loaded(tmp_path):
    first, second, third = map(item_page, ITEMS[:3])
    wrapper = learn([first, second], fields={"price": ITEMS[0]["price"]})
    wrapper.teach(second, {"name": ITEMS[1]["name"]}).rename("name", "title").drop("price").save(
        tmp_path / "w"
    )
    (tmp_path / "third.html").write_bytes(third)
    assert Wrapper.load(tmp_path / "w").extract(tmp_path / "third.html") == [{"title": ITEMS[2]["name"]}]
    assert wrapper.extract(third.decode()) == [{"price": ITEMS[2]["price"]}]


def test_parsed_values_stand_beside_the_text_and_ambiguous_ones_are_none():
    first, second = learn(RESULTS).extract(RESULTS, parsed=True, url="https://shop.example/list/")
    assert {name: value for name, value in first.items() if "." in name} == {
        "Sold.date": date(2024, 3, 15),
        "Price.number": 1299,
        "Price.currency": "$",
        "Stock.number": 3,
        "Model link.url": "https://shop.example/list/b/747.html",
    }
    assert list(second) == list(first)
    assert [second[name] for name in ("Sold.date", "Price.number", "Stock.number")] == [None] * 3


def test_confidences_come_on_request():
    row = learn(RESULTS, [{"model": "Boeing 747"}, {"model": "Airbus 380"}]).extract(
        RESULTS, confidence=True
    )[0]
    assert list(row) == ["model", "model.confidence"]
    assert row["model.confidence"] > 0.9


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"pages": []}, "no page"),
        ({"fields": {"a": "b"}, "examples": [None]}, "not both"),
        ({"examples": [None, None]}, "each page"),
        ({"fields": "price=1"}, "should look like"),
        ({"fields": {"": "x"}}, "cannot name a field"),
        ({"combine": "all"}, "union or intersection"),
    ],
)
def test_bad_arguments_are_refused(arguments, cause):
    with pytest.raises(InputError, match=cause):
        learn(**{"pages": [RESULTS]} | arguments)


def test_a_wrapper_can_be_sent_to_another_process():
    wrapper = pickle.loads(pickle.dumps(learn("<h1>Tea</h1><p>Price: 4.50", {"price": "4.50"})))
    assert wrapper.extract("<h1>Jam</h1><p>Price: 5.25") == [{"price": "5.25"}]
