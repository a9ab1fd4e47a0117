import itertools
import random

from sitesift.service import Service
from tests.shop import teapot
from tests.sites import Response

ADVERTS = ["Sail the fjords this June", "Two sofas for the price of one", "Learn the cello at home"]


def test_a_counter_is_masked_and_the_price_beside_it_is_not(watched):
    price, views = "24.50", itertools.count(995, 3)
    watched.serve(lambda _: teapot(price, beside=f"(seen by {next(views)} people in the last month)"))
    watched.start()

    assert [watched.check().status for _ in range(8)] == ["unchanged"] * 8
    [mask] = watched.watch.page.masks
    assert mask.volatile
    assert "seen by […] people" in mask.place
    price = "21.00"
    assert watched.alerts(3) == 1
    assert "24.50 → 21.00" in watched.hook.titles()[0]


def test_an_alert_leaves_out_the_masked_counter(watched):
    stock, views = "In stock", itertools.count(100)
    watched.serve(lambda _: teapot(stock=stock, below=f"<p>Visitor number {next(views)}</p>"))
    watched.start()
    watched.check()
    stock = "Sold out"

    assert {change.new or change.old for change in watched.check().changes} <= {"In stock", "Sold out"}


def test_words_in_a_counters_place_are_a_change(watched):
    views = itertools.count(100)
    watched.serve(lambda _: teapot(below=f"<p>Left on the shelf: {next(views)}</p>"))
    watched.start()
    watched.check()
    assert watched.check(teapot(below="<p>Left on the shelf: none at all</p>")).alert


def test_a_block_that_is_revealed_alerts_beside_a_mask(watched):
    hidden, views = "hidden", itertools.count(100)
    watched.serve(lambda _: teapot(beside=f"{next(views)} views", below=f"<p {hidden}>Half price today</p>"))
    watched.start()
    watched.check()
    hidden = ""
    assert [change.new for change in watched.check().changes if change.kind == "content"] == [
        "Half price today"
    ]


def test_rotating_adverts_are_masked_and_any_other_text_is_not(watched):
    adverts = itertools.cycle(ADVERTS)
    watched.serve(lambda _: teapot(below=f"<div><p>{next(adverts)}</p></div>"))
    watched.start()

    assert watched.alerts(7) == 0
    assert watched.check(teapot(below="<div><p>The shop closes on Friday</p></div>")).alert


def test_a_list_that_is_shuffled_at_every_fetch_stores_nothing(watched):
    dice, teas = random.Random(1), [f"<li>{colour} tea</li>" for colour in ("Green", "Black", "White", "Red")]
    watched.serve(lambda _: teapot(below=f"<ul>{''.join(dice.sample(teas, 4))}</ul>"))
    watched.start()
    watched.alerts(4)
    assert [watched.check().status for _ in range(6)].count("changed") <= 1


def test_a_request_id_in_a_script_stores_nothing(watched):
    dice = random.Random(2)
    watched.serve(lambda _: teapot(head=f'<script>track("{dice.randbytes(12).hex()}", "teapot")</script>'))
    watched.start()
    assert [watched.check().status for _ in range(5)] == ["unchanged"] * 5


def test_variants_served_at_random_soon_go_quiet(watched):
    price, dice = "24.50", random.Random(3)
    variants = ["<p>Sign up for our letter</p>", "<section><i>Friends pay less</i> in the spring</section>"]
    watched.serve(lambda _: teapot(price, below=dice.choice(variants)))
    watched.start()

    assert watched.alerts(5) <= 1
    assert watched.alerts(20) == 0
    price = "21.00"
    assert watched.alerts(2) == 1


def test_a_value_that_changes_at_every_check_always_alerts_and_so_does_a_return(watched):
    watched.start()
    pages = [teapot(stock="Sold out"), teapot()] * 3 + [teapot(f"{20 - n}.00") for n in range(5)]
    assert [watched.check(page).alert for page in pages] == [True] * 11


def test_a_price_that_moves_during_confirmation_is_reported_as_it_stays(watched):
    watched.start()
    prices = itertools.chain(["21.00"], itertools.repeat("20.00"))
    watched.check(lambda _: teapot(next(prices)))

    assert watched.hook.titles() == ["Clay teapot: Now 24.50 → 20.00 EUR"]
    assert watched.watch.page.masks == ()


def test_a_change_that_is_gone_at_once_is_not_reported(watched):
    watched.start()
    prices = itertools.chain(["0.00"], itertools.repeat("24.50"))
    assert watched.check(lambda _: teapot(next(prices))).status == "unchanged"


def test_a_change_that_cannot_be_confirmed_waits_one_check(watched):
    watched.start()
    replies = itertools.cycle([teapot("21.00"), Response("slow down", 429)])
    watched.serve(lambda _: next(replies))
    assert [watched.check().alert for _ in range(2)] == [False, True]


def test_a_mask_lapses_and_what_it_withheld_is_reported(watched):
    watched.start()
    caches = itertools.cycle(["Sold out", "In stock"])
    watched.serve(lambda _: teapot(stock=next(caches)))
    assert watched.alerts(3) == 0

    watched.serve(teapot(stock="Sold out"))

    assert watched.alerts(5) == 1
    assert watched.watch.page.masks == ()
    assert watched.check(teapot()).alert


def test_a_value_that_slipped_into_the_baseline_under_a_mask_is_reported_too(watched):
    watched.start()
    caches = itertools.cycle(["Sold out", "In stock"])
    watched.check(lambda _: teapot(stock=next(caches)))
    watched.check(teapot(stock="Sold out", below="<p>New glaze in May</p>"))
    assert "Sold out" not in watched.hook.messages[0]

    assert watched.alerts(6) == 1
    assert "Sold out" in watched.hook.messages[1]


def test_a_mask_that_was_undone_is_not_learned_again(watched, database):
    views = itertools.count(100)
    watched.serve(lambda _: teapot(beside=f"{next(views)} views"))
    watched.start()
    watched.check()
    with Service.open(database) as service:
        service.watches.undo_mask(watched.id, watched.watch.page.masks[0].id, True)

    assert watched.alerts(3) == 3
