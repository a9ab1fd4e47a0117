"""Pass every address that a page would load through the caller's hands."""

import re
from collections.abc import Callable
from typing import TypeAlias
from urllib.parse import quote, urljoin

# From an absolute http(s) URL to the one to load instead, or None to load nothing.
Load: TypeAlias = Callable[[str], str | None]

_QUOTED = r"""(?:"([^"]*)"|'([^']*)')"""
_CSS_ADDRESS = re.compile(
    rf"""url\(\s*(?:{_QUOTED}|([^"'()\s]*))\s*\)|(@import\s*|image-set\(\s*){_QUOTED}""", re.IGNORECASE
)
_INLINE = re.compile(r"data:(?:image/|font/|application/(?:x-)?font)", re.IGNORECASE)
_NOTHING = "data:,"


def loadable(address: str, base: str, load: Load | None) -> str | None:
    """What to write for `address`, on a page whose URL is `base`."""
    address = address.strip()
    if _INLINE.match(address):
        return address
    try:
        url = urljoin(base if "://" in base else "https:", address)
    except ValueError:
        return None
    if not (load and address and re.match(r"https?://[^/]", url, re.IGNORECASE)):
        return None
    return load(url)


def rewrite_css(css: str, base: str, load: Load | None) -> str:
    """A style sheet whose `url()` and `@import` addresses went through `load`."""

    def rewritten(found: re.Match[str]) -> str:
        address = found[1] or found[2] or found[3] or found[5] or found[6] or ""
        target = address if address.startswith("#") else loadable(address, base, load) or _NOTHING
        return f'{found[4] or ""}url("{quote(target, safe=":/?#[]@!$&*+,;=%", errors="replace")}")'

    return _CSS_ADDRESS.sub(rewritten, css)
