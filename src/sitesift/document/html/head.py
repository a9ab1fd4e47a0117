"""What a page's head says about it."""

from itertools import takewhile
from typing import NamedTuple, Self

from turbohtml import unescape

from sitesift.document.html.tags import attributes_of
from sitesift.document.html.tokens import Tokens
from sitesift.document.text import normalise


class Head(NamedTuple):
    """What the page lacks is empty."""

    title: str
    type: str  # As Open Graph names it, such as "article".
    site: str

    @classmethod
    def of(cls, tokens: Tokens) -> Self:
        tags = takewhile("/head".__ne__, tokens.tags)
        metas = (attributes_of(tag) for tag in tags if tag.startswith("meta") and '"og:' in tag)
        said = {meta.get("property"): normalise(meta.get("content", "")) for meta in metas}
        return cls(title_of(tokens) or "", said.get("og:type", ""), said.get("og:site_name", ""))


def title_of(tokens: Tokens) -> str | None:
    try:
        end = tokens.tags.index("/title")
    except ValueError:
        return None
    in_drawing = any(tag.startswith("svg") for tag in tokens.tags[:end])
    return None if in_drawing else normalise(unescape(tokens.texts[end])) or None
