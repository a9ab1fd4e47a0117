"""What a tag or a short text says about itself, as the words that the model has weights for."""

import re
from enum import IntFlag, auto
from functools import lru_cache
from typing import NamedTuple

from sitesift.document.html.regions import FRAME_ROLES, regions_named
from sitesift.document.html.visibility import STYLE_MARK, hyphenated
from sitesift.document.html.vocabulary import HEADINGS, names_in
from sitesift.document.memo import BoundedCache
from sitesift.document.segments import TextStyle

_NAMING = f"class|id|name|role|aria-label|itemprop|data-testid|aria-hidden|{STYLE_MARK}"
_NAMING_ATTRIBUTE = re.compile(rf' ({_NAMING}|href(?=="(?:#|/")))="([^"]{{0,300}})')
_NAME_WORD = re.compile("[a-z]{2,}")
_SIGN_UP = names_in("newsletter subscribe signup")
_LANGUAGE = names_in("lang language languages locale")
_LANGUAGE_PICKER = re.compile("l(?:ang|anguages?|ocale)[ -]?(?:switch|select|pick|choos|dropdown|menu)")
_MODAL = re.compile(r"(?<!\S)(?:modal|popup)(?:[-_]+(?:dialog|content|body|title|container|wrapper))?(?!\S)")
_TEXT_WORD = re.compile(r"[^\W\d_]+|\d|[©$€£%@:?|]")
# Longer texts are judged by where they stand: a clause about cookies or newsletters is still a clause.
_MAX_TELLING_TEXT = 70
_MAX_CACHED_CHARACTERS = 4_000_000


class PartOf(IntFlag):
    """What an element is. All that it holds is part of that too."""

    MAIN = auto()
    ARTICLE = auto()
    NAVIGATION = auto()
    HEADER = auto()
    FOOTER = auto()
    ASIDE = auto()
    CONTROL = auto()
    DIALOG = auto()
    LINK = auto()
    HEADING = auto()
    TITLE = auto()
    PARAGRAPH = auto()
    NAMED_FRAME = auto()
    NAMED_LINKS = auto()
    NAMED_PROMOTION = auto()
    NAMED_CONSENT = auto()  # A banner, or a section of a privacy policy.
    CONSENT_BANNER = auto()
    ENTRY = auto()  # Of a list, or a quotation. It may have a footer of its own.
    JUMP = auto()  # A link to a place in the same page.
    HOME = auto()  # A link to the site's front page.
    OUT_OF_SIGHT = auto()
    FORM = auto()


_BY_TAG = {
    **dict.fromkeys(HEADINGS, PartOf.HEADING),
    **dict.fromkeys(("button", "select", "label"), PartOf.CONTROL),
    **dict.fromkeys(("li", "blockquote"), PartOf.ENTRY),
    "h1": PartOf.HEADING | PartOf.TITLE,
    "main": PartOf.MAIN,
    "article": PartOf.ARTICLE,
    "nav": PartOf.NAVIGATION,
    "header": PartOf.HEADER,
    "footer": PartOf.FOOTER,
    "aside": PartOf.ASIDE,
    "dialog": PartOf.DIALOG,
    "form": PartOf.FORM,
    "a": PartOf.LINK,
    "p": PartOf.PARAGRAPH,
}
_BY_ROLE = {
    **dict.fromkeys((*FRAME_ROLES, "menu"), PartOf.NAVIGATION),
    **dict.fromkeys(("dialog", "alertdialog"), PartOf.DIALOG),
    **dict.fromkeys(("button", "listbox"), PartOf.CONTROL),
    "main": PartOf.MAIN,
    "article": PartOf.ARTICLE,
    "banner": PartOf.HEADER,
    "contentinfo": PartOf.FOOTER,
    "complementary": PartOf.ASIDE,
}
_BY_REGION = {
    **dict.fromkeys(("frame", "sidebar"), PartOf.NAMED_FRAME),
    "promotion": PartOf.NAMED_PROMOTION,
    "consent": PartOf.NAMED_CONSENT,
    "consent banner": PartOf.CONSENT_BANNER,
    **dict.fromkeys(("links", "comments"), PartOf.NAMED_LINKS),
}


class Naming(NamedTuple):
    words: tuple[str, ...]
    parts: int  # Of `PartOf`. A plain number, since flags are slow to combine.


def _naming(source: str) -> Naming:
    return _naming_by(source.partition(" ")[0], *_NAMING_ATTRIBUTE.findall(source))


naming_of = BoundedCache(_naming, _MAX_CACHED_CHARACTERS).__getitem__


@lru_cache(maxsize=8192)
def _naming_by(tag: str, *named: tuple[str, str]) -> Naming:
    """Links differ in their addresses and little else, so this is cached too."""
    values = dict(named)
    parts = int(_BY_TAG.get(tag, 0)) | int(_BY_ROLE.get(values.get("role", ""), 0))
    for region in regions_named(values.get("class")) | regions_named(values.get("id")):
        parts |= int(_BY_REGION[region])
    if (target := values.pop("href", "#")) != "#":
        parts |= int(PartOf.HOME if target == "/" else PartOf.JUMP)
    if values.pop("aria-hidden", "") == "true" or values.get(STYLE_MARK) == TextStyle.CONCEALED:
        parts |= int(PartOf.OUT_OF_SIGHT)
    names = hyphenated(" ".join(values.values()))
    words = dict.fromkeys(_NAME_WORD.findall(names))
    if (tag == "select" and not _LANGUAGE.isdisjoint(words)) or _LANGUAGE_PICKER.search(names):
        parts |= int(PartOf.NAVIGATION)
    if (tag == "form" and not _SIGN_UP.isdisjoint(words)) or values.get("class") == "copyright":
        parts |= int(PartOf.NAMED_PROMOTION)
    if ("modal" in words or "popup" in words) and _MODAL.search(values.get("class", "")):
        parts |= int(PartOf.DIALOG)
    return Naming((f"<{tag}>", *words), parts)


def telling_words(text: str) -> tuple[str, ...]:
    return tuple(_TEXT_WORD.findall(text.lower())) if len(text) <= _MAX_TELLING_TEXT else ()
