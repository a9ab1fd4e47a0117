"""Parse the values of a long column. Its numbers are spelled in few ways, and each way is read once."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from sitesift.extract.rows import Parsed, parse_value
from sitesift.lexicon.values import NUMBER

# To a parser, only 0 differs from the other digits: 0.125 is a fraction, and 1.125 may be a thousand.
_AS_ONES = str.maketrans("23456789", "11111111")
_NOT_DIGITS = re.compile(r"\D+")
_SPELLINGS_CACHED = 4096


class _Spelling(NamedTuple):
    parsed: Parsed
    divisor: int | None  # Of the digits, to give the number. None if that is a whole one.


def parse_cell(text: str) -> Parsed:
    """What `parse_value` gives."""
    if not (spelling := _spelling(text.translate(_AS_ONES))):
        return parse_value(text)
    digits = int(_NOT_DIGITS.sub("", text))
    return spelling.parsed | {"number": digits / spelling.divisor if spelling.divisor else digits}


@lru_cache(maxsize=_SPELLINGS_CACHED)
def _spelling(shape: str) -> _Spelling | None:
    """None unless the text is read as the one positive number that it holds."""
    parsed = parse_value(shape)
    if not (parsed.get("number") and len(re.findall(NUMBER, shape)) == 1):
        return None
    number, digits = parsed["number"], int(_NOT_DIGITS.sub("", shape))
    if isinstance(number, int):
        return _Spelling(parsed, None) if number == digits else None
    divisor = digits / Decimal(str(number))
    return _Spelling(parsed, int(divisor)) if re.fullmatch("10*", f"{divisor:f}") else None
