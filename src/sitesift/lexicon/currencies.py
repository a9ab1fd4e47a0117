"""The currencies that a sign or a word may stand for."""

# The currencies that each sign or word stands for. A currency's code opens with its country's.
_CODES = {
    "$": "USD CAD AUD NZD SGD HKD TWD MXN ARS CLP COP UYU BRL DOP",
    "kr": "SEK NOK DKK ISK",
    "¥": "JPY CNY",
    "元": "CNY TWD HKD",
    "Rs": "INR PKR LKR NPR",
    "lei": "RON",
    "лв": "BGN",
    "Ft": "HUF",
    "TL": "TRY",
    "RM": "MYR",
    "RMB": "CNY",
    "Tk": "BDT",
    "৳": "BDT",
    "₱": "PHP",
    "₦": "NGN",
    "₸": "KZT",
    "S$": "SGD",
    "MX$": "MXN",
    "ريال": "SAR QAR OMR YER IRR",
}
_BY_SIGN = {sign.casefold(): codes.split() for sign, codes in _CODES.items()}


def possible_codes(currency: str) -> list[str]:
    """The ISO 4217 codes of a sign. A code, or a sign that is not known, gives itself."""
    return _BY_SIGN.get(currency.casefold(), [currency])


def may_be_same(first: str, second: str) -> bool:
    """Whether two codes or signs may mean one currency. One that is missing may be any."""
    return not (first and second) or not set(possible_codes(first)).isdisjoint(possible_codes(second))
