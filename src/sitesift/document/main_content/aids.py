"""Bits of text inside a block that are no part of what it says."""

import re
from collections.abc import Iterator, Set

from sitesift.document.html.tokens import Tokens
from sitesift.document.html.vocabulary import CELLS, HEADINGS
from sitesift.document.main_content.outline import Outline

_ANCHOR_SIGNS = frozenset(("#", "¶", "🔗"))
_ANCHOR_WORDS = _ANCHOR_SIGNS | {"§", "link", "permalink"}
_AID_CLASS = re.compile(
    r'class="[^"]*?(?:(?P<icon>material-(?:icons|symbols)|google-symbols)|sr-?only|visually-?hidden|screen-?reader)',
    re.IGNORECASE,
)
_LABELLED = HEADINGS | {"a", "button"}
_MAX_TAGS, _MAX_LENGTH = 8, 60


def aids(tokens: Tokens, outline: Outline) -> Iterator[int]:
    """The elements that are a heading's anchor, an icon's name, or a hint such as "opens in a new tab"."""
    suspects = set(filter(_may_be_an_aid, set(tokens.tags)))
    for element in [at for at, tag in enumerate(tokens.tags) if tag in suspects] if suspects else ():
        if outline.ends[element] - element <= _MAX_TAGS:
            text = "".join(tokens.texts[element + 1 : outline.ends[element] + 1]).strip()
            if text and _is_aid(element, text, outline):
                yield element


def _may_be_an_aid(tag: str) -> bool:
    if tag.startswith(("span ", "i ")):
        return "aria-hidden" in tag or bool(_AID_CLASS.search(tag))
    return tag.startswith("a ") and "#" in tag


def _is_aid(element: int, text: str, outline: Outline) -> bool:
    if text in _ANCHOR_SIGNS:
        return True
    if outline.roles[element].name == "a":
        is_skip_link = bool(_AID_CLASS.search(outline.tags[element]))
        return is_skip_link or (text.lower() in _ANCHOR_WORDS and _is_in(HEADINGS, element, outline))
    # Shops spell a price for screen readers, beside one that is drawn in pieces.
    if len(text) > _MAX_LENGTH or any(map(str.isdigit, text)):
        return False
    named = _AID_CLASS.search(outline.tags[element])
    is_icon = named and named["icon"] and not _is_in(CELLS, element, outline)  # There, a tick is a value.
    return bool(named and (is_icon or _is_in(_LABELLED, element, outline)))


def _is_in(names: Set[str], element: int, outline: Outline) -> bool:
    return any(outline.roles[around].name in names for around in outline.lineage(element))
