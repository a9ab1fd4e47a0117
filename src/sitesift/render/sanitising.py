"""Make a page safe to show: no script runs, and the caller decides which addresses load."""

import re
from collections.abc import Callable
from html import escape
from typing import TypeAlias
from urllib.parse import quote, urljoin

import nh3

from sitesift.document.dom import Dom, Element
from sitesift.document.html.images import image_source, image_source_set, sources_in
from sitesift.document.html.vocabulary import (
    BLOCKS,
    COSMETIC_ATTRIBUTES,
    DRAWING,
    FORMATTING,
    SPACE_SEPARATED,
    names_in,
)
from sitesift.render.assets import asset

_EXTRA_TAGS = names_in("link picture source style svg")
_TAGS = _EXTRA_TAGS.union(nh3.ALLOWED_TAGS, BLOCKS, FORMATTING, DRAWING, SPACE_SEPARATED) - names_in(
    "html head body title"
)
_DROPPED = names_in("script title iframe noscript template noembed noframes")
_ATTRIBUTES = COSMETIC_ATTRIBUTES | names_in(
    "alt checked colspan cx cy disabled fill-rule hidden href id label lang max multiple offset placeholder"
    " r rel reversed role rowspan rx ry selected sizes src start stop-color stroke-linecap stroke-width"
    " title transform type value viewBox x x1 x2 y y1 y2"
)
_ROOT_ATTRIBUTES = ("class", "id", "lang", "dir", "style", "bgcolor", "text", "data-sitesift-selector")
_CLEANER = nh3.Cleaner(
    tags=set(_TAGS),
    clean_content_tags=set(_DROPPED),
    attributes={"*": set(_ATTRIBUTES)},
    generic_attribute_prefixes={"data-", "aria-"},
    link_rel=None,
    url_schemes={"http", "https", "data"},
)
_PLACEHOLDER = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' width='32' height='24'%3E"
    "%3Crect width='100%25' height='100%25' fill='%23888' opacity='.2'/%3E%3C/svg%3E"
)
# From an absolute http(s) URL to the one to load instead, or None to load nothing.
Load: TypeAlias = Callable[[str], str | None]

_QUOTED = r"""(?:"([^"]*)"|'([^']*)')"""
_CSS_ADDRESS = re.compile(
    rf"""url\(\s*(?:{_QUOTED}|([^"'()\s]*))\s*\)|(@import\s*|image-set\(\s*){_QUOTED}""", re.IGNORECASE
)
_INLINE = re.compile(r"data:(?:image/|font/|application/(?:x-)?font)", re.IGNORECASE)
_NOTHING = "data:,"


def content_policy(*, loads: bool) -> str:
    """A Content-Security-Policy that runs no script, and lets at most images, styles and fonts load."""
    sources = "data: http: https:" if loads else "data:"
    styles = "'unsafe-inline' http: https:" if loads else "'unsafe-inline'"
    closed = "default-src 'none'; form-action 'none'; base-uri 'none'"
    return f"{closed}; img-src {sources}; font-src {sources}; style-src {styles}"


def sanitised(tree: Dom, address: str, load: Load | None) -> str:
    """A whole document, for a sandboxed frame. It changes `tree`, which must not be a shared one."""
    try:
        base = tree.base_url(address)
    except ValueError:
        base = address
    for element in list(tree.iter_elements()):
        _rewrite_addresses(element, base, load)
    root, head, body = (tree.select_one(name) or Element(name) for name in ("html", "head", "body"))
    if not head.select_one("link[href]") and not body.select_one("link[href]"):
        root.add_class("sitesift-plain")
    return (
        f'<!doctype html><html{_attributes(root)}><head><meta charset="utf-8">'
        f'<meta http-equiv="Content-Security-Policy" content="{content_policy(loads=bool(load))}">'
        '<meta name="referrer" content="no-referrer">'
        f"<style>{asset('page.css')}</style>{_CLEANER.clean(head.inner_html)}</head>"
        f"<body{_attributes(body)}>{_CLEANER.clean(body.inner_html)}</body></html>"
    )


def _attributes(element: Element) -> str:
    values = ((name, element.attr(name)) for name in _ROOT_ATTRIBUTES)
    return "".join(f' {name}="{escape(value)}"' for name, value in values if value)


def _rewrite_addresses(element: Element, base: str, load: Load | None) -> None:
    name, attributes = element.tag, element.attrs
    if name == "style":
        element.text = rewrite_css(element.text, base, load)
    elif "-" in name:  # A custom element would be unwrapped, and lose its class.
        element.tag = "div"
    if style := element.attr("style"):
        attributes["style"] = rewrite_css(style, base, load)
    addresses = _addresses_in(element)
    for key in ("href", "xlink:href", "src", "srcset", "background", "rel"):
        attributes.pop(key, None)
    for key, address in addresses.items():
        if target := _source_set(address, base, load) if key == "srcset" else loadable(address, base, load):
            attributes[key] = target
    if name == "img":
        attributes.setdefault("src", _PLACEHOLDER)
    elif name == "link":
        attributes["rel"] = "stylesheet"
    elif name == "use" and addresses["href"].startswith("#"):
        attributes["href"] = addresses["href"]


def _addresses_in(element: Element) -> dict[str, str]:
    """The addresses that an element would load once its page's scripts had run. Links lead nowhere."""
    attributes = {key: element.attr(key) or "" for key in element.attrs}
    relation = attributes.get("rel", "").lower()
    is_style = ("stylesheet" in relation and "alternate" not in relation) or attributes.get("as") == "style"
    match element.tag:
        case "img" | "source":
            return {"src": image_source(attributes), "srcset": image_source_set(attributes)}
        case "link" if is_style:
            return {"href": attributes.get("href", "")}
        case "use":
            return {"href": attributes.get("href") or attributes.get("xlink:href", "")}
        case _:
            return {"background": attributes.get("background", "")}


def _source_set(source_set: str, base: str, load: Load | None) -> str:
    targets = ((loadable(address, base, load), size) for address, size in sources_in(source_set))
    return ", ".join(f"{target} {size}".strip() for target, size in targets if target)


def loadable(address: str, base: str, load: Load | None) -> str | None:
    """The URL to load in place of `address`, on a page at `base`. None to load nothing."""
    address = address.strip()
    if _INLINE.match(address):
        return address
    try:
        url = urljoin(base if "://" in base else "https:", address)
    except ValueError:
        return None
    if not (load and address and re.match(r"https?://[^/]", url, re.IGNORECASE)):
        return None
    return load(url)


def rewrite_css(css: str, base: str, load: Load | None) -> str:
    """A style sheet whose `url()` and `@import` addresses went through `load`."""

    def rewritten(found: re.Match[str]) -> str:
        address = found[1] or found[2] or found[3] or found[5] or found[6] or ""
        target = address if address.startswith("#") else loadable(address, base, load) or _NOTHING
        return f'{found[4] or ""}url("{quote(target, safe=":/?#[]@!$&*+,;=%", errors="replace")}")'

    return _CSS_ADDRESS.sub(rewritten, css)
