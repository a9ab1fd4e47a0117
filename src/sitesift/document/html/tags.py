"""What one tag means. Pages repeat their tags, within a version and across them, so answers are kept."""

import re
from enum import IntEnum
from html import escape
from typing import NamedTuple

from turbohtml import unescape

from sitesift.document.html import vocabulary as names
from sitesift.document.html.attributes import Attributes, declarations, is_structural, mark_of, sources_in
from sitesift.document.html.tokens import RAW_TEXT_ELEMENTS
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Mark
from sitesift.document.text import normalise
from sitesift.document.urls import file_address, revealed_email

BLOCK_EDGE = "\0"  # The parser lets no NUL into a text.
LINE_BREAK = "\x04"
_ATTRIBUTE = re.compile(r' (.[^=]*)="([^"]*)"')
_FOLDING = re.compile(
    r"accord|collaps|expand|toggle|fold|panel|\btab(?![a-z])|answer|faq|spoiler|more", re.IGNORECASE
)
# About 200 pages' worth of tags and scripts, and 40 MB.
_MOST_REMEMBERED_CHARACTERS = 16_000_000
_CHARACTERS_PER_ENTRY = 200


class Sight(IntEnum):
    """Whether a reader sees what an element holds."""

    SHOWN = 0
    FOLDED = 1  # After a click.
    HIDDEN = 2  # After a script has acted, if ever.
    NEVER = 3


class Tag(NamedTuple):
    mark: Mark
    step: int = 0  # 1 if it opens an element, and -1 if it closes one.
    flow: str = ""  # What stands for it in the running text, escaped as texts are.
    aside: str = ""  # A block of its own that does not interrupt the text, such as an image.
    sight: Sight = Sight.SHOWN
    zone: str = ""  # Its name, if that bears on the blocks inside it.


NO_TAG = Tag(Mark())
_ZONES = names.HEADINGS | {"dt", "ol", "ul", "menu", "select", "tr", "pre", "article"}


class _Meanings(dict[str, Tag]):
    """Quicker than functools.lru_cache, and bounded by size, since one script can have a megabyte."""

    characters = 0

    def __missing__(self, source: str) -> Tag:
        self.characters += len(source) + _CHARACTERS_PER_ENTRY
        if self.characters > _MOST_REMEMBERED_CHARACTERS:
            self.clear()
            self.characters = 0
        tag = self[source] = _end_tag(source[1:]) if source.startswith("/") else _start_tag(source)
        return tag


meaning_of = _Meanings().__getitem__


def _end_tag(name: str) -> Tag:
    if name in names.VOID:
        return NO_TAG
    structure = f"</{name}>" if is_structural(name) else ""
    return Tag(Mark(f"/{name}", structure), -1, " " if name in names.CELLS else _edge(name))


def _start_tag(source: str) -> Tag:
    head, _, rest = source.partition(">")
    name = head.partition(" ")[0]
    attributes = dict(_ATTRIBUTE.findall(head))
    if "&" in head:
        attributes = {key: unescape(value) for key, value in attributes.items()}
    code = rest.removesuffix(f"</{name}")
    mark = mark_of(name, attributes, code)
    if name in ("xmp", "plaintext"):
        return Tag(mark, flow=f"{BLOCK_EDGE}{escape(code)} ")
    step = int(name not in names.VOID and name not in RAW_TEXT_ELEMENTS)
    if "data-cfemail" in attributes:
        flow = escape(revealed_email(attributes["data-cfemail"]))
        return Tag(mark, step, flow, sight=Sight.NEVER)
    sight = _sight(name, attributes)
    state = _control_state(name, attributes) if attributes or name == "input" else ""
    flow = _edge(name) + (state and f" {escape(state)} ")
    return Tag(mark, step, flow, _aside(name, attributes), sight, name if name in _ZONES else "")


def _edge(name: str) -> str:
    if name in names.BLOCKS:
        return BLOCK_EDGE
    if name in names.FORMATTING:
        return FORMAT_EDGE
    if name in names.CELLS:
        return f" {CELL_EDGE}"
    if name == "br":
        return f" {LINE_BREAK}"
    return LINK_EDGE if name == "a" else " " if name in names.SET_APART else ""


def _sight(name: str, attributes: Attributes) -> Sight:
    if name == "template" and "shadowrootmode" not in attributes:
        return Sight.NEVER
    hidden = "hidden" in attributes or name == "noscript" or (name == "dialog" and "open" not in attributes)
    if "style" in attributes:
        rules = declarations(attributes["style"].lower())
        hidden = (
            hidden or rules.get("display", "").startswith("none") or "hidden" in rules.get("visibility", "")
        )
    # A page that hides its whole body does so only until its scripts have loaded.
    if not hidden or name in ("html", "body"):
        return Sight.SHOWN
    hints = " ".join(attributes.get(key, "") for key in ("class", "id", "role"))
    folded = (
        attributes.get("hidden") == "until-found" or "aria-labelledby" in attributes or _FOLDING.search(hints)
    )
    return Sight.FOLDED if folded else Sight.HIDDEN


def _control_state(name: str, attributes: Attributes) -> str:
    states = []
    if name == "input":
        states.append(_input_value(attributes))
    elif name == "option" and "selected" in attributes:
        states.append("selected")
    elif name in ("progress", "meter", "optgroup"):
        states.append(attributes.get("label") or attributes.get("value", ""))
    elif name == "li" and "value" in attributes:
        states.append(f"number {attributes['value']}")
    is_disabled = "disabled" in attributes or attributes.get("aria-disabled") == "true"
    if is_disabled and name != "link" and attributes.get("type", "").lower() != "hidden":
        states.append("disabled")
    return " ".join(f"[{state}]" for state in map(str.strip, states) if state)


def _input_value(attributes: Attributes) -> str:
    kind = attributes.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return "checked" if "checked" in attributes else ""
    if kind in ("hidden", "password", "image"):
        return ""
    return attributes.get("value") or attributes.get("placeholder", "")


def _aside(name: str, attributes: Attributes) -> str:
    if name == "ol":
        start = attributes.get("start", "1").strip()
        numbering = [f"from {start}"] * (start != "1") + ["downwards"] * ("reversed" in attributes)
        return f"[numbered {' '.join(numbering)}]" if numbering else ""
    if name in ("video", "audio", "source") and attributes.get("src"):
        return f"[media] {file_address(attributes['src'])}"
    if name == "img" or (name == "input" and attributes.get("type", "").lower() == "image"):
        is_beacon = attributes.get("width") in ("0", "1") or attributes.get("height") in ("0", "1")
        return (
            ""
            if is_beacon
            else normalise(f"[image] {attributes.get('alt', '')} {_image_address(attributes)}")
        )
    return ""


def _image_address(attributes: Attributes) -> str:
    addresses = [attributes[key].strip() for key in names.IMAGE_SOURCES if attributes.get(key)]
    for key in names.IMAGE_SOURCE_SETS:
        addresses += [address for address, _ in sources_in(attributes.get(key, ""))]
    best = min(addresses, key=lambda address: address.startswith("data:"), default="")
    return best and f"({file_address(best)})"
