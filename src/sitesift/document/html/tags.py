"""What one tag means: its role in the text, and its structure, look and behavior.

The two are worked out apart, since a check that finds a change of text never needs the second. Pages repeat
their tags, within a version and across them, so both are cached.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from turbohtml import escape, unescape

from sitesift.document.html import vocabulary as names
from sitesift.document.html.attributes import Attributes, aspects_of, is_structural
from sitesift.document.html.images import describe_image, is_beacon
from sitesift.document.html.tokens import is_comment
from sitesift.document.html.visibility import (
    STYLE_MARK,
    Visibility,
    may_be_styled_inline,
    text_style_of,
    visibility_of,
)
from sitesift.document.memo import BoundedCache
from sitesift.document.segments import CELL_EDGE, FORMAT_EDGE, LINK_EDGE, Tag, TextStyle
from sitesift.document.text import normalise
from sitesift.document.urls import file_address, revealed_email

BLOCK_EDGE = "\0"  # The parser lets no NUL into a text.
LINE_BREAK = "\x04"
BOX_END, BOX_START = "\x06", "\x07"  # Of a link or a span, which a style sheet may set apart.
_ATTRIBUTE = re.compile(r' (.[^=]*)="([^"]*)"')
_MAX_CACHED_CHARACTERS = 8_000_000  # In each cache: about 100 pages' worth of tags and scripts, and 20 MB.


@dataclass(slots=True)
class TagRole:
    """What a tag means for the text around it."""

    name: str = ""
    depth_change: int = 0  # 1 if it opens an element, and -1 if it closes one.
    stand_in: str = ""  # What stands for it in the running text, escaped as texts are.
    is_notable: bool = False  # It has one of the four below.
    container: str = ""  # Its name, if that bears on the blocks inside it.
    aside: str = ""  # A block of its own that does not interrupt the text, such as an image.
    visibility: Visibility = Visibility.SHOWN
    style: TextStyle | None = None


_NO_ROLE = TagRole()
_CONTAINERS = names.HEADINGS | {"dt", "ol", "ul", "menu", "select", "tr", "pre", "article"}
_NOTABLE_NAMES = (
    names.CONTROLS
    | names.STRUCK
    | {"ol", "img", "area", "video", "audio", "source", "template", "noscript", "dialog"}
)
_NOTABLE_ATTRIBUTE = re.compile(f' (?:hidden|disabled|aria-disabled|value|data-cfemail|{STYLE_MARK})="')


def _parse_tag(source: str) -> Tag:
    """`source` is as in `Tokens.tags`, or empty for a tag that is outside the scope."""
    if not source or is_comment(source):
        return Tag()
    if source.startswith("/"):
        name = source[1:]
        return Tag() if name in names.VOID else Tag(source, f"<{source}>" * is_structural(name))
    head, _, rest = source.partition(">")
    name = head.partition(" ")[0]
    code = rest and rest.removesuffix(f"</{name}")
    is_shown = role_of(source).visibility is Visibility.SHOWN
    return Tag(name, *aspects_of(name, attributes_of(head), code), code, is_shown)


def _role(source: str) -> TagRole:
    if is_comment(source):
        return _NO_ROLE
    if source.startswith("/"):
        return _end_role(source[1:])
    head, _, rest = source.partition(">")
    name = head.partition(" ")[0]
    role = _role_by_name(name, bool(rest))
    if name in ("xmp", "plaintext"):
        return TagRole(name, role.depth_change, f"{BLOCK_EDGE}{escape(rest.removesuffix(f'</{name}'))} ")
    if _is_notable(name, head):
        _note(role := TagRole(name, role.depth_change, role.stand_in), attributes_of(head))
    return role


def _is_notable(name: str, head: str) -> bool:
    """Whether a tag's attributes may bear on its role. Reading them takes longer than all else."""
    if name in _NOTABLE_NAMES or _NOTABLE_ATTRIBUTE.search(head):
        return True
    return ' style="' in head and may_be_styled_inline(head)


@lru_cache(maxsize=256)
def _role_by_name(name: str, is_whole_element: bool) -> TagRole:
    """The role of a start tag whose attributes do not matter. All such tags of one name share it."""
    depth_change = 0 if is_whole_element or name in names.VOID else 1
    return TagRole(name, depth_change, _edge(name), name in _CONTAINERS, name * (name in _CONTAINERS))


parse_tag = BoundedCache(_parse_tag, _MAX_CACHED_CHARACTERS).__getitem__
role_of = BoundedCache(_role, _MAX_CACHED_CHARACTERS).__getitem__


def _end_role(name: str) -> TagRole:
    if name in names.VOID:
        return _NO_ROLE
    return TagRole(f"/{name}", -1, " " if name in names.CELLS else _edge(name, closing=True))


def attributes_of(head: str) -> Attributes:
    pairs = _ATTRIBUTE.findall(head)
    pairs.sort()
    return {key: unescape(value) for key, value in pairs} if "&" in head else dict(pairs)


def _note(role: TagRole, attributes: Attributes) -> None:
    role.container = role.name if role.name in _CONTAINERS else ""
    role.aside, role.visibility = _aside(role.name, attributes), visibility_of(role.name, attributes)
    role.style = text_style_of(role.name, attributes)
    if "data-cfemail" in attributes:
        role.stand_in, role.visibility = (
            escape(revealed_email(attributes["data-cfemail"])),
            Visibility.NEVER,
        )
    elif state := _control_state(role.name, attributes):
        role.stand_in += f" {escape(state)} "
    role.is_notable = bool(role.container or role.aside or role.visibility or role.style)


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
    return " " if name in names.SPACE_SEPARATED else ""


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
            return normalise(f"[media] {' '.join(files)}")
    if name == "area" and attributes.get("alt"):
        return describe_image(attributes)
    if name in ("img", "source") or (name == "input" and attributes.get("type", "").lower() == "image"):
        return "" if is_beacon(attributes) else describe_image(attributes)
    return ""
