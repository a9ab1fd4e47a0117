"""What sort of thing a column's values are, such as prices or telephone numbers."""

import re
from collections import Counter
from collections.abc import Sequence
from enum import StrEnum

from sitesift.extract.shapes import MIN_PROSE_LENGTH
from sitesift.lexicon.values import CURRENCY_SIGN, NUMBER, is_price, parse_date

_MAX_DATE_LENGTH = 40  # Room for a weekday and a time of day.
_PHONE_DIGITS = range(7, 16)  # A whole number has at most 15, by ITU-T E.164.

_NUMBER = re.compile(rf"\(?-?{NUMBER}\)?")
# Such as "4.5/5" and "4.5 out of 5 stars".
_RATING = re.compile(r"\d(?:[.,]\d\d?)?(?: ?/ ?|(?: [^\W\d]+){1,2} )(?:5|10)(?:\.0)?(?: [^\W\d]+)?")
_PRICE_RANGE = re.compile(f"{CURRENCY_SIGN}{{1,5}}")
_EMAIL = re.compile(r"(?:mailto:)?[^\s@/]+@[\w-]+(?:\.[\w-]+)+")
_URL = re.compile(r"(?:https?://|www\.|//?(?=\w))\S+", re.IGNORECASE)
_IMAGE = re.compile(r"\.(?:jpe?g|png|gif|webp|avif|svg)\b|/(?:images?|img|photos?)/", re.IGNORECASE)
_WEBSITE = re.compile(r"(?:https?://)?(?P<host>[\w-]+(?:\.[\w-]+)+)(?:/[\w.~-]*){0,2}")
_PHONE = re.compile(r"\+?(?:\(?\d{1,5}\)?[ ./-]{1,3}){2,5}\d{2,6}|\+\d+|\(?\d{2,5}\)?[ /-]\d{5,8}")
# Dates that `parse_date` refuses as ambiguous, and those with a time run on to them.
_DATE_IN_DIGITS = re.compile(r"(?<![\d./-])(?:\d\d?([./-])\d\d?\1\d\d(?:\d\d)?|\d{4}-\d\d-\d\d)(?![\d./-])")


class ValueType(StrEnum):
    """Where a type can name a field, its value is that name."""

    PRICE = "price"
    PRICE_RANGE = "price_range"
    DATE = "date"
    PHONE = "phone"
    EMAIL = "email"
    WEBSITE = "website"
    IMAGE = "image"
    URL = "url"
    RATING = "rating"
    NUMBER = "number"
    PROSE = "text"
    OTHER = ""


def common_type(texts: Sequence[str]) -> ValueType:
    """The type that more than half of the texts have."""
    ((value_type, count),) = Counter(map(_type_of, texts)).most_common(1)
    if value_type is ValueType.URL and _are_websites(texts):
        value_type = ValueType.WEBSITE
    return value_type if count * 2 > len(texts) else ValueType.OTHER


def _type_of(text: str) -> ValueType:
    if _URL.fullmatch(text):
        return ValueType.IMAGE if _IMAGE.search(text) else ValueType.URL
    if _PRICE_RANGE.fullmatch(text):
        return ValueType.PRICE_RANGE
    if len(text) > MIN_PROSE_LENGTH:
        return ValueType.PROSE
    if _EMAIL.fullmatch(text):
        return ValueType.EMAIL
    if is_price(text):
        return ValueType.PRICE
    if _RATING.fullmatch(text):
        return ValueType.RATING
    if _is_date(text):
        return ValueType.DATE
    if _NUMBER.fullmatch(text):
        return ValueType.NUMBER
    is_phone = _PHONE.fullmatch(text) and sum(map(str.isdigit, text)) in _PHONE_DIGITS
    return ValueType.PHONE if is_phone and not text.startswith(("978", "979")) else ValueType.OTHER  # ISBNs.


def _are_websites(urls: Sequence[str]) -> bool:
    """Whether they are the home pages of several sites, and not pages of the site itself."""
    hosts = [match["host"] for url in urls if (match := _WEBSITE.fullmatch(url))]
    return len(set(hosts)) > 1 or len(hosts) == len(urls) == 1


def _is_date(text: str) -> bool:
    """A month with its year counts too."""
    if len(text) > _MAX_DATE_LENGTH:
        return False
    return bool(_DATE_IN_DIGITS.search(text) or parse_date(text) or parse_date(f"1 {text}"))
