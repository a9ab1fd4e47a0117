"""What one tag means. Pages repeat their tags, within a version and across them, so answers are kept."""

import re
from dataclasses import dataclass
from functools import lru_cache

from turbohtml import escape, unescape

from sitesift.document.html import vocabulary as names
from sitesift.document.html.attributes import Attributes, aspects_of, is_structural
from sitesift.document.html.images import describe_image, is_beacon
from sitesift.document.html.visibility import Visibility, visibility_of
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Tag
from sitesift.document.urls import file_address, revealed_email

BLOCK_EDGE = "\0"  # The parser lets no NUL into a text.
LINE_BREAK = "\x04"
BOX_END, BOX_START = "\x06", "\x07"  # Of a link or a span, which a style sheet may set apart.
_ATTRIBUTE = re.compile(r' (.[^=]*)="([^"]*)"')
# About 200 pages' worth of tags and scripts, and 40 MB.
_MAX_REMEMBERED_CHARACTERS = 16_000_000
_CHARACTERS_PER_ENTRY = 200


@dataclass(slots=True)
class TagRole(Tag):
    """A mark, and what its tag means for the text around it."""

    step: int = 0  # 1 if it opens an element, and -1 if it closes one.
    flow: str = ""  # What stands for it in the running text, escaped as texts are.
    is_notable: bool = False  # It may have one of the three below.
    zone: str = ""  # Its name, if that bears on the blocks inside it.
    aside: str = ""  # A block of its own that does not interrupt the text, such as an image.
    visibility: Visibility = Visibility.SHOWN

    @property
    def is_shown(self) -> bool:
        return self.visibility is Visibility.SHOWN


_ZONES = names.HEADINGS | {"dt", "ol", "ul", "menu", "select", "tr", "pre", "article"}
_NOTABLE_NAMES = (
    _ZONES | names.CONTROLS | {"img", "area", "video", "audio", "source", "template", "noscript", "dialog"}
)
_NOTABLE_ATTRIBUTES = frozenset(("hidden", "style", "disabled", "aria-disabled", "value", "data-cfemail"))


class _Meanings(dict[str, TagRole]):
    """Quicker than functools.lru_cache, and bounded by size, since one script can have a megabyte."""

    characters = 0

    def __missing__(self, source: str) -> TagRole:
        self.characters += len(source) + _CHARACTERS_PER_ENTRY
        if self.characters > _MAX_REMEMBERED_CHARACTERS:
            self.clear()
            self.characters = 0
        tag = self[source] = _end_tag(source[1:]) if source.startswith("/") else _start_tag(source)
        return tag


meaning_of = _Meanings().__getitem__


def _end_tag(name: str) -> TagRole:
    if name in names.VOID:
        return TagRole()
    structure = f"</{name}>" if is_structural(name) else ""
    return TagRole(
        f"/{name}", structure, step=-1, flow=" " if name in names.CELLS else _edge(name, closing=True)
    )


def _start_tag(source: str) -> TagRole:
    head, _, rest = source.partition(">")
    name = head.partition(" ")[0]
    pairs = _ATTRIBUTE.findall(head)
    pairs.sort()
    attributes = {key: unescape(value) for key, value in pairs} if "&" in head else dict(pairs)
    code = rest and rest.removesuffix(f"</{name}")
    step = 0 if rest or name in names.VOID else 1
    tag = TagRole(name, *aspects_of(name, attributes, code), code, step, _edge(name))
    if name in ("xmp", "plaintext"):
        tag.flow = f"{BLOCK_EDGE}{escape(code)} "
    elif name in _NOTABLE_NAMES or not _NOTABLE_ATTRIBUTES.isdisjoint(attributes):
        _note(tag, attributes)
    return tag


def _note(tag: TagRole, attributes: Attributes) -> None:
    tag.is_notable = True
    tag.zone = tag.name if tag.name in _ZONES else ""
    tag.aside, tag.visibility = _aside(tag.name, attributes), visibility_of(tag.name, attributes)
    if "data-cfemail" in attributes:
        tag.flow, tag.visibility = escape(revealed_email(attributes["data-cfemail"])), Visibility.NEVER
    elif state := _control_state(tag.name, attributes):
        tag.flow += f" {escape(state)} "


@lru_cache(maxsize=256)
def _edge(name: str, *, closing: bool = False) -> str:
    if name in ("a", "span"):
        edge = LINK_EDGE if name == "a" else FORMAT_EDGE
        return edge + BOX_END if closing else BOX_START + edge
    if name in names.BLOCKS:
        return BLOCK_EDGE
    if name in names.FORMATTING:
        return FORMAT_EDGE
    if name in names.CELLS:
        return f" {CELL_EDGE}"
    if name == "br":
        return f" {LINE_BREAK}"
    return " " if name in names.SET_APART else ""


def _control_state(name: str, attributes: Attributes) -> str:
    states = []
    if name == "input":
        states.append(_input_value(attributes))
    elif name == "textarea":
        states.append(attributes.get("placeholder", ""))
    elif name == "option":
        states += [attributes.get("label", ""), "selected" * ("selected" in attributes)]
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
    if name in ("video", "audio", "source"):
        files = [file_address(attributes[key]) for key in ("src", "poster") if attributes.get(key)]
        if files:
            return f"[media] {' '.join(files)}"
    if name == "area" and attributes.get("alt"):
        return describe_image(attributes)
    if name in ("img", "source") or (name == "input" and attributes.get("type", "").lower() == "image"):
        return "" if is_beacon(attributes) else describe_image(attributes)
    return ""
