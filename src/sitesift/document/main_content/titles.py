"""A page's own title, without its site's name."""

import re
from collections.abc import Container

from sitesift.document.html.head import Head
from sitesift.document.text import squeeze
from sitesift.model.urls import host_of

_SEPARATOR = re.compile(r" (?:[-–—·•»«>/]|::) | ?[|｜] ?")


def own_title(head: Head, address: str, lines: Container[str]) -> str:
    """The part of the title element that is among these lower-case lines, or all but the site's name."""
    parts = list(filter(None, _SEPARATOR.split(head.title)))
    host = host_of(address)
    names = {squeeze(head.site).lower(), host, host.removeprefix("www."), *host.split(".")}
    own = [part for part in parts if squeeze(part).lower() not in names] or parts
    return next((part for part in own if part.lower() in lines), " - ".join(own))
