"""A page's own title, without its site's name."""

import re

from sitesift.document.html.head import Head
from sitesift.document.text import squeeze
from sitesift.model.urls import host_of

_SEPARATOR = re.compile(r" (?:[-–—·•»«>/]|::) | ?[|｜] ?")
_ALIKE = 0.25
_WORD = re.compile(r"\w+")


def own_title(head: Head, heading: str, address: str) -> str:
    """The part of the title element that is most like the heading, or else all but the site's name."""
    parts = list(filter(None, _SEPARATOR.split(head.title)))
    wanted = words_of(heading)
    likest = max(parts, key=lambda part: likeness(words_of(part), wanted), default="")
    if likeness(words_of(likest), wanted) > _ALIKE:
        return likest
    host = host_of(address)
    names = {squeeze(head.site).lower(), host, host.removeprefix("www."), *host.split(".")}
    own = [part for part in parts if squeeze(part).lower() not in names]
    if heading and len(own) == len(parts) > 1:
        own.pop()  # By custom, the site's name comes last.
    return " - ".join(own if heading else own or parts)


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(text.lower()))


def likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) + 1)
