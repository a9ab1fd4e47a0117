"""Read numbers, prices and dates out of a page's text. A text that reads two ways gives None."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from decimal import Decimal
from functools import cache, lru_cache
from typing import NamedTuple

from sitesift import lexicon
from sitesift.lexicon.folding import fold

MAX_VALUE_LENGTH = 300  # Longer text is prose, in which a lone number is not "the" value.

# Parts of regular expressions.
CURRENCY_SIGN = "[$¢-¥฿₠-⃀￥]"
_DIGITS = r"(?:\d{1,3}(?:[ '’]\d{3})+(?!\d)|\d+)"
NUMBER = rf"{_DIGITS}(?:[.,]\d+)*"  # One number, however it is grouped: 1,299.00, 1 299,00 or 1’299.
FIGURE = r"\d+(?:[.,:'’]\d+)*"  # One word of digits: a number with no spaces, a time or a version.

_NUMBER = re.compile(rf"(?:{_DIGITS}|(?<![\w.,])(?=\.\d))(?:[.,]\d+)*")
_QUANTITY = re.compile(r"-?(?:[^\w\s]|[A-Z]{1,2}\$|[A-Z]{3} )? ?-?[\d.,][\d.,'’ ]*+(?:[^\w\s]|[^\W\d]+)?")
_TWO_WAYS = re.compile(r"(?<![\d.,])(\d{1,3})[.,](\d{3})(?![.,]?\d)")
_GROUPED = re.compile(r"(?!0)\d{1,3}(?:(?:_\d{3})+|(?:_\d\d)+_\d{3})")  # By threes, or as in India.
_SIGN_BEFORE = re.compile(r"((?:[^\W\d]{1,3}\.?)?[^\w\s.,:;()+-]|[^\W\d]+\.?)( ?)-?$")
_SIGN_AFTER = re.compile(r"(?:[.,]-+)? ?([^\W\d][.\"״][^\W\d]\b|[^\W\d]+\$?|[^\w\s.,:;()+-])")
_MINUS = re.compile(r"(?:^|[\s(:])-$")
_RANGE = re.compile(r" ?- ?\d")
_MULTIPLIER = r"(?:[kKMB]|bn)\b| ?<number.multiplier>"

# Codes that are also common words, such as ALL, TOP and CUP, are left out.
_ISO_CODES = (
    "USD|EUR|GBP|CHF|CAD|AUD|NZD|SGD|SEK|NOK|DKK|PLN|CZK|HUF|RON|TRY|INR|JPY|CNY|BRL|MXN|ZAR|AED|ARS|BDT|BGN"
    "|BHD|CLP|COP|EGP|HKD|IDR|ILS|ISK|JOD|KES|KRW|KWD|KZT|MYR|NGN|OMR|PKR|QAR|RMB|RSD|RUB|SAR|THB|TWD|UAH|VND"
    "|PEN|LKR|UYU|TND|GHS|UZS|AZN"
)
_CURRENCY = rf"(?:[A-Z]{{0,2}}{CURRENCY_SIGN}|(?<![^\W\d])(?:{_ISO_CODES})(?![^\W\d]))"
_PRICE = (  # A word may touch its number only if that has a mark: Rp129.000 is a price, and RM12 a code.
    rf"(?:{_CURRENCY}|\b<currency.before>(?!\d+(?![\d.,]*[.,]\d))\.?) ?(?P<after_sign>{NUMBER})"
    rf"|(?<![\d.,])(?P<before_sign>{NUMBER})(?:[.,][-–])? ?"
    rf"(?:{_CURRENCY}(?!\d)|<currency.after>\b)"
)
_ANY_SIGN, _DIGIT = re.compile(CURRENCY_SIGN), re.compile(r"\d")
_MAX_SIGN_LENGTH = 5
_CURRENCY_WORD = (
    rf"(?:^|\d(?:[.,][-–])? ?)(?:(?:{_ISO_CODES})(?![^\W\d])|<currency.after>\b)"
    rf"|\b(?:{_ISO_CODES}|<currency.before>)\.? ?(?:\d|$)"
)

# Signs that stand for one currency only. Others, such as $ and kr, are given as written.
_CODES = {
    "€": "EUR", "£": "GBP", "US$": "USD", "CA$": "CAD", "C$": "CAD", "A$": "AUD", "AU$": "AUD", "NZ$": "NZD",
    "HK$": "HKD", "NT$": "TWD", "R$": "BRL", "₹": "INR", "₽": "RUB", "₴": "UAH", "₺": "TRY", "₩": "KRW",
    "元": "元", "₪": "ILS", "₫": "VND", "฿": "THB", "Fr": "CHF", "eur": "EUR", "usd": "USD", "gbp": "GBP",
}  # fmt: skip
_WITHOUT_CENTS = {"JPY", "¥", "KRW", "VND", "IDR", "CLP", "ISK", "HUF"}
_WITH_THOUSANDTHS = {"BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND", "BTC", "₿"}
_WITH_DECIMAL_POINT = {"$", "USD", "GBP", "AUD", "NZD", "HKD", "TWD", "INR", "CNY", "元", "THB", "ILS"}

_YEAR_FIRST = (
    r"(?<!\d)(\d{4}) ?(?:[-/.]|<time.suffix.year>) ?(\d\d?) ?(?:[-/.]|<time.suffix.month>) ?(\d\d?)(?!\d)"
)
_YEAR_LAST = re.compile(r"(?<![\d.])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4})(?!\d)")
_DAY = r"(?P<day>\d\d?)(?:<time.ordinal>|o)?"  # NFKC turns º into o.
_MONTH = r"(?P<month>[^\W\d]{3,})\.?"
_YEAR = r"(?P<year>(?!25)\d{4})(?!\d)"  # 2569 is a year of the Thai calendar.
_WITH_MONTH_NAME = (
    rf"(?<!\d){_DAY}\.?[ -]?(?:<time.before_month> )?{_MONTH},?[ -]?(?:<time.before_year> )?{_YEAR}",
    rf"\b{_MONTH} {_DAY},? {_YEAR}",
)
_MONTH_AND_YEAR = (
    rf"{_MONTH},?[ -]?(?:<time.before_year> )?{_YEAR}",
    rf"{_YEAR},?[ -]{_MONTH}",
    rf"(?P<month>\d\d?)/{_YEAR}",
    rf"{_YEAR} ?(?:[-/]|<time.suffix.year>) ?(?P<month>\d\d?)(?: ?<time.suffix.month>)?",
)


class Price(NamedTuple):
    amount: Decimal
    currency: str | None  # An ISO 4217 code where the text settles it; else the sign as written.


class PriceMatch(NamedTuple):
    """An amount with its currency, and where it stands in a text."""

    start: int
    end: int
    digits: tuple[int, int]  # The span of the amount alone.
    price: Price | None  # None if the amount reads two ways.


def find_prices(text: str) -> Iterator[PriceMatch]:
    """Each amount that stands by a currency, in order."""
    for match in lexicon.pattern(_PRICE).finditer(text):
        if "¢" not in match[0]:  # Cents are not in the unit of the page's other prices.
            yield PriceMatch(*match.span(), match.span(match.lastgroup or 0), parse_price(match[0]))


def has_currency(text: str) -> bool:
    """A quick test for a currency's sign, code or word, with or without an amount."""
    if _ANY_SIGN.search(text):
        return True
    return bool(
        (len(text) <= _MAX_SIGN_LENGTH or _DIGIT.search(text)) and lexicon.search(_CURRENCY_WORD, text)
    )


def currency_in(text: str) -> str | None:
    """The currency of the first amount that has one, even if that amount reads two ways."""
    prices = _prices(re.sub(NUMBER, "1", text), with_currency=True)
    return next((price.currency for price in prices if price), None)


def is_price(text: str) -> bool:
    """Whether `text` is an amount with its currency, and nothing more: `$5`, `US $5` or `5 kr.`."""
    return bool(lexicon.pattern(rf"(?:[A-Z]{{1,3}} )?(?:{_PRICE})[., ]*").fullmatch(text))


def is_quantity(text: str) -> bool:
    """Whether `text` is one number with at most a currency or a unit: `-5`, `$5` or `5 kg`."""
    return bool(_QUANTITY.fullmatch(text))


def possible_amounts(text: str) -> list[Decimal]:
    """What the number in `text` may be. `1.299` has two readings, the likelier first. "Free" has none."""
    if price := parse_price(text):
        return [price.amount]
    prices = [parse_price(_TWO_WAYS.sub(spelling, text)) for spelling in (r"\1\2", r"\1.\g<2>0")]
    amounts = [price.amount for price in prices if price] if all(prices) else []
    return amounts[::-1] if amounts and currency_in(text) in _WITH_THOUSANDTHS else amounts


def parse_number(text: str) -> Decimal | None:
    """The one number in `text`. `1,299` and `1.299` give None: each reads both ways."""
    prices = list(_prices(text))
    return prices[0].amount if len(prices) == 1 and prices[0] else None


def parse_price(text: str) -> Price | None:
    """The one amount that stands by a currency; failing that, the only number."""
    prices = list(_prices(text, with_currency=True)) or list(_prices(text))
    return prices[0] if len(set(prices)) == 1 else None


def currency_sign(currency: str) -> str:
    """The sign that stands for this code alone, or else the code."""
    return next((sign for sign, code in _CODES.items() if code == currency and not sign.isalpha()), currency)


def parse_date(text: str) -> date | None:
    """The one date in `text`. `01/02/2024` gives None, but `01.02.2024` is always day first."""
    found = set(_dates(_plain(text)))
    return found.pop() if len(found) == 1 else None


def parse_month(text: str) -> date | None:
    """The first day of the month, if `text` is no more than a month and its year: `April 2007`."""
    text = _plain(text)
    for pattern in map(lexicon.pattern, _MONTH_AND_YEAR):
        if match := pattern.fullmatch(text):
            number = int(match["month"]) if match["month"].isdecimal() else _month_named(match["month"])
            return _date(int(match["year"]), number, 1) if number else None
    return None


def _plain(text: str) -> str:
    if len(text) > MAX_VALUE_LENGTH:
        return ""
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").split())


def _prices(text: str, *, with_currency: bool = False) -> Iterator[Price | None]:
    """Each number with its currency, or None for one that cannot be read."""
    text = _plain(text)
    for number in _NUMBER.finditer(text):
        before, after = text[: number.start()], text[number.end() :]
        leading, trailing = _SIGN_BEFORE.search(before), _SIGN_AFTER.match(after)
        if leading and (currency := _currency(leading[1])):
            groups = _grouping_marks(currency, "," if currency == "EUR" and not leading[2] else "")
            negative = before.endswith("-") or _MINUS.search(before[: leading.start()])
        else:
            currency = _currency(trailing[1]) if trailing else None
            groups = _grouping_marks(currency, ".") if currency else ""
            negative = _MINUS.search(before)
        if currency or not with_currency:
            is_multiplied = after and lexicon.pattern(_MULTIPLIER).match(after)
            partial = is_multiplied or _RANGE.match(after) or _RANGE.match(before[::-1])
            amount = None if partial else _amount(number[0], groups)
            yield None if amount is None else Price(-amount if negative else amount, currency)


@lru_cache(maxsize=1024)
def _currency(sign: str) -> str | None:
    sign = sign.rstrip(".")
    if (
        code := _CODES.get(sign)
        or _CODES.get(sign.lower())
        or lexicon.meanings("currency.code").get(sign.lower())
    ):
        return code
    if len(sign) == 1:  # A lone letter is more often a unit than a currency.
        return sign if unicodedata.category(sign) == "Sc" else None
    from price_parser import Price as Parsed  # Slow to import, and the common signs do without it.

    known = (Parsed.fromstring(f"1 {sign}").currency or "").rstrip(".")
    return known if known in (sign, sign.removesuffix("$")) else None


def _grouping_marks(currency: str, otherwise: str) -> str:
    """The marks that, before a price's last three digits, can only be separating thousands."""
    if currency in _WITHOUT_CENTS:
        return ".,"
    if currency in _WITH_THOUSANDTHS:
        return ""
    return "," if currency in _WITH_DECIMAL_POINT else otherwise


def _amount(digits: str, grouping_marks: str) -> Decimal | None:
    """The number, or None if its marks are misplaced or could be either decimal or grouping."""
    digits = re.sub("[ '’]", "_", digits)
    marks = re.findall("[.,]", digits)
    whole, fraction = digits, ""
    if marks and marks.count(marks[-1]) == 1:
        whole, _, fraction = digits.rpartition(marks[-1])
        if len(fraction) == 3 and re.fullmatch(r"[1-9]\d{0,2}", whole):
            return Decimal(whole + fraction) if marks[-1] in grouping_marks else None
    whole = re.sub("[.,]", "_", whole)
    if "_" in whole and not _GROUPED.fullmatch(whole):
        return None
    return Decimal(f"{whole.replace('_', '')}.{fraction}")


def _dates(text: str) -> Iterator[date | None]:
    for year, month, day in lexicon.pattern(_YEAR_FIRST).findall(text):
        yield _date(int(year), int(month), int(day))
    for first, mark, second, year in _YEAR_LAST.findall(text):
        readings = {_date(int(year), int(second), int(first))}
        if mark != ".":
            readings.add(_date(int(year), int(first), int(second)))
        yield from readings - {None} or {None}
    for pattern in map(lexicon.pattern, _WITH_MONTH_NAME):
        for match in pattern.finditer(text):
            if number := _month_named(match["month"]):
                yield _date(int(match["year"]), number, int(match["day"]))


def _date(year: int, month: int, day: int) -> date | None:
    try:
        return date(year, month, day)
    except ValueError:
        return None


@lru_cache(maxsize=1024)
def _month_named(word: str) -> int | None:
    """The month that `word` names or abbreviates, unless it could be two, as the French "jui" could."""
    if exact := lexicon.meanings("time.month").get(fold(word)):
        return int(exact)
    start = _unaccented(word)
    months = {number for name, number in _unaccented_months() if name.startswith(start)}
    return int(months.pop()) if len(months) == 1 else None


@cache
def _unaccented_months() -> list[tuple[str, str]]:
    return [(_unaccented(name), number) for name, number in lexicon.meanings("time.month").items()]


def _unaccented(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFD", text.casefold()) if not unicodedata.combining(c))
