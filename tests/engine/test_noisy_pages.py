"""Whatever kind of noise a page has, it is quiet, and a real change in it or next to it is told once."""

import itertools
import json
import random
import uuid
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from tests.shop import teapot
from tests.sites import Response

WORDS = ["amber", "brook", "cedar", "delta", "ember", "fjord", "grove", "heath", "inlet", "the", "new", "for"]
NOTICE = "Recalled by its maker"


@pytest.fixture
def database(tmp_path):
    """Noise is the same in every database."""
    return tmp_path / "watches.db"


def adverts(dice, count, most_blocks):
    def block():
        return f"<p>{' '.join(dice.sample(WORDS, dice.randint(3, 8))).capitalize()}</p>"

    return ["".join(block() for _ in range(dice.randint(1, most_blocks))) for _ in range(count)]


def counters_in_a_line(dice):
    views = itertools.count(995, 3)
    return lambda price: f"<p>Only {price}: {next(views):,} views, {dice.randint(1, 900)} likes</p>"


def a_counter_in_every_row(dice):
    views = [itertools.count(100 * row) for row in range(5)]
    return lambda price: "<table>{}</table>".format(
        "".join(f"<tr><td>{WORDS[n]}<td>{price if n == 2 else '3.00'}<td>{next(views[n])}" for n in range(5))
    )


def a_request_id(dice):
    return lambda price: f"<p>Only {price}</p><p>Request {uuid.UUID(int=dice.getrandbits(128))}</p>"


def adverts_in_turn(dice):
    turns = itertools.cycle(adverts(dice, 3, 1))
    return lambda price: f"<p>Only {price}</p>{next(turns)}"


def adverts_from_a_large_pool(dice):
    pool = adverts(dice, 50, 3)
    return lambda price: f"<p>Only {price}</p>{dice.choice(pool)}"


def a_shuffled_list(dice):
    def items(price):
        return (
            f"<li>{word} cups {price if word == 'cedar' else '3.00'}" for word in dice.sample(WORDS[:6], 6)
        )

    return lambda price: f"<ol>{''.join(items(price))}</ol>"


@pytest.mark.parametrize(
    "noise",
    [
        counters_in_a_line,
        a_counter_in_every_row,
        a_request_id,
        adverts_in_turn,
        adverts_from_a_large_pool,
        a_shuffled_list,
    ],
)
def test_noise_is_quiet_and_hides_no_change_next_to_it(watched, noise):
    restless, price, notice = noise(random.Random(1)), "8.50", ""
    watched.serve(lambda _: teapot(below=restless(price) + notice))
    watched.start()
    assert watched.alerts(5) == 0

    price = "7.25"
    assert [watched.check().alert for _ in range(2)] == [True, False]
    notice = f"<p>{NOTICE}</p>"
    assert [watched.check().alert for _ in range(2)] == [True, False]
    notice = ""
    assert [watched.check().alert for _ in range(2)] == [True, False]

    cheaper, added, removed = watched.hook.messages
    assert all(figure in cheaper for figure in ("8.50", "7.25"))
    assert added.startswith(f"Clay teapot: Added “{NOTICE}”\n")
    assert removed.startswith(f"Clay teapot: Removed “{NOTICE}”\n")


def test_a_change_on_the_check_that_learns_the_noise_is_told_without_it(watched):
    price, views = "24.50", itertools.count(100)

    def offer(_):
        body = json.dumps({"price": price, "views": next(views)})
        return Response(body, headers={"Content-Type": "application/json", "ETag": f'"{hash(body)}"'})

    watched.serve(offer)
    watched.start()
    price = "21.00"
    assert [change.new for change in watched.check().changes] == ['price: "21.00"']
    assert watched.alerts(4) == 0


def test_a_counter_in_the_title_is_quiet(watched):
    unread = itertools.count(8)
    watched.serve(lambda _: teapot().replace("<title>", f"<title>({next(unread)}) "))
    watched.start()
    assert watched.alerts(4) == 0


def test_one_mask_serves_an_advert_beside_a_clock(watched):
    moment, turns = datetime(2026, 3, 2, 9, 30, tzinfo=UTC), itertools.cycle(adverts(random.Random(1), 3, 1))
    watched.serve(
        lambda _: Response(
            teapot(below=f"<p>It is now {moment:%H:%M}</p>{next(turns)}"),
            headers={"Date": format_datetime(moment, usegmt=True)},
        )
    )
    watched.start()
    for _ in range(5):
        moment += timedelta(minutes=67)
        assert watched.check().status == "unchanged"
    assert len(watched.watch.page.masks) == 1


def test_a_known_span_is_given_every_fetch_to_show_that_a_new_value_is_a_variant(watched):
    one, two, rare = (teapot(below=advert) for advert in adverts(random.Random(1), 3, 1))
    pages = itertools.chain([one, two, one, two], [rare] * 3, itertools.cycle([one, rare]))
    watched.serve(lambda _: next(pages))
    watched.start()
    assert watched.alerts(4) == 0


def test_two_layouts_that_differ_all_over_are_quiet(watched):
    price, layouts = "24.50", itertools.cycle("ab")
    rewordings = [
        ("Now", "Only"),
        ("Shop<", "Store<"),
        ("Postage is", "We ship for"),
        ("<ul>", "<h2>Facts</h2><ul>"),
    ]

    def page(_):
        text = teapot(price)
        for old, new in rewordings if next(layouts) == "b" else ():
            text = text.replace(old, new)
        return text

    watched.serve(page)
    watched.start()
    assert watched.alerts(5) == 0
    price = "21.00"
    assert watched.alerts(3) == 1
    assert "24.50 → 21.00" in watched.hook.titles()[0]


def test_the_masks_of_a_sites_pages_are_shown_and_can_be_undone(cli, site):
    views = itertools.count(100)
    site["/"] = teapot(below='<a href="/jug">Jug</a>')
    site["/jug"] = lambda _: teapot(beside=f"{next(views)} views")
    cli("add", site.url(), "--site")
    assert [json.loads(cli("check", "--all", "--json").out)["alert"] for _ in range(2)] == [False, False]
    assert "[…] views" in cli("show", 1).out

    assert cli("unmask", 1, "--all").status == 0

    assert json.loads(cli("check", "--all", "--json").out)["alert"]
