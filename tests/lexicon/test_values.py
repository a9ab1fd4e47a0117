from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sitesift.lexicon.values import (
    Price,
    find_prices,
    is_price,
    parse_date,
    parse_month,
    parse_number,
    parse_price,
    possible_amounts,
)


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("42", "42"),
        ("19,99", "19.99"),
        ("0.125", "0.125"),
        (".5", "0.5"),
        ("No.5", "5"),
        ("1234.567", "1234.567"),
        ("1,299.00", "1299"),
        ("1.299.000", "1299000"),
        ("1\u202f299,5", "1299.5"),
        ("1'299.50", "1299.5"),
        ("12,34,567", "1234567"),
        ("−3.5 °C", "-3.5"),
        ("COVID-19", "19"),
        ("Only 3 left", "3"),
        ("１２", "12"),
        ("$1,299", "1299"),
    ],
)
def test_numbers_are_read_in_any_spelling(text, number):
    assert parse_number(text) == Decimal(number)


@pytest.mark.parametrize(
    "text", ["", "none", "1.299", "1,299", "3 of 5", "1.2.3", "10-12", "1.5k", "2 million"]
)
def test_what_is_not_clearly_one_number_gives_none(text):
    assert parse_number(text) is None


@pytest.mark.parametrize(
    ("text", "amount", "currency"),
    [
        ("1.299,00 €", "1299", "EUR"),
        ("1.299 €", "1299", "EUR"),
        ("€1,299", "1299", "EUR"),
        ("$1,299", "1299", "$"),
        ("19.99", "19.99", None),
        ("Price: 19.99 EUR", "19.99", "EUR"),
        ("2 for £5.50", "5.50", "GBP"),
        ("R$ 1.299,90", "1299.90", "BRL"),
        ("US$12", "12", "USD"),
        ("CHF 1'299.–", "1299", "CHF"),
        ("499,- kr", "499", "kr"),
        ("1,980円", "1980", "JPY"),
        ("Rp 15.000", "15000", "IDR"),
        ("-$5.00", "-5", "$"),
        ("Kettle - $5.00", "5", "$"),
        ("5 kg", "5", None),
    ],
)
def test_prices_come_with_their_currency(text, amount, currency):
    assert parse_price(text) == Price(Decimal(amount), currency)


@pytest.mark.parametrize(
    "text", ["Sold out", "1.299", "1,799 €", "$3.499", "1.250 KWD", "$20 $15", "$10-20", "10 - 20 €", "$2M"]
)
def test_an_ambiguous_price_gives_none(text):
    assert parse_price(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "2024-03-15T10:00:00Z",
        "03/15/2024",
        "15/03/2024",
        "15.3.2024",
        "Friday, March 15th, 2024",
        "15-Mar-2024",
        "15. März 2024",
        "le 15 mars 2024",
        "15 de marzo de 2024",
        "15 марта 2024 г.",
        "2024年3月15日",
        "2024년 3월 15일",
    ],
)
def test_dates_are_read_in_common_languages(text):
    assert parse_date(text) == date(2024, 3, 15)


@pytest.mark.parametrize(
    "text", ["01/02/2024", "31/02/2024", "March 2024", "1 jui 2024", "2024-01-01 to 2024-02-01", "1.2.3"]
)
def test_an_ambiguous_or_impossible_date_gives_none(text):
    assert parse_date(text) is None


@given(st.decimals(-(10**9), 10**9, places=2))
def test_a_price_reads_back_in_both_conventions(amount):
    english = f"{amount:,}"
    german = english.translate(str.maketrans(",.", ".,"))
    assert parse_price(f"{english} USD") == Price(amount, "USD")
    assert parse_price(f"{german} €") == Price(amount, "EUR")


@given(st.text("0123456789.,-/ '€$kr٣²_", max_size=14))
def test_any_text_gives_a_finite_number_or_none(text):
    parse_date(text)
    price = parse_price(text)
    assert price is None or price.amount.is_finite()


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Was $24.99, now $19.99 for 2", [("$24.99", "24.99"), ("$19.99", "19.99")]),
        ("ab 1.299,- € oder CHF 1'350.00", [("1.299,- €", "1.299"), ("CHF 1'350.00", "1'350.00")]),
        ("3 szt. za 49,90 zł", [("49,90 zł", "49,90")]),
        ("税込1,980円です", [("1,980円", "1,980")]),
        ("TOP 10 of 2026, 5 kroner, 12¢/oz", []),
    ],
)
def test_prices_are_found_with_their_spans(text, found):
    matches = list(find_prices(text))
    assert [(text[each.start : each.end], text[slice(*each.digits)]) for each in matches] == found
    assert all(each.price for each in matches)


@pytest.mark.parametrize(
    "text", ["$5", "US $5.00", "1 299,00 €", "12EUR", "USD 12", "99 kr.", "450 Kč", "лв932,15"]
)
def test_an_amount_with_its_currency_is_a_price(text):
    assert is_price(text)


@pytest.mark.parametrize("text", ["5", "12 PCS", "from $5", "$5 to $9", "€"])
def test_less_or_more_than_that_is_no_price(text):
    assert not is_price(text)


def test_an_ambiguous_number_has_both_amounts():
    assert possible_amounts("1.299") == [Decimal(1299), Decimal("1.299")]
    assert possible_amounts("Free") == []


def test_a_month_is_known_in_any_language_but_a_buddhist_year_is_not_taken_for_ours():
    assert parse_date("9 Μαρτίου 2026") == date(2026, 3, 9)
    assert parse_date("9 เมษายน 2569") is None


@pytest.mark.parametrize(
    "text", ["April 2007", "Apr. 2007", "abril de 2007", "04/2007", "2007-04", "2007年4月"]
)
def test_a_month_with_its_year_is_read(text):
    assert parse_month(text) == date(2007, 4, 1)


@pytest.mark.parametrize("text", ["Model 2007", "13/2007", "2007", "Minutes of April 2007"])
def test_other_text_with_a_year_is_no_month(text):
    assert parse_month(text) is None
