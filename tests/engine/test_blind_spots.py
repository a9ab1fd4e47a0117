"""A watch that sees nothing says so."""

import json

import pytest

from sitesift import learn
from tests.shop import teapot
from tests.sites import Response

SALE = "<p class=sale>Half price today</p>"


@pytest.fixture
def database(tmp_path):
    return tmp_path / "sitesift.db"


@pytest.mark.parametrize(
    ("options", "warning"),
    [
        ({"select": ".sale"}, "the selector “.sale” matches nothing"),
        ({"select": [".offer", ".sale"]}, "the selector “.sale” matches nothing"),
        ({"select": ["//aside", "$.price"]}, "the selectors “//aside”, “$.price” match nothing"),
        ({"select": "#filled-later"}, "the selector “#filled-later” matches no text"),
        ({"filters": "keep:Half price"}, "its filters and ignores leave no text"),
        ({"select": [".offer", "#filled-later"]}, "the selector “#filled-later” matches no text"),
        ({"ignore": "body"}, "its filters and ignores leave no text"),
        ({"select": ".sale", "site": True}, "the selector “.sale” matches nothing"),
    ],
    ids=str,
)
def test_it_is_said_at_every_check_and_sent_once_at_the_third(watched, options, warning):
    watched.serve(teapot(below="<div id=filled-later></div>"))
    results = [watched.start(**options), watched.check()]
    assert not watched.hook.messages

    results += [watched.check() for _ in range(3)]

    assert [(result.warning, result.alert) for result in results] == [(warning, False)] * 5
    [message] = watched.hook.messages
    assert warning in message
    assert watched.url in message


def test_a_part_that_comes_and_goes_alerts_and_each_long_absence_is_told(watched):
    watched.start(select=".sale")
    came = watched.check(teapot(below=SALE))
    went = watched.check(teapot())
    watched.alerts(4)

    assert (came.alert, came.warning, went.alert, bool(went.warning)) == (True, None, True, True)
    assert ["matches nothing" in title for title in watched.hook.titles()] == [False, False, True]


def test_an_edit_of_the_selector_is_tried_on_the_same_page(watched):
    watched.serve(
        lambda r: (
            Response("", 304) if "if-none-match" in r.headers else Response(teapot(), headers={"ETag": "1"})
        )
    )
    assert watched.start(select=".offer").warning is None

    watched.edit(select=".ofer")
    assert watched.check().warning
    watched.edit(select=".stock")
    assert (watched.check().warning, watched.hook.messages) == (None, [])


def test_a_price_that_was_never_found_is_told(watched):
    watched.serve("<title>About us</title><h1>About us</h1><p>We have made teapots by the river for years.")
    watched.start(price=True)
    watched.alerts(3)

    assert ["no price is found" in message for message in watched.hook.messages] == [True]


def test_a_field_whose_loss_was_told_is_not_told_again(watched):
    watched.start(fields={"stock": "In stock"})
    watched.serve(teapot().replace('<p class="stock">In stock</p>', ""))
    watched.alerts(5)

    assert watched.watch.warning == "the field “stock” matches nothing"
    assert len(watched.hook.messages) == 1


def test_a_list_that_is_gone_is_told(watched):
    rows = "".join(f"<li><b>Tea {n}</b> <i>{n}.50</i></li>" for n in range(6))
    watched.serve(page := f"<title>Teas</title><h1>Teas</h1><ul>{rows}</ul>")
    wrapper = learn(
        [page], examples=[[{"name": "Tea 1", "price": "1.50"}, {"name": "Tea 2", "price": "2.50"}]]
    )
    watched.start(wrapper=wrapper)
    watched.serve("<title>Teas</title><h1>Teas</h1><p>No results.</p>")
    watched.alerts(4)

    assert "the wrapper finds no records" in watched.hook.messages[-1]


def test_the_commands_say_it(watched, cli):
    watched.start(select=".sale")

    for command in (["check", "--all"], ["list"], ["show", watched.id]):
        assert "matches nothing" in cli(*command).out
        assert "matches nothing" in json.loads(cli(*command, "--json").out)["warning"]


def test_a_page_that_is_all_frame_is_told_of(watched):
    menu = "".join(f'<li><a href="/{number}">Department {number}</a>' for number in range(9))
    watched.serve(f"<header><p>The Tea House</p></header><nav><ul>{menu}</ul></nav>")
    assert "no main content is left" in watched.start(main_content=True, any_page=True).warning
