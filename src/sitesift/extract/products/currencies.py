"""Which currency a price is in, where its sign stands for several."""

import re
from urllib.parse import urlsplit

from sitesift.document.page_url import page_url
from sitesift.document.parsed import ParsedPage
from sitesift.lexicon.currencies import possible_codes
from sitesift.lexicon.values import currency_in

_MAIN_COUNTRY = {"sv": "SE", "nb": "NO", "nn": "NO", "no": "NO", "da": "DK", "ja": "JP", "hi": "IN"}
_COUNTRY_IN_PATH = re.compile(r"(?i)/(?:[a-z]{2}[-_])?([a-z]{2})/")
_IN_SCRIPTS = re.compile(r"""urrency(?:_?[cC]ode)?\\?["']?\s?[:=]\s?\\?["']([A-Z]{3})\b""")


def stated_currency(currency: str, price: str) -> str:
    """The currency that data gives, by a code or a sign, or else in its price."""
    if re.fullmatch("[A-Za-z]{3}", currency):
        return currency.upper()
    return next(filter(None, (currency_in(text) for text in (f"1 {currency}", price))), "")


def settled_currency(sign: str, page: ParsedPage) -> str:
    """The code that the page's scripts, address or language give to a shared sign; else the sign."""
    codes = possible_codes(sign)
    if len(codes) == 1 or not page.is_html:
        return sign if codes[1:] else codes[0]
    if len(in_scripts := set(_IN_SCRIPTS.findall(page.text)).intersection(codes)) == 1:
        return str(in_scripts.pop())
    tag = (page.dom.root.attr("lang") if page.dom.root is not None else None) or ""
    language, _, region = tag.replace("_", "-").partition("-")
    url = urlsplit(page_url(page))
    domain = (url.hostname or "").rpartition(".")[2]
    in_path = found[1] if (found := _COUNTRY_IN_PATH.match(url.path)) and found[0] != f"/{language}/" else ""
    # Shops all over the world leave their language at en-US.
    countries = (
        in_path.upper(),
        domain.upper(),
        region.upper().replace("US", ""),
        _MAIN_COUNTRY.get(language.lower()),
    )
    return next((code for country in countries for code in codes if code[:2] == country), sign)
