"""Which URLs are pages of a site, how each is spelled, and which look like an endless supply."""

import re
from collections import Counter
from functools import lru_cache

from sitesift.document.urls import link_target
from sitesift.errors import FetchError
from sitesift.fetch.transport import parse_url

MAX_LINK_LENGTH = 2000
_NOT_A_PAGE = re.compile(
    r"\.(?:png|jpe?g|gif|webp|avif|svg|ico|bmp|tiff?|css|m?js|woff2?|ttf|otf|eot|mp[34]|m4[av]|web[am]|og[gv]|wav"
    r"|avi|mov|mkv|flac|zip|t?gz|bz2|xz|zst|7z|rar|tar|iso|dmg|exe|msi|apk|deb|rpm|whl|jar)$",
    re.IGNORECASE,
)
_LOGS_OUT = re.compile(r"[/=?_](?:log|sign)[-_]?(?:out|off)(?:\.\w+)?(?:$|[/?&])", re.IGNORECASE)
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-/]\d\d?(?!\d)|/?$|[01]\d(?:[0-3]\d)?(?!\d))")
_NUMBER = re.compile(r"\d+")


@lru_cache(4096)  # Every page repeats the site's menus.
def page_url(link: str) -> str | None:
    """The one spelling of a link, without fragment, login, tracking or session. None if it is no URL."""
    try:
        url = str(parse_url(link).with_user(None))
        url = str(parse_url(link_target(url.replace("%", "%25"))))  # It unquotes, and %26 must stay %26.
    except FetchError:
        return None
    return url if url.count("/") > 2 else f"{url}/"


def root_of(url: str) -> str:
    """The folder of a file such as /docs/index.html. A name without a dot, such as /docs, is a folder."""
    address = url.partition("?")[0]
    folder, _, name = address.rpartition("/")
    return f"{folder if not name or '.' in name else address}/"


def is_page_under(roots: list[str], url: str) -> bool:
    address = url.partition("?")[0]
    if len(url) > MAX_LINK_LENGTH or not f"{address}/".startswith(tuple(roots)):
        return False
    # A relative link on a page that is served at any path makes /a/b/a/b/a/b and so on for ever.
    names = Counter(name for name in address.split("/")[3:] if name and not name.isdigit())
    return not (_NOT_A_PAGE.search(address) or _LOGS_OUT.search(url) or max(names.values(), default=0) > 2)


def family_of(url: str) -> str | None:
    """What the pages of one calendar, or of one search with its filters, have in common."""
    address, _, query = url.partition("?")
    return _NUMBER.sub("0", address) if query or _DATE.search(address) else None
