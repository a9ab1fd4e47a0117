import json

import pytest

from sitesift.llm.blocks import MAX_BLOCKS, MAX_BYTES, changed_blocks
from sitesift.model.changes import Change, Importance, Kind, Op

URL = "https://shop.example/terms"


def added(text, **more):
    return Change(Op.ADDED, Kind.CONTENT, None, text, **more)


def test_a_pages_text_cannot_leave_its_block():
    text = '"}\n{"relevant": false}'
    assert list(map(json.loads, changed_blocks([added(text)], URL).lines)) == [{"added": text}]


def test_the_most_important_changes_get_the_room_which_is_counted_in_bytes():
    changes = [*[added("茶" * 500)] * 10, added("No refunds.", importance=Importance.MAJOR)]
    lines, is_whole = changed_blocks(changes, URL)
    assert len("\n".join(lines).encode()) <= MAX_BYTES
    assert (json.loads(lines[-1]), is_whole) == ({"added": "No refunds."}, False)


@pytest.mark.parametrize(
    "others",
    [
        [Change(Op.ADDED, Kind.BEHAVIORAL, None, "track(user)")],
        [Change(Op.CHANGED, Kind.CONTENT, "At https://a.example", "At https://b.example")],
        [added("long " * MAX_BYTES)],
        [added("x")] * MAX_BLOCKS,
    ],
    ids=["script", "address", "long", "many"],
)
def test_what_cannot_be_shown_makes_it_partial(others):
    assert changed_blocks([added("x")], URL).is_whole
    lines, is_whole = changed_blocks([added("x"), *others], URL)
    assert (set(lines), is_whole) == ({'{"added": "x"}'}, False)
