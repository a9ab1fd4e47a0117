import pytest

from sitesift.web.formatting import headline


def kettle(price, head="", below=""):
    return f"<title>Kettle</title>{head}<h1>Kettle</h1><p class=price>{price}</p><p>In stock</p>{below}"


def test_the_same_number_in_another_currency_alerts(watched):
    watched.serve(kettle("20.00 €"))
    watched.start(price=True)

    result = watched.check(kettle("£20.00"))

    assert (result.alert, result.fields["currency"], result.previous_fields["currency"]) == (
        True,
        "GBP",
        "EUR",
    )
    assert watched.hook.titles() == ["Kettle: price 20.00 EUR → 20.00 GBP"]


def test_prices_in_two_currencies_share_no_percentage_and_no_chart(watched):
    watched.serve(kettle("200 zł"))
    watched.start(price=True)
    watched.check(kettle("£40.00"))
    watched.check(kettle("£30.00"))
    events = watched.monitor._service.events

    cheaper, converted, *_ = events.search(watch_id=watched.id)

    assert ("−25%" in headline(cheaper), "%" in headline(converted)) == (True, False)
    assert [point.amount for point in events.series(watched.watch)["price"]] == [40, 30]


def test_a_currency_that_is_only_said_more_or_less_clearly_is_no_news(watched):
    settled = '<script>shop = {"currency": "CAD"}</script>'
    watched.serve(kettle("$20.00"))
    watched.start(price=True)

    results = [watched.check(page) for page in (kettle("$20.00", settled), kettle("20.00"), kettle("$20.00"))]

    assert [result.fields["price"] for result in results] == ["20.00"] * 3
    assert watched.hook.messages == []


def test_a_price_that_goes_is_told_once_and_without_its_currency(watched):
    watched.serve(kettle("20.00 €", below="<p>It boils a litre in two minutes, and keeps it warm.</p>"))
    watched.start(price=True)
    watched.check(kettle("", below="<p>It boils a litre in two minutes, and keeps it warm.</p>"))

    assert watched.hook.titles() == ["Kettle: price is no longer on the page"]


@pytest.mark.parametrize(
    ("price", "titles"), [("20.00 €", []), ("£20.00", ["Kettle: price 20.00 EUR → 20.00 GBP"])]
)
def test_a_watch_from_before_currencies_learns_its_own_from_the_baseline(watched, monkeypatch, price, titles):
    watched.serve(kettle("20.00 €"))
    with monkeypatch.context() as earlier_release:
        offer = {"price": "20.00", "stock": "In stock"}
        earlier_release.setattr("sitesift.extract.products.find_offer", lambda page, clock: offer)
        watched.start(price=True)

    result = watched.check(kettle(price, below="<hr>"))

    assert (watched.hook.titles(), result.previous_fields["currency"]) == (titles, "EUR")


def test_adding_says_what_it_found_or_what_to_try(site, cli):
    site["/kettle"], site["/about"] = (
        kettle("20.00 €"),
        "<h1>About us</h1><p>We have made kettles for years.</p>",
    )

    found, nothing = (cli("add", site.url(path), "--price").out for path in ("/kettle", "/about"))

    assert "price 20.00 EUR, stock In stock" in found
    assert ("try --browser" in nothing, "--field price=" in nothing, "--browser" in found) == (
        True,
        True,
        False,
    )
