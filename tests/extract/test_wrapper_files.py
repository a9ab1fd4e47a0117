"""The wrapper file: what it holds, that old ones still open, and that damage is refused."""

import json
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest

from sitesift import extract
from sitesift.errors import InputError, MismatchError
from tests.extract.pages import learned, parsed, product, values

# Written by release 0.1. Never write it again: it stands for the files that users have.
RELEASED = (Path(__file__).parent / "fixtures" / "fields-version-1.json").read_text("utf-8")
TRAY = product(
    "Oak tray",
    "9.00",
    "Sold out",
    """<p class=tags>Tags: oak, trays, gifts</p><img class=photo src="/tray.jpg">
    <script type="application/ld+json">{"@type": "Product", "sku": "T-7"}</script>""",
)


def test_a_file_of_the_first_release_still_reads_pages():
    assert values(extract.load(RELEASED), TRAY) == {
        "name": "Oak tray",
        "price": "9.00",
        "stock": "Sold out",
        "features": ["Two years of warranty", "Ships in a plain box", "Made to last"],
        "tags": ["oak", "trays", "gifts"],
        "photo": "/tray.jpg",
        "sku": "T-7",
    }


def test_a_wrapper_that_is_saved_and_loaded_is_the_same():
    wrapper = extract.learn([parsed(TRAY), parsed(product())])
    text = extract.dump(wrapper)
    page = parsed(product("Jug", "4.00"))
    assert extract.dump(extract.load(text)) == text
    assert extract.load(text).read(page) == wrapper.read(page)


def test_the_file_shows_each_example_and_holds_only_the_start_of_other_long_texts():
    page = parsed(product("Café", more=f"<p>{'Many words. ' * 500}</p>"))
    text = extract.dump(extract.learn([page], [{"name": "Café"}]))
    assert '"value": "Café"' in text
    assert len(text) < 2_000


def changed(path, value):
    data = inner = json.loads(RELEASED)
    *steps, last = path
    for step in steps:
        inner = inner[step]
    inner[last] = value
    return json.dumps(data)


MARK = ("fields", 1, "marks", 0)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "not a wrapper file"),
        ("[]", "not a wrapper file"),
        ("[" * 100_000, "not a wrapper file"),
        (product(), "not a wrapper file"),
        (RELEASED[:900], "damaged"),
        (changed(["version"], 2), "upgrade sitesift"),
        (changed(["version"], "1"), "damaged"),
        (changed(["kind"], "other"), "damaged"),
        (changed(["fields"], []), "damaged"),
        (changed(["fields", 1, "name"], "name"), "damaged"),
        (changed(["fields", 1, "name"], "\ud800"), "damaged"),
        (changed(["fields", 1, "marks"], []), "damaged"),
        (changed([*MARK, "page"], -1), "damaged"),
        (changed([*MARK, "wrong"], 10**400), "damaged"),
        (changed([*MARK, "at"], []), "damaged"),
        (changed([*MARK, "at", 0, "value"], "20.00"), "damaged"),
        (changed([*MARK, "at", 0, "segments"], [5, 9999]), "damaged"),
        (changed([*MARK, "at", 0, "element"], 1), "damaged"),
        (changed(["pages", 0, "outline", 1], [99, "text"]), "damaged"),
        (changed(["pages", 0, "elements", 0], ""), "damaged"),
    ],
    ids=lambda each: each[:12],
)
def test_a_file_that_cannot_be_used_is_refused_with_the_reason(text, message):
    with pytest.raises(InputError, match=message):
        extract.load(text)


def places_in(data, path=()):
    steps = data if isinstance(data, dict) else range(len(data)) if isinstance(data, list) else ()
    for step in steps:
        yield (*path, step)
        yield from places_in(data[step], (*path, step))


def damaged_at_random(random):
    oddities = [
        None,
        True,
        -1,
        0,
        1,
        2,
        3,
        7,
        15,
        1.5,
        10**30,
        "",
        " ",
        "\n",
        "x",
        "a/b [",
        [],
        [0],
        [[]],
        {},
    ]
    return changed(random.choice(list(places_in(json.loads(RELEASED)))), random.choice(oddities))


def test_a_file_that_is_damaged_at_random_is_refused_or_else_works():
    random, refused = Random(0), 0
    for _ in range(400):
        try:
            wrapper = extract.load(damaged_at_random(random))
        except InputError:
            refused += 1
            continue
        with suppress(MismatchError):
            assert list(values(wrapper, TRAY)) == wrapper.fields
    assert refused > 200


def test_values_that_are_partly_in_an_attribute_can_be_saved():
    page = '<p>oak</p><img src=/a.png alt="pine">'
    assert learned(page, woods=["pine", "oak"]).fields == ["woods"]
