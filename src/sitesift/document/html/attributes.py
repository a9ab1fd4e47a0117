"""What an element's attributes mean for its structure, its look and its behavior."""

import re
from collections.abc import Mapping
from typing import TypeAlias

from sitesift.document.html import vocabulary as names
from sitesift.document.html.code import plain_css, script_digest, style_digest
from sitesift.document.segments import Mark
from sitesift.document.text import normalise, squeeze
from sitesift.document.urls import file_address, link_target

Attributes: TypeAlias = Mapping[str, str]

_JAVASCRIPT_TYPES = ("", "text/javascript", "application/javascript", "application/x-javascript")
_IDLE_IN_EMBEDS = ("id", "nonce", "title", "loading")
_SOURCE_IN_SET = re.compile(r"[\s,]*(\S*[^\s,])(?:,+\s|\s+([^,]*)|,*$)")


def mark_of(name: str, attributes: Attributes, code: str) -> Mark:
    if name == "script":
        return _script(attributes, code)
    if name == "style":
        digest = style_digest(code)
        return Mark(name, look=digest and _spell(name, _look(name, attributes)) + digest, code=code)
    if name in ("meta", "link"):
        return _about_the_page(name, attributes)
    if name == "input" and attributes.get("type", "").lower() == "hidden":
        return Mark()
    look, behavior = _look(name, attributes), _behavior(name, attributes)
    is_presentation = name in names.FORMATTING or name in names.DRAWING
    return Mark(
        name,
        _spell(name, _structure(name, attributes)) if is_structural(name) else "",
        _spell(name, look) if look or is_presentation else "",
        _spell(name, behavior) if behavior or name in names.EMBEDS else "",
    )


def is_structural(name: str) -> bool:
    return not (
        name in names.FORMATTING or name in names.DRAWING or name in names.EMBEDS or name in names.IMPLIED
    )


def sources_in(source_set: str) -> list[tuple[str, str]]:
    """The addresses in a `srcset`, each with its size."""
    return [(address, size.strip()) for address, size in _SOURCE_IN_SET.findall(source_set)]


def declarations(style: str) -> dict[str, str]:
    pairs = (declaration.partition(":") for declaration in plain_css(style).split(";"))
    return {name.lower(): value for name, _, value in pairs if value}


def _spell(name: str, attributes: Attributes) -> str:
    if not attributes:
        return f"<{name}>"
    return f"<{name}" + "".join([f' {key}="{value}"' for key, value in sorted(attributes.items())]) + ">"


def _structure(name: str, attributes: Attributes) -> Attributes:
    kept = {key: normalise(attributes[key]) for key in attributes.keys() & names.STRUCTURAL_ATTRIBUTES}
    if "href" in attributes and not _is_script_link(attributes["href"]):
        kept["href"] = link_target(attributes["href"])
    if name == "input":
        kept["type"] = attributes.get("type", "text").lower()
    return kept


def _look(name: str, attributes: Attributes) -> Attributes:
    look = {}
    for key in attributes.keys() & names.COSMETIC_ATTRIBUTES:
        value = attributes[key]
        if key == "class":
            value = " ".join(sorted(set(value.split())))
        elif key == "style":
            value = _style(name, value)
        elif key == "srcset":
            value = ", ".join(f"{file_address(address)} {size}" for address, size in sources_in(value))
        else:
            value = (
                "open" if key == "open" else file_address(value) if key == "background" else normalise(value)
            )
        if value:
            look[key] = value
    return look


def _style(name: str, style: str) -> str:
    rules = declarations(style)
    # Showing and hiding are changes of content.
    if rules.get("display", "").lower().removesuffix("!important") in (
        "none",
        "block" if name in names.BLOCKS else "inline",
    ):
        del rules["display"]
    return "; ".join(f"{key}: {value}" for key, value in sorted(rules.items()))


def _behavior(name: str, attributes: Attributes) -> Attributes:
    behavior = {}
    for key, value in attributes.items():
        if key.startswith(names.HANDLER_PREFIXES) or (key == "href" and _is_script_link(value)):
            behavior[key] = squeeze(value).rstrip(";").replace('"', "'")
        elif key in names.BEHAVIORAL_ATTRIBUTES or (name in names.EMBEDS and _configures_embed(key)):
            behavior[key] = link_target(normalise(value))
    if name == "form" and attributes.get("method", "get").lower() != "get":
        behavior["method"] = attributes["method"].lower()
    return behavior


def _configures_embed(key: str) -> bool:
    is_data = key.startswith(("data-", "aria-")) and key != "data-src"
    return not (is_data or key in names.COSMETIC_ATTRIBUTES or key in _IDLE_IN_EMBEDS)


def _is_script_link(address: str) -> bool:
    return address.lstrip()[:11].lower() == "javascript:"


def _script(attributes: Attributes, code: str) -> Mark:
    # Cloudflare's Rocket Loader puts a new random prefix before the type at every request.
    media_type = re.sub(r"^[\da-f]{16,}-", "", attributes.get("type", "").strip().lower())
    kept = {} if media_type in _JAVASCRIPT_TYPES else {"type": media_type}
    if "src" in attributes:
        kept["src"] = file_address(attributes["src"])
    return Mark("script", behavior=_spell("script", kept) + script_digest(code, media_type), code=code)


def _about_the_page(name: str, attributes: Attributes) -> Mark:
    """Most of <meta> and <link> is for machines, and much of that is tokens and build stamps."""
    if name == "link":
        relation, address = attributes.get("rel", "").lower().split(), attributes.get("href", "")
        kept = {"rel": " ".join(sorted(relation))}
        if "stylesheet" in relation or "icon" in relation:
            return Mark(name, look=_spell(name, {**kept, "href": file_address(address)}))
        if "canonical" in relation:
            return Mark(name, structure=_spell(name, {**kept, "href": link_target(address)}))
        return Mark()
    subject = (attributes.get("name") or attributes.get("http-equiv", "")).lower()
    spelled = _spell(name, {"name": subject, "content": normalise(attributes.get("content", ""))})
    if subject in ("description", "robots"):
        return Mark(name, structure=spelled)
    if subject in ("viewport", "theme-color"):
        return Mark(name, look=spelled.replace(", ", ","))
    return Mark(name, behavior=spelled) if subject == "refresh" else Mark()
