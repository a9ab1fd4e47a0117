"""What an element's attributes mean for its structure, its look and its behavior."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import TypeAlias

from sitesift.document.html import vocabulary as names
from sitesift.document.html.code import plain_css, plain_handler, script_digest, style_digest
from sitesift.document.html.images import sources_in
from sitesift.document.text import normalise, squeeze
from sitesift.document.urls import file_address, link_target

Attributes: TypeAlias = Mapping[str, str]
Aspects: TypeAlias = tuple[str, str, str]  # Structure, look and behavior.

_PRESENTATION = names.FORMATTING | names.DRAWING
_NOT_STRUCTURAL = _PRESENTATION | names.EMBEDS | names.IMPLIED
_JAVASCRIPT_TYPES = ("", "text/javascript", "application/javascript", "application/x-javascript")
_IDLE_IN_EMBEDS = ("id", "nonce", "loading")


def aspects_of(name: str, attributes: Attributes, code: str) -> Aspects:
    """`attributes` are in the order of their names."""
    if name == "script":
        return "", "", _script(attributes, code)
    if name == "style":
        media, digest = attributes.get("media", "all"), style_digest(code)
        return "", digest and _spell(name, {} if media == "all" else {"media": media}) + digest, ""
    if name in ("meta", "link"):
        return _about_the_page(name, attributes)
    if name == "input" and attributes.get("type", "").lower() == "hidden":
        return "", "", ""
    structure, look, behavior = _sorted_out(name, attributes)
    if name == "input":
        structure += f' type="{attributes.get("type", "text").lower()}"'
    elif name == "form" and attributes.get("method", "get").lower() != "get":
        behavior += f' method="{attributes["method"].lower()}"'
    return (
        f"<{name}{structure}>" if name not in _NOT_STRUCTURAL else "",
        f"<{name}{look}>" if look or name in _PRESENTATION else "",
        f"<{name}{behavior}>" if behavior or name in names.EMBEDS else "",
    )


def is_structural(name: str) -> bool:
    return name not in _NOT_STRUCTURAL


def declarations(style: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in plain_css(style).split(";"))
    return {name.lower(): value for name, _, value in pairs if value}


def _spell(name: str, attributes: Attributes) -> str:
    return f"<{name}" + "".join(f' {key}="{value}"' for key, value in attributes.items()) + ">"


def _sorted_out(name: str, attributes: Attributes) -> Aspects:
    """Ids, data attributes and the like go nowhere: they are often generated, and nobody sees them."""
    structure = look = behavior = ""
    for key, value in attributes.items():
        if key == "class":
            look += _classes(value)
        elif key in names.COSMETIC_ATTRIBUTES or (key == "type" and name in ("ol", "ul")):
            if value := _look(name, key, value):
                look += f' {key}="{value}"'
        elif key == "href" and not _is_script_link(value):
            structure += f' href="{link_target(value)}"'
        elif key == "href" or key.startswith(names.HANDLER_PREFIXES):
            behavior += f' {key}="{plain_handler(value)}"'
        elif key in names.STRUCTURAL_ATTRIBUTES:
            structure += value and f' {key}="{normalise(value)}"'
        elif key in names.BEHAVIORAL_ATTRIBUTES or (name in names.EMBEDS and _configures_embed(name, key)):
            behavior += f' {key}="{link_target(normalise(value))}"'
    return structure, look, behavior


@lru_cache(maxsize=2048)
def _classes(value: str) -> str:
    """Tags that differ, as links do, mostly share their classes."""
    classes = " ".join(sorted(set(value.split())))
    return classes and f' class="{classes}"'


def _look(name: str, key: str, value: str) -> str:
    if key == "style":
        return _style(name, value)
    if key == "srcset":
        return " ".join(size for _, size in sources_in(value))
    if value.startswith("url(#"):  # A drawing's own ids are often generated.
        return "url"
    if key in ("open", "nowrap", "noshade"):
        return key
    return file_address(value) if key == "background" else normalise(value)


def _style(name: str, style: str) -> str:
    rules = declarations(style)
    # Showing and hiding are changes of content.
    if rules.get("display", "").lower().removesuffix("!important") in (
        "none",
        "block" if name in names.BLOCKS else "inline",
    ):
        del rules["display"]
    return "; ".join(f"{key}: {value}" for key, value in sorted(rules.items()))


def _configures_embed(name: str, key: str) -> bool:
    if key == "name":  # A frame's is an id.
        return name == "param"
    return key == "data-src" or not (key.startswith(("data-", "aria-")) or key in _IDLE_IN_EMBEDS)


def _is_script_link(address: str) -> bool:
    return address.lstrip()[:11].lower() == "javascript:"


def _script(attributes: Attributes, code: str) -> str:
    # Cloudflare's Rocket Loader puts a new random prefix before the type at every request.
    media_type = re.sub(r"^[\da-f]{16,}-", "", attributes.get("type", "").strip().lower())
    kept = {} if media_type in _JAVASCRIPT_TYPES else {"type": media_type}
    if "src" in attributes:
        kept["src"] = file_address(attributes["src"])
    return _spell("script", kept) + script_digest(code, media_type)


def _about_the_page(name: str, attributes: Attributes) -> Aspects:
    """Most of <meta> and <link> is for machines, and much of that is tokens and build stamps."""
    subject = (attributes.get("rel") or attributes.get("name") or attributes.get("http-equiv", "")).lower()
    address, content = attributes.get("href", ""), attributes.get("content", "")
    if "stylesheet" in subject or "icon" in subject.split():
        return "", _spell(name, {"rel": subject, "href": file_address(address)}), ""
    if subject == "canonical":
        return _spell(name, {"rel": subject, "href": link_target(address)}), "", ""
    if subject in ("description", "robots"):
        return _spell(name, {"name": subject, "content": normalise(content)}), "", ""
    if subject in ("viewport", "theme-color"):
        return "", _spell(name, {"name": subject, "content": squeeze(content)}), ""
    if subject == "refresh":
        return "", "", _spell(name, {"http-equiv": subject, "content": link_target(squeeze(content))})
    return "", "", ""
