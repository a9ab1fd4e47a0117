import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sitesift import extract
from sitesift.document.parsed import ParsedPage
from sitesift.errors import InputError, MismatchError
from sitesift.model.pages import Page
from tests.extract.records.lists import values

# Written by the first release. Never regenerate them: later releases must read them as they are.
FIXTURES = Path(__file__).parent / "fixtures"
STORED = (FIXTURES / "menu-v1.json").read_text("utf-8")
PAGE = ParsedPage(Page((FIXTURES / "menu.html").read_bytes()))


def test_a_wrapper_of_the_first_format_still_reads_its_page():
    assert values(extract.load(STORED), PAGE) == [
        {"course": "Soups", "dish": "Leek soup", "price": "4.20", "tags": ["vegan", "hot"], "link": "/d/1"},
        {"course": "Soups", "dish": "Cold borscht", "price": "4.80", "tags": ["cold"], "link": "/d/2"},
        {"course": "Mains", "dish": "Fish pie", "price": "11.00", "tags": None, "link": "/d/3"},
    ]


def places_in(data):
    for key in range(len(data)) if isinstance(data, list) else data if isinstance(data, dict) else ():
        yield data, key
        yield from places_in(data[key])


@settings(max_examples=300)
@given(
    st.integers(0, 10_000),
    st.sampled_from([None, True, -7, 10**30, 0.5, "", "[", "x", [], [[]], {}, {"a": 1}, ...]),
)
def test_damage_is_refused_in_one_line_or_does_no_harm(position, junk):
    data = json.loads(STORED)
    places = list(places_in(data))
    holder, key = places[position % len(places)]
    if junk is ...:
        del holder[key]
    else:
        holder[key] = junk
    try:
        wrapper = extract.load(json.dumps(data))
        outcome = all(list(row) == wrapper.fields for row in wrapper.read(PAGE))
    except (InputError, MismatchError) as error:
        outcome = "\n" not in str(error)
    assert outcome


def test_a_rule_without_its_column_is_damage():
    data = json.loads(STORED)
    data["layouts"][0]["columns"] = []
    with pytest.raises(InputError, match="damaged"):
        extract.load(json.dumps(data))
